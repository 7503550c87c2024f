package api

import (
	"net/http"
	"slices"

	"pdp/internal/auth"
	"pdp/internal/config"
)

func (a *api) routeHistory() {
	const all, one = adminRoot + "/revisions", adminRoot + "/revisions/{revision}"
	a.routeRead(all, a.listRevisions)
	a.routeRead(one, func(r *http.Request, caller auth.Caller) (reply, error) {
		return found(a.Admin.Revision(r.Context(), caller, pathName(r)))
	})
	a.routeWrite(http.MethodPost, one+"/restore", func(w write) (reply, error) {
		return found(a.Admin.Restore(w.Context(), w.caller, pathName(w.Request), w.options))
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
