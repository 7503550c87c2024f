package decide

import (
	"strings"
	"time"

	"pdp/internal/audit"
	"pdp/internal/config/hookdef"
	"pdp/internal/policy"
	"pdp/internal/policy/shell"
)

// record writes a verdict to the audit journal and gives it its id. One that
// cannot be recorded becomes a deny that has none.
func (p *Pipeline) record(q *question, response *Response, now time.Time) {
	event := audit.HookDecision
	switch q.event {
	case hookdef.PreToolUse:
		event = audit.ToolDecision
	case hookdef.PostToolUse:
		event = audit.AgentToolExecution
	default:
	}
	main := q.record(event, now, response)
	records := []*audit.Record{&main}
	if o := response.Override; o != nil {
		override := q.record(audit.HookOverride, now, response)
		override.DecisionID, override.Hook, override.Rule = main.ID, o.Hook, &o.Rule
		records = append(records, &override)
	}
	if q.event == hookdef.PostToolUse {
		p.Results.Note(&main, q.request.ToolResult)
		if main.Result != nil && q.keptResult != nil {
			main.Result = q.keptResult
		}
		main.Succeeded = new(q.succeeded())
		for _, command := range p.azCommands(q, now) {
			az := audit.New(audit.AgentAzCliExecution, now, q.caller, q.trace)
			az.DecisionID, az.Call, az.Succeeded, az.Revision = main.ID, main.Call, main.Succeeded, main.Revision
			// Only the script's own record has the input.
			az.Command, az.Input, az.Cwd, az.Home, az.Context = command, nil, "", "", nil
			records = append(records, &az)
		}
	}
	audit.Mask(p.Masker, records...)
	for _, r := range records {
		r.Shorten()
	}
	if p.Recorder.Record(records...) != nil {
		*response = Response{Revision: response.Revision, Stale: response.Stale}
		response.Verdict = unavailable("it cannot be recorded in the audit journal")
		return
	}
	response.DecisionID = main.ID
}

func (q *question) record(event audit.Event, now time.Time, response *Response) audit.Record {
	r := audit.New(event, now, q.caller, q.trace)
	r.Call = audit.Call{
		AgentName: q.agent, ThreadID: q.thread, ToolName: q.call.Tool,
		ToolUseID: q.request.ToolUseID, Input: q.call.Input,
		Cwd: q.call.Cwd, Home: q.call.Home, RunMode: q.call.Mode.String(), RequiresApproval: q.call.RequiresApproval,
		FixedResult: q.call.FixedResult, Preliminary: q.call.Preliminary, Context: q.call.Context,
		Proxied: q.call.Proxied,
	}
	r.CallerName, r.CallerGroups = q.call.Caller.Name, q.call.Caller.Groups
	if event == audit.HookDecision {
		r.HookEvent = q.event
	}
	v := &response.Verdict
	r.Decision, r.Source, r.Reason, r.Rule = v.Decision.String(), v.Source, v.Reason, v.Rule
	r.AutoApproved, r.Hook, r.Hooks, r.UpdatedInput = v.AutoApproved, v.Hook, response.HookRuns, v.UpdatedInput
	if r.UpdatedInput == nil {
		r.UpdatedInput = q.call.Hooks.Input // A deny does not hand the rewrite on, but it is what was judged.
	}
	r.Shadow, r.Revision, r.Stale = v.Shadow, response.Revision, response.Stale
	r.ApprovalID, r.ApprovedBy = response.ApprovalID, response.approvedBy
	if response.grant != nil && response.Source == policy.SourcePolicy {
		r.ApprovalID, r.GrantedUntil = response.grant.ApprovalID, response.grant.ExpiresAt
	}
	return r
}

// maxAzRecords keeps one short script from filling the journal.
const maxAzRecords = 200

func (p *Pipeline) azCommands(q *question, now time.Time) (commands []string) {
	view, status := p.Replica.View(q.agent, q.thread, now)
	if status.Err != nil {
		// The built-in catalog, which is always valid, still knows the shell tools.
		view.Catalog, _ = policy.NewCatalog(nil)
	}
	seen, _ := p.Engine.Inspect(&view.View, q.call) // An input that cannot be read has no commands.
	for _, argv := range seen.Commands {
		if argv[0] == "az" && len(commands) < maxAzRecords {
			for i, word := range argv {
				argv[i] = shell.Quote(word)
			}
			commands = append(commands, strings.Join(argv, " "))
		}
	}
	return commands
}
