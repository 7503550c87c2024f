package replay

import (
	"slices"

	"pdp/internal/audit"
	"pdp/internal/policy"
)

// This file replays the calls that meet a rule with after. The log comes newest first and counts go the other way,
// so these calls are held until it has been read.

// maxHeldBytes bounds the memory of held calls, each of which takes about heldSize beside its input.
const maxHeldBytes, heldSize = 256 << 20, 2 << 10

// A heldCall waits to be judged.
type heldCall struct {
	record *audit.Record
	// isReported is unset for a call that only counts. wasApproved is set if a person or a hook let it run.
	isReported, wasApproved bool
}

// hold keeps a call for later, if there is room.
func (r *Replay) hold(c heldCall) {
	if r.heldBytes += heldSize + len(c.record.Input); r.heldBytes <= maxHeldBytes {
		r.held = append(r.held, c)
	} else if c.isReported {
		r.report.Unreliable["there were too many later calls to count"]++
	}
}

// judgeHeld judges the held calls oldest first. Each policy has counts of its own.
func (r *Replay) judgeHeld() {
	counters := make([]counter, len(r.policies))
	for i := range counters {
		counters[i] = counter{ledger{}, map[string]bool{}}
	}
	verdicts := make([]policy.Verdict, len(r.policies))
	for _, c := range slices.Backward(r.held) {
		call := callOf(c.record).Repeated()
		for i, documents := range r.policies {
			view := r.viewOf(documents, c.record)
			verdicts[i] = counters[i].judge(documents.Engine, &view, call, &c)
		}
		if c.isReported {
			r.compare(c.record, verdicts)
		}
	}
	r.held = nil
}

// A counter counts the calls that one policy would have let through.
type counter struct {
	counts           ledger
	countedApprovals map[string]bool
}

func (n counter) judge(engine *policy.Engine, view *policy.View, call policy.Call, c *heldCall) policy.Verdict {
	record := c.record
	call.Counts = n.counts
	verdict := engine.Evaluate(view, call, record.Time)
	// Only a verdict says which counts it has read.
	for n.counts.expire(verdict.Tallies, record.Time) {
		verdict = engine.Evaluate(view, call, record.Time)
	}
	// A call that waits for an approval is on record each time that it is sent, and runs once.
	// A remembered approval is named by each of the calls that it allows.
	waited := record.ApprovalID != "" && (record.Decision != policy.Allow.String() || isByApproval(record))
	if c.wouldRun(verdict.Decision) && (!waited || !n.countedApprovals[record.ApprovalID]) {
		n.counts.add(verdict.Tallies, record.Time)
		if waited {
			n.countedApprovals[record.ApprovalID] = true
		}
	}
	return verdict
}

// wouldRun takes hooks, people and outages to have done as they did. An ask that only the draft makes is unanswered.
func (c *heldCall) wouldRun(decision policy.Decision) bool {
	wasStopped := c.record.Decision != policy.Allow.String() && !c.wasApproved &&
		(c.record.Source == policy.SourceHook || c.record.Source == policy.SourceUnavailable)
	return decision == policy.Allow && !wasStopped || decision == policy.Ask && c.wasApproved
}

func isByApproval(record *audit.Record) bool { return record.Source == policy.SourceApproval }

// wasApproved reports whether a person or a hook let a call run. ran says that its result is on record.
func wasApproved(record *audit.Record, ran bool) bool {
	if record.Decision == policy.Ask.String() {
		return ran && record.ApprovalID == ""
	}
	return record.Decision == policy.Allow.String() &&
		(isByApproval(record) || record.ApprovedBy != "" || record.Source == policy.SourceHook)
}
