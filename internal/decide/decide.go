// Package decide is the one path from a caller's request to its verdict.
package decide

import (
	"fmt"
	"time"

	"github.com/google/uuid"
	"go.uber.org/zap"

	"pdp/internal/auth"
	"pdp/internal/metrics"
	"pdp/internal/policy"
	"pdp/internal/snapshot"
)

// An Evaluator judges a call; *policy.Engine is the one in use.
type Evaluator interface {
	Evaluate(view *policy.View, call policy.Call, now time.Time) policy.Verdict
}

// A Pipeline decides calls without waiting on the store. Every field is required.
type Pipeline struct {
	Engine  Evaluator
	Replica *snapshot.Replica
	Metrics *metrics.Metrics
	Now     func() time.Time
	Log     *zap.Logger
}

// Options say how a request is to be answered.
type Options struct {
	// Explain adds the commands found and the rules that match them.
	Explain bool
	// DryRun evaluates without effect: the verdict has no id and is not counted.
	DryRun bool
}

// A Response is a verdict and the circumstances it was given in.
type Response struct {
	policy.Verdict
	DecisionID uuid.UUID `json:"decision_id,omitzero"`
	Revision   int64     `json:"revision"`
	Stale      bool      `json:"stale"`
	DryRun     bool      `json:"dry_run,omitzero"`
}

// Decide answers a request. An error is a fault.List or auth.ErrForbidden, and
// comes with a response that denies.
func (p *Pipeline) Decide(caller auth.Caller, request *Request, options Options) (Response, error) {
	dryRun, err := authorize(caller, options)
	if err != nil {
		return Response{}, err
	}
	q, err := request.question(caller)
	if err != nil {
		return Response{}, err
	}
	q.call.Explain = options.Explain

	now := p.Now()
	view, status := p.Replica.View(q.agent, q.thread, now)
	response := Response{Revision: status.Revision, Stale: status.Stale, DryRun: dryRun}
	if status.Err != nil {
		response.Verdict = unavailable(status.Err.Error())
	} else {
		response.Verdict = p.judge(&view, &q, now)
	}
	if !dryRun {
		// NewV7 fails only if crypto/rand does, which ends the process instead.
		response.DecisionID = uuid.Must(uuid.NewV7())
		p.Metrics.Decided(response.Decision, response.Source, p.Now().Sub(now))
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

func (p *Pipeline) judge(view *policy.View, q *question, now time.Time) (verdict policy.Verdict) {
	defer func() {
		if cause := recover(); cause != nil {
			// The value may quote the call, and so a secret.
			p.Log.Error("panic while deciding", zap.String("type", fmt.Sprintf("%T", cause)), zap.Stack("stack"))
			verdict = unavailable("the service failed while judging it")
		}
	}()
	if q.event != PreToolUse {
		return policy.Verdict{Decision: policy.Allow, Source: policy.SourceDefault, Reason: "Nothing governs " + string(q.event) + " events."}
	}
	return p.Engine.Evaluate(view, q.call, now)
}

func unavailable(cause string) policy.Verdict {
	return policy.Verdict{
		Decision: policy.Deny,
		Source:   policy.SourceUnavailable,
		Reason:   "The call is denied because " + cause + "; try again later or tell an operator.",
	}
}
