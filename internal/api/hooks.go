package api

import (
	"bytes"
	"net/http"

	"pdp/internal/auth"
	"pdp/internal/service/admin"
)

func (a *api) routeHooks() {
	const hookList, hook = adminRoot + "/extendedAgent/hooks", adminRoot + "/extendedAgent/hooks/{name}"
	a.routeRead(hookList, listing(a.Admin.Hooks))
	a.routeRead(hook, getting(a.Admin.Hook))
	a.routeWrite(http.MethodPut, hook, putting(a.Admin.PutHook))
	a.routeWrite(http.MethodDelete, hook, deleting(a.Admin.DeleteHook))
	a.routeTicketed(http.MethodPost, hook+"/test", a.tryHook)

	const agents, agent = adminRoot + "/extendedAgent/agents", adminRoot + "/extendedAgent/agents/{name}"
	a.routeRead(agents, listing(a.Admin.Agents))
	a.routeRead(agent, getting(a.Admin.Agent))
	a.routeWrite(http.MethodPut, agent, func(r *http.Request, caller auth.Caller, body []byte, options admin.Options) (reply, error) {
		answer, err := putting(a.Admin.PutAgent)(r, caller, body, options)
		// Azure's deployment scripts expect 202, although the change is already in force.
		answer.status = http.StatusAccepted
		return answer, err
	})
	a.routeWrite(http.MethodDelete, agent, deleting(a.Admin.DeleteAgent))

	const active = adminRoot + "/threads/{id}/hooks"
	a.routeRead(active, getting(a.Admin.ActiveHooks))
	a.routeWrite(http.MethodPut, active, putting(a.Admin.PutActiveHooks))
	a.routeWrite(http.MethodDelete, active, deleting(a.Admin.DeleteActiveHooks))
}

func (a *api) tryHook(r *http.Request, caller auth.Caller, t *ticket) (reply, error) {
	var body bytes.Buffer
	if err := t.receive(r, &body, a.Limits.admin); err != nil {
		return reply{}, err
	}
	stored, err := a.Admin.Hook(r.Context(), caller, pathName(r))
	if err != nil {
		return reply{}, err
	}
	if body.Len() == 0 {
		body.WriteString("{}")
	}
	sample, err := DecodeRequest(body.Bytes())
	if err != nil {
		return reply{}, err
	}
	trial, err := a.Pipeline.TryHook(r.Context(), caller, &stored.Document, sample, t.waitForHooks)
	return reply{status: http.StatusOK, body: trial}, err
}
