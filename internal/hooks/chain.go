package hooks

import (
	"cmp"
	"context"
	"strings"

	"pdp/internal/config/hookdef"
	"pdp/internal/policy"
)

// A Result is what the hooks of a plan have said together.
type Result struct {
	policy.Opinions
	// Context is all the context that hooks added, in order.
	Context string
	// Capped is set where a Stop hook was passed over because the agent has been rejected often enough.
	Capped bool
	Runs   []Run
}

// Run runs every hook of a plan in turn, each on the input as rewritten so far.
func (r *Runner) Run(ctx context.Context, plan hookdef.Plan, e *Event) (Result, error) {
	var result Result
	c, err := e.context()
	if err != nil {
		return result, err
	}
	var added []string
	capped := e.Type == hookdef.Stop && e.RejectionCount >= plan.MaxRejections()
	for _, s := range plan {
		if capped && s.Type == hookdef.Prompt {
			result.Capped = true
			continue
		}
		run := r.run(ctx, s, e, c)
		result.Runs = append(result.Runs, run.Run)
		if run.context != "" {
			added = append(added, run.context)
		}
		if run.Rewrote {
			if err := e.show(c, run.input); err != nil {
				return result, err
			}
			// What was allowed or overridden so far was another call.
			result.Input, result.Allow, result.Override = run.input, nil, nil
		}
		switch {
		case run.Outcome == Blocked && capped && run.Reason == "":
			// With no reason to act on, the agent would loop for ever.
			result.Capped = true
		case run.Outcome == Blocked, run.Outcome == Cancelled, run.blocks(s.Hook, e):
			result.Block = cmp.Or(result.Block, blockedBy(run, e.Type))
		case run.Outcome == Asked, run.Outcome == Allowed:
			result.note(run.Run, s.Overrides(e.Profile))
		}
		if run.Outcome == Cancelled {
			break
		}
	}
	result.Context = strings.Join(added, "\n")
	return result, nil
}

// note keeps the first hook to ask, to allow and to override.
func (r *Result) note(run Run, overrides bool) {
	opinion := &policy.Opinion{Hook: run.Hook}
	if run.Outcome == Asked {
		opinion.Reason = cmp.Or(run.Reason, "The hook "+run.Hook+" asks for approval.")
		r.Ask = cmp.Or(r.Ask, opinion)
	} else {
		opinion.Reason = cmp.Or(run.Reason, "Allowed by the hook "+run.Hook+".")
		r.Allow = cmp.Or(r.Allow, opinion)
	}
	if overrides {
		r.Override = cmp.Or(r.Override, opinion)
	}
}
