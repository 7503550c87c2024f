//go:build linux

package chaos

import (
	"net/http"
	"strings"
	"sync"
)

// kill hits a replica while calls are in progress.
func (r *run) kill() {
	victim := r.anyButTheFirst()
	address, answered := victim.at(), make(chan struct{})
	enough := sync.OnceFunc(func() { close(answered) })
	var burst sync.WaitGroup
	for range 4 {
		calls := 10 + r.random.IntN(20)
		burst.Go(func() {
			defer enough()
			for i := 0; victim.at() == address; i++ {
				if r.decide(address, question{}); i == calls {
					enough()
				}
			}
		})
	}
	<-answered
	victim.kill()
	burst.Wait()
	start(victim)
}

// roll restarts replicas one by one, each once the last is ready.
func (r *run) roll(replicas []*replica) {
	r.balancer.reset()
	for _, p := range replicas {
		p.process.Stop()
		p.address.Store("")
		start(p)
		r.await("the new process is ready", func() bool { return r.balancer.has(p) })
	}
	served, failures := r.balancer.reset()
	if served == 0 || len(failures) > 0 {
		r.t.Errorf("a rolling restart served %d requests and failed %d: %v", served, len(failures), failures)
	}
	r.ledger.mu.Lock()
	defer r.ledger.mu.Unlock()
	r.ledger.counts.rolled += served
}

// migrateAtOnce starts three more processes on an empty database, and lets them reach it at the same moment.
func (r *run) migrateAtOnce() {
	target := r.cluster.Socket
	if pooled := r.random.IntN(2) == 0; pooled && r.pooler != "" {
		target = r.pooler
	}
	database, gate := r.cluster.NewDatabase(r.t), startProxy(r.t, target)
	open := gate.hang()
	var starters []*replica
	for range 3 {
		p := r.newReplica(r.t.TempDir(), gate, database)
		p.launch()
		starters = append(starters, p)
	}
	r.await("all have connected", func() bool { return gate.connections() >= len(starters) })
	open()
	for _, p := range starters {
		p.address.Store(p.process.Address())
		r.await("a migrating replica is ready", func() bool { return p.probe("/readyz").status == http.StatusOK })
	}
	for _, p := range starters {
		if p.kill(); strings.Contains(p.process.Log(), "SQLSTATE") {
			r.t.Errorf("migrations collided:\n%s", lastLines(p.process.Log()))
		}
	}
	if twice := query[struct{ Version int64 }](r, database,
		`SELECT version_id FROM schema_versions GROUP BY 1 HAVING count(*) > 1`); len(twice) > 0 {
		r.t.Errorf("migrations ran twice: %v", twice)
	}
}
