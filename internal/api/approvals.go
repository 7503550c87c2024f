package api

import (
	"net/http"

	"pdp/internal/service/admin"
	"pdp/internal/wire"
)

func (a *api) routeApprovals() {
	const all, one = "/api/v1/approvals", "/api/v1/approvals/{threadId}/{id}"
	pending := func(r *request, paging admin.Paging) (reply, error) {
		return ok(a.Admin.PendingApprovals(r.Context(), r.caller, r.pathPart(0), paging))
	}
	a.routeList(all, pending)
	a.routeList(all+"/{threadId}", pending)
	a.route(http.MethodGet, one, a.followApproval)
	a.routeWrite(http.MethodPost, one+"/decision", func(w write) (reply, error) {
		return ok(a.Admin.DecideApproval(w.Context(), w.caller, w.pathPart(0), w.pathPart(1), w.body, w.options))
	})
	a.routeList("/api/v1/grants", func(r *request, paging admin.Paging) (reply, error) {
		return ok(a.Admin.Grants(r.Context(), r.caller, paging))
	})
	a.routeWrite(http.MethodDelete, "/api/v1/grants/{threadId}/{id}", func(w write) (reply, error) {
		err := a.Admin.TakeBack(w.Context(), w.caller, w.pathPart(0), w.pathPart(1), w.options)
		return reply{status: http.StatusNoContent}, err
	})
}

func (a *api) followApproval(r *request) (reply, error) {
	wait := min(r.duration("wait"), wire.MaxWait)
	if len(r.mistakes) > 0 {
		return reply{}, r.mistakes
	}
	if err := r.enter(a.Limits.waits); err != nil {
		return reply{}, err
	}
	r.extend(wait)
	return ok(a.Admin.Approval(r.Context(), r.caller, r.pathPart(0), r.pathPart(1), wait))
}
