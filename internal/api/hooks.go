package api

import (
	"pdp/internal/config"
	"pdp/internal/config/hookdef"
)

func (a *api) tryHook(r *request) (reply, error) {
	body, err := r.receive(r.Request, a.Limits.admin)
	if err != nil {
		return reply{}, err
	}
	stored, err := a.Admin.Get(r.Context(), r.caller, config.Key{Kind: config.KindHook, Name: r.pathPart(0)})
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
	return ok(a.Pipeline.TryHook(r.Context(), r.caller, &hook, sample, r.waitForHooks))
}
