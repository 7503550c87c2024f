package replay

import "pdp/internal/audit"

// runs holds the calls that were seen to run, until the older records of their verdicts are reached.
type runs map[callID]bool

type callID struct{ thread, toolUse string }

// follow takes records newest first, and reports whether one is the verdict on a call that then ran.
func (r runs) follow(record *audit.Record) (ran bool) {
	id := callID{record.ThreadID, record.ToolUseID}
	switch {
	case record.Event == audit.ToolDecision:
		ran = r[id]
		delete(r, id)
	case record.Event == audit.AgentToolExecution && record.ToolUseID != "" && len(r) < maxTracked:
		r[id] = true
	}
	return ran
}
