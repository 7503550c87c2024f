package replay

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/audit"
	"pdp/internal/config/snapshot"
	"pdp/internal/policy"
	"pdp/internal/policy/pattern"
)

// maxDrafted bounds the commands of one script that get a rule each.
const maxDrafted = 8

// A Draft is a rule for one recorded call, for a person to review.
type Draft struct {
	Effect policy.Effect
	Rule   policy.Rule
	// Agent is set for an allow that belongs in that agent's scope. Other drafts are global.
	Agent string
}

// Drafts returns the rules that would allow, confirm or deny a recorded call. None has a wildcard or a masked value.
// An allow is for the whole call and its tool alone. A restriction is for one command or argument of it.
func Drafts(current *snapshot.Static, record *audit.Record) (drafts []Draft) {
	// Such a tool's name would stand for others in a pattern.
	if record.Event != audit.ToolDecision || record.Truncated || strings.ContainsAny(record.ToolName, "*()") {
		return nil
	}
	d := drafter{Static: current}
	d.call, d.view = callOf(record), viewOf(current, record)
	if record.UpdatedInput != nil {
		d.call.Input = record.UpdatedInput
	}
	d.call.Mode, d.call.Explain = policy.Review, true
	d.tool, _ = d.view.Catalog.Lookup(d.call.Tool)
	today := d.Engine.Evaluate(&d.view, d.call, d.Now)
	rules := d.partRules(today)

	if allow, found := d.allow(rules); found && !record.Masked && today.Decision == policy.Ask {
		drafts = append(drafts, Draft{policy.EffectAllow, allow, record.AgentName})
	}
	for _, rule := range rules {
		// A rule with *** in it would be about those three characters, and not about the secret.
		if strings.Contains(rule.Pattern, `\*\*\*`) || strings.Contains(rule.When, "***") || !d.restricts(rule) {
			continue
		}
		drafts = append(drafts, Draft{Effect: policy.EffectConfirm, Rule: rule},
			Draft{Effect: policy.EffectDeny, Rule: rule})
	}
	return drafts
}

type drafter struct {
	*snapshot.Static
	view policy.View
	call policy.Call
	tool policy.Tool
}

// partRules returns a rule for each command or argument of the call that is known in full.
func (d *drafter) partRules(verdict policy.Verdict) (rules []policy.Rule) {
	if d.tool.Kind == policy.KindNone {
		return inputRules(d.call)
	}
	if verdict.Explanation == nil {
		return nil
	}
	for _, found := range verdict.Explanation.Commands {
		rule := policy.Rule{Pattern: d.call.Tool + "(" + pattern.Exact(found.Command) + ")"}
		isKnown := found.Command != "" && found.Unresolved == "" && !strings.Contains(found.Command, "…")
		isNew := !slices.ContainsFunc(rules, func(r policy.Rule) bool { return r.Pattern == rule.Pattern })
		if isKnown && isNew && !found.Free && len(rules) < maxDrafted {
			rules = append(rules, rule)
		}
	}
	return rules
}

// longNumber finds a number that may be rounded, and would then equal others.
var longNumber = regexp.MustCompile(`^[^"].*\d{15}`)

// inputRules returns the rule for just this input of a tool that has no argument. A pattern could name only one
// field and would leave the others open, so a condition names them all.
func inputRules(call policy.Call) []policy.Rule {
	var fields map[string]jsontext.Value
	if len(call.Input) > 0 && json.Unmarshal(call.Input, &fields) != nil {
		return nil
	}
	tests := []string{fmt.Sprint("size(input) == ", len(fields))}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if longNumber.Match(fields[name]) {
			return nil
		}
		// A JSON value is CEL too.
		tests = append(tests, fmt.Sprintf("%q in input && input[%[1]q] == %s", name, string(fields[name])))
	}
	return []policy.Rule{{Pattern: call.Tool, When: strings.Join(tests, " && ")}}
}

// allow returns the rule that would let the call through, if there is one that covers nothing else.
func (d *drafter) allow(parts []policy.Rule) (rule policy.Rule, found bool) {
	switch {
	case d.tool.Kind == policy.KindShell:
		// One command of a script, allowed by itself, could run in another folder or with other input.
		rule.Pattern = d.Engine.Remember(d.view, d.call, d.Now)
	case len(parts) == 1:
		rule = parts[0]
	}
	p, err := pattern.Parse(rule.Pattern)
	if err != nil {
		return rule, false
	}
	if len(d.view.Catalog.Named(p, policy.EffectAllow)) > 1 {
		rule.When = strings.TrimSuffix("tool == "+strconv.Quote(d.call.Tool)+" && "+rule.When, " && ")
	}
	if !d.allows(rule, d.call) {
		return rule, false
	}
	if d.tool.Kind == policy.KindShell || d.tool.Kind == policy.KindNone {
		return rule, true
	}
	// A pattern for a path or a URL may also cover what lies below it.
	return rule, !slices.ContainsFunc([]string{"x", "/x", "?x=1"}, func(more string) bool {
		longer := d.call
		longer.Input = policy.InputWith(d.tool.Argument, strings.ReplaceAll(p.Argument, `\*`, "*")+more)
		return d.allows(rule, longer)
	})
}

// allows reports whether a rule, as the thread's only allow, is what lets a call through.
func (d *drafter) allows(rule policy.Rule, call policy.Call) bool {
	view := d.view
	var err error
	view.Thread, err = d.Engine.Compile(policy.ScopeThread, policy.Permissions{Allow: policy.Rules{rule}})
	verdict := d.Engine.Evaluate(&view, call, d.Now)
	return err == nil && verdict.Decision == policy.Allow && verdict.Rule != nil &&
		verdict.Rule.Scope == policy.ScopeThread
}

// restricts reports whether a rule, as the only deny, surely matches the call.
func (d *drafter) restricts(rule policy.Rule) bool {
	view := d.view
	var err error
	view.Global, err = d.Engine.Compile(policy.ScopeGlobal, policy.Permissions{Deny: policy.Rules{rule}})
	if err != nil {
		return false
	}
	verdict := d.Engine.Evaluate(&view, d.call, d.Now)
	return verdict.Decision == policy.Deny && verdict.Rule != nil && !verdict.Rule.Possible
}
