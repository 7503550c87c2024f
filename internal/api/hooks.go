package api

import (
	"net/http"

	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/config/hookdef"
)

func (a *api) tryHook(r *http.Request, caller auth.Caller, t *ticket) (reply, error) {
	body, err := t.receive(r, a.Limits.admin)
	if err != nil {
		return reply{}, err
	}
	stored, err := a.Admin.Get(r.Context(), caller, config.Key{Kind: config.KindHook, Name: pathName(r)})
	if err != nil {
		return reply{}, err
	}
	var hook hookdef.Definition
	if _, absent := stored.Show(); absent != nil {
		return reply{}, absent
	}
	if err := stored.Decode(&hook); err != nil {
		return reply{}, err
	}
	if len(body) == 0 {
		body = []byte("{}")
	}
	sample, err := DecodeRequest(body)
	if err != nil {
		return reply{}, err
	}
	trial, err := a.Pipeline.TryHook(r.Context(), caller, &hook, sample, t.waitForHooks)
	return reply{status: http.StatusOK, body: trial}, err
}
