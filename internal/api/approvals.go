package api

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"pdp/internal/auth"
	"pdp/internal/service/admin"
	"pdp/internal/service/approval"
)

// maxWait is the longest that one request waits for an approval.
const maxWait = 5 * time.Minute

func (a *api) routeApprovals() {
	const all, one = "/api/v1/approvals", "/api/v1/approvals/{threadId}/{id}"
	pending := func(r *http.Request, caller auth.Caller) (reply, error) {
		type page = admin.Page[*approval.Approval]
		return listing(func(ctx context.Context, caller auth.Caller, paging admin.Paging) (page, error) {
			return a.Admin.PendingApprovals(ctx, caller, pathName(r), paging)
		})(r, caller)
	}
	a.routeRead(all, pending)
	a.routeRead(all+"/{threadId}", pending)
	a.routeTicketed(http.MethodGet, one, a.followApproval)
	a.routeWrite(http.MethodPost, one+"/decision", func(w write) (reply, error) {
		thread, id := pathName(w.Request), pathPart(w.Request, 1)
		return found(a.Admin.DecideApproval(w.Context(), w.caller, thread, id, w.body, w.options))
	})
}

func (a *api) followApproval(r *http.Request, caller auth.Caller, t *ticket) (reply, error) {
	q := parseQuery(r)
	var wait time.Duration
	if text, given := q.get("wait"); given {
		if _, err := strconv.ParseUint(text, 10, 32); err == nil {
			text += "s"
		}
		var err error
		if wait, err = time.ParseDuration(text); err != nil || wait < 0 {
			q.mistakes.Add("wait", "must be a length of time, such as 30s")
		}
	}
	if len(q.mistakes) > 0 {
		return reply{}, q.mistakes
	}
	if err := t.enter(a.Limits.waits); err != nil {
		return reply{}, err
	}
	wait = min(wait, maxWait)
	t.extend(wait)
	followed, err := a.Admin.Approval(r.Context(), caller, pathName(r), pathPart(r, 1), wait)
	return reply{status: http.StatusOK, body: followed}, err
}
