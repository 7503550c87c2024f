package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/wire"
)

// A Question is a request to /decide.
type Question struct {
	wire.Request `json:",embed"`
	// FinalOutput is the agent's response, which the service only passes on to hooks.
	FinalOutput string `json:"final_output,omitzero"`
}

// A Verdict is the part of the answer that is needed to enforce it. The service's
// own types would bring all its libraries into pdp-lite.
type Verdict struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
	Source   string `json:"source"`
	Rule     struct {
		Effect string `json:"effect"`
	} `json:"rule"`
	AutoApproved bool `json:"auto_approved"`
	// Input is set only if it differs from the one that was sent.
	Input          jsontext.Value `json:"updated_input"`
	Context        string         `json:"additional_context"`
	Substitute     jsontext.Value `json:"substitute_result"`
	ApprovalID     string         `json:"approval_id"`
	Approvers      [][]string     `json:"approvers"`
	SelfMayApprove bool           `json:"self_may_approve"`
}

var errBadVerdict = errors.New("the service's reply holds no usable verdict")

// Decide asks for a verdict.
func (c *Client) Decide(ctx context.Context, q *Question) (Verdict, error) {
	// JavaScript writes half a character where it has cut a text short.
	v, err := Call[Verdict](ctx, c, Request{Path: "/decide", Body: q, Encoding: jsontext.AllowInvalidUTF8(true)})
	if err != nil {
		return Verdict{}, err
	}
	v.Input, v.Substitute = wire.FirstGiven(v.Input), wire.FirstGiven(v.Substitute)
	if !slices.Contains([]string{"allow", "ask", "deny"}, v.Decision) || v.Input != nil && v.Input.Kind() != '{' {
		return Verdict{}, errBadVerdict
	}
	if v.Input != nil && wire.SameJSON(v.Input, q.ToolInput) {
		v.Input = nil
	}
	// A deny without a reason is a failure to some runtimes.
	v.Reason = cmp.Or(v.Reason, "pdp's verdict is "+v.Decision+".")
	return v, nil
}

// Unjudged is what an agent is told when there is no verdict.
func Unjudged(cause error) string {
	return fmt.Sprintf("Denied, because pdp could not judge this: %v. Do not work around it; tell the user.", cause)
}

// Refusal is what an agent is told of a deny.
func (v Verdict) Refusal() string {
	if v.Substitute != nil {
		return v.Reason + " Use this as the result: " + string(v.Substitute)
	}
	return v.Reason
}

// UserMaySettle reports whether the person at the agent's keyboard may answer an ask, in place of an approver.
func (v Verdict) UserMaySettle() bool {
	// An ask that comes of doubt may hide a deny or a confirm rule.
	isReserved := v.Rule.Effect == "confirm" || v.Source == "unresolved" || len(v.Approvers) > 0
	return v.Source != "identity" && (!isReserved || v.SelfMayApprove)
}

// A Wait says how to wait for an approval, which lasts until shortly before the context's deadline.
type Wait struct {
	// VerdictTakes is how long a verdict has been seen to take, since one more is needed after the wait.
	VerdictTakes time.Duration
	// Begins, if set, is given the address of the approval's page.
	Begins func(page string)
}

// AwaitApproval turns the ask that a question got into an allow or a deny. The question must name a thread.
func (c *Client) AwaitApproval(ctx context.Context, q Question, v Verdict, wait Wait) (_ Verdict, err error) {
	if !q.RequestApproval {
		q.RequestApproval = true
		if v, err = c.Decide(ctx, &q); err != nil || v.Decision != "ask" {
			return v, err
		}
	}
	if v.ApprovalID == "" {
		return v, errBadVerdict
	}
	page, path := c.URL+wire.ApprovalPage(q.ThreadID, v.ApprovalID), wire.ApprovalPath(q.ThreadID, v.ApprovalID)
	if wait.Begins != nil {
		wait.Begins(page)
	}
	if c.isSettled(ctx, path, wait.VerdictTakes) {
		q.RequestApproval, q.ApprovalID = false, v.ApprovalID
		if v, err = c.Decide(ctx, &q); err != nil || v.Decision != "ask" {
			return v, err
		}
	}
	reason := v.Reason + " An administrator must approve it at " + page + " (in the API, " + path +
		"). Tell the user; once it is approved, repeat the call with exactly the same input."
	return Verdict{Decision: "deny", Reason: reason, Context: v.Context}, nil
}

// isSettled waits for an approver, but leaves time for one more verdict.
// After an error the approval still stands, and its address is of more use to the agent than the error.
func (c *Client) isSettled(ctx context.Context, path string, verdictTakes time.Duration) bool {
	deadline, _ := ctx.Deadline()
	end := deadline.Add(-min(time.Until(deadline)/4, 3*time.Second) - verdictTakes)
	for {
		left := max(0, time.Until(end)).Round(time.Millisecond)
		request := Request{Path: path, Query: url.Values{"wait": {min(left, wire.MaxWait).String()}}}
		approval, err := Call[struct {
			Status string `json:"status"`
		}](ctx, c, request)
		if isSettled := err == nil && approval.Status != "pending"; isSettled || err != nil || left <= wire.MaxWait {
			return isSettled
		}
	}
}

// DeniedTools asks which tools would be denied whatever their input. With no tools, it only identifies the caller.
func (c *Client) DeniedTools(ctx context.Context, offered wire.ToolsRequest) (wire.ToolsReply, error) {
	reply, err := Call[wire.ToolsReply](ctx, c, Request{Path: wire.ToolsPath, Body: offered})
	if err == nil && reply.Caller == "" {
		err = errBadVerdict
	}
	return reply, err
}
