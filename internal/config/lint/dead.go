package lint

import (
	"regexp"
	"slices"
	"strings"

	"pdp/internal/policy"
	"pdp/internal/policy/pattern"
)

var namedField = regexp.MustCompile(`^(?:command|cmd|file_path|filePath|path|include|url|code|sql)\s*[=:]`)

// checkCanMatch reports whether some call can match a rule's argument.
func (p *pass) checkCanMatch(r *rule) bool {
	why, fix := p.whyNeverMatches(r)
	if why != "" {
		p.add(r, "never-matches", "can never match"+why, fix)
	}
	return why == ""
}

// whyNeverMatches returns the rest of a sentence that starts with "can never match", or nothing if the rule can.
func (p *pass) whyNeverMatches(r *rule) (why, fix string) {
	argument, tools := r.pattern.Argument, r.allTools()
	tool, single := tools[0], len(tools) == 1
	hasArgument := tool.Kind != policy.KindNone
	switch {
	case argument == "":
		return "", ""
	case p.isRegularExpression(argument, tool.Kind):
		return ": it is written as a regular expression", "use * for any text, and a rule for each alternative"
	case hasArgument && r.effect != policy.EffectAllow && pattern.NamesField(argument):
		return "", "" // Outside an allow, field=glob holds for a tool of any kind.
	case single && tool.Kind == policy.KindPath && hasOtherWildcard(argument):
		return " as a glob: ?, [] and {} stand for themselves", "use *, and a rule for each alternative"
	case hasArgument && namedField.MatchString(argument):
		return ": the pattern is for the argument's text, and names no field", "remove the field's name"
	case single && p.leavesOut(tool.Program(), argument):
		return ": the command starts with " + tool.Program(), "put " + tool.Program() + " in front"
	case single && hasArgument && tool.Kind != policy.KindURL && strings.HasPrefix(argument, "domain:"):
		return ": domain: is only for tools that fetch a URL", "use it with WebFetch or FetchWebpage"
	case p.matchesOwnSample(r):
		return "", ""
	case len(r.Except) > 0:
		return ": its exceptions cover all of it", "narrow the exceptions, or remove the rule"
	case !hasArgument:
		return ": the catalog names no argument for this tool",
			"write field=glob, or PUT the tool's kind and argument to /api/v2/tools"
	case tool.Kind == policy.KindURL:
		return " a URL", "write domain:example.com or https://example.com/*"
	}
	return ", not even its own text", "check its quotes and brackets with pdp check"
}

// leavesOut reports whether a glob lacks the program that its tool runs, as "get pods" lacks kubectl.
func (p *pass) leavesOut(program, glob string) bool {
	first, _, _ := strings.Cut(glob, " ")
	return !strings.Contains(glob, program) && !strings.Contains(first, "*") && !p.Engine.Knows(first)
}

func (p *pass) matchesOwnSample(r *rule) bool {
	if r.kind != 0 || !r.IsPlain() {
		return p.matchesAlone(r)
	}
	for _, tool := range r.allTools() {
		for _, call := range r.samples(tool) {
			// Most rules decide their first sample, which spares explaining it here and judging it in checkAlive.
			call = call.Repeated()
			verdict := p.judge(call)
			r.isAlive = r.isAlive || r.isMeantFor(tool) && !p.isBeaten(r, tool, verdict)
			if verdict.Source == policy.SourcePolicy && p.find(verdict.Rule) == r {
				return true
			}
			if _, rules := p.matching(call); slices.Contains(rules, r) {
				return true
			}
		}
	}
	return false
}

// matchesAlone tries a rule with no other beside it, since a verdict names only one of the effect allows that cover
// a call. It keeps only the exceptions, since a made-up call meets no condition and is not known to only read.
func (p *pass) matchesAlone(r *rule) bool {
	written := policy.Permissions{Deny: policy.Rules{{Pattern: r.Pattern, Except: r.Except}}}
	if r.effect == policy.EffectAllow {
		written = policy.Permissions{Allow: written.Deny}
	}
	alone := pass{Linter: p.Linter, scope: policy.ScopeGlobal}
	alone.View.Global, _ = p.Engine.Compile(policy.ScopeGlobal, written) // It has compiled among the others.
	alone.View.Agent = nil
	defer func() { p.work += alone.work }()
	for _, tool := range r.allTools() {
		for _, call := range r.samples(tool) {
			if len(alone.matches(call)) > 0 {
				return true
			}
		}
	}
	return false
}

// isMeantFor leaves the special shells out of an ask for all shells: it is dead if an allow covers the general ones.
func (r *rule) isMeantFor(tool policy.Tool) bool {
	special := tool.Program() != "" || tool.Name == "PowerShell"
	return r.effect != policy.EffectAsk || len(r.tools) <= 1 || !special
}

func readsBash(tool policy.Tool) bool {
	return tool.Kind == policy.KindShell && tool.Name != "PowerShell"
}

// isBeaten reports whether the verdict on one of a rule's samples shows that it decides no such call.
func (p *pass) isBeaten(r *rule, tool policy.Tool, verdict policy.Verdict) bool {
	switch winner := verdict.Rule; {
	case verdict.Source != policy.SourcePolicy || winner.Effect == r.effect || winner.Effect == policy.EffectAsk:
		return false
	case r.effect == policy.EffectConfirm && winner.Effect == policy.EffectAllow:
		// A confirm rule that has a condition is not in the view, and would have beaten the allow.
		return false
	default:
		// If the winner has an exception, a condition or an expiry, the rule may decide other calls, or later ones.
		return p.View.Global.IsAbsolute(*winner) && p.speaksForAll(winner, r, tool)
	}
}

// checkAlive reports whether a rule decides any of the calls that it matches.
func (p *pass) checkAlive(r *rule) bool {
	if r.effect == policy.EffectDeny || r.isAlive {
		return true
	}
	var winners []*policy.Match
	var beatenIn policy.Tool
	for _, tool := range r.allTools() {
		// A rule on all shells names a dozen tools, and what beats it in one beats it in the others that it names.
		leavesOut := func(winner *policy.Match) bool { return !p.names(winner, tool) }
		if !r.isMeantFor(tool) || readsBash(tool) && readsBash(beatenIn) && !slices.ContainsFunc(winners, leavesOut) {
			continue
		}
		beatenIn, winners = tool, nil
		for _, call := range r.samples(tool) {
			verdict := p.judge(call)
			if !p.isBeaten(r, tool, verdict) {
				return true
			}
			winners = append(winners, verdict.Rule)
		}
	}
	if winners == nil {
		return true
	}
	if winner := winners[len(winners)-1]; winner.Effect == policy.EffectAllow {
		p.add(r, "dead-ask", "never asks, because the allow rule "+winner.Pattern+" covers it and allow beats ask",
			"move it to confirm, or narrow the allow")
	} else {
		p.add(r, "dead-"+string(r.effect),
			"is dead, because the "+string(winner.Effect)+" rule "+winner.Pattern+" matches all of it",
			"remove it, or list it under that rule's except")
	}
	return false
}
