package api

import (
	"bytes"
	"net/http"

	"pdp/internal/config"
	"pdp/internal/service/admin"
)

const adminRoot = "/api/v2"

func (a *api) routeAdmin() {
	for _, kind := range config.Kinds() {
		a.routeKind(kind.Spec())
	}
	a.routeList(adminRoot+"/tools", func(r *request, paging admin.Paging) (reply, error) {
		return ok(a.Admin.Tools(r.Context(), r.caller, paging))
	})
	a.routeRead(adminRoot+"/lint", func(r *request) (reply, error) {
		return ok(a.Admin.Lint(r.Context(), r.caller))
	})
	a.routeRead(adminRoot+"/documents", func(r *request) (reply, error) {
		return ok(a.Admin.DocumentsWithTexts(r.Context(), r.caller))
	})
	a.routeWrite(http.MethodPost, adminRoot+"/documents", func(w write) (reply, error) {
		return ok(a.Admin.Apply(w.Context(), w.caller, w.body, w.options))
	})
	a.routeWrite(http.MethodPost, adminRoot+"/tokens", func(w write) (reply, error) {
		answer, err := versioned(a.Admin.CreateToken(w.Context(), w.caller, w.body, w.options))
		if !w.options.DryRun {
			answer.status = http.StatusCreated
		}
		return answer, err
	})
}

// routeKind adds the routes that the table of kinds declares for one of them.
func (a *api) routeKind(spec config.Spec) {
	path := adminRoot + spec.Path
	key := func(r *request) config.Key { return config.Key{Kind: spec.Kind, Name: r.pathPart(0)} }

	a.routeRead(path, func(r *request) (reply, error) {
		d, err := a.Admin.Get(r.Context(), r.caller, key(r))
		return show(admin.Written{Document: d}, err)
	})
	a.routeWrite(http.MethodDelete, path, func(w write) (reply, error) {
		// Someone who lists rules here means to remove those, not the whole document.
		if len(bytes.TrimSpace(w.body)) > 0 {
			const advice = "DELETE removes the whole document and takes no body: PATCH removes single rules"
			return reply{}, &statusError{http.StatusBadRequest, advice}
		}
		return reply{status: http.StatusNoContent}, a.Admin.Delete(w.Context(), w.caller, key(w.request), w.options)
	})
	if spec.HasPut() {
		a.routeWrite(http.MethodPut, path, func(w write) (reply, error) {
			answer, err := show(a.Admin.Put(w.Context(), w.caller, key(w.request), w.body, w.options))
			if spec.Accepted {
				answer.status = http.StatusAccepted
			}
			return answer, err
		})
	}
	if spec.HoldsRules {
		a.routeWrite(http.MethodPatch, path, func(w write) (reply, error) {
			return show(a.Admin.Patch(w.Context(), w.caller, key(w.request), w.body, w.options))
		})
	}
	if spec.ListPath != "" {
		a.routeList(adminRoot+spec.ListPath, func(r *request, paging admin.Paging) (reply, error) {
			return ok(a.Admin.List(r.Context(), r.caller, spec.Kind, paging))
		})
	}
}

func show(d admin.Written, err error) (reply, error) {
	if err != nil {
		return reply{}, err
	}
	body, err := d.Show(d.Warnings...)
	return reply{status: http.StatusOK, version: d.Version.String(), body: body}, err
}

// versioned is ok for a result that has an ETag.
func versioned[T any](result admin.Result[T], err error) (reply, error) {
	return reply{status: http.StatusOK, version: result.Version, body: result}, err
}

// routeList adds an endpoint that answers with one page of a collection.
func (a *api) routeList(pattern string, list func(*request, admin.Paging) (reply, error)) {
	a.routeRead(pattern, func(r *request) (reply, error) {
		paging := r.paging()
		if len(r.mistakes) > 0 {
			return reply{}, r.mistakes
		}
		return list(r, paging)
	})
}

// A write is a request that changes something, with its body read.
type write struct {
	*request
	body    []byte
	options admin.Options
}

func (a *api) routeWrite(method, pattern string, answer func(write) (reply, error)) {
	a.route(method, pattern, func(r *request) (reply, error) {
		options, err := r.writeOptions()
		if err != nil {
			return reply{}, err
		}
		body, err := r.receive(r.Request, a.Limits.admin)
		if err != nil {
			return reply{}, err
		}
		return answer(write{r, body, options})
	})
}
