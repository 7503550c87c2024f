package runtimes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"pdp/internal/agent/client"
	"pdp/internal/wire"
)

// An exchange is the requests that one event takes.
type exchange struct {
	service *client.Client
	*event
}

func (x exchange) decide(ctx context.Context) (client.Verdict, error) {
	return x.service.Decide(ctx, &x.Question)
}

func denial(v client.Verdict) answer { return answer{reason: v.Refusal(), context: v.Context} }

// needsAdmin reports whether an ask is beyond the approver that the event offers.
func needsAdmin(v client.Verdict, offered approver) bool {
	switch offered {
	case user:
		return !v.UserMaySettle()
	case laterEvent:
		// That event has only the command, so a hook might not ask there again.
		return v.Source == "hook"
	default:
		return true
	}
}

// grants reports whether someone chose to allow this call, which alone may skip the runtime's prompt.
func grants(v client.Verdict) bool {
	return !v.AutoApproved && (v.Source == "policy" || v.Source == "hook" || v.Source == "approval")
}

// before answers the event that comes before a tool call.
func (x exchange) before(ctx context.Context) (answer, error) {
	began := time.Now()
	x.RequestApproval = x.approver == administrator && x.ThreadID != ""
	r, err := x.decide(ctx)
	if needsAdmin(r, x.approver) {
		x.approver = administrator
	}
	if r.Decision == "ask" && x.approver == administrator && x.canRun(r) {
		x.ThreadID = cmp.Or(x.ThreadID, x.threadOfItsOwn())
		r, err = x.service.AwaitApproval(ctx, x.Question, r, client.Wait{VerdictTakes: time.Since(began)})
	}
	if err != nil {
		return answer{}, err
	}

	a := answer{verdict: noOpinion, reason: r.Reason, input: r.Input, context: r.Context}
	switch {
	case r.Decision == "deny":
		return denial(r), nil
	case !x.canRun(r):
		const advice = "The policy changes this call's input, which cannot be passed on here. "
		return answer{reason: advice + "Make the call with this input: " + string(r.Input)}, nil
	case x.approver == laterEvent:
	case r.Decision == "ask":
		a.verdict = ask
	case grants(r):
		a.verdict = allow
	}
	return a, nil
}

// canRun reports whether the runtime can run the call with the input that the verdict is for.
func (e *event) canRun(r client.Verdict) bool { return r.Input == nil || !e.fixedInput }

// threadOfItsOwn names a thread for a call with no session.
// Only the same call gets the same, so a retry finds its approval.
func (x exchange) threadOfItsOwn() string {
	input := x.ToolInput.Clone()
	_ = input.Canonicalize() // Otherwise only the same spelling counts as the same call.
	call := fmt.Sprintf("%q", []string{x.AgentName, x.ToolName, x.Cwd, x.Home, string(input)})
	return wire.NoSession + x.service.Fingerprint(call)
}

// review answers an event that comes when the thing is done: a tool's result, or the agent's response.
func (x exchange) review(ctx context.Context) (answer, error) {
	r, err := x.decide(ctx)
	switch {
	case err != nil:
		return answer{}, err
	case r.Source == "unavailable":
		return answer{}, errors.New("the service is unavailable: " + r.Reason)
	case r.Decision == "allow":
		return answer{verdict: noOpinion, context: r.Context}, nil
	case x.stage != After || r.Substitute == nil:
		return denial(r), nil
	case x.FixedResult:
		const reason = "This result may have lines from protected files, which pdp cannot take out here. " +
			"Do not use or repeat them; tell the user."
		return answer{reason: reason, context: r.Context}, nil
	case r.Source == "policy":
		return answer{reason: r.Reason, context: r.Context, kept: r.Substitute}, nil
	}
	return answer{reason: r.Reason, context: r.Context}, nil
}
