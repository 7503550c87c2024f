package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pdp/internal/config/document"
	"pdp/internal/policy"
	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
)

// This file has what the checks need to know about effect rules, such as reads(.env).

// standIn lets the checks try an effect rule as if it were a rule for one tool that has just that effect.
func (p *pass) standIn(r *rule) {
	names := map[effect.Kind]string{
		effect.Reads: "Read", effect.Writes: "Write", effect.Deletes: "Delete", effect.Connects: "WebFetch",
	}
	tool, _ := p.View.Catalog.Lookup(names[r.kind]) // They are built in.
	r.tools = []policy.Tool{tool}
	if host := r.pattern.Argument; r.kind == effect.Connects && host != "" {
		r.pattern.Argument = "domain:" + strings.TrimPrefix(host, "domain:")
	}
}

// speaksForAll reports whether the rule that has decided r's sample would decide r's other calls too.
func (p *pass) speaksForAll(winner *policy.Match, r *rule, tool policy.Tool) bool {
	if r.kind != 0 {
		// A rule that names a tool leaves the others to r.
		return document.EffectKind(winner.Pattern) != 0
	}
	if tool.Kind != policy.KindShell || r.pattern.Argument != "" && !strings.Contains(r.pattern.Argument, "*") {
		return true
	}
	// With other words for its wildcards, a command has other effects.
	return p.names(winner, tool)
}

// names reports whether a rule is about a tool by name.
func (p *pass) names(match *policy.Match, tool policy.Tool) bool {
	parsed, _ := pattern.Parse(match.Pattern) // It has compiled.
	isIt := func(named policy.Tool) bool { return named.Name == tool.Name }
	return slices.ContainsFunc(p.toolsNamed(parsed, match.Effect), isIt)
}

// denyOnEffects names a deny rule on files or hosts, if there is one.
// Every such rule may match a command whose files and hosts are unknown.
func (p *pass) denyOnEffects() string {
	bash, _ := p.View.Catalog.Lookup(document.DefaultTool)
	alone := pass{Linter: p.Linter}
	alone.View.Global, alone.View.Agent = p.denies, nil
	defer func() { p.work += alone.work }()
	for _, match := range alone.matches(callOf(bash, `cat "$F"; touch "$F"; rm "$F"; curl "$U"`)) {
		if match.Effect == policy.EffectDeny {
			return fmt.Sprintf("the deny rule %.200s", match.Pattern)
		}
	}
	return ""
}

var (
	// plainCommand is a program and its operands, with no flag, quote, variable or second command.
	plainCommand = regexp.MustCompile(`^[\w*]+(?:(?: +| *>>? *)[\w*.~/][\w*.~/:-]*)+$`)
	hasName      = regexp.MustCompile(`\w`)
)

// checkBetterAsEffect finds a restriction such as bash(cat .env), which stops only one of the ways to a file or host.
func (p *pass) checkBetterAsEffect(r *rule) {
	glob := argumentOf(r.pattern)
	at := slices.IndexFunc(r.tools, func(t policy.Tool) bool { return t.Name == document.DefaultTool })
	if at < 0 || len(r.Except) > 0 || r.ReadOnly != nil || !plainCommand.MatchString(glob) ||
		!known().PlainPrograms.has(strings.Fields(glob)[0]) {
		return
	}
	seen, _ := p.Engine.Inspect(&p.View, callOf(r.tools[at], fill(glob, madeUp))) // A sample is valid input.
	var better []string
	for _, found := range seen.Effects {
		target := strings.ReplaceAll(strings.TrimPrefix(found.Target, sampleCwd+"/"), madeUp, "*")
		kind := effect.KindNamed(found.Kind)
		if kind == effect.Connects {
			// A star after a host stood for the URL's path.
			target = strings.TrimRight(target, "*")
		}
		// A rule for some pages of a host is not about all of it.
		isWhole := kind != effect.Connects || !hasName.MatchString(pathOfURL(glob))
		if kind != 0 && isWhole && found.Target != sampleCwd && hasName.MatchString(target) {
			better = append(better, found.Kind+"("+target+")")
		}
	}
	if len(better) == 1 {
		p.add(r, "better-as-effect", "misses other commands and tools that do the same", "write "+better[0])
	}
}

// pathOfURL returns what follows the host in a command such as curl https://example.com/a.
func pathOfURL(command string) string {
	_, path, _ := strings.Cut(strings.ReplaceAll(command, "://", ":"), "/")
	return path
}
