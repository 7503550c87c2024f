package lint

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"pdp/internal/policy"
)

var interpreter = regexp.MustCompile(`^(?:python|pypy|py|ipython|node|nodejs|tsx|ts-node|deno|bun|perl|ruby|php|lua|` +
	`Rscript|pwsh|powershell|osascript|(?:ba|da|z|k|fi)?sh|source|[gmn]?awk|g?sed|npx|bunx|uvx)[\d.]*(?:\.exe)?$`)

const wayAround = "way-around"

// checkWaysAround finds allows such as bash(python3 *): code can do whatever the deny rules keep from the shell.
// A policy for coding has to allow some, and says so by silencing this check.
func (p *pass) checkWaysAround() {
	denies := "the deny rules for shell commands"
	if !p.denies.DeniesCommands(p.View.Catalog, p.Now) {
		denies = p.denyOnEffects()
	}
	report := func(r *rule, what string) {
		switch {
		case denies != "" && r.silences(wayAround):
		case denies != "":
			superseded := func(f Finding) bool { return f.Place == r.place && f.Check == tooBroad }
			p.findings = slices.DeleteFunc(p.findings, superseded)
			p.add(r, wayAround, "allows "+what+", which is a way around "+denies,
				"allow only named scripts, put it under confirm, or add silence: {way-around: WHY} if you mean it")
		case r.pattern.Argument != "":
			p.add(r, tooBroad, "allows "+what+", and so anything at all",
				"allow only named scripts, or add silence: {broad-allow: WHY} if you mean it")
		}
	}
	for _, tool := range p.View.Catalog.Tools() {
		if tool.Kind == policy.KindText && tool.Nature != policy.Reads && tool.Argument == "code" {
			if r := p.allowedBy(callOf(tool, madeUp)); r != nil {
				report(r, "the code tool "+tool.Name)
			}
		}
	}
	commands := slices.Clone(known().CodeCommands)
	for _, r := range withEffect(p.rules, policy.EffectAllow) {
		if glob := argumentOf(r.pattern); leavesCodeOpen(strings.Fields(glob)) {
			commands = append(commands, fill(glob, "ANY"))
		}
	}
	for _, command := range commands {
		for _, r := range p.allowsOf(command) {
			report(r, "an interpreter (`"+command+"`)")
		}
	}
}

// leavesCodeOpen reports whether a pattern has a wildcard where an interpreter takes its script, module or code.
func leavesCodeOpen(words []string) bool {
	interpreted := false
	for i := 0; i < len(words); i++ {
		word, name := words[i], path.Base(words[i])
		startsRunner := known().Runners.has(name) && i+1 < len(words) && known().RunnerVerbs.has(words[i+1])
		precedesProgram := known().Wrappers.has(name) || strings.Contains(word, "=") || i > 0 && words[i-1] == "timeout"
		switch {
		case interpreted && known().HarmlessFlags.has(word):
			return false
		case interpreted && known().ValueFlags.has(word):
			i++
		case strings.HasPrefix(word, "-") && !strings.Contains(word, "*"):
		case startsRunner:
			interpreted = true
			i++
		case interpreter.MatchString(name):
			interpreted = true
		case interpreted:
			// This word is the script, and any later wildcard is only an argument to it.
			return strings.Contains(word, "*")
		case !precedesProgram:
			return false
		}
	}
	return false
}
