package lint

import (
	"regexp"
	"slices"
	"strings"

	"pdp/internal/policy"
)

// A glued wildcard is part of a name: git* also covers gitk, and example.com* covers example.com.evil.net.
var (
	gluedProgram = regexp.MustCompile(`^([\w.-]+)\*`)
	gluedHost    = regexp.MustCompile(`^(?:domain:|[\w*]+://)(?:\*[\w-][^/]*|[^/]*[\w.-]\*)(?:/|$)`)
	// gluedFolder spares what reads as a deliberate start of a name: build-*, a.*, README*.
	gluedFolder = regexp.MustCompile(`^(?:[/~].*/|/)\.?[\w-]*[^\W_]\*+$|^(?:[^*]*/)?\.?[a-z\d_-]*[a-z\d]\*+$`)
	// anyService finds aws * list-*, which also covers aws s3 cp list-a s3://b.
	anyService = regexp.MustCompile(`^aws \* \w+-\*`)
)

const tooBroad = "broad-allow"

// checkBreadth looks for a wildcard that reaches further than it reads.
func (p *pass) checkBreadth(r *rule) {
	glob, tool := argumentOf(r.pattern), r.allTools()[0]
	writer := slices.IndexFunc(r.tools, func(t policy.Tool) bool { return t.Nature != policy.Reads })
	_, literal := r.pattern.ToolName()
	switch {
	case r.onlyReads() && (glob == "" || tool.Kind == policy.KindShell):
	case glob == "" && r.pattern.EveryTool():
		p.add(r, tooBroad, "allows every tool, also those that are added later, and so beats every ask",
			"name the tools")
	case glob == "" && !literal && writer >= 0:
		p.add(r, tooBroad, "also allows "+r.tools[writer].Name+", which can change things", "name the tools")
	case tool.Kind == policy.KindURL && gluedHost.MatchString(glob):
		fix := "write example.com/* or *.example.com"
		if r.kind != 0 {
			fix = "write example.com or *.example.com"
		}
		p.add(r, tooBroad, "also covers other people's hosts, since * can be part of a name", fix)
	case tool.Kind == policy.KindPath && gluedFolder.MatchString(glob):
		folder := strings.TrimRight(glob, "*")
		p.add(r, tooBroad, "also covers "+folder+"-other/a, since * can be part of a name", "write "+folder+"/*")
	case tool.Kind == policy.KindShell && glob == "" && strings.Contains(r.Pattern, "(") && tool.Program() == "":
		p.add(r, tooBroad, "allows every command", "name the programs")
	case tool.Kind != policy.KindShell || glob == "":
	case strings.HasPrefix(glob, "*"):
		p.add(r, tooBroad, "covers any program, since * comes first", "start with the program's name")
	case gluedProgram.MatchString(glob):
		name := gluedProgram.FindStringSubmatch(glob)[1]
		p.add(r, tooBroad, "also covers every program whose name starts with "+name, "put a space before the *")
	case hasLooseVerb(glob) && !p.reads(tool, fill(glob, madeUp)), anyService.MatchString(glob):
		p.add(r, tooBroad, "covers any subcommand, since the word after * can be part of a name or of a flag's value",
			"name the subcommand")
	case hasOpenKubectlVerb(glob):
		command := fill(strings.Replace(glob, "*", "delete", 1), "a")
		if p.allowedBy(callOf(tool, command)) == r && !p.reads(tool, fill(glob, "-A")) {
			p.add(r, tooBroad, "also covers `"+command+"`", "name the subcommand")
		}
	}
}

// hasOpenKubectlVerb reports whether a wildcard stands where the verb does, as in kubectl * pods.
func hasOpenKubectlVerb(glob string) bool {
	words := strings.Fields(glob)
	return len(words) > 2 && words[0] == "kubectl" && words[1] == "*" && !strings.HasPrefix(words[2], "get")
}

// hasLooseVerb reports whether a subcommand is given as in kubectl *get*.
func hasLooseVerb(glob string) bool {
	words := strings.Fields(glob)
	if !known().WithSubcommands.has(words[0]) {
		return false
	}
	depth := 1
	if known().WithCommandGroups.has(words[0]) {
		depth = 2
	}
	return slices.ContainsFunc(words[1:min(len(words), depth+1)], func(word string) bool {
		return word[0] == '*' && strings.Trim(word, "*") != ""
	})
}

func (p *pass) reads(tool policy.Tool, command string) bool {
	seen, err := p.Engine.Inspect(&p.View, callOf(tool, command))
	return err == nil && seen.Reads
}

// allowsOf returns the allow rules that let a shell command through, whatever it does.
func (p *pass) allowsOf(command string) (allows []*rule) {
	for _, tool := range p.shells() {
		if verdict, rules := p.matching(callOf(tool, command)); verdict.Decision == policy.Allow {
			allows = append(allows, withEffect(rules, policy.EffectAllow)...)
		}
	}
	// These cover a command only if pdp knows what it does.
	return slices.DeleteFunc(allows, func(r *rule) bool { return r.kind != 0 || r.onlyReads() })
}

// shells picks one tool for each allow that is about shells.
func (p *pass) shells() (tools []policy.Tool) {
	for _, r := range withEffect(p.rules, policy.EffectAllow) {
		at := slices.IndexFunc(r.tools, func(t policy.Tool) bool { return t.Kind == policy.KindShell })
		picked := func(t policy.Tool) bool { return t.Name == r.tools[at].Name }
		if at >= 0 && !slices.ContainsFunc(tools, picked) {
			tools = append(tools, r.tools[at])
		}
	}
	return tools
}

// checkDangers finds allows that cover a dangerous command without naming it, as git * does git push --force.
func (p *pass) checkDangers() {
	for _, danger := range known().Dangers {
		for _, r := range p.allowsOf(danger.Command) {
			if r.pattern.Argument != "" && !strings.Contains(r.pattern.Argument, danger.Word) {
				p.add(r, tooBroad, "also covers `"+danger.Command+"`",
					"name what you mean to allow, or add a deny or confirm rule")
			}
		}
	}
}
