package policy

import (
	"cmp"
	"slices"
	"time"
)

// This file serves the tools that reason about rules with no real call at hand, and so must assume how conditions and
// counts turn out.

// IsConditional reports whether the rule holds only under a condition or after a count.
func (r *Rule) IsConditional() bool { return r.When != "" || r.After != nil }

// Assuming returns the chosen rules as if their conditions held, their counts were reached and none were a shadow.
func (s *RuleSet) Assuming(chosen func(Effect, *Rule) bool) *RuleSet {
	if s == nil {
		return nil
	}
	if s.withShadows != nil {
		s = s.withShadows
	}
	var assumed []*rule
	for _, r := range s.all() {
		copied := *r
		copied.when, copied.limit, copied.seesSearches = nil, nil, false
		assumed = append(assumed, &copied)
	}
	return setOf(assumed, func(r *rule) bool { return chosen(r.effect, &r.Rule) })
}

func (s *RuleSet) all() []*rule {
	return slices.Concat(s.allow.rules(), s.ask.rules(), s.confirm.rules(), s.deny.rules())
}

// LongestWindow returns how far back any rule's After looks, or 0 if none has one.
func (s *RuleSet) LongestWindow() (longest time.Duration) {
	if s == nil {
		return 0
	}
	for _, r := range cmp.Or(s.withShadows, s).limited {
		longest = max(longest, r.limit.window)
	}
	return longest
}

// ConditionReads reports whether a rule's condition names a variable, such as "agent".
func (e *Engine) ConditionReads(r *Rule, variable string) bool {
	if r.When == "" {
		return false
	}
	when, err := e.conditions.Compile(r.When)
	return err == nil && when.Reads(variable)
}
