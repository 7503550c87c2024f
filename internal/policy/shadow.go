package policy

import (
	"slices"
	"time"

	"pdp/internal/policy/pattern"
)

// A Shadow is the verdict that a call would have had with the shadow rules in force, where that is another.
type Shadow struct {
	Decision Decision `json:"decision"`
	// Rule is nil if no rule would have decided, as when a shadow allow leaves the rest to the default.
	Rule *Match `json:"rule,omitzero"`
}

// shadowOf judges the call again if a shadow rule touches it. Nothing that happens here changes the verdict.
func (e *Engine) shadowOf(j *judgement, verdict Verdict, now time.Time) (shadow *Shadow) {
	all, alone := *j.View, *j.View
	for i, set := range []*RuleSet{j.Global, j.Agent, j.Thread} {
		scope := func(view *View) **RuleSet { return []**RuleSet{&view.Global, &view.Agent, &view.Thread}[i] }
		if *scope(&alone) = nil; set != nil && set.shadows != nil {
			*scope(&all), *scope(&alone) = set.withShadows, set.shadows
		}
	}
	defer func() {
		if cause := recover(); cause != nil && e.OnPanic != nil {
			e.OnPanic(cause)
		}
	}()
	if !j.isTouchedBy(&alone) {
		return nil
	}
	again, err := e.prepare(&all, j.call, now)
	if err != nil {
		return nil
	}
	again.tallies = j.tallies
	other := again.decide()
	if again.tallyCall(alone.limitedRules()); other.Decision == verdict.Decision || again.work.usedUp() {
		return nil
	}
	return &Shadow{other.Decision, other.Rule}
}

// ShadowRules lists the set's shadow rules, as verdicts name them.
func (s *RuleSet) ShadowRules() []Match {
	if s == nil {
		return nil
	}
	return slices.Clone(s.shadowRules)
}

func shadowRulesOf(scope Scope, p Permissions) (rules []Match) {
	for _, list := range p.Lists() {
		for _, r := range list.Rules {
			if r.Shadow {
				rules = append(rules, Match{Scope: scope, Effect: list.Effect, Pattern: r.Pattern})
			}
		}
	}
	return rules
}

func (v *View) hasShadows() bool {
	return v.Global != nil && v.Global.shadows != nil || v.Agent != nil && v.Agent.shadows != nil ||
		v.Thread != nil && v.Thread.shadows != nil
}

// limitedRules returns the rules that have an After.
func (v *View) limitedRules() []*rule {
	if v.Global == nil {
		return nil
	}
	return v.Global.limited
}

// isTouchedBy reports whether any rule of a view matches the call, or counts it. It uses up the judgement.
func (j *judgement) isTouchedBy(view *View) (touched bool) {
	j.View, *j.work = view, work{}
	global := j.global()
	lists := append(j.allowLists(), global.deny, global.confirm, global.ask)
	if slices.ContainsFunc(lists, func(list *ruleList) bool { return list != nil && list.onEffects != nil }) ||
		slices.ContainsFunc(global.limited, func(r *rule) bool { return r.limit.counted.onEffects != nil }) {
		j.effectSets = nil
	}
	for _, reading := range []*judgement{j, j.asShell} {
		if reading == nil {
			continue
		}
		reading.View, reading.isProbe = view, true
		for _, list := range []*ruleList{global.deny, global.confirm, global.ask} {
			reading.eachHit(list, func(h hit) { touched = touched || h.outcome != pattern.No })
		}
		counts := func(r *rule) bool { return reading.countedBy(r.limit).calls > 0 }
		touched = touched || slices.ContainsFunc(global.limited, counts)
	}
	for _, list := range j.allowLists() {
		// An allow on effects may cover a command together with rules that are not in this view.
		touched = touched || list != nil && list.onEffects != nil
		j.eachCover(list, func(*rule, int) { touched = true })
	}
	return touched
}
