package decide

import "pdp/internal/jsonout"

// AppendJSON gives what the struct tags say.
func (r *Response) AppendJSON(data []byte) ([]byte, error) {
	o := jsonout.Begin(data)
	o.AlwaysText("decision", r.Decision.String())
	o.AlwaysText("reason", r.Reason)
	o.AlwaysText("source", string(r.Source))
	if r.Rule != nil {
		o.With("rule", r.Rule.AppendJSON)
	}
	o.Text("hook", r.Hook)
	jsonout.Rare(&o, "override", r.Override, r.Override != nil)
	o.Raw("substitute_result", r.SubstituteResult)
	o.Flag("auto_approved", r.AutoApproved)
	o.Raw("updated_input", r.UpdatedInput)
	jsonout.Rare(&o, "explain", r.Explanation, r.Explanation != nil)
	o.Text("additional_context", r.AdditionalContext)
	jsonout.Rare(&o, "hook_runs", r.HookRuns, len(r.HookRuns) > 0)
	jsonout.Rare(&o, "skipped_hooks", r.SkippedHooks, len(r.SkippedHooks) > 0)
	o.Text("approval_id", r.ApprovalID)
	o.ID("decision_id", r.DecisionID)
	o.AlwaysNumber("revision", r.Revision)
	o.AlwaysFlag("stale", r.Stale)
	o.Flag("dry_run", r.DryRun)
	return o.End()
}
