package api

import (
	"net/http"
	"slices"

	"pdp/internal/config"
)

func (a *api) routeHistory() {
	const all, one = adminRoot + "/revisions", adminRoot + "/revisions/{revision}"
	a.routeRead(all, a.listRevisions)
	a.routeRead(one, func(r *request) (reply, error) {
		return ok(a.Admin.Revision(r.Context(), r.caller, r.pathPart(0)))
	})
	a.routeWrite(http.MethodPost, one+"/restore", func(w write) (reply, error) {
		return versioned(a.Admin.Restore(w.Context(), w.caller, w.pathPart(0), w.options))
	})
	a.routeWrite(http.MethodPost, one+"/undo", func(w write) (reply, error) {
		return versioned(a.Admin.Undo(w.Context(), w.caller, w.pathPart(0), w.options))
	})
}

func (a *api) listRevisions(r *request) (reply, error) {
	r.only("history", "kind", "name", "cursor", "limit")
	kind, _ := r.get("kind")
	name, _ := r.get("name")
	if kind != "" && !slices.Contains(config.Kinds(), config.Kind(kind)) {
		r.mistakes.Add("kind", "%.40q is not one of %v", kind, config.Kinds())
	}
	paging := r.paging()
	if len(r.mistakes) > 0 {
		return reply{}, r.mistakes
	}
	return ok(a.Admin.Revisions(r.Context(), r.caller, config.Key{Kind: config.Kind(kind), Name: name}, paging))
}
