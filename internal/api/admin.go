package api

import (
	"bytes"
	"context"
	"net/http"

	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/service/admin"
)

const adminRoot = "/api/v2"

func (a *api) routeAdmin() {
	for _, kind := range config.Kinds() {
		a.routeKind(kind.Spec())
	}
	a.routeRead(adminRoot+"/tools", listing(a.Admin.Tools))
	a.routeRead(adminRoot+"/lint", whole(a.Admin.Lint))
	a.routeRead(adminRoot+"/documents", whole(a.Admin.Documents))
	a.routeWrite(http.MethodPost, adminRoot+"/documents", func(w write) (reply, error) {
		return found(a.Admin.Apply(w.Context(), w.caller, w.body, w.options))
	})
	a.routeWrite(http.MethodPost, adminRoot+"/tokens", func(w write) (reply, error) {
		answer, err := found(a.Admin.CreateToken(w.Context(), w.caller, w.body, w.options))
		if !w.options.DryRun {
			answer.status = http.StatusCreated
		}
		return answer, err
	})
}

// routeKind adds the routes that the table of kinds declares for one of them.
func (a *api) routeKind(spec config.Spec) {
	path := adminRoot + spec.Path
	key := func(r *http.Request) config.Key { return config.Key{Kind: spec.Kind, Name: pathName(r)} }

	a.routeRead(path, func(r *http.Request, caller auth.Caller) (reply, error) {
		d, err := a.Admin.Get(r.Context(), caller, key(r))
		return show(admin.Written{Document: d}, err)
	})
	a.routeWrite(http.MethodDelete, path, func(w write) (reply, error) {
		// Someone who lists rules here means to remove those, not the whole document.
		if len(bytes.TrimSpace(w.body)) > 0 {
			const advice = "DELETE removes the whole document and takes no body: PATCH removes single rules"
			return reply{}, &statusError{http.StatusBadRequest, advice}
		}
		return reply{status: http.StatusNoContent}, a.Admin.Delete(w.Context(), w.caller, key(w.Request), w.options)
	})
	if spec.HasPut() {
		a.routeWrite(http.MethodPut, path, func(w write) (reply, error) {
			answer, err := show(a.Admin.Put(w.Context(), w.caller, key(w.Request), w.body, w.options))
			if spec.Accepted {
				answer.status = http.StatusAccepted
			}
			return answer, err
		})
	}
	if spec.HoldsRules {
		a.routeWrite(http.MethodPatch, path, func(w write) (reply, error) {
			return show(a.Admin.Patch(w.Context(), w.caller, key(w.Request), w.body, w.options))
		})
	}
	if spec.ListPath != "" {
		list := func(ctx context.Context, caller auth.Caller, paging admin.Paging) (admin.Page[any], error) {
			return a.Admin.List(ctx, caller, spec.Kind, paging)
		}
		a.routeRead(adminRoot+spec.ListPath, listing(list))
	}
}

func show(d admin.Written, err error) (reply, error) {
	if err != nil {
		return reply{}, err
	}
	body, err := d.Show(d.Warnings...)
	return reply{status: http.StatusOK, version: d.Version.String(), body: body}, err
}

func found[T any](result admin.Result[T], err error) (reply, error) {
	return reply{status: http.StatusOK, version: result.Version, body: result}, err
}

func listing[T any](list func(context.Context, auth.Caller, admin.Paging) (admin.Page[T], error)) endpoint {
	return func(r *http.Request, caller auth.Caller) (reply, error) {
		q := parseQuery(r)
		selected := q.paging()
		if len(q.mistakes) > 0 {
			return reply{}, q.mistakes
		}
		page, err := list(r.Context(), caller, selected)
		return reply{status: http.StatusOK, body: page}, err
	}
}

// whole is listing for a collection that has no pages.
func whole[T any](list func(context.Context, auth.Caller) (admin.Page[T], error)) endpoint {
	return func(r *http.Request, caller auth.Caller) (reply, error) {
		page, err := list(r.Context(), caller)
		return reply{status: http.StatusOK, body: page}, err
	}
}

// A write is a request that changes something, with its body read.
type write struct {
	*http.Request
	caller  auth.Caller
	body    []byte
	options admin.Options
}

func (a *api) routeWrite(method, pattern string, answer func(write) (reply, error)) {
	a.routeTicketed(method, pattern, func(r *http.Request, caller auth.Caller, t *ticket) (reply, error) {
		options, err := writeOptions(r)
		if err != nil {
			return reply{}, err
		}
		body, err := t.receive(r, a.Limits.admin)
		if err != nil {
			return reply{}, err
		}
		return answer(write{r, caller, body, options})
	})
}
