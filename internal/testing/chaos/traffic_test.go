//go:build linux

package chaos

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"
)

// startTraffic starts the clients. Each has one request in progress, and skips its turns meanwhile.
func (r *run) startTraffic() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var clients sync.WaitGroup
	every := func(interval time.Duration, turn func(*rand.Rand)) {
		random := rand.New(rand.NewPCG(r.random.Uint64(), 0))
		clients.Go(func() {
			for tick := time.Tick(interval); ctx.Err() == nil; <-tick {
				turn(random)
			}
		})
	}
	every(250*time.Millisecond, func(*rand.Rand) { r.balancer.probe(r.replicas) })
	for range 2 {
		every(40*time.Millisecond, func(random *rand.Rand) {
			r.balancer.note(r.decide(r.balancer.pick(random), anyJob(random)))
		})
	}
	// These clients call a replica whether or not it is ready.
	for _, p := range r.replicas {
		every(100*time.Millisecond, func(random *rand.Rand) { r.decide(p.at(), anyJob(random)) })
	}
	every(250*time.Millisecond, func(random *rand.Rand) { r.balancer.note(r.changePolicy(r.balancer.pick(random))) })
	every(500*time.Millisecond, r.raceForApproval)
	every(250*time.Millisecond, r.raceForCount)
	stop = func() {
		cancel()
		clients.Wait()
	}
	r.t.Cleanup(stop)
	return stop
}

func anyJob(random *rand.Rand) question {
	return question{job: counted + 1 + random.IntN(jobs-counted-1)}
}

// raceForApproval has a call approved, and then makes it on all replicas at once.
func (r *run) raceForApproval(random *rand.Rand) {
	q, answer := r.requestApproval(r.balancer.pick(random))
	if r.balancer.note(answer); q.approval == "" {
		return
	}
	r.balancer.note(r.approve(r.balancer.pick(random), q))
	var users sync.WaitGroup
	for _, address := range r.balancer.addresses() {
		users.Go(func() { r.balancer.note(r.decide(address, q)) })
	}
	users.Wait()
}
