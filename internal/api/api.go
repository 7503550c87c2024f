// Package api translates between HTTP and the operations below it. It decides nothing.
package api

import (
	"bytes"
	"cmp"
	"fmt"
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
	"pdp/internal/wire"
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
	a.route(http.MethodPost, decidePath, a.decide)
	a.route(http.MethodPost, wire.ToolsPath, a.deniedTools)
	a.routeAdmin()
	a.routeAuthZEN()
	a.route(http.MethodPost, adminRoot+config.KindHook.Spec().Path+"/test", a.tryHook)
	a.routeApprovals()
	a.routeRead(adminRoot+"/audit", a.findRecords)
	a.route(http.MethodPost, adminRoot+"/audit/follow", a.followRecords)
	a.routeRead(adminRoot+"/audit/verify", a.verifyAudit)
	a.routeHistory()
	a.routeCounts()
	a.router.NotFound(a.serve("unmatched", notFound))
	a.router.MethodNotAllowed(a.serve("unmatched", a.methodNotAllowed))
	return a.router
}

// A reply is what an endpoint answers.
type reply struct {
	status int
	// version becomes the ETag, if set.
	version string
	// body is sent as JSON; nil sends none.
	body any
	// stream, if set, writes the body as JSON Lines.
	stream func() error
}

// ok turns the result of an operation into a reply.
func ok(body any, err error) (reply, error) { return reply{status: http.StatusOK, body: body}, err }

// An endpoint answers a request. It may set headers, but writes nothing.
type endpoint func(*request) (reply, error)

// routeOpen adds an endpoint that needs no token.
func (a *api) routeOpen(path string, e endpoint) { a.router.Get(path, a.serve("GET "+path, e)) }

// route adds an endpoint behind the token check. The endpoint takes its own place under the limits.
func (a *api) route(method, pattern string, e endpoint) {
	a.router.MethodFunc(method, pattern, a.serve(method+" "+pattern, func(r *request) (_ reply, err error) {
		if r.caller, err = a.Authenticator.Authenticate(r.Context(), bearer(r.Request)); err != nil {
			return reply{}, err
		}
		r.holder = cmp.Or(r.caller.TokenID, r.caller.Subject, r.caller.Name)
		if err := a.Limits.connections.protect(r.Request, r.holder); err != nil {
			return reply{}, err
		}
		r.protected = true
		r.query = parseQuery(r.URL.RawQuery)
		answer, err := e(r)
		// A client that is slow to read holds no place, unless its reply is made as it is sent.
		if answer.stream == nil || err != nil {
			r.release()
		}
		return answer, err
	}))
}

// routeRead adds an endpoint that only reads.
func (a *api) routeRead(pattern string, e endpoint) {
	a.route(http.MethodGet, pattern, func(r *request) (reply, error) {
		if err := r.enter(a.Limits.admin); err != nil {
			return reply{}, err
		}
		return e(r)
	})
}

// serve turns an endpoint's reply, error or panic into a response, and counts it.
func (a *api) serve(route string, e endpoint) http.HandlerFunc {
	count := a.Metrics.Route(route)
	return func(w http.ResponseWriter, incoming *http.Request) {
		r := &request{Request: incoming, w: w, writeTimeout: a.WriteTimeout}
		r.claim = claim{limits: a.Limits, memory: a.Limits.bodies}
		defer r.finish()

		body, contentType := new(bytes.Buffer), "application/json"
		answer, err := a.run(e, r, body)
		if err != nil {
			p := a.problemFor(err, route, incoming)
			answer, contentType = reply{status: p.Status, body: p}, "application/problem+json"
			body.Reset()
			// A problem is plain text and numbers, which always encode.
			_ = json.MarshalWrite(body, p, jsontext.AllowInvalidUTF8(true))
		}
		setHeaders(w.Header(), incoming, answer)
		if answer.body != nil {
			w.Header()["Content-Type"] = []string{contentType}
			body.WriteByte('\n')
		}
		if err != nil && mayBeSending(incoming) && http.NewResponseController(w).EnableFullDuplex() == nil {
			w.Header().Set("Connection", "close")
			w.Header().Set("Content-Length", strconv.Itoa(body.Len()))
			defer drain(w, incoming)
		}
		count(answer.status)
		if answer.stream != nil {
			a.stream(w, route, answer.stream)
			return
		}
		w.WriteHeader(answer.status)
		_, _ = w.Write(body.Bytes()) // It fails only if the client has gone.
	}
}

func setHeaders(header http.Header, r *http.Request, answer reply) {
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
}

// stream breaks the connection if it fails, so that a part cannot pass for the whole.
func (a *api) stream(w http.ResponseWriter, route string, write func() error) {
	w.Header().Set("Content-Type", jsonLines)
	if err := write(); err != nil {
		a.Log.Warn("a reply was cut short", zap.String("route", route), zap.Error(err))
		panic(http.ErrAbortHandler)
	}
}

// usualReply is room for a verdict, so that encoding one need not grow the buffer step by step.
const usualReply = 640

// run calls an endpoint and encodes its reply whole, so that a failure can still become a problem.
func (a *api) run(e endpoint, r *request, into *bytes.Buffer) (answer reply, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			// The value may quote the request, and so a secret.
			a.Log.Error("panic in a handler", zap.Stack("stack"))
			err = fmt.Errorf("panic of type %T", cause)
		}
	}()
	if answer, err = e(r); err != nil || answer.body == nil {
		return answer, err
	}
	into.Grow(usualReply)
	return answer, json.MarshalWrite(into, answer.body, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}

func notFound(*request) (reply, error) {
	return reply{}, &statusError{http.StatusNotFound, "there is no such path: /openapi.yaml lists them"}
}

func (a *api) methodNotAllowed(r *request) (reply, error) {
	var allowed []string
	all := []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
	for _, method := range all {
		if a.router.Match(chi.NewRouteContext(), method, r.URL.EscapedPath()) {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) == 0 {
		return notFound(r)
	}
	methods := strings.Join(allowed, ", ")
	r.w.Header().Set("Allow", methods)
	return reply{}, &statusError{http.StatusMethodNotAllowed, "this path takes only " + methods}
}
