package audit

import (
	"time"

	"pdp/internal/jsonout"
)

// AppendJSON gives what the struct tags say.
func (r *Record) AppendJSON(data []byte) ([]byte, error) {
	o := jsonout.Begin(data)
	o.ID("id", r.ID)
	o.AlwaysText("event", string(r.Event))
	o.With("time", func(data []byte) ([]byte, error) {
		return append(r.Time.AppendFormat(append(data, '"'), time.RFC3339Nano), '"'), nil
	})
	o.AlwaysText("caller", r.Caller)
	o.Text("traceId", r.TraceID)
	o.Text("spanId", r.SpanID)
	o.Text("correlationId", r.CorrelationID)
	o.ID("decisionId", r.DecisionID)
	o.Text("agentName", r.AgentName)
	o.Text("threadId", r.ThreadID)
	o.Text("toolName", r.ToolName)
	o.Text("toolUseId", r.ToolUseID)
	o.Raw("input", r.Input)
	o.Text("cwd", r.Cwd)
	o.Text("home", r.Home)
	o.Text("runMode", r.RunMode)
	jsonout.Rare(&o, "requiresApproval", r.RequiresApproval, r.RequiresApproval != nil)
	o.Text("hookEvent", string(r.HookEvent))
	o.Text("decision", r.Decision)
	o.Text("source", string(r.Source))
	o.Text("reason", r.Reason)
	if r.Rule != nil {
		o.With("rule", r.Rule.AppendJSON)
	}
	o.Flag("autoApproved", r.AutoApproved)
	o.Text("hook", r.Hook)
	jsonout.Rare(&o, "hooks", r.Hooks, len(r.Hooks) > 0)
	o.Raw("updatedInput", r.UpdatedInput)
	o.Raw("result", r.Result)
	if r.ResultBytes != 0 {
		o.AlwaysNumber("resultBytes", int64(r.ResultBytes))
	}
	o.Text("resultDigest", r.ResultDigest)
	jsonout.Rare(&o, "succeeded", r.Succeeded, r.Succeeded != nil)
	o.Text("command", r.Command)
	o.Text("approvalId", r.ApprovalID)
	o.Text("approvedBy", r.ApprovedBy)
	jsonout.Rare(&o, "document", r.Document, r.Document != nil)
	o.AlwaysNumber("revision", r.Revision)
	o.Flag("stale", r.Stale)
	o.Flag("masked", r.Masked)
	o.Flag("truncated", r.Truncated)
	o.Flag("resultWithheld", r.ResultWithheld)
	return o.End()
}
