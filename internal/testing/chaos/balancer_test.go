//go:build linux

package chaos

import (
	"errors"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
)

// A balancer is a plain load balancer: it knows only what /readyz last said, and never tries a request again.
type balancer struct {
	mu       sync.Mutex
	ready    []string
	served   int
	failures []reply
}

func (b *balancer) probe(replicas []*replica) {
	var ready []string
	for _, p := range replicas {
		if address := p.at(); p.run.send(address, "", "GET /readyz", "").ok() {
			ready = append(ready, address)
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ready = ready
}

func (b *balancer) addresses() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.ready
}

func (b *balancer) has(replicas ...*replica) bool {
	return !slices.ContainsFunc(replicas, func(p *replica) bool { return !slices.Contains(b.addresses(), p.at()) })
}

func (b *balancer) pick(random *rand.Rand) string {
	if ready, choice := b.addresses(), random.Int(); len(ready) > 0 {
		return ready[choice%len(ready)]
	}
	return ""
}

// note counts a request that went through the balancer. Staleness, which a stalled machine can cause, is no failure of
// a restart.
func (b *balancer) note(answer reply) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case errors.Is(answer.err, errNoReplica):
	case answer.err != nil, answer.status >= http.StatusInternalServerError, answer.unavailable() && !answer.Stale:
		b.failures = append(b.failures, answer)
	default:
		b.served++
	}
}

// reset returns what has been noted since the last call.
func (b *balancer) reset() (served int, failures []reply) {
	b.mu.Lock()
	defer b.mu.Unlock()
	served, failures, b.served, b.failures = b.served, b.failures, 0, nil
	return served, failures
}
