package api

import (
	"net/http"
	"time"

	"pdp/internal/decide"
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

// A ticket is a request's share of the server's time and room. Tickets are reused.
type ticket struct {
	waiter
	claim
	// deciding is what a decision starts from. It is made once, since its functions are allocated.
	deciding decide.Options
}

func (a *api) newTicket() any {
	t := &ticket{claim: claim{memory: a.Limits.bodies}}
	t.deciding.MayTake = func(limit time.Duration) {
		// The queue for hooks has a bound of its own.
		t.leave()
		t.extend(limit)
	}
	t.deciding.BeforeApproval = func() error { return t.enter(a.Limits.approvals) }
	return t
}

func (a *api) ticket(w http.ResponseWriter) *ticket {
	t, _ := a.tickets.Get().(*ticket)
	t.waiter = waiter{w, a.WriteTimeout}
	return t
}

func (a *api) takeBack(t *ticket) {
	t.release()
	t.waiter = waiter{}
	a.tickets.Put(t)
}
