package policy

import (
	"slices"
	"time"
)

// Counted says which rules may count a call.
type Counted struct {
	ByEnforced, ByShadow bool
	// IsGuess is set if no enforced rule counts the call as it is reported, but one may have when it began.
	IsGuess bool
}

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
	isSure, hasMoved := counted.ByEnforced, slices.ContainsFunc(j.parts, changesFolder)
	for _, r := range global.limited {
		if hasMoved && r.limit.counted.onEffects != nil || j.work.usedUp() {
			counted.add(r.Shadow)
		}
	}
	counted.IsGuess = !isSure
	return counted
}

func (c *Counted) add(isShadow bool) {
	c.ByEnforced, c.ByShadow = c.ByEnforced || !isShadow, c.ByShadow || isShadow
}

func changesFolder(p part) bool {
	return p.command != nil && slices.Contains([]string{"cd", "pushd", "popd"}, p.command.Name)
}
