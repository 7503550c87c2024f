package api

import (
	"net/http"

	"pdp/internal/policy"
	"pdp/internal/service/admin"
)

func (a *api) routeCounts() {
	a.routeList(adminRoot+"/counts", a.listCounts)
	a.route(http.MethodDelete, adminRoot+"/counts", a.clearCounts)
}

func (q *query) countFilter() admin.CountFilter {
	per, _ := q.get("per")
	subject, _ := q.get("subject")
	return admin.CountFilter{Per: policy.Per(per), Subject: subject}
}

func (a *api) listCounts(r *request, paging admin.Paging) (reply, error) {
	filter := r.countFilter()
	if r.only("a list of counts", "per", "subject", "cursor", "limit"); len(r.mistakes) > 0 {
		return reply{}, r.mistakes
	}
	return ok(a.Admin.Counts(r.Context(), r.caller, filter, paging))
}

func (a *api) clearCounts(r *request) (reply, error) {
	filter, options := r.countFilter(), admin.Options{DryRun: r.flag("dryRun"), Trace: TraceOf(r.Request)}
	// A parameter that is left out or misspelled must not clear more than was meant.
	if r.flag("everything") == (filter.Per != "") {
		r.mistakes.Add("query", "say which counts to clear: either per and subject, or everything=true")
	}
	if r.only("clearing counts", "per", "subject", "everything", "dryRun"); len(r.mistakes) > 0 {
		return reply{}, r.mistakes
	}
	if err := r.enter(a.Limits.admin); err != nil {
		return reply{}, err
	}
	return ok(a.Admin.ClearCounts(r.Context(), r.caller, filter, options))
}
