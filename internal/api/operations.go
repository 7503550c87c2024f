package api

import (
	"io"
	"net/http"
)

type health struct {
	Status string `json:"status"`
}

type readiness struct {
	Status   string `json:"status"`
	Revision int64  `json:"revision"`
	Stale    bool   `json:"stale"`
}

// routeOperations adds the routes that need no token. None shows a rule or a call.
func (a *api) routeOperations() {
	a.routeOpen("/healthz", func(*request) (reply, error) { return ok(health{Status: "ok"}, nil) })
	a.routeOpen("/readyz", a.ready)
	a.router.Method(http.MethodGet, "/metrics", a.Metrics.Handler())
	a.router.Get("/openapi.yaml", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/yaml")
		_, _ = io.WriteString(w, a.OpenAPI) // It fails only if the client has gone.
	})
}

func (a *api) ready(*request) (reply, error) {
	if a.Closing.Load() {
		return reply{}, &statusError{http.StatusServiceUnavailable, "the service is shutting down"}
	}
	status := a.Status()
	if status.Err == nil && a.Recording() != nil {
		return reply{}, &statusError{http.StatusServiceUnavailable, "the audit journal is full or cannot be written"}
	}
	return ok(readiness{Status: "ready", Revision: status.Revision, Stale: status.Stale}, status.Err)
}
