package api

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"sync/atomic"

	"pdp/internal/metrics"
)

const (
	// MaxBody is the size of the largest request body.
	MaxBody = 8 << 20
	// smallBody is how much of a body is not counted, so that large ones cannot crowd out ordinary calls.
	smallBody = 64 << 10
	// retryAfter is the advice, in seconds, that comes with a 503.
	retryAfter = "1"
)

var errOverloaded = &statusError{http.StatusServiceUnavailable, "the service is overloaded: try again shortly"}

// A quota bounds how much of something is held at once. Nothing waits for it.
type quota struct {
	limit   int64
	held    atomic.Int64
	refused func()
}

func (q *quota) take(n int64) error {
	if q.held.Add(n) > q.limit {
		q.held.Add(-n)
		q.refused()
		return errOverloaded
	}
	return nil
}

func (q *quota) give(n int64) { q.held.Add(-n) }

// Limits bound the work in progress. Each kind has a quota of its own, so that
// requests that wait cannot starve those that do not.
type Limits struct {
	decisions, approvals, waits, admin, console *quota
	// Anyone can post to the console, so its forms are counted apart.
	bodies, forms *quota
}

// NewLimits allows so many requests of each kind, and so many bytes of large bodies.
func NewLimits(requests int, bodyBytes int64, m *metrics.Metrics) *Limits {
	of := func(kind string, limit int64) *quota { return &quota{limit: limit, refused: m.Overload(kind)} }
	n := int64(requests)
	return &Limits{
		decisions: of("decisions", n), approvals: of("approvals", n), waits: of("waits", n), admin: of("admin", n), console: of("console", n),
		bodies: of("bodies", bodyBytes), forms: of("forms", 2*MaxBody),
	}
}

// A claim is what one request holds.
type claim struct {
	place *quota
	// memory is where bytes of the body are counted.
	memory *quota
	bytes  int64
}

// enter takes a place among one kind of work, in exchange for any that the request has.
func (c *claim) enter(kind *quota) error {
	if c.place == kind {
		return nil
	}
	if err := kind.take(1); err != nil {
		return err
	}
	c.leave()
	c.place = kind
	return nil
}

func (c *claim) leave() {
	if c.place != nil {
		c.place.give(1)
		c.place = nil
	}
}

// receive reads the body and only then takes a place, so that a slow client holds none.
func (c *claim) receive(r *http.Request, into *bytes.Buffer, kind *quota) error {
	body := r.Body
	if r.ContentLength < 0 || r.ContentLength > smallBody {
		body = &meteredBody{ReadCloser: body, claim: c}
	}
	if err := readBody(body, r.ContentLength, into); err != nil {
		return err
	}
	return c.enter(kind)
}

func (c *claim) release() {
	if c.leave(); c.bytes > 0 {
		c.memory.give(c.bytes)
		c.bytes = 0
	}
}

// A meteredBody counts bytes as they arrive: a length that is only announced takes nothing from others.
type meteredBody struct {
	io.ReadCloser
	claim *claim
	read  int64
}

func (b *meteredBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	b.read += int64(n)
	if more := b.read - smallBody - b.claim.bytes; more > 0 {
		if err := b.claim.memory.take(more); err != nil {
			return n, err
		}
		b.claim.bytes += more
	}
	return n, err
}

// Console puts the console's pages under the limits.
func (l *Limits) Console(pages http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		held := claim{memory: l.forms}
		defer held.release()
		var form bytes.Buffer
		switch err := held.receive(r, &form, l.console); {
		case errors.Is(err, errOverloaded):
			w.Header().Set("Retry-After", retryAfter)
			http.Error(w, "The service is overloaded: try again shortly.", http.StatusServiceUnavailable)
		case err != nil:
			http.Error(w, "The form is damaged, or larger than 8 MiB.", http.StatusBadRequest)
		default:
			received := r.WithContext(r.Context())
			received.Body = io.NopCloser(&form)
			pages.ServeHTTP(leavingWriter{w, &held}, received)
		}
	})
}

// A leavingWriter gives the place up once the page is ready, so that a client that is slow to read holds none.
type leavingWriter struct {
	http.ResponseWriter
	claim *claim
}

func (w leavingWriter) Write(page []byte) (int, error) {
	w.claim.leave()
	return w.ResponseWriter.Write(page)
}

// Unwrap is for http.ResponseController.
func (w leavingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
