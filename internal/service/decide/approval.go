package decide

import (
	"context"
	"errors"
	"strings"
	"time"

	"go.uber.org/zap"

	"pdp/internal/audit"
	"pdp/internal/config/snapshot"
	"pdp/internal/policy"
	"pdp/internal/service/approval"
	"pdp/internal/wire"
)

// binding is the call as it would run after a verdict.
func (q *question) binding(response *Response) approval.Binding {
	binding := approval.Binding{
		Caller: q.caller, Agent: q.agent, Thread: q.thread,
		Tool: q.call.Tool, Cwd: q.call.Cwd, Home: q.call.Home, Context: q.call.Context, Input: q.call.Input,
	}
	if response.UpdatedInput != nil {
		binding.Input = response.UpdatedInput
	}
	return binding
}

// applyGrant judges an ask again with the allow that an approver has granted to this very call.
func (p *Pipeline) applyGrant(q *question, view *snapshot.View, response *Response, now time.Time) {
	if response.Decision != policy.Ask || len(view.Grants) == 0 {
		return
	}
	grant := q.binding(response).GrantAmong(view.Grants, response.Approvers, now)
	if grant == nil {
		return
	}
	verdict := p.Engine.EvaluateWithAllow(view.View, q.call, grant.Pattern, now)
	if verdict.Decision == policy.Allow {
		verdict.Reason = "Approved by " + grant.ApprovedBy + " until " + grant.ExpiresAt.Format(time.RFC3339) + "."
		response.Verdict, response.grant, response.approvedBy = verdict, grant, grant.ApprovedBy
	}
}

// settle uses or requests an approval, as the request asks. No approval touches a deny.
func (p *Pipeline) settle(ctx context.Context, q *question, view *policy.View, response *Response, admit func() error) {
	presented := q.request.ApprovalID != ""
	wanted := q.request.RequestApproval && response.Decision == policy.Ask
	if response.Decision == policy.Deny || !presented && !wanted {
		return
	}
	if admit != nil && admit() != nil {
		response.Verdict = unavailable("too many calls are waiting on approvals")
		return
	}
	// A caller that goes away must not leave it unknown whether an approval was used.
	ctx = context.WithoutCancel(ctx)
	binding := q.binding(response)
	var err error
	if presented {
		err = p.use(ctx, q, binding, response)
	} else {
		var rejection string
		response.ApprovalID, rejection, err = p.Approvals.Request(ctx, binding, p.approvalRequest(q, view, response))
		if rejection != "" {
			response.Verdict = policy.Verdict{Source: policy.SourceApproval, Reason: rejection}
		}
	}
	switch {
	case errors.Is(err, approval.ErrTooMany):
		reason := "The call is denied because " + err.Error() + "; wait for them."
		response.ApprovalID, response.Verdict = "", policy.Verdict{Source: policy.SourceApproval, Reason: reason}
	case err != nil:
		p.Log.Warn("an approval could not be requested or used", zap.Error(err))
		response.ApprovalID, response.Verdict = "", unavailable("approvals are out of reach")
	}
}

func (p *Pipeline) use(ctx context.Context, q *question, binding approval.Binding, response *Response) error {
	// An approval is not spent on a call that would be denied for want of a record.
	if _, err := p.Recorder.Status(); err != nil {
		return err
	}
	use, err := p.Approvals.Use(ctx, q.request.ApprovalID, binding, response.Approvers, q.request.ToolUseID)
	response.ApprovalID, response.approvedBy = q.request.ApprovalID, use.ApprovedBy
	response.Decision, response.Reason = use.Decision, use.Reason
	response.Source, response.AutoApproved = policy.SourceApproval, false
	if use.Decision != policy.Ask {
		response.Approvers, response.SelfMayApprove = nil, false
	} else if len(response.Approvers) > 0 {
		response.Reason += " It needs an admin, or " + policy.DescribeApprovers(response.Approvers) + "."
	}
	if use.Decision == policy.Deny {
		response.UpdatedInput, response.Override = nil, nil
	}
	return err
}

func (p *Pipeline) approvalRequest(q *question, view *policy.View, response *Response) approval.Request {
	shown := q.record(audit.ToolDecision, p.Now(), response)
	audit.Mask(p.Masker, &shown)
	if shown.UpdatedInput != nil {
		shown.Input = shown.UpdatedInput
	}
	request := approval.Request{Call: shown.Call, Trace: q.trace, Reason: shown.Reason, Source: shown.Source,
		Rule: shown.Rule, Masked: shown.Masked, Approvers: response.Approvers}
	// A remembered command would put its secret into the policy. With no session, it would reach other runs.
	if !request.Masked && !strings.HasPrefix(q.thread, wire.NoSession) {
		request.RememberAs = p.Engine.Remember(*view, q.call, shown.Time)
	}
	return request
}
