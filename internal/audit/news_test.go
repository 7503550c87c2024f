package audit_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"pdp/internal/audit"
	"pdp/internal/audit/journal"
	"pdp/internal/store"
	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

// newWriter returns a function that stores one batch in a new chain, with a record that has this caller.
func newWriter(t *testing.T, s *store.Store) func(caller string, at time.Time) {
	j, err := journal.Open(t.TempDir(), 1<<30)
	need.NoError(t, err)
	t.Cleanup(func() { _ = j.Close() })
	recorder := audit.NewRecorder(j, s, zap.NewNop())
	return func(caller string, at time.Time) {
		need.NoError(t, recorder.Record(new(audit.New(audit.ToolDecision, at, caller, audit.Trace{}))))
		need.NoError(t, recorder.Drain(t.Context()))
		recorder.Checkpoint(t.Context())
		need.NoError(t, recorder.Drain(t.Context()))
	}
}

type follower struct {
	t      *testing.T
	store  *store.Store
	cursor string
	pages  int
}

// want reads to the end of the log, and compares the records' callers and the number of gaps.
func (f *follower) want(gaps int, callers ...string) {
	f.t.Helper()
	var got, gotGaps []string
	for more := true; more; f.pages++ {
		from, err := audit.ParsePosition(f.cursor)
		need.NoError(f.t, err)
		news, err := audit.ReadNews(f.t.Context(), f.store, from, audit.Query{})
		need.NoError(f.t, err)
		for _, found := range news.Records {
			record, err := found.Record()
			need.NoError(f.t, err)
			got = append(got, strings.TrimSpace(record.Caller))
		}
		if news.More && news.Next.String() == f.cursor {
			f.t.Fatal("the reader does not get on")
		}
		f.cursor, more, gotGaps = news.Next.String(), news.More, append(gotGaps, news.Gaps...)
	}
	if !slices.Equal(got, callers) || len(gotGaps) != gaps {
		f.t.Errorf("read %q with the gaps %q; want %q with %d", got, gotGaps, callers, gaps)
	}
}

func TestNewsHasEachRecordOnce(t *testing.T) {
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s, start := db.Store(t), time.Now().Add(-time.Hour)
		minute := func(n int) time.Time { return start.Add(time.Duration(n) * time.Minute) }
		a, b, f := newWriter(t, s), newWriter(t, s), &follower{t: t, store: s}
		f.want(0)
		a("a1", minute(1))
		b("b2", minute(2))
		a("a3", minute(3))
		f.want(0, "a1", "b2", "a3")
		f.want(0)

		from, err := audit.PositionAt(t.Context(), s, minute(2))
		need.NoError(t, err)
		end, err := audit.PositionAt(t.Context(), s, time.Time{})
		need.NoError(t, err)
		b("late", minute(0))
		newWriter(t, s)("of a new replica", minute(-1))
		f.want(0, "of a new replica", "late")
		(&follower{t: t, store: s, cursor: from.String()}).want(0, "b2", "a3")
		(&follower{t: t, store: s, cursor: end.String()}).want(0, "of a new replica", "late")

		// A restore takes a3 away, and other batches take its place.
		goBack := func() {
			db.Exec(t, `UPDATE audit_chains SET seq = 1 WHERE chain IN (SELECT chain FROM audit_batches WHERE seq = 1
				AND first_at = `+fmt.Sprint(minute(1).UnixMilli())+`)`)
			db.Exec(t, `DELETE FROM audit_batches WHERE seq > (SELECT seq FROM audit_chains c WHERE c.chain = audit_batches.chain)`)
		}
		goBack()
		a("a4", minute(4))
		a("a5", minute(5))
		f.want(0, "a4", "a5")
		goBack()
		f.want(0)
		a("a6", minute(6))
		f.want(0, "a6")

		a("damaged", minute(7))
		db.Exec(t, `UPDATE audit_batches SET data = previous WHERE first_at = `+fmt.Sprint(minute(7).UnixMilli()))
		a("a8", minute(8))
		f.want(1, "a8")

		a("expired", minute(9))
		a("a10", minute(10))
		need.NoError(t, audit.Expire(t.Context(), s, minute(10)))
		f.want(1, "a10")
		(&follower{t: t, store: s}).want(0, "a10")
	})
}

func TestNewsComesInBoundedParts(t *testing.T) {
	s, start := pdptest.Database{Dir: t.TempDir()}.Store(t), time.Now()
	write, f := newWriter(t, s), &follower{t: t, store: s}
	var callers []string
	for i := range 60 {
		callers = append(callers, fmt.Sprint(i))
		write(callers[i]+strings.Repeat(" ", 60<<10), start.Add(time.Duration(i)*time.Second))
	}
	if f.want(0, callers...); f.pages != 4 {
		t.Errorf("3.5 MiB came in %d parts", f.pages)
	}
}
