package runtimes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/agent/client"
	"pdp/internal/wire"
)

// An exchange is the requests that one event takes.
type exchange struct {
	service *client.Client
	*event
}

// A reply is the part of a /decide response that a runtime needs. The service's
// own types would bring all its libraries into pdp-lite.
type reply struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
	Source   string `json:"source"`
	Rule     struct {
		Effect string `json:"effect"`
	} `json:"rule"`
	AutoApproved   bool           `json:"auto_approved"`
	Input          jsontext.Value `json:"updated_input"`
	Context        string         `json:"additional_context"`
	Substitute     jsontext.Value `json:"substitute_result"`
	ApprovalID     string         `json:"approval_id"`
	Approvers      [][]string     `json:"approvers"`
	SelfMayApprove bool           `json:"self_may_approve"`
}

var errBadReply = errors.New("the service's reply holds no usable verdict")

func (x exchange) decide(ctx context.Context) (reply, error) {
	r, err := client.Call[reply](ctx, x.service, client.Request{Path: "/decide", Body: x.event, Encoding: lenient()})
	if err != nil {
		return reply{}, err
	}
	r.Input = wire.FirstGiven(r.Input)
	if !slices.Contains([]string{"allow", "ask", "deny"}, r.Decision) || r.Input != nil && r.Input.Kind() != '{' {
		return reply{}, errBadReply
	}
	if wire.SameJSON(r.Input, x.ToolInput) {
		r.Input = nil
	}
	// A deny without a reason is a failure to some runtimes.
	r.Reason = cmp.Or(r.Reason, "pdp's verdict is "+r.Decision+".")
	return r, nil
}

func (r reply) denial() answer {
	if result := wire.FirstGiven(r.Substitute); result != nil {
		r.Reason += " Use this as the result: " + string(result)
	}
	return answer{reason: r.Reason, context: r.Context}
}

// needsAdmin reports whether an ask is beyond the approver that the event offers.
func (r reply) needsAdmin(offered approver) bool {
	switch offered {
	case user:
		// An ask that comes of doubt may hide a deny or a confirm rule.
		isReserved := r.Rule.Effect == "confirm" || r.Source == "unresolved" || len(r.Approvers) > 0
		return r.Source == "identity" || isReserved && !r.SelfMayApprove
	case laterEvent:
		// That event has only the command, so a hook might not ask there again.
		return r.Source == "hook"
	default:
		return true
	}
}

// grants reports whether someone chose to allow this call, which alone may skip the runtime's prompt.
func (r reply) grants() bool {
	return !r.AutoApproved && (r.Source == "policy" || r.Source == "hook" || r.Source == "approval")
}

// before answers the event that comes before a tool call.
func (x exchange) before(ctx context.Context) (answer, error) {
	began := time.Now()
	x.RequestApproval = x.approver == administrator && x.ThreadID != ""
	r, err := x.decide(ctx)
	if r.needsAdmin(x.approver) {
		x.approver = administrator
	}
	if r.Decision == "ask" && x.approver == administrator && x.canRun(r) {
		r, err = x.awaitApproval(ctx, r, time.Since(began))
	}
	if err != nil {
		return answer{}, err
	}

	a := answer{verdict: noOpinion, reason: r.Reason, input: r.Input, context: r.Context}
	switch {
	case r.Decision == "deny":
		return r.denial(), nil
	case !x.canRun(r):
		const advice = "The policy changes this call's input, which cannot be passed on here. "
		return answer{reason: advice + "Make the call with this input: " + string(r.Input)}, nil
	case x.approver == laterEvent:
	case r.Decision == "ask":
		a.verdict = ask
	case r.grants():
		a.verdict = allow
	}
	return a, nil
}

// canRun reports whether the runtime can run the call with the input that the verdict is for.
func (e *event) canRun(r reply) bool { return r.Input == nil || !e.fixedInput }

// awaitApproval turns an ask into an allow or a deny. took is how long a verdict has been seen to take.
func (x exchange) awaitApproval(ctx context.Context, r reply, took time.Duration) (_ reply, err error) {
	if !x.RequestApproval {
		x.RequestApproval, x.ThreadID = true, cmp.Or(x.ThreadID, x.threadOfItsOwn())
		if r, err = x.decide(ctx); err != nil || r.Decision != "ask" {
			return r, err
		}
	}
	if r.ApprovalID == "" {
		return r, errBadReply
	}
	if x.isSettled(ctx, r.ApprovalID, took) {
		x.RequestApproval, x.ApprovalID = false, r.ApprovalID
		if r, err = x.decide(ctx); err != nil || r.Decision != "ask" {
			return r, err
		}
	}
	page, path := wire.ApprovalPage(x.ThreadID, r.ApprovalID), wire.ApprovalPath(x.ThreadID, r.ApprovalID)
	reason := r.Reason + " An administrator must approve it at " + x.service.URL + page + " (in the API, " + path +
		"). Tell the user; once it is approved, repeat the call with exactly the same input."
	return reply{Decision: "deny", Reason: reason, Context: r.Context}, nil
}

// isSettled waits for an administrator, but leaves time for one more verdict.
// After an error the approval still stands, and its address is of more use to the agent than the error.
func (x exchange) isSettled(ctx context.Context, id string, took time.Duration) bool {
	deadline, _ := ctx.Deadline()
	left := time.Until(deadline)
	wait := max(0, left-min(left/4, 3*time.Second)-took).Round(time.Millisecond)
	request := client.Request{Path: wire.ApprovalPath(x.ThreadID, id), Query: url.Values{"wait": {wait.String()}}}
	approval, err := client.Call[struct {
		Status string `json:"status"`
	}](ctx, x.service, request)
	return err == nil && approval.Status != "pending"
}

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
		return r.denial(), nil
	case x.FixedResult:
		const reason = "This result may have lines from protected files, which pdp cannot take out here. " +
			"Do not use or repeat them; tell the user."
		return answer{reason: reason, context: r.Context}, nil
	case r.Source == "policy":
		return answer{reason: r.Reason, context: r.Context, kept: r.Substitute}, nil
	}
	return answer{reason: r.Reason, context: r.Context}, nil
}
