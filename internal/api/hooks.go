package api

import (
	"bytes"
	"net/http"

	"pdp/internal/auth"
)

func (a *api) routeHooks() {
	const hookList, hook = adminRoot + "/extendedAgent/hooks", adminRoot + "/extendedAgent/hooks/{name}"
	a.route(http.MethodGet, hookList, listing(a.Admin.Hooks))
	a.route(http.MethodGet, hook, getting(a.Admin.Hook))
	a.route(http.MethodPut, hook, putting(a.Admin.PutHook))
	a.route(http.MethodDelete, hook, deleting(a.Admin.DeleteHook))
	a.routeSlow(http.MethodPost, hook+"/test", a.tryHook)

	const agents, agent = adminRoot + "/extendedAgent/agents", adminRoot + "/extendedAgent/agents/{name}"
	a.route(http.MethodGet, agents, listing(a.Admin.Agents))
	a.route(http.MethodGet, agent, getting(a.Admin.Agent))
	a.route(http.MethodPut, agent, func(r *http.Request, caller auth.Caller) (reply, error) {
		answer, err := putting(a.Admin.PutAgent)(r, caller)
		// Azure's deployment scripts expect 202, although the change is already in force.
		answer.status = http.StatusAccepted
		return answer, err
	})
	a.route(http.MethodDelete, agent, deleting(a.Admin.DeleteAgent))

	const active = adminRoot + "/threads/{id}/hooks"
	a.route(http.MethodGet, active, getting(a.Admin.ActiveHooks))
	a.route(http.MethodPut, active, putting(a.Admin.PutActiveHooks))
	a.route(http.MethodDelete, active, deleting(a.Admin.DeleteActiveHooks))
}

func (a *api) tryHook(r *http.Request, caller auth.Caller, wait waiter) (reply, error) {
	stored, err := a.Admin.Hook(r.Context(), caller, pathName(r))
	if err != nil {
		return reply{}, err
	}
	var body bytes.Buffer
	if err := readBody(r, &body); err != nil {
		return reply{}, err
	}
	if body.Len() == 0 {
		body.WriteString("{}")
	}
	sample, err := DecodeRequest(body.Bytes())
	if err != nil {
		return reply{}, err
	}
	trial, err := a.Pipeline.TryHook(r.Context(), caller, &stored.Document, sample, wait.extend)
	return reply{status: http.StatusOK, body: trial}, err
}
