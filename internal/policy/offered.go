package policy

import (
	"slices"
	"time"

	"pdp/internal/policy/condition"
)

// This file finds the tools that are not worth offering to a model. It must only say what applyControls would.

// An Offer is a tool's name and, if it is known, the digest of its definition.
type Offer struct{ Tool, Digest string }

// DeniedOutright returns a reason for each tool of which every call would be denied, and "" for the others.
// from has the caller, the agent, the thread and the mode. mayOverride says whether a hook could beat a deny rule.
// In doubt, or once the work is used up, a tool gets no reason: its calls are still judged.
func (v *View) DeniedOutright(offers []Offer, from Call, mayOverride func(tool string) bool, now time.Time) []string {
	reasons, work := make([]string, len(offers)), new(work)
	for i, offer := range offers {
		j := &judgement{View: v, call: from, tool: v.Catalog.tool(offer.Tool), now: now, work: work}
		switch {
		case !j.tool.Enabled:
			reasons[i] = j.switchedOff().Reason
		case j.tool.DiffersFrom(offer.Digest):
			reasons[i] = j.redefined().Reason
		case from.Mode == ReadOnly && j.tool.Nature != Reads && j.tool.Kind != KindShell:
			reasons[i] = j.tool.Name + " is not known to only read, and the run mode is ReadOnly."
		default:
			if r := j.outrightDeny(); r != nil && !mayOverride(offer.Tool) {
				reasons[i] = j.tool.Name + " is denied by " + r.name + "."
			}
		}
	}
	return reasons
}

// outrightDeny returns a deny rule that holds for all calls of the tool, now and later, or nil.
func (j *judgement) outrightDeny() *rule {
	deny := j.global().deny
	if deny == nil || !j.work.Spend(costOfMatch*len(deny.bare.wildcards)) {
		return nil
	}
	for _, r := range j.forTool(&deny.bare) {
		isWhole := r.except == nil && r.limit == nil && r.ReadOnly == nil && r.ExpiresAt.IsZero()
		if isWhole && (r.when == nil || j.holdsForAllCalls(r.when)) {
			return r
		}
	}
	return nil
}

func (j *judgement) holdsForAllCalls(when *condition.Condition) bool {
	if j.work.usedUp() || slices.ContainsFunc([]string{"input", "context", "cwd", "now"}, when.Reads) {
		return false
	}
	facts := j.facts()
	holds, work, _ := when.Holds(&facts) // One that fails does not hold.
	return j.work.Spend(work) && holds
}
