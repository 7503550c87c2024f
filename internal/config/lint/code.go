package lint

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"pdp/internal/policy"
)

var interpreter = regexp.MustCompile(`^(?:python|pypy|py|ipython|node|nodejs|tsx|ts-node|deno|bun|perl|ruby|php|lua|` +
	`Rscript|pwsh|powershell|osascript|` +
	`(?:ba|da|z|k|fi)?sh|source|[gmn]?awk|g?sed|npx|bunx|uvx)[\d.]*(?:\.exe)?$`)

const (
	// runners take any program after run, exec or the like.
	runners  = `uv poetry pipenv pdm hatch pipx conda bundle go deno bun`
	wrappers = `sudo env time timeout nice nohup xargs`
)

// checkWaysAround finds allows for code, in which anything that the shell is denied can be done.
func (p *pass) checkWaysAround() {
	restricted := p.View.Global.DeniesCommands(p.View.Catalog, p.Now)
	report := func(r *rule, what string) {
		if restricted {
			superseded := func(f Finding) bool { return f.Place == r.place && f.Check == tooBroad }
			p.findings = slices.DeleteFunc(p.findings, superseded)
			p.add(r, "way-around", "allows "+what+", which is a way around the deny rules for shell commands",
				"allow only named scripts, or put it under confirm")
		} else if r.pattern.Argument != "" {
			p.add(r, tooBroad, "allows "+what+", and so anything at all", "allow only named scripts")
		}
	}
	for _, tool := range p.View.Catalog.Tools() {
		if tool.Kind == policy.KindText && tool.Nature != policy.Reads && tool.Argument == "code" {
			if verdict := p.judge(callOf(tool, madeUp)); verdict.Decision == policy.Allow &&
				p.find(verdict.Rule) != nil {
				report(p.find(verdict.Rule), "the code tool "+tool.Name)
			}
		}
	}
	// These find the rules that reach an interpreter without naming it.
	commands := []string{
		"python3 -c CODE", "python -c CODE", "python3 FILE", "python FILE", "node -e CODE", "node FILE", "perl -e CODE",
		"ruby -e CODE", "php -r CODE",
		"pwsh -c CODE", "bash FILE", "sh FILE", "zsh FILE", "deno eval CODE", "bun FILE", "uv run FILE",
		"poetry run FILE", "go run FILE",
	}
	for _, r := range p.rules {
		if glob := argumentOf(r.pattern); r.effect == policy.EffectAllow && leavesCodeOpen(strings.Fields(glob)) {
			commands = append(commands, fill(glob, "ANY"))
		}
	}
	for _, command := range commands {
		p.eachAllow(command, func(r *rule) { report(r, "an interpreter (`"+command+"`)") })
	}
}

// leavesCodeOpen reports whether a pattern has a wildcard where an interpreter takes its script, module or code.
func leavesCodeOpen(words []string) bool {
	interpreted := false
	for i := 0; i < len(words); i++ {
		word, name := words[i], path.Base(words[i])
		switch {
		case interpreted && among("--version -V --help --check --sandbox", word):
			return false
		case among("-W -X -I -F -v", word) && interpreted:
			i++
		case strings.HasPrefix(word, "-") && !strings.Contains(word, "*"):
		case among(runners, name) && i+1 < len(words) && among("run exec eval", words[i+1]):
			interpreted, i = true, i+1
		case interpreter.MatchString(name):
			interpreted = true
		case interpreted:
			// Any later wildcard is only an argument to this script.
			return strings.Contains(word, "*")
		case !among(wrappers, name) && !strings.Contains(word, "=") && (i == 0 || words[i-1] != "timeout"):
			return false
		}
	}
	return false
}
