package lint

import (
	"fmt"

	"pdp/internal/policy"
)

// This file has what the checks need to know about when, after and shadow.

// isSure reports whether a rule applies whoever calls, wherever and however often.
func isSure(r *policy.Rule) bool { return !r.IsConditional() && !r.Shadow }

// atLoosest returns rules as they are for the caller who gets furthest: every allow applies, and no restriction that
// may not. So a sample's verdict does not depend on a made-up caller, context or time.
func atLoosest(set *policy.RuleSet) *policy.RuleSet {
	return set.Assuming(func(list policy.Effect, r *policy.Rule) bool {
		return list == policy.EffectAllow || isSure(r)
	})
}

// enforcedDenies returns the deny rules that stop some caller.
func enforcedDenies(set *policy.RuleSet) *policy.RuleSet {
	return set.Assuming(func(list policy.Effect, r *policy.Rule) bool { return list == policy.EffectDeny && !r.Shadow })
}

// checkAgentName finds a restriction that a caller escapes by giving another agent's name.
func (p *pass) checkAgentName(r *rule) {
	const (
		message = " the agent's name, which a token that is not bound to an agent can choose"
		orElse  = ", or bind every token to its agent and silence this check"
	)
	switch {
	case r.effect == policy.EffectAllow:
	case r.After != nil && r.After.Per == policy.PerAgent:
		p.add(r, "agent-name", "counts by"+message, "count per caller"+orElse)
	case p.Engine.ConditionReads(&r.Rule, "agent"):
		p.add(r, "agent-name", "has a condition on"+message, "test caller.name or caller.groups"+orElse)
	}
}

// checkCounted finds a pattern under after that no call matches, with which its rule would never apply.
func (p *pass) checkCounted(r *rule) {
	if r.After == nil {
		return
	}
	for i, text := range r.After.Pattern {
		written := policy.Rule{Pattern: text, After: r.After, Silence: r.Silence}
		counted := p.newRule(written, policy.EffectDeny, fmt.Sprintf("%s.after.pattern[%d]", r.written, i))
		if p.checkName(counted) {
			p.checkCanMatch(counted)
		}
	}
}
