package api

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"

	"pdp/internal/auth/quota"
	"pdp/internal/service/metrics"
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

// A bound is a quota whose refusals are counted.
type bound struct {
	quota.Quota
	refused func()
}

func (b *bound) take(caller string, amount int64) error {
	if !b.Take(caller, amount) {
		b.refused()
		return errOverloaded
	}
	return nil
}

// Limits bound the work in progress. Each kind has a quota of its own, so that requests that wait
// cannot starve those that do not, and each caller gets only a share of it.
type Limits struct {
	decisions, approvals, counts, waits, admin, console *bound
	// Anyone can post to the console, so its forms are counted apart.
	bodies, forms *bound
	connections   connections
	// judging keeps one caller from filling the processors and the memory with costly bodies.
	judging quota.Lanes
}

// A caller may have 64 small bodies worked on at once, or two of a megabyte or more.
const (
	laneWidth      = 64
	bytesPerWeight = 32 << 10
)

// NewLimits allows so many requests of each kind, so many connections, and so many bytes of large bodies.
func NewLimits(requests, conns int, bodyBytes int64, m *metrics.Metrics) *Limits {
	of := func(kind string, limit, least int64) *bound {
		return &bound{Quota: quota.Quota{Limit: limit, Least: least}, refused: m.Overload(kind)}
	}
	n := int64(requests)
	return &Limits{
		decisions: of("decisions", n, 0), approvals: of("approvals", n, 0), waits: of("waits", n, 0),
		counts: of("counts", n, 0), admin: of("admin", n, 0), console: of("console", n, 0),
		bodies: of("bodies", bodyBytes, MaxBody), forms: of("forms", 2*MaxBody, MaxBody),
		connections: connections{
			limit: conns, requests: of("connections", int64(conns), 0), open: map[net.Conn]*connection{},
		},
		judging: quota.Lanes{Width: laneWidth},
	}
}

// A claim is what one request holds under the limits.
type claim struct {
	limits *Limits
	// holder is whose share the request counts against: a caller, or in the console an address.
	holder string
	// place is the kind of work that it is counted as, or nil.
	place *bound
	// memory is where bytes of the body are counted.
	memory *bound
	bytes  int64
	// weight is what the request takes of its caller's lane.
	weight int64
}

// enter takes a place among one kind of work, in exchange for any that the request has.
func (c *claim) enter(kind *bound) error {
	if c.place == kind {
		return nil
	}
	if err := kind.take(c.holder, 1); err != nil {
		return err
	}
	c.leave()
	c.place = kind
	return nil
}

// work takes a place among the decisions, and waits for the caller's earlier ones to leave room for this one.
func (c *claim) work(ctx context.Context, size int) error {
	if err := c.enter(c.limits.decisions); err != nil || c.weight > 0 {
		return err
	}
	weight := min(1+int64(size)/bytesPerWeight, laneWidth/2)
	if _, err := c.limits.judging.Enter(ctx, c.holder, weight); err != nil {
		return errOverloaded
	}
	c.weight = weight
	return nil
}

// leave gives up the place, but keeps the memory of the body.
func (c *claim) leave() {
	if c.place != nil {
		c.place.Give(c.holder, 1)
		c.place = nil
	}
	if c.weight > 0 {
		c.limits.judging.Leave(c.holder, c.weight)
		c.weight = 0
	}
}

// receive reads the body and only then takes a place, so that a slow client holds none.
func (c *claim) receive(r *http.Request, kind *bound) ([]byte, error) {
	body := r.Body
	if r.ContentLength < 0 || r.ContentLength > smallBody {
		body = &meteredBody{ReadCloser: body, claim: c}
	}
	content, err := readBody(body, r.ContentLength)
	if err != nil {
		return nil, err
	}
	if kind != c.limits.decisions {
		// Other work waits for the store or for hooks, which would hold up the caller's decisions.
		return content, c.enter(kind)
	}
	return content, c.work(r.Context(), len(content))
}

func (c *claim) release() {
	c.leave()
	if c.bytes > 0 {
		c.memory.Give(c.holder, c.bytes)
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
		if err := b.claim.memory.take(b.claim.holder, more); err != nil {
			return n, err
		}
		b.claim.bytes += more
	}
	return n, err
}

// Console puts the console's pages under the limits.
func (l *Limits) Console(pages http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Nobody has signed in yet, so visitors are told apart by their address.
		address, _, _ := net.SplitHostPort(r.RemoteAddr)
		held := claim{limits: l, holder: address, memory: l.forms}
		defer held.release()
		switch form, err := held.receive(r, l.console); {
		case errors.Is(err, errOverloaded):
			w.Header().Set("Retry-After", retryAfter)
			http.Error(w, "The service is overloaded: try again shortly.", http.StatusServiceUnavailable)
		case err != nil:
			http.Error(w, "The form is damaged, or larger than 8 MiB.", http.StatusBadRequest)
		default:
			received := r.WithContext(r.Context())
			received.Body = io.NopCloser(bytes.NewReader(form))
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
