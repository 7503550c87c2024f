package store

import (
	"context"
	"sync"
)

// approvalTurns is how many of the pool's connections requests and uses of approvals may hold.
const approvalTurns = 2

// lines give each requester a turnstile for as long as it has calls in progress.
type lines struct {
	mu          sync.Mutex
	byRequester map[string]*line
}

type line struct {
	turnstile
	length int
}

func (l *lines) join(requester string) (_ turnstile, quit func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	own := l.byRequester[requester]
	if own == nil {
		own = &line{turnstile: make(turnstile, 1)}
		l.byRequester[requester] = own
	}
	own.length++
	return own.turnstile, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if own.length--; own.length == 0 {
			delete(l.byRequester, requester)
		}
	}
}

// InTurn runs a requester's work on approvals, one piece at a time. However many calls
// it makes, other requesters and the policy's writers then wait for at most one of them.
func (s *Store) InTurn(ctx context.Context, requester string, work func(context.Context) error) error {
	own, quit := s.requesters.join(requester)
	defer quit()
	waiting, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	for _, gate := range []turnstile{own, s.approvals} {
		leave, err := gate.enter(waiting)
		if err != nil {
			return unavailable(err)
		}
		defer leave()
	}
	return work(ctx)
}
