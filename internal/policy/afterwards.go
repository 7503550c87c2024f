package policy

import (
	"slices"
	"time"

	"pdp/internal/policy/effect"
)

// Counted says which rules may count a call.
type Counted struct{ ByEnforced, ByShadow bool }

// CountedAfterwards is for a call that has run. It gives no verdict, so it does not matter what allowed the call.
func (e *Engine) CountedAfterwards(view *View, call Call, now time.Time) (counted Counted) {
	global := view.Global
	if global != nil && global.shadows != nil {
		global = global.withShadows
	}
	if global == nil || len(global.limited) == 0 {
		return counted
	}
	all := *view
	all.Global = global
	j, err := e.prepare(&all, call, now)
	if err != nil {
		return counted
	}
	j.tallyCall(global.limited)
	for _, t := range *j.tallies {
		counted.add(t.OnlyShadow)
	}
	// After `cat a; cd /tmp` a runtime reports /tmp as the folder, so the files that were touched are not known.
	hasMoved := slices.ContainsFunc(j.parts, changesFolder)
	for _, r := range global.limited {
		if hasMoved && slices.ContainsFunc(r.limit.counted.onEffects, j.mayMeetInAnotherFolder) || j.work.usedUp() {
			counted.add(r.Shadow)
		}
	}
	return counted
}

// mayMeetInAnotherFolder reports whether the call does to any file what a rule on effects is about.
func (j *judgement) mayMeetInAnotherFolder(r *rule) bool {
	fits := func(e effect.Effect) bool { return e.Host == nil && e.Kind&r.onEffects.Kinds() != 0 }
	return slices.ContainsFunc(j.effects(), func(set effect.Set) bool { return slices.ContainsFunc(set.Effects, fits) })
}

func (c *Counted) add(isShadow bool) {
	c.ByEnforced, c.ByShadow = c.ByEnforced || !isShadow, c.ByShadow || isShadow
}

func changesFolder(p part) bool {
	return p.command != nil && slices.Contains([]string{"cd", "pushd", "popd", "source", "."}, p.command.Name)
}
