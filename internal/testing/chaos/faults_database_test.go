//go:build linux

package chaos

import (
	"context"
	"net/http"
	"time"

	"pdp/internal/config"
	"pdp/internal/store"
)

func (r *run) awaitDenial(replicas ...*replica) {
	r.t.Helper()
	for _, p := range replicas {
		r.await("a replica denies, and is unready but alive", func() bool {
			return r.decide(p.at(), question{}).unavailable() &&
				p.probe("/readyz").status == http.StatusServiceUnavailable && p.probe("/healthz").ok()
		})
	}
}

// restartDatabase also kills a replica meanwhile, which has records that only its journal holds.
func (r *run) restartDatabase() {
	r.cluster.Stop()
	r.awaitDenial(r.replicas...)
	victim := r.anyButTheFirst()
	victim.kill()
	start(victim)
	r.awaitDenial(victim)
	r.cluster.Start()
}

// hangConnections cuts one replica off in silence, while the others change the policy.
func (r *run) hangConnections() {
	victim := r.anyReplica()
	heal := victim.proxy.hang()
	defer heal()
	for _, p := range r.others(victim) {
		r.await("the other replicas take writes", func() bool { return r.changePolicy(p.at()).ok() })
	}
	// The ledger will show any verdict that comes too late.
	time.Sleep(maxStaleness + time.Second)
	if answer := r.decide(victim.at(), question{}); !answer.unavailable() {
		r.t.Errorf("past the staleness limit: %v", answer)
	}
}

func (r *run) usePgBouncer() {
	if r.pooler == "" {
		return
	}
	for _, p := range r.replicas {
		p.proxy.redirect(r.pooler)
	}
	r.awaitRecovery()
	r.kill()
	r.awaitRecovery()
	r.flush()
	for _, p := range r.replicas {
		p.proxy.redirect(r.cluster.Socket)
	}
}

// restoreBackup goes back to before an approval was used, and presents that again.
func (r *run) restoreBackup() {
	var call question
	at := r.anyReplica().at()
	r.await("a call is approved", func() bool {
		call, _ = r.requestApproval(at)
		return call.approval != "" && r.approve(at, call).ok()
	})
	backedUp := time.Now()
	r.flush()
	backup := r.cluster.Dump(r.database)
	present := func(p *replica) {
		r.await("the approval is judged", func() bool { return r.decide(p.at(), call).Source == "approval" })
	}
	present(r.anyReplica())
	r.awaitRecovery()

	// The history that is about to go tells which verdicts were right, so it must not grow once it is read.
	r.withoutWrites(func() {
		history, began := r.history(), time.Now()
		r.cluster.Restore(r.database, backup)
		r.ledger.addRestore(history, backedUp, span{began, time.Now()})
	})
	present(r.anyReplica())
}

// damageRule stores a rule that does not compile, as a later release might have. The next write replaces it.
func (r *run) damageRule() {
	r.withoutWrites(func() {
		s, err := store.OpenPostgres(r.database)
		r.must(err)
		defer s.Close()
		r.must(s.UseAsIs(r.t.Context()))
		written := reply{span: span{from: time.Now()}}
		r.must(s.Update(r.t.Context(), "a later release", written.from, func(ctx context.Context, tx *store.Tx) error {
			version, err := tx.Put(ctx, config.Document{Key: config.Key{Kind: config.KindGlobal},
				Body: []byte(`{"allow": ["bash(job0 *)"], "deny": ["bash(job2 *"]}`)})
			written.etag = version.String()
			return err
		}))
		written.to = time.Now()
		r.ledger.addWrite(written, 0)
		r.awaitDenial(r.replicas...)
		victim := r.anyButTheFirst()
		victim.kill()
		start(victim)
		r.awaitDenial(victim)
	})
}

func (r *run) withoutWrites(work func()) {
	r.writing.Lock()
	defer r.writing.Unlock()
	work()
}
