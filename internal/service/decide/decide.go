// Package decide is the one path from a caller's request to its verdict.
package decide

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
	"go.uber.org/zap"

	"pdp/internal/audit"
	"pdp/internal/auth"
	"pdp/internal/config/hookdef"
	"pdp/internal/config/snapshot"
	"pdp/internal/hooks"
	"pdp/internal/policy"
	"pdp/internal/policy/mask"
	"pdp/internal/service/approval"
	"pdp/internal/service/counts"
	"pdp/internal/service/metrics"
	"pdp/internal/service/replica"
	"pdp/internal/wire"
)

// A Pipeline decides calls, and waits on the store only for approvals and counts. Every field is required.
type Pipeline struct {
	Engine    *policy.Engine
	Masker    mask.Masker
	Replica   *replica.Replica
	Hooks     *hooks.Runner
	Approvals *approval.Service
	Counts    *counts.Service
	Recorder  *audit.Recorder
	Results   audit.Results
	Metrics   *metrics.Metrics
	Now       func() time.Time
	Log       *zap.Logger
}

// Options say how a request is to be answered.
type Options struct {
	// Explain adds the commands found and the rules that match them.
	Explain bool
	// DryRun evaluates without effect: the verdict has no id and is neither counted nor
	// recorded, no hook runs, and no approval is requested or used.
	DryRun bool
	// NoRewrite says that the caller would run its own input whatever the reply says.
	NoRewrite bool
	// MayTake, if set, is told how long the hooks may take before they run.
	MayTake func(time.Duration)
	// BeforeApproval and BeforeCount, if set, are asked before the call waits on the store. An error denies.
	BeforeApproval, BeforeCount func() error
	Trace                       audit.Trace
}

// A Response is a verdict and the circumstances it was given in.
type Response struct {
	policy.Verdict
	AdditionalContext string `json:"additional_context,omitzero"`
	// HookRuns are shown with an explanation, and SkippedHooks in a dry run.
	HookRuns     []hooks.Run `json:"hook_runs,omitempty"`
	SkippedHooks []string    `json:"skipped_hooks,omitempty"`
	// ApprovalID is the approval that an ask waits for, or that was presented.
	ApprovalID string    `json:"approval_id,omitzero"`
	DecisionID uuid.UUID `json:"decision_id,omitzero"`
	Revision   int64     `json:"revision"`
	Stale      bool      `json:"stale"`
	DryRun     bool      `json:"dry_run,omitzero"`

	approvedBy string
	// grant is the remembered approval that allowed the call.
	grant *policy.Grant
}

// Decide answers a request. An error is a mistake.List, auth.ErrForbidden or ErrNeedsDigest, and
// comes with a response that denies.
func (p *Pipeline) Decide(
	ctx context.Context, caller auth.Caller, request *Request, options Options,
) (Response, error) {
	dryRun, err := authorize(caller, options)
	if err != nil {
		return Response{}, err
	}
	q, err := request.question(caller)
	if err == nil {
		err = p.checkDigest(&q)
	}
	if err != nil {
		return Response{}, err
	}
	q.call.Explain, q.trace, options.DryRun = options.Explain, options.Trace.Masked(p.Masker), dryRun
	began := p.Now()
	response := p.judge(ctx, &q, options, began)
	if shadow := response.Shadow; shadow != nil && shadow.Decision == response.Decision {
		response.Shadow = nil // An approval has given the same verdict.
	}
	if response.DryRun = dryRun; !dryRun {
		judged := p.Now()
		p.record(&q, &response, judged)
		p.Metrics.Decided(&response.Verdict, judged.Sub(began))
	}
	if q.counting != nil {
		p.finishCounting(ctx, &q, &response)
	}
	if !options.Explain {
		response.HookRuns = nil
	}
	return response, nil
}

// authorize keeps the two uses apart: people try calls without effect, and a
// runtime cannot get a verdict that leaves no trace.
func authorize(caller auth.Caller, options Options) (dryRun bool, _ error) {
	isRuntime := caller.Role.Includes(auth.Runtime)
	switch {
	case options.DryRun, options.Explain && !isRuntime:
		return true, caller.Require(auth.Reader)
	case isRuntime:
		return false, nil
	}
	return false, fmt.Errorf("%w; add ?dryRun=true to try a call without effect", caller.Require(auth.Runtime))
}

func (p *Pipeline) judge(ctx context.Context, q *question, options Options, now time.Time) (response Response) {
	defer func() {
		if cause := recover(); cause != nil {
			p.Panicked(cause)
			response.Verdict = unavailable("the service failed while judging it")
		}
	}()
	view, status := p.Replica.View(q.agent, q.thread, now)
	var said hooks.Result
	switch plan := q.plan(&view); {
	case len(plan) == 0 || status.Err != nil || view.Catalog.Redefined(q.call):
	case options.DryRun:
		response.SkippedHooks = plan.Names()
	default:
		if options.MayTake != nil {
			options.MayTake(plan.Limit())
		}
		// A hook could repeat a protected line to the agent, to a model or in the audit log.
		p.filterResult(q, &view.View, now)
		var err error
		said, err = p.Hooks.Run(ctx, plan, p.hookEvent(view.View, q))
		// Hooks can take minutes, in which a deny may be added or an allow may expire.
		now = p.Now()
		if view, status = p.Replica.View(q.agent, q.thread, now); err != nil {
			status.Err = errors.New("its hooks could not be given the call")
		}
	}
	response.Revision, response.Stale = status.Revision, status.Stale
	response.AdditionalContext, response.HookRuns = said.Context, said.Runs
	switch {
	case status.Err != nil:
		response.Verdict = unavailable(status.Err.Error())
		if q.event == hookdef.PostToolUse && !options.DryRun {
			p.countLater(q)
		}
	case q.event == hookdef.PreToolUse:
		q.call.Hooks = said.Opinions
		if p.evaluate(q, &view, &response, options, now); len(response.Tallies) > 0 {
			p.count(ctx, q, &view, &response, options, now)
		}
		if !options.DryRun {
			p.settle(ctx, q, &view.View, &response, options.BeforeApproval)
		}
	default:
		response.Verdict = byHooksAlone(q.event, &said)
		if verdict, filtered := p.filterResult(q, &view.View, now); filtered && response.Decision == policy.Allow {
			response.Verdict = verdict
		}
		if q.event == hookdef.PostToolUse && !options.DryRun {
			p.countAfterwards(ctx, q, &view.View, &response, options, now)
		}
	}
	return response
}

// evaluate gives the verdict of the policy and the grants, without the store.
func (p *Pipeline) evaluate(q *question, view *snapshot.View, response *Response, options Options, now time.Time) {
	response.Verdict = p.Engine.Evaluate(&view.View, q.call, now)
	p.applyGrant(q, view, response, now)
	if options.NoRewrite {
		refuseRewrite(&response.Verdict, q.call.Input)
	}
}

// refuseRewrite denies a call whose input the policy has changed, for a caller that would run the original.
func refuseRewrite(v *policy.Verdict, sent jsontext.Value) {
	if v.UpdatedInput != nil && !wire.SameJSON(v.UpdatedInput, sent) {
		v.Decision, v.Source, v.AutoApproved, v.Rule, v.Override = policy.Deny, policy.SourceTool, false, nil, nil
		v.Reason, v.Shadow = "The policy changes this call's input; make the call with updated_input.", nil
	}
}

// Panicked logs and counts a panic. It must be called where that is recovered, for the stack.
func (p *Pipeline) Panicked(cause any) {
	// The value may quote the call, and so a secret.
	p.Log.Error("panic while deciding", zap.String("type", fmt.Sprintf("%T", cause)), zap.Stack("stack"))
	p.Metrics.Panicked()
}

func unavailable(cause string) policy.Verdict {
	return policy.Verdict{
		Decision: policy.Deny,
		Source:   policy.SourceUnavailable,
		Reason:   "The call is denied because " + cause + "; try again later or tell an operator.",
	}
}
