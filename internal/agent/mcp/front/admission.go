package front

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"pdp/internal/agent/client"
	"pdp/internal/agent/mcp/protocol"
	"pdp/internal/wire"
)

// This file decides who may use the proxy over HTTP.

// checkOrigin keeps other sites' pages out, also those that have pointed their own name at this machine.
func (h *HTTP) checkOrigin(v *visit) *refusal {
	origin, isLocal := v.Header.Get("Origin"), client.IsLocal("http://"+v.Host)
	page, err := url.Parse(origin)
	switch {
	case h.TrustLocal && !isLocal:
		return refuse(http.StatusForbidden, "the Host header must name this machine, as localhost does")
	case slices.Contains(h.Origins, origin):
		header := v.reply.w.Header()
		header.Set("Access-Control-Allow-Origin", origin)
		header.Set("Access-Control-Allow-Methods", "POST, GET, DELETE")
		header.Set("Access-Control-Allow-Headers", "Authorization, *")
		header.Set("Access-Control-Expose-Headers", protocol.SessionHeader)
	case origin != "" && (err != nil || !isLocal || page.Host != v.Host):
		return refuse(http.StatusForbidden, "pages of %.100q may not call: add it to --allow-origin", origin)
	}
	return nil
}

// admit finds the caller and the server of a visit.
func (h *HTTP) admit(v *visit, server string) (refused *refusal) {
	switch scheme, token, _ := strings.Cut(v.Header.Get("Authorization"), " "); {
	case strings.EqualFold(scheme, "Bearer"):
		v.service = h.Service.As(strings.TrimSpace(token))
	case scheme == "" && h.TrustLocal:
		v.service = h.Service
	default:
		return refuse(http.StatusUnauthorized, "send a token of pdp, as Authorization: Bearer TOKEN")
	}
	var exists bool
	if v.options, exists = h.Servers[server]; !exists {
		return refuse(http.StatusNotFound, "no server is named %.40q", server)
	}
	v.owner.server = server
	v.owner.caller, refused = v.identify(v.service)
	return refused
}

// identify asks the service whom the token belongs to. Nothing is cached, so a revocation holds at once.
func (v *visit) identify(service *client.Client) (caller string, _ *refusal) {
	ctx, cancel := context.WithTimeout(v.Context(), v.options.Timeout)
	defer cancel()
	reply, err := service.DeniedTools(ctx, wire.ToolsRequest{AgentName: v.options.Agent, RunMode: v.options.RunMode})
	for _, status := range []int{http.StatusUnauthorized, http.StatusForbidden} {
		if client.HasStatus(err, status) {
			return "", refuse(status, "%v", err)
		}
	}
	if err != nil {
		return "", refuse(http.StatusServiceUnavailable, "%s", client.Unjudged(err))
	}
	return reply.Caller, nil
}
