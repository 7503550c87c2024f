package runtimes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/agent/client"
	"pdp/internal/wire"
)

// An exchange is the requests that one event takes.
type exchange struct {
	service *client.Client
	event   *event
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
	AutoApproved bool           `json:"auto_approved"`
	Input        jsontext.Value `json:"updated_input"`
	Context      string         `json:"additional_context"`
	Substitute   jsontext.Value `json:"substitute_result"`
	ApprovalID   string         `json:"approval_id"`
}

var errBadReply = errors.New("the service's reply holds no usable verdict")

func (x exchange) decide(ctx context.Context) (reply, error) {
	body, err := json.Marshal(x.event, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return reply{}, err
	}
	r, _, err := client.Call[reply](ctx, x.service, client.Request{Method: http.MethodPost, Path: "/decide", Body: body})
	r.Input = wire.FirstGiven(r.Input)
	if err == nil && (r.Decision != "allow" && r.Decision != "ask" && r.Decision != "deny" || r.Input != nil && r.Input.Kind() != '{') {
		err = errBadReply
	}
	if r.Input != nil && wire.SameJSON(r.Input, x.event.Input) {
		r.Input = nil
	}
	// A deny without a reason is a failure to some runtimes.
	r.Reason = cmp.Or(r.Reason, "pdp's verdict is "+r.Decision+".")
	return r, err
}

func (r reply) denial() answer {
	if result := wire.FirstGiven(r.Substitute); result != nil {
		r.Reason += " Use this as the result: " + string(result)
	}
	return answer{reason: r.Reason, context: r.Context}
}

// needsAdmin reports whether an ask is beyond the person at the keyboard. One
// that comes of doubt is, since the doubt may hide a deny or a confirm rule.
func (r reply) needsAdmin() bool {
	return r.Rule.Effect == "confirm" || r.Source == "identity" || r.Source == "unresolved"
}

// grants reports whether someone chose to allow this call, which alone may skip the runtime's prompt.
func (r reply) grants() bool {
	return !r.AutoApproved && (r.Source == "policy" || r.Source == "hook" || r.Source == "approval")
}

func (x exchange) before(ctx context.Context) (answer, error) {
	e, began := x.event, time.Now()
	e.RequestApproval = !e.prompts && !e.judgedAgain && e.Thread != ""
	r, err := x.decide(ctx)
	// The later event has only the command, so a hook may not ask there.
	e.judgedAgain = e.judgedAgain && r.Source != "hook"
	passable := func() bool { return r.Input == nil || e.rewrites }
	if err == nil && r.Decision == "ask" && passable() && !e.judgedAgain && (!e.prompts || r.needsAdmin()) {
		if r, err = x.awaitApproval(ctx, r, time.Since(began)); err == nil && r.Decision == "ask" {
			return answer{reason: r.Reason + " An administrator must approve it at " + x.service.URL + wire.ApprovalPage(e.Thread, r.ApprovalID) +
				" (in the API, " + wire.ApprovalPath(e.Thread, r.ApprovalID) + "). Tell the user; once it is approved, repeat the call with exactly the same input.", context: r.Context}, nil
		}
	}
	a := answer{verdict: noOpinion, reason: r.Reason, input: r.Input, context: r.Context}
	switch {
	case err != nil:
		return answer{}, err
	case r.Decision == "deny":
		return r.denial(), nil
	case !passable():
		return answer{reason: "The policy changes this call's input, which cannot be passed on here. Make the call with this input: " + string(r.Input)}, nil
	case e.judgedAgain:
	case r.Decision == "ask":
		a.verdict = ask
	case r.grants():
		a.verdict = allow
	}
	return a, nil
}

// awaitApproval returns the verdict on the call once it is settled, or else an
// ask with its approval. took is how long a verdict has been seen to take.
func (x exchange) awaitApproval(ctx context.Context, r reply, took time.Duration) (_ reply, err error) {
	e := x.event
	if !e.RequestApproval {
		e.RequestApproval, e.Thread = true, cmp.Or(e.Thread, x.threadOfItsOwn())
		if r, err = x.decide(ctx); err != nil || r.Decision != "ask" {
			return r, err
		}
	}
	if r.ApprovalID == "" {
		return r, errBadReply
	}
	deadline, _ := ctx.Deadline()
	left := time.Until(deadline)
	wait := max(0, left-min(left/4, 3*time.Second)-took).Round(time.Millisecond)
	followed, _, err := client.Call[struct {
		Status string `json:"status"`
	}](ctx, x.service, client.Request{Path: wire.ApprovalPath(e.Thread, r.ApprovalID), Query: url.Values{"wait": {wait.String()}}})
	if err != nil || followed.Status == "pending" {
		return r, nil //nolint:nilerr // The approval stands, and its address is of more use than the error.
	}
	e.RequestApproval, e.ApprovalID = false, r.ApprovalID
	return x.decide(ctx)
}

// threadOfItsOwn names a thread for a call with no session.
// Only the same call gets the same, so a retry finds its approval.
func (x exchange) threadOfItsOwn() string {
	e := x.event
	input := e.Input.Clone()
	_ = input.Canonicalize() // Otherwise only the same spelling counts as the same call.
	call := fmt.Sprintf("%q", []string{e.Agent, e.Tool, e.Cwd, e.Home, string(input)})
	return wire.NoSession + x.service.Fingerprint(call)
}

// byHooks answers an event that only the service's hooks can object to.
func (x exchange) byHooks(ctx context.Context) (answer, error) {
	r, err := x.decide(ctx)
	switch {
	case err != nil:
		return answer{}, err
	case r.Source == "unavailable":
		return answer{}, errors.New("the service is unavailable: " + r.Reason)
	case r.Decision != "allow":
		return r.denial(), nil
	}
	return answer{verdict: noOpinion, context: r.Context}, nil
}
