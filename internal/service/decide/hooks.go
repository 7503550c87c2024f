package decide

import (
	"cmp"
	"context"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/auth"
	"pdp/internal/config/hookdef"
	"pdp/internal/config/snapshot"
	"pdp/internal/hooks"
	"pdp/internal/policy"
)

// plan selects the hooks for a question. A tool that has failed has no result for them to see.
func (q *question) plan(view *snapshot.View) hookdef.Plan {
	if q.event == hookdef.PostToolUse && !q.succeeded() {
		return nil
	}
	return view.Hooks.Plan(q.event, q.call.Tool)
}

func (q *question) succeeded() bool {
	return q.request.ToolSucceeded == nil || *q.request.ToolSucceeded
}

func (p *Pipeline) hookEvent(view policy.View, q *question) *hooks.Event {
	call := q.call
	return &hooks.Event{
		Type: q.event, Caller: q.caller, Agent: q.agent, Thread: q.thread,
		Call: call, Request: q.request.Raw, Result: q.keptResult, Profile: view.Settings.Profile,
		Transcript: q.request.Transcript, RejectionCount: q.request.StopRejectionCount,
		StopHookActive: q.request.StopHookActive,
		Inspect: func(input jsontext.Value) (policy.Inspection, error) {
			call.Input = input
			return p.Engine.Inspect(&view, call)
		},
	}
}

// byHooksAlone gives the verdict on an event that policy does not govern.
func byHooksAlone(event hookdef.Event, said *hooks.Result) policy.Verdict {
	switch {
	case said.Block != nil:
		return said.Block.Verdict(policy.Deny)
	case said.Capped:
		return policy.Verdict{Decision: policy.Allow, Source: policy.SourceMaxRejections,
			Reason: "The response has been rejected as often as the hooks may."}
	}
	return policy.Verdict{Decision: policy.Allow, Source: policy.SourceDefault,
		Reason: "No hook objects to this " + string(event) + " event."}
}

// filterResult takes the lines of protected files out of a search's result, and reports whether there were any.
func (p *Pipeline) filterResult(q *question, view *policy.View, now time.Time) (_ policy.Verdict, filtered bool) {
	if q.event != hookdef.PostToolUse {
		return policy.Verdict{}, false
	}
	verdict, filtered := p.Engine.FilterResult(view, q.call, q.request.ToolResult, now)
	q.keptResult = verdict.SubstituteResult
	return verdict, filtered
}

// TryHook runs a hook on a sample event for an admin, and decides nothing.
// mayTake is told beforehand how long that may take.
func (p *Pipeline) TryHook(
	ctx context.Context, caller auth.Caller, definition *hookdef.Definition, sample *Request,
	mayTake func(time.Duration),
) (hooks.Trial, error) {
	if err := caller.Require(auth.Admin); err != nil {
		return hooks.Trial{}, err
	}
	hook, err := definition.Compile()
	if err != nil {
		return hooks.Trial{}, err
	}
	sample.Event = string(hook.Event())
	if hook.Event().HasTool() {
		sample.ToolName = cmp.Or(sample.ToolName, "SampleTool")
	}
	q, err := sample.question(caller)
	if err != nil {
		return hooks.Trial{}, err
	}
	view, status := p.Replica.View(q.agent, q.thread, p.Now())
	if status.Err != nil {
		return hooks.Trial{}, status.Err
	}
	mayTake(hook.Limit())
	return p.Hooks.Try(ctx, hook, p.hookEvent(view.View, &q))
}
