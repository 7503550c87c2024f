// Package api translates between HTTP and the operations below it. It decides nothing.
package api

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.uber.org/zap"

	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/service/admin"
	"pdp/internal/service/decide"
	"pdp/internal/service/metrics"
	"pdp/internal/service/replica"
)

// Config is what the API serves. Every field is required.
type Config struct {
	Authenticator *auth.Authenticator
	Pipeline      *decide.Pipeline
	Admin         *admin.Service
	Status        func() replica.Status
	// Recording says why calls cannot be recorded, or returns nil.
	Recording func() error
	// Closing is set once shutdown has begun.
	Closing *atomic.Bool
	Limits  *Limits
	Metrics *metrics.Metrics
	// PublicURL alone may be empty.
	PublicURL string
	OpenAPI   string
	// WriteTimeout is the server's, which a reply still gets after a long wait.
	WriteTimeout time.Duration
	Log          *zap.Logger
}

type api struct {
	Config
	router *chi.Mux
}

// New returns the handler for all routes.
func New(c Config) *chi.Mux {
	a := &api{Config: c, router: chi.NewRouter()}
	a.routeOperations()
	a.routeTicketed(http.MethodPost, decidePath, a.decide)
	a.routeAdmin()
	a.routeAuthZEN()
	a.routeTicketed(http.MethodPost, adminRoot+config.KindHook.Spec().Path+"/test", a.tryHook)
	a.routeApprovals()
	a.routeAudit()
	a.routeHistory()
	a.router.NotFound(a.serve("unmatched", notFound))
	a.router.MethodNotAllowed(a.serve("unmatched", a.methodNotAllowed))
	return a.router
}

// A reply is what a handler answers.
type reply struct {
	status int
	// version becomes the ETag, if set.
	version string
	// body is sent as JSON; nil sends none.
	body any
	// stream, if set, writes the body as JSON Lines.
	stream func(io.Writer) error
}

// A handler answers a request. It may set headers, but writes nothing.
type handler func(w http.ResponseWriter, r *http.Request) (reply, error)

// An endpoint answers a request whose token is valid.
type endpoint func(r *http.Request, caller auth.Caller) (reply, error)

// A ticketed endpoint takes its own place under the limits, and may extend its time.
type ticketed func(r *http.Request, caller auth.Caller, t *ticket) (reply, error)

// routeRead adds an endpoint that only reads, and does not wait.
func (a *api) routeRead(pattern string, e endpoint) {
	a.routeTicketed(http.MethodGet, pattern, func(r *http.Request, caller auth.Caller, t *ticket) (reply, error) {
		if err := t.enter(a.Limits.admin); err != nil {
			return reply{}, err
		}
		return e(r, caller)
	})
}

// routeTicketed adds an endpoint behind the token check.
func (a *api) routeTicketed(method, pattern string, e ticketed) {
	route := method + " " + pattern
	count := a.Metrics.Route(route)
	a.router.MethodFunc(method, pattern, func(w http.ResponseWriter, r *http.Request) {
		t := &ticket{waiter{w, a.WriteTimeout}, claim{limits: a.Limits, memory: a.Limits.bodies}}
		kept := false
		defer func() {
			if t.release(); kept {
				a.Limits.connections.release(r, t.caller)
			}
		}()
		a.respond(w, r, route, count, func(_ http.ResponseWriter, r *http.Request) (reply, error) {
			caller, err := a.Authenticator.Authenticate(r.Context(), bearer(r))
			if err != nil {
				return reply{}, err
			}
			t.caller = cmp.Or(caller.TokenID, caller.Subject, caller.Name)
			if err := a.Limits.connections.keep(r, t.caller); err != nil {
				return reply{}, err
			}
			kept = true
			answer, err := e(r, caller, t)
			// A client that is slow to read holds no place, unless its reply is made as it is sent.
			if answer.stream == nil || err != nil {
				t.release()
			}
			return answer, err
		})
	})
}

// serve makes a route that needs no token.
func (a *api) serve(route string, h handler) http.HandlerFunc {
	count := a.Metrics.Route(route)
	return func(w http.ResponseWriter, r *http.Request) { a.respond(w, r, route, count, h) }
}

// respond turns a handler's reply, error or panic into a response, and counts it.
func (a *api) respond(w http.ResponseWriter, r *http.Request, route string, count func(status int), h handler) {
	buffer := new(bytes.Buffer)
	contentType := "application/json"
	answer, err := a.run(h, w, r, buffer)
	if err != nil {
		p := a.problemFor(err, route, r)
		answer, contentType = reply{status: p.Status, body: p}, "application/problem+json"
		buffer.Reset()
		// A problem is plain text and numbers, which always encode.
		_ = json.MarshalWrite(buffer, p, jsontext.AllowInvalidUTF8(true))
	}

	header := w.Header()
	header["Cache-Control"] = []string{"no-store"}
	if id := r.Header["X-Request-Id"]; id != nil {
		header["X-Request-Id"] = id
	}
	if answer.status == http.StatusUnauthorized {
		header.Set("WWW-Authenticate", `Bearer realm="pdp"`)
	}
	if answer.status == http.StatusServiceUnavailable {
		header.Set("Retry-After", retryAfter)
	}
	if answer.version != "" {
		header.Set("ETag", `"`+answer.version+`"`)
	}
	if answer.body != nil {
		header["Content-Type"] = []string{contentType}
		buffer.WriteByte('\n')
	}
	if err != nil && r.ProtoMajor == 1 && mayBeSending(r) && http.NewResponseController(w).EnableFullDuplex() == nil {
		header.Set("Connection", "close")
		header.Set("Content-Length", strconv.Itoa(buffer.Len()))
		defer drain(w, r)
	}
	count(answer.status)
	if answer.stream != nil {
		a.stream(w, route, answer.stream)
		return
	}
	w.WriteHeader(answer.status)
	_, _ = w.Write(buffer.Bytes()) // It fails only if the client has gone.
}

// stream breaks the connection if it fails, so that a part cannot pass for the whole.
func (a *api) stream(w http.ResponseWriter, route string, write func(io.Writer) error) {
	w.Header().Set("Content-Type", jsonLines)
	if err := write(w); err != nil {
		a.Log.Warn("a reply was cut short", zap.String("route", route), zap.Error(err))
		panic(http.ErrAbortHandler)
	}
}

// run calls a handler and encodes its reply whole, so that a failure can still become a problem.
func (a *api) run(h handler, w http.ResponseWriter, r *http.Request, into *bytes.Buffer) (answer reply, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			// The value may quote the request, and so a secret.
			a.Log.Error("panic in a handler", zap.Stack("stack"))
			err = fmt.Errorf("panic of type %T", cause)
		}
	}()
	if answer, err = h(w, r); err != nil || answer.body == nil {
		return answer, err
	}
	return answer, json.MarshalWrite(into, answer.body, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}

func notFound(http.ResponseWriter, *http.Request) (reply, error) {
	return reply{}, &statusError{http.StatusNotFound, "there is no such path: /openapi.yaml lists them"}
}

func (a *api) methodNotAllowed(w http.ResponseWriter, r *http.Request) (reply, error) {
	var allowed []string
	all := []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
	for _, method := range all {
		if a.router.Match(chi.NewRouteContext(), method, r.URL.EscapedPath()) {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) == 0 {
		return notFound(w, r)
	}
	methods := strings.Join(allowed, ", ")
	w.Header().Set("Allow", methods)
	return reply{}, &statusError{http.StatusMethodNotAllowed, "this path takes only " + methods}
}
