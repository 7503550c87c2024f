package api

import (
	"bytes"
	"context"
	"net/http"
	"time"

	"pdp/internal/auth"
	"pdp/internal/policy"
	"pdp/internal/service/admin"
)

const adminRoot = "/api/v2"

func (a *api) routeAdmin() {
	a.routePermissions(adminRoot+"/agent/settings/global", policy.ScopeGlobal)
	a.routePermissions(adminRoot+"/extendedAgent/{name}/permissions", policy.ScopeAgent)
	a.routePermissions(adminRoot+"/threads/{id}/permissions", policy.ScopeThread)
	routeSetting(a, adminRoot+"/agent/settings/enforcement", a.Admin.Settings, a.Admin.PutSettings, a.Admin.DeleteSettings)
	routeSetting(a, adminRoot+"/agent/settings/locks", a.Admin.Locks, a.Admin.PutLocks, a.Admin.DeleteLocks)

	a.routeRead(adminRoot+"/documents", whole(a.Admin.Documents))
	a.routeWrite(http.MethodPost, adminRoot+"/documents", func(r *http.Request, caller auth.Caller, body []byte, options admin.Options) (reply, error) {
		return found(a.Admin.Apply(r.Context(), caller, body, options))
	})
	a.routeRead(adminRoot+"/lint", whole(a.Admin.Lint))

	// The wildcard lets a tool's name hold slashes.
	const tools, tool = adminRoot + "/tools", adminRoot + "/tools/*"
	a.routeRead(tools, listing(a.Admin.Tools))
	a.routeRead(tool, getting(a.Admin.Tool))
	a.routeWrite(http.MethodPut, tool, putting(a.Admin.PutTool))
	a.routeWrite(http.MethodDelete, tool, deleting(a.Admin.DeleteTool))

	const tokens, token = adminRoot + "/tokens", adminRoot + "/tokens/{id}"
	a.routeRead(tokens, listing(a.Admin.Tokens))
	a.routeWrite(http.MethodPost, tokens, func(r *http.Request, caller auth.Caller, body []byte, options admin.Options) (reply, error) {
		answer, err := found(a.Admin.CreateToken(r.Context(), caller, body, options))
		if !options.DryRun {
			answer.status = http.StatusCreated
		}
		return answer, err
	})
	a.routeRead(token, getting(a.Admin.Token))
	a.routeWrite(http.MethodDelete, token, deleting(a.Admin.RevokeToken))
}

// globalRules and narrowRules are the shapes that Azure SRE Agent gives these documents.
type globalRules struct {
	Permissions policy.Permissions `json:"permissions"`
	Warnings    []string           `json:"warnings,omitempty"`
}

type narrowRules struct {
	Allow     []policy.Rule  `json:"allow"`
	ExpiresAt time.Time      `json:"expiresAt,omitzero"`
	Grants    []policy.Grant `json:"grants,omitempty"`
	Warnings  []string       `json:"warnings,omitempty"`
}

func (a *api) routePermissions(pattern string, scope policy.Scope) {
	show := func(result admin.Result[policy.Permissions], err error) (reply, error) {
		answer := reply{status: http.StatusOK, version: result.Version}
		if scope == policy.ScopeGlobal {
			answer.body = globalRules{Permissions: result.Document, Warnings: result.Warnings}
		} else {
			answer.body = narrowRules{
				Allow: result.Document.Allow, ExpiresAt: result.Document.ExpiresAt,
				Grants: result.Document.Grants, Warnings: result.Warnings,
			}
		}
		return answer, err
	}
	target := func(name string) admin.Target { return admin.Target{Scope: scope, Name: name} }

	a.routeRead(pattern, func(r *http.Request, caller auth.Caller) (reply, error) {
		return show(a.Admin.Permissions(r.Context(), caller, target(pathName(r))))
	})
	a.routeWrite(http.MethodPut, pattern, func(r *http.Request, caller auth.Caller, body []byte, options admin.Options) (reply, error) {
		return show(a.Admin.PutPermissions(r.Context(), caller, target(pathName(r)), body, options))
	})
	a.routeWrite(http.MethodPatch, pattern, func(r *http.Request, caller auth.Caller, body []byte, options admin.Options) (reply, error) {
		return show(a.Admin.PatchPermissions(r.Context(), caller, target(pathName(r)), body, options))
	})
	a.routeWrite(http.MethodDelete, pattern, deleting(func(ctx context.Context, caller auth.Caller, name string, options admin.Options) error {
		return a.Admin.DeletePermissions(ctx, caller, target(name), options)
	}))
}

// routeSetting adds the routes of a document that has no name.
func routeSetting[T any](a *api, pattern string,
	get func(context.Context, auth.Caller) (admin.Result[T], error),
	put func(context.Context, auth.Caller, []byte, admin.Options) (admin.Result[T], error),
	reset func(context.Context, auth.Caller, admin.Options) error,
) {
	a.routeRead(pattern, func(r *http.Request, caller auth.Caller) (reply, error) {
		return found(get(r.Context(), caller))
	})
	a.routeWrite(http.MethodPut, pattern, func(r *http.Request, caller auth.Caller, body []byte, options admin.Options) (reply, error) {
		return found(put(r.Context(), caller, body, options))
	})
	a.routeWrite(http.MethodDelete, pattern, deleting(func(ctx context.Context, caller auth.Caller, _ string, options admin.Options) error {
		return reset(ctx, caller, options)
	}))
}

func found[T any](result admin.Result[T], err error) (reply, error) {
	return reply{status: http.StatusOK, version: result.Version, body: result}, err
}

func getting[T any](get func(ctx context.Context, caller auth.Caller, name string) (admin.Result[T], error)) endpoint {
	return func(r *http.Request, caller auth.Caller) (reply, error) {
		return found(get(r.Context(), caller, pathName(r)))
	}
}

func putting[T any](put func(context.Context, auth.Caller, string, []byte, admin.Options) (admin.Result[T], error)) write {
	return func(r *http.Request, caller auth.Caller, body []byte, options admin.Options) (reply, error) {
		return found(put(r.Context(), caller, pathName(r), body, options))
	}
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

// A write is an endpoint that changes something.
type write func(r *http.Request, caller auth.Caller, body []byte, options admin.Options) (reply, error)

func (a *api) routeWrite(method, pattern string, e write) {
	a.routeTicketed(method, pattern, func(r *http.Request, caller auth.Caller, t *ticket) (reply, error) {
		options, err := writeOptions(r)
		if err != nil {
			return reply{}, err
		}
		var body bytes.Buffer
		if err := t.receive(r, &body, a.Limits.admin); err != nil {
			return reply{}, err
		}
		return e(r, caller, body.Bytes(), options)
	})
}

func deleting(remove func(ctx context.Context, caller auth.Caller, name string, options admin.Options) error) write {
	return func(r *http.Request, caller auth.Caller, body []byte, options admin.Options) (reply, error) {
		// Someone who lists rules here means to remove those, not the whole document.
		if len(bytes.TrimSpace(body)) > 0 {
			return reply{}, &statusError{http.StatusBadRequest, "DELETE removes the whole document and takes no body: PATCH removes single rules"}
		}
		return reply{status: http.StatusNoContent}, remove(r.Context(), caller, pathName(r), options)
	}
}
