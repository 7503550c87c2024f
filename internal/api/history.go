package api

import (
	"net/http"
	"slices"

	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/service/admin"
)

func (a *api) routeHistory() {
	const all, one = adminRoot + "/revisions", adminRoot + "/revisions/{revision}"
	a.routeRead(all, a.listRevisions)
	a.routeRead(one, getting(a.Admin.Revision))
	a.routeWrite(http.MethodPost, one+"/restore", func(r *http.Request, caller auth.Caller, _ []byte, options admin.Options) (reply, error) {
		return found(a.Admin.Restore(r.Context(), caller, pathName(r), options))
	})
}

func (a *api) listRevisions(r *http.Request, caller auth.Caller) (reply, error) {
	q := parseQuery(r)
	q.only("history", "kind", "name", "cursor", "limit")
	kind, _ := q.get("kind")
	name, _ := q.get("name")
	if kind != "" && !slices.Contains(config.Kinds(), config.Kind(kind)) {
		q.mistakes.Add("kind", "%.40q is not one of %v", kind, config.Kinds())
	}
	paging := q.paging()
	if len(q.mistakes) > 0 {
		return reply{}, q.mistakes
	}
	page, err := a.Admin.Revisions(r.Context(), caller, config.Key{Kind: config.Kind(kind), Name: name}, paging)
	return reply{status: http.StatusOK, body: page}, err
}
