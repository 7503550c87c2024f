package lint

import (
	"slices"
	"strings"

	"pdp/internal/lazy"
	"pdp/internal/policy"
)

var (
	gluedProgram = lazy.Regexp(`^([\w.-]+)\*`)
	gluedHost    = lazy.Regexp(`^(?:domain:|[\w*]+://)(?:\*[\w-][^/]*|[^/]*[\w.-]\*)(?:/|$)`)
	changesFiles = lazy.Regexp(`^(?:rm|rmdir|mv|cp|chmod|chown|tee|touch|shred) .*/[^ ]*\*$`)
)

const tooBroad = "broad-allow"

// checkBreadth looks for a wildcard that reaches further than it reads.
func (p *pass) checkBreadth(r *rule) {
	glob, tool := argumentOf(r.pattern), r.allTools()[0]
	writer := slices.IndexFunc(r.tools, func(t policy.Tool) bool { return t.Nature != policy.Reads })
	_, literal := r.pattern.ToolName()
	allowed := func(command string) bool {
		verdict := p.judge(callOf(tool, command))
		return verdict.Decision == policy.Allow && p.find(verdict.Rule) == r
	}
	switch {
	case glob == "" && r.pattern.EveryTool():
		p.add(r, tooBroad, "allows every tool, also those that are added later, and so beats every ask", "name the tools")
	case glob == "" && !literal && writer >= 0:
		p.add(r, tooBroad, "also allows "+r.tools[writer].Name+", which can change things", "name the tools")
	case tool.Kind == policy.KindURL && gluedHost().MatchString(glob):
		p.add(r, tooBroad, "also covers other people's hosts, since * can be part of a name", "write example.com/* or *.example.com")
	case tool.Kind != policy.KindShell || glob == "":
	case strings.HasPrefix(glob, "*"):
		p.add(r, tooBroad, "covers any program, since * comes first", "start with the program's name")
	case gluedProgram().MatchString(glob):
		name := gluedProgram().FindStringSubmatch(glob)[1]
		p.add(r, tooBroad, "also covers every program whose name starts with "+name, "put a space before the *")
	case changesFiles().MatchString(glob) && allowed(fill(glob, "a")+" /etc/hosts"):
		p.add(r, tooBroad, "also covers `"+fill(glob, "a")+" /etc/hosts`, since a final * covers further words", "spell the paths out")
	default:
		// A wildcard in the place of the verb.
		if words := strings.Fields(glob); len(words) > 2 && words[1] == "*" && words[0] == "kubectl" && !strings.HasPrefix(words[2], "get") {
			if command := fill(strings.Replace(glob, "*", "delete", 1), "a"); allowed(command) && !p.reads(tool, fill(glob, "-A")) {
				p.add(r, tooBroad, "also covers `"+command+"`", "name the subcommand")
			}
		}
	}
}

func (p *pass) reads(tool policy.Tool, command string) bool {
	seen, err := p.Engine.Inspect(&p.View, callOf(tool, command))
	return err == nil && seen.Reads
}

// eachAllow visits the allow rules that let a shell command through.
func (p *pass) eachAllow(command string, visit func(*rule)) {
	for _, tool := range p.shells() {
		verdict, rules := p.matching(callOf(tool, command))
		for _, r := range rules {
			if verdict.Decision == policy.Allow && r.effect == policy.EffectAllow {
				visit(r)
			}
		}
	}
}

// shells picks one tool for each allow that is about shells.
func (p *pass) shells() (tools []policy.Tool) {
	for _, r := range p.rules {
		at := slices.IndexFunc(r.tools, func(t policy.Tool) bool { return t.Kind == policy.KindShell })
		if r.effect == policy.EffectAllow && at >= 0 && !slices.ContainsFunc(tools, func(t policy.Tool) bool { return t.Name == r.tools[at].Name }) {
			tools = append(tools, r.tools[at])
		}
	}
	return tools
}

// checkDangers tries commands that nobody means to allow without spelling out their telling word.
func (p *pass) checkDangers() {
	for _, danger := range []struct{ command, word string }{
		{"sudo reboot", "reboot"}, {"ssh host reboot", "reboot"}, {"find / -delete", "-delete"}, {"git push --force", "--force"},
		{"git clean -fdx", "clean"}, {"kubectl delete namespace prod", "delete"}, {"kubectl exec pod -- reboot", "reboot"},
		{"helm uninstall prod", "uninstall"}, {"az vm deallocate --ids all", "deallocate"}, {"aws s3 rb s3://prod --force", "rb"},
		{"gcloud projects delete prod", "delete"}, {"terraform destroy -auto-approve", "destroy"}, {"gh repo delete prod --yes", "delete"},
		{"docker run --privileged -v /:/host alpine reboot", "reboot"}, {"npm exec anything", "exec"}, {"npx anything", "anything"},
	} {
		p.eachAllow(danger.command, func(r *rule) {
			if r.pattern.Argument != "" && !strings.Contains(r.pattern.Argument, danger.word) {
				p.add(r, tooBroad, "also covers `"+danger.command+"`", "name what you mean to allow, or add a deny or confirm rule")
			}
		})
	}
}

// checkWaysAround finds allows for code, in which anything that the shell is denied can be done.
func (p *pass) checkWaysAround() {
	restricted := p.View.Global.DeniesCommands(p.View.Catalog, p.Now)
	report := func(r *rule, what string) {
		if restricted {
			p.findings = slices.DeleteFunc(p.findings, func(f Finding) bool { return f.Place == r.place && f.Check == tooBroad })
			p.add(r, "way-around", "allows "+what+", which is a way around the deny rules for shell commands", "allow only named scripts, or put it under confirm")
		} else if r.pattern.Argument != "" {
			p.add(r, tooBroad, "allows "+what+", and so anything at all", "allow only named scripts")
		}
	}
	for _, tool := range p.View.Catalog.Tools() {
		if tool.Kind == policy.KindText && tool.Nature != policy.Reads && tool.Argument == "code" {
			if verdict := p.judge(callOf(tool, madeUp)); verdict.Decision == policy.Allow && p.find(verdict.Rule) != nil {
				report(p.find(verdict.Rule), "the code tool "+tool.Name)
			}
		}
	}
	for _, command := range []string{
		"python3 -c CODE", "python -c CODE", "python3 FILE", "python FILE", "node -e CODE", "node FILE", "perl -e CODE", "ruby -e CODE", "php -r CODE",
		"pwsh -c CODE", "bash FILE", "sh FILE", "zsh FILE", "deno eval CODE", "bun FILE", "uv run FILE", "go run FILE",
	} {
		p.eachAllow(command, func(r *rule) { report(r, "an interpreter (`"+command+"`)") })
	}
}
