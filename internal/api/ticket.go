package api

import (
	"net/http"
	"time"

	"pdp/internal/audit"
	"pdp/internal/service/decide"
)

// A waiter lets an endpoint take longer than the server's write time-out.
type waiter struct {
	w     http.ResponseWriter
	grace time.Duration
}

func (w waiter) extend(by time.Duration) {
	// It fails only if the connection has gone, which the request's context tells too.
	_ = http.NewResponseController(w.w).SetWriteDeadline(time.Now().Add(by + w.grace))
}

// A ticket is a request's share of the server's time and room.
type ticket struct {
	waiter
	claim
}

// deciding returns the options with which a decision gives up its place while it waits.
func (t *ticket) deciding(trace audit.Trace) decide.Options {
	return decide.Options{
		Trace:          trace,
		MayTake:        t.waitForHooks,
		BeforeApproval: func() error { return t.enter(t.limits.approvals) },
	}
}

// waitForHooks gives up the request's place, since the queue for hooks has a bound of its own.
func (t *ticket) waitForHooks(limit time.Duration) {
	t.leave()
	t.extend(limit)
}
