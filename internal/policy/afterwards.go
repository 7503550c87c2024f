package policy

import (
	"slices"
	"time"
)

// MayHaveCounted reports whether a call that has run may be one that a rule counts, and one that a shadow rule does.
// It gives no verdict, so that it does not matter what allowed the call.
func (e *Engine) MayHaveCounted(view *View, call Call, now time.Time) (enforced, shadow bool) {
	if view.Global == nil || len(view.Global.limited) == 0 && view.Global.shadows == nil {
		return false, false
	}
	all := *view
	if all.Global.shadows != nil {
		all.Global = all.Global.withShadows
	}
	if len(all.Global.limited) == 0 {
		return false, false
	}
	j, err := e.prepare(&all, call, now)
	if err != nil {
		return false, false
	}
	// After `cat a; cd /tmp` a runtime reports /tmp, so the folder in which the call began is not known.
	if call.Cwd != "" && slices.ContainsFunc(j.parts, changesFolder) {
		call.Cwd = ""
		return e.MayHaveCounted(view, call, now)
	}
	j.tallyCall(all.Global.limited)
	if j.work.usedUp() {
		return len(view.Global.limited) > 0, view.Global.shadows != nil
	}
	for _, t := range *j.tallies {
		enforced, shadow = enforced || !t.OnlyShadow, shadow || t.OnlyShadow
	}
	return enforced, shadow
}

func changesFolder(p part) bool {
	return p.command != nil && slices.Contains([]string{"cd", "pushd", "popd"}, p.command.Name)
}
