package audit_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/zap"

	"pdp/internal/audit"
	"pdp/internal/audit/journal"
	"pdp/internal/server"
	"pdp/internal/store"
	"pdp/internal/testing/pdptest"
	"pdp/internal/testing/pgtest"
)

func wantEachOnce(t *testing.T, logged, answered []string) {
	t.Helper()
	slices.Sort(logged)
	slices.Sort(answered)
	if len(answered) == 0 || !slices.Equal(logged, answered) {
		t.Errorf("%d decisions were answered; the log has %d, of which %d differ from each other", len(answered), len(logged), len(slices.Compact(logged)))
	}
}

// An outage makes a database fail, and brings it back.
type outage struct {
	pdptest.Database
	begin, end func()
}

func inBothOutages(t *testing.T, test func(*testing.T, outage)) {
	t.Run("sqlite", func(t *testing.T) {
		db := pdptest.Database{Dir: t.TempDir()}
		test(t, outage{
			db, func() { db.Exec(t, `ALTER TABLE audit_chains RENAME TO away`) }, func() { db.Exec(t, `ALTER TABLE away RENAME TO audit_chains`) },
		})
	})
	t.Run("postgres", func(t *testing.T) {
		cluster := pgtest.Private(t)
		test(t, outage{pdptest.Database{URL: cluster.NewDatabase(t), Dir: t.TempDir()}, cluster.Stop, cluster.Start})
	})
}

func TestAnOutageUnderLoadLosesNothing(t *testing.T) {
	t.Parallel()
	inBothOutages(t, func(t *testing.T, db outage) {
		s := pdptest.Start(t, db.Use)
		var (
			load     sync.WaitGroup
			stop     atomic.Bool
			count    atomic.Int64
			answered [4][]string
		)
		for i := range answered {
			load.Go(func() {
				for ; !stop.Load(); count.Add(1) {
					answered[i] = append(answered[i], s.Do("POST /decide", call("echo hi")).Want(200, `"allow"`).Field("decision_id"))
				}
			})
		}
		for _, step := range []func(){db.begin, db.end, db.begin, db.end, func() { stop.Store(true) }} {
			// Each phase has calls, and lasts past an attempt to drain.
			from, until := count.Load(), time.Now().Add(300*time.Millisecond)
			pdptest.Eventually(t, "more calls are answered", func() bool { return count.Load() > from+50 && time.Now().After(until) })
			step()
		}
		load.Wait()
		wantEachOnce(t, idsOf(s.Records("")), slices.Concat(answered[:]...))
		s.Do("GET /api/v2/audit/verify", "").Want(200, `"ok":true`)
	})
}

func TestAFullJournalDenies(t *testing.T) {
	t.Parallel()
	inBothOutages(t, func(t *testing.T, db outage) {
		s := pdptest.Start(t, db.Use, func(c *server.Config) { c.JournalLimit = 8 << 10 })
		db.begin()
		var answered []string
		reply := s.Do("POST /decide", call("echo hi"))
		for ; reply.Field("decision") == "allow" && len(answered) < 100; reply = s.Do("POST /decide", call("echo hi")) {
			answered = append(answered, reply.Field("decision_id"))
		}
		reply.Want(200, `"decision":"deny"`, `"source":"unavailable"`, "audit journal").Without("decision_id")
		s.Do("GET /readyz", "").Want(503, "audit journal")
		s.Do("GET /metrics", "").Want(200, "pdp_audit_writable 0")

		db.end()
		wantEachOnce(t, idsOf(s.Records("")), answered)
		s.Do("GET /readyz", "").Want(200)
		s.Do("POST /decide", call("echo hi")).Want(200, `"allow"`)
	})
}

func TestATornRecordDoesNotStopTheNextStart(t *testing.T) {
	t.Parallel()
	inBothOutages(t, func(t *testing.T, db outage) {
		s := pdptest.Start(t, db.Use)
		db.begin()
		var answered []string
		for range 3 {
			answered = append(answered, s.Do("POST /decide", call("echo hi")).Field("decision_id"))
		}
		s.Stop()
		db.end()
		files, _ := filepath.Glob(filepath.Join(db.Dir, server.JournalFolder, "*", "*.journal"))
		if len(files) == 0 {
			t.Fatal("the journal has no files")
		}
		// The checkpoint at the start may have ended a first file.
		last := files[len(files)-1]
		whole, err := os.ReadFile(last)
		if err := errors.Join(err, os.WriteFile(last, append(whole, whole[:100]...), 0o600)); err != nil {
			t.Fatal(err)
		}

		s = pdptest.Start(t, db.Use)
		answered = append(answered, s.Do("POST /decide", call("echo hi")).Want(200, `"allow"`).Field("decision_id"))
		wantEachOnce(t, idsOf(s.Records("")), answered)
	})
}

// A forgetfulSink commits every batch, but reports every second one as failed.
type forgetfulSink struct {
	*store.Store
	calls int
}

func (s *forgetfulSink) AppendBatches(ctx context.Context, chain, segment string, from int64, batches []store.Batch) error {
	err := s.Store.AppendBatches(ctx, chain, segment, from, batches)
	if s.calls++; s.calls%2 == 1 {
		return errors.New("the reply to the commit was lost")
	}
	return err
}

func TestALostAcknowledgementStoresNothingTwice(t *testing.T) {
	t.Parallel()
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		sink := &forgetfulSink{Store: db.Store(t)}
		recorder := openRecorder(t, db, sink)
		var written, logged []string
		for range 6 {
			r := audit.New(audit.ToolDecision, time.Now(), strings.Repeat("x", 100), audit.Trace{})
			if written = append(written, r.ID.String()); recorder.Record(&r) != nil {
				t.Fatal("cannot record")
			}
			_ = recorder.Drain(t.Context())
		}
		for found, err := range audit.Find(t.Context(), sink, audit.Query{}) {
			if logged = append(logged, found.ID.String()); err != nil {
				t.Fatal(err)
			}
		}
		wantEachOnce(t, logged, written)
	})
}

func openRecorder(t testing.TB, db pdptest.Database, sink audit.Sink) *audit.Recorder {
	t.Helper()
	j, err := journal.Open(filepath.Join(db.Dir, server.JournalFolder), 1<<30)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = j.Close() })
	return audit.NewRecorder(j, sink, zap.NewNop())
}
