package approval_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"pdp/internal/server"
	"pdp/internal/service/approval"
	"pdp/internal/store"
	"pdp/internal/testing/pdptest"
	"pdp/internal/testing/pgtest"
	"pdp/internal/wire"
)

func TestARejectionStandsUntilTheApprovalWouldHaveLapsed(t *testing.T) {
	t.Parallel()
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := start(t, db.Use, func(c *server.Config) { c.MaxStaleness = time.Hour })
		s.decide(s.request(apply), `{"decision": "reject", "reason": "Not during the freeze."}`).Want(200)
		again := call(apply, `"request_approval": true`, `"tool_use_id": "another"`)
		for _, body := range []string{again, strings.Replace(again, `"command"`, `"description": "Try again", "command"`, 1)} {
			s.agent.Do("POST /decide", body).Want(200, denied, byApproval, "Not during the freeze.")
		}
		s.Do("GET /api/v1/approvals", "").Want(200, `"value":[]`)
		s.request(apply + " --dry-run")
		s.Clock.Advance(approval.Lifetime)
		s.request(apply)
	})
}

func TestListsCarrySummariesOfLongCalls(t *testing.T) {
	t.Parallel()
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := start(t, db.Use)
		s.request(apply)
		id := s.request("make " + strings.Repeat("é", 30_000) + " the-end")
		check := func() {
			list := s.Do("GET /api/v1/approvals", "").Want(200, `"input":{"command":"`+apply, `"summary":true`, "make éé")
			if len(list.Body) > 8<<10 {
				t.Errorf("the list has %d bytes", len(list.Body))
			}
		}
		check()
		s.Do("GET "+wire.ApprovalPath("t", id)+"?wait=1ms", "").Want(200, "the-end").Without(`"summary"`)

		t.Log("the whole call is not read")
		db.Exec(t, `UPDATE approvals SET request = '!' || request WHERE id = '`+id+`'`)
		check()
		t.Log("but where it was stored with no summary")
		db.Exec(t, `UPDATE approvals SET request = substr(request, 2) WHERE id = '`+id+`'`)
		db.Exec(t, `DELETE FROM approval_summaries`)
		check()
	})
}

func TestApprovalsDoNotWaitForThePolicysLock(t *testing.T) {
	t.Parallel()
	db := pdptest.Database{URL: pgtest.Any(t).NewDatabase(t), Dir: t.TempDir()}
	s := start(t, db.Use)
	id := s.approved()
	must(t, db.Store(t).Update(t.Context(), "a slow admin", time.Now(), func(context.Context, *store.Tx) error {
		s.request("make")
		s.agent.Do("POST /decide", call(apply, with(id))).Want(200, allowed)
		return nil
	}))
}

// A replica of 0.1 reads an approval and then spends it, with no lock but that on the head.
func TestAUseIsOnceDuringARollingUpgrade(t *testing.T) {
	t.Parallel()
	db := pdptest.Database{URL: pgtest.Any(t).NewDatabase(t), Dir: t.TempDir()}
	s := start(t, db.Use)
	id := s.approved()
	older, err := pgx.Connect(t.Context(), db.URL)
	must(t, err)
	defer older.Close(t.Context())
	_, err = older.Exec(t.Context(), `BEGIN; SELECT 1 FROM head FOR UPDATE`)
	must(t, err)
	var using sync.WaitGroup
	using.Go(func() { s.agent.Do("POST /decide", call(apply, with(id))).Want(200, denied, byApproval) })
	time.Sleep(200 * time.Millisecond) // Only makes it likely that the use has begun.
	_, err = older.Exec(t.Context(), `UPDATE approvals SET status = 'used'; COMMIT`)
	must(t, err)
	using.Wait()
}

// BenchmarkAdminWritesInAFlood reports how much 128 clients with one token slow the median write.
func BenchmarkAdminWritesInAFlood(b *testing.B) {
	for name, url := range map[string]string{"sqlite": "", "postgres": pgtest.Any(b).NewDatabase(b)} {
		b.Run(name, func(b *testing.B) {
			s := pdptest.Start(b, pdptest.Database{URL: url, Dir: b.TempDir()}.Use)
			agent, _ := s.Issue(`{"name": "agent", "role": "runtime"}`)
			median := func() float64 {
				took := make([]time.Duration, 21)
				for i := range took {
					began := time.Now()
					s.Do("PUT "+global, policy).Want(200)
					took[i] = time.Since(began)
				}
				slices.Sort(took)
				return float64(took[len(took)/2])
			}
			quiet := median()
			ctx, stop := context.WithCancel(b.Context())
			var flood sync.WaitGroup
			var sent atomic.Int64
			for range 128 {
				flood.Go(func() {
					for ctx.Err() == nil {
						agent.Do("POST /decide", call(fmt.Sprint("make ", sent.Add(1)), `"request_approval": true`))
					}
				})
			}
			pdptest.Eventually(b, "the flood is on", func() bool { return sent.Load() > 256 })
			b.ReportMetric(median()/quiet, "times-slower")
			b.ReportMetric(quiet/1e6, "quiet-ms")
			stop()
			flood.Wait()
		})
	}
}
