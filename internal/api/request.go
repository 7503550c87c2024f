package api

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"pdp/internal/audit"
	"pdp/internal/auth"
	"pdp/internal/service/admin"
	"pdp/internal/service/decide"
)

// A request is an HTTP request with its caller, and what it holds under the limits.
type request struct {
	*http.Request
	claim
	query
	caller auth.Caller
	// protected is set once its connection may no longer be closed to make room for another.
	protected bool

	w            http.ResponseWriter
	writeTimeout time.Duration
}

// finish gives back all that the request holds.
func (r *request) finish() {
	r.release()
	if r.protected {
		r.limits.connections.unprotect(r.Request, r.holder)
	}
}

// extend restarts the server's write time-out, with more time on top.
func (r *request) extend(by time.Duration) {
	// It fails only if the connection has gone, which the request's context tells too.
	_ = http.NewResponseController(r.w).SetWriteDeadline(time.Now().Add(by + r.writeTimeout))
}

// decideOptions make a decision give up its place while it waits for hooks or an approval.
func (r *request) decideOptions() decide.Options {
	return decide.Options{
		Trace:          TraceOf(r.Request),
		MayTake:        r.waitForHooks,
		BeforeApproval: func() error { return r.enter(r.limits.approvals) },
		BeforeCount:    func() error { return r.enter(r.limits.counts) },
	}
}

// waitForHooks gives up the request's place, since the queue for hooks has a bound of its own.
func (r *request) waitForHooks(limit time.Duration) {
	r.leave()
	r.extend(limit)
}

func bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// pathPart returns a variable part of the path, counting from 0. It is empty if the route has no such part.
func (r *request) pathPart(at int) string {
	values := chi.RouteContext(r.Context()).URLParams.Values
	if len(values) <= at {
		return ""
	}
	if r.URL.RawPath == "" {
		return values[at] // chi routed on the decoded path.
	}
	name, _ := url.PathUnescape(values[at]) // net/http has refused bad escapes.
	return name
}

// TraceOf reads the headers that tie a request to others.
func TraceOf(r *http.Request) audit.Trace {
	return audit.ParseTrace(r.Header.Get("Traceparent"),
		cmp.Or(r.Header.Get("X-Correlation-Id"), r.Header.Get("X-Request-Id")))
}

// writeOptions reads the preconditions and the parameters of a write.
func (r *request) writeOptions() (admin.Options, error) {
	options := admin.Options{DryRun: r.flag("dryRun"), Trace: TraceOf(r.Request)}
	// A misspelled dryRun must not turn a check into a write.
	r.only("a write", "dryRun")
	for _, line := range r.Header.Values("If-Match") {
		for tag := range strings.SplitSeq(line, ",") {
			// A proxy that compresses replies marks their tags as weak.
			tag = strings.TrimPrefix(strings.TrimSpace(tag), "W/")
			options.IfMatch = append(options.IfMatch, strings.Trim(tag, `"`))
		}
	}
	if slices.Equal(options.IfMatch, []string{"*"}) {
		options.IfMatch = nil
	}
	options.IfAbsent = strings.TrimSpace(r.Header.Get("If-None-Match")) == "*"
	return options, r.mistakes.Err()
}

// BaseURL is the service's public address if it has one, or else the one that a request came to.
func BaseURL(public string, r *http.Request) string {
	own := "http://" + r.Host
	if r.TLS != nil {
		own = "https://" + r.Host
	}
	return cmp.Or(strings.TrimRight(public, "/"), own)
}
