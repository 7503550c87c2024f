//go:build linux

package chaos

import (
	"context"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"pdp/internal/audit"
	"pdp/internal/testing/pdptest"
	"pdp/internal/testing/pgtest"
)

// A run is the service under test, its clients, and what they have seen.
// Only the test's own goroutine may use t and random.
type run struct {
	t      *testing.T
	random *rand.Rand

	cluster  *pgtest.Cluster
	database string
	// pooler is PgBouncer's socket, if that is installed.
	pooler   string
	replicas []*replica
	disk     disk

	http     *http.Client
	token    string
	balancer balancer
	ledger   ledger
	// writing is locked to keep the policy as it is.
	writing                              sync.RWMutex
	generations, serials, countedThreads atomic.Int64
}

func startRun(t *testing.T) *run {
	r := &run{
		t: t, random: rand.New(rand.NewPCG(*seed, 0)), cluster: pgtest.Private(t),
		http:   &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 4}, Timeout: time.Minute},
		ledger: ledger{seed: *seed, eras: []era{{}}},
	}
	var program pgtest.PgBouncer
	if t.Run("pgbouncer", func(t *testing.T) { program = pgtest.FindPgBouncer(t) }); program != "" {
		r.pooler = program.Before(r.cluster)
	}
	r.database, r.disk = r.cluster.NewDatabase(t), smallDisk(t)
	for _, folder := range []string{r.disk.folder, t.TempDir(), t.TempDir()} {
		r.replicas = append(r.replicas, r.newReplica(folder, startProxy(t, r.cluster.Socket), r.database))
	}
	start(r.replicas...)

	first := r.replicas[0].at()
	r.await("a token is issued", func() bool {
		reply := r.write(first, "POST /api/v2/tokens", `{"name": "agent", "role": "runtime"}`)
		r.token = reply.Token
		return reply.status == http.StatusCreated
	})
	r.await("a policy is written", func() bool { return r.changePolicy(first).ok() })
	return r
}

func (r *run) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// await waits for a condition that costs a request to test.
func (r *run) await(what string, holds func() bool) {
	r.t.Helper()
	pdptest.Eventually(r.t, what, func() bool {
		if holds() {
			return true
		}
		time.Sleep(50 * time.Millisecond)
		return false
	})
}

func (r *run) anyReplica() *replica { return r.replicas[r.random.IntN(len(r.replicas))] }

func (r *run) anyButTheFirst() *replica { return r.replicas[1+r.random.IntN(len(r.replicas)-1)] }

// awaitRecovery waits until all works again. Without it, a service that denied everything would pass.
func (r *run) awaitRecovery() {
	r.t.Helper()
	for _, writer := range r.replicas {
		var written reply
		r.await("a write is taken", func() bool { written = r.changePolicy(writer.at()); return written.ok() })
		for _, reader := range r.replicas {
			r.await("a write is in force everywhere", func() bool {
				reply := r.decide(reader.at(), question{job: alwaysAllowed})
				return reply.Decision == allow && !reply.Stale && reply.Revision >= written.revision()
			})
		}
	}
	r.await("all replicas are ready", func() bool { return r.balancer.has(r.replicas...) })
	used := r.ledger.count().approvalsUsed
	r.await("an approval is used", func() bool { return r.ledger.count().approvalsUsed > used })
	before := r.ledger.count()
	r.await("a call is counted, and one is stopped by its limit", func() bool {
		now := r.ledger.count()
		return now.withinLimit > before.withinLimit && now.pastLimit > before.pastLimit
	})
}

// flush waits until the store has every verdict given so far. A journal is drained in order.
func (r *run) flush() {
	r.t.Helper()
	for _, replica := range r.replicas {
		var id string
		r.await("a call is recorded", func() bool {
			id = r.decide(replica.at(), question{}).DecisionID
			return id != ""
		})
		r.await("its record is stored", func() bool {
			reply := r.send(replica.at(), pdptest.AdminToken, "GET /api/v2/audit?id="+id, "")
			return reply.ok() && strings.Contains(reply.body, id)
		})
	}
}

// query reads the database itself, so that the service is not its own witness.
func query[T any](r *run, database, statement string) []T {
	r.t.Helper()
	conn, err := pgx.Connect(r.t.Context(), database)
	r.must(err)
	defer conn.Close(context.Background())
	rows, _ := conn.Query(r.t.Context(), statement) // CollectRows returns its error.
	found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[T])
	r.must(err)
	return found
}

func (r *run) history() []revision {
	return query[revision](r, r.database,
		`SELECT revision || '-' || stamp, kind = 'global', coalesce(body, '') FROM revisions ORDER BY revision`)
}

// closeLedger adds what the store holds in the end.
func (r *run) closeLedger() {
	r.flush()
	first := r.replicas[0].at()
	export := r.send(first, pdptest.AdminToken, "GET /api/v2/audit?format=jsonl", "")
	if !export.ok() {
		r.t.Fatalf("the export of the audit log: %v", export)
	}
	for line := range strings.Lines(export.body) {
		var record audit.Record
		r.must(json.Unmarshal([]byte(line), &record))
		r.ledger.records = append(r.ledger.records, record)
	}
	r.ledger.eras[len(r.ledger.eras)-1].history = r.history()
	if report := r.send(first, pdptest.AdminToken, "GET /api/v2/audit/verify", ""); !strings.Contains(report.body,
		`"ok":true`) {
		r.t.Errorf("the audit chains do not hold: %v", report)
	}
}

// others are the replicas but one.
func (r *run) others(one *replica) []*replica {
	return slices.DeleteFunc(slices.Clone(r.replicas), func(other *replica) bool { return other == one })
}
