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
	argument, tools := r.pattern.Argument, r.allTools()
	if argument == "" {
		return true
	}
	never := func(why, fix string) bool {
		p.add(r, "never-matches", "can never match"+why, fix)
		return false
	}
	only := tools[0]
	first, _, _ := strings.Cut(argument, " ")
	switch {
	case p.isRegularExpression(argument, only.Kind):
		return never(": it is written as a regular expression", "use * for any text, and a rule for each alternative")
	case r.effect != policy.EffectAllow && only.Kind != policy.KindNone && pattern.ForFields(argument).Field != "":
		return true // Outside an allow, field=glob holds for a tool of any kind.
	case len(tools) == 1 && only.Kind == policy.KindPath && hasOtherWildcard(argument):
		return never(" as a glob: ?, [] and {} stand for themselves", "use *, and a rule for each alternative")
	case only.Kind != policy.KindNone && namedField.MatchString(argument):
		return never(": the pattern is for the argument's text, and names no field", "remove the field's name")
	case len(tools) == 1 && only.Program() != "" && !strings.Contains(argument, only.Program()) &&
		!strings.Contains(first, "*") && !p.Engine.Knows(first):
		return never(": the command starts with "+only.Program(), "put "+only.Program()+" in front")
	case len(tools) == 1 && only.Kind != policy.KindURL && only.Kind != policy.KindNone &&
		strings.HasPrefix(argument, "domain:"):
		return never(": domain: is only for tools that fetch a URL", "use it with WebFetch or FetchWebpage")
	}
	for _, tool := range tools {
		for _, call := range r.samples(tool) {
			if _, rules := p.matching(call); slices.Contains(rules, r) {
				return true
			}
		}
	}
	switch {
	case len(r.Except) > 0:
		return never(": its exceptions cover all of it", "narrow the exceptions, or remove the rule")
	case only.Kind == policy.KindNone:
		return never(": the catalog names no argument for this tool",
			"write field=glob, or PUT the tool's kind and argument to /api/v2/tools")
	case only.Kind == policy.KindURL:
		return never(" a URL", "write domain:example.com or https://example.com/*")
	}
	return never(", not even its own text", "check its quotes and brackets with pdp check")
}

// checkAlive reports whether a rule decides any of the calls that it matches.
func (p *pass) checkAlive(r *rule) bool {
	if r.effect == policy.EffectDeny {
		return true
	}
	var beaten *policy.Match
	for _, tool := range r.allTools() {
		// An ask on all shells is meant for the general ones, which are all that some allows reach.
		if r.effect == policy.EffectAsk && len(r.tools) > 1 && (tool.Program() != "" || tool.Name == "PowerShell") {
			continue
		}
		for _, call := range r.samples(tool) {
			verdict := p.judge(call)
			if beaten = verdict.Rule; verdict.Source != policy.SourcePolicy || beaten.Effect == r.effect ||
				beaten.Effect == policy.EffectAsk {
				return true
			}
			// An exception leaves room that a sample does not show, and an expiry leaves time.
			if !p.View.Global.IsAbsolute(*beaten) {
				return true
			}
		}
	}
	if beaten == nil {
		return true
	}
	if beaten.Effect == policy.EffectAllow {
		p.add(r, "dead-ask", "never asks, because the allow rule "+beaten.Pattern+" covers it and allow beats ask",
			"move it to confirm, or narrow the allow")
	} else {
		p.add(r, "dead-"+string(r.effect),
			"is dead, because the "+string(beaten.Effect)+" rule "+beaten.Pattern+" matches all of it",
			"remove it, or list it under that rule's except")
	}
	return false
}
