package replica

import (
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"go.uber.org/zap"

	"pdp/internal/config"
	"pdp/internal/config/snapshot"
	"pdp/internal/policy"
	"pdp/internal/store"
)

const (
	limit     = 2 * time.Minute
	allowRead = `{"allow": ["Read"]}`
)

var global = config.Key{Kind: config.KindGlobal}

// A fixture is a replica of a real store, with a clock and an outage under the test's control.
type fixture struct {
	*store.Store
	t       *testing.T
	replica *Replica
	now     time.Time
	// readTakes is how far each read moves the clock.
	readTakes time.Duration
	down      bool
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{t: t, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
	engine, err := policy.NewEngine()
	f.must(err)
	f.Store, err = store.OpenSQLite(filepath.Join(t.TempDir(), "pdp.db"))
	f.must(err)
	t.Cleanup(func() { f.must(f.Close()) })
	f.must(f.Migrate(t.Context()))
	f.replica = New(Config{
		Source: f, Engine: engine, MaxStaleness: limit, Now: func() time.Time { return f.now }, Log: zap.NewNop(),
	})
	return f
}

func (f *fixture) ChangesSince(ctx context.Context, since config.Version) (store.Changes, error) {
	if f.down {
		return store.Changes{}, store.ErrUnavailable
	}
	if f.readTakes > 0 {
		f.now = f.now.Add(f.readTakes)
	}
	return f.Store.ChangesSince(ctx, since)
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) put(d config.Document) {
	f.t.Helper()
	f.must(f.Update(f.t.Context(), "test", f.now, func(ctx context.Context, tx *store.Tx) error {
		_, err := tx.Put(ctx, d)
		return err
	}))
}

// write stores a body, or deletes for an empty one, and has the replica take it in.
func (f *fixture) write(key config.Key, body string) {
	f.t.Helper()
	d := config.Document{Key: key}
	if body != "" {
		d.Body = []byte(body)
	}
	f.put(d)
	f.must(f.replica.Sync(f.t.Context()))
}

func (f *fixture) want(when string, stale, usable bool) {
	f.t.Helper()
	if status := f.replica.Status(); status.Stale != stale || (status.Err == nil) != usable {
		f.t.Errorf("%s: %+v, want stale %v and usable %v", when, status, stale, usable)
	}
}

func TestLastKnownGood(t *testing.T) {
	f := newFixture(t)
	f.want("before the first load", true, false)
	if _, err := f.replica.Credential("any"); err == nil {
		t.Error("a token was judged with no snapshot")
	}
	f.write(global, allowRead)
	f.want("loaded", false, true)

	f.down = true
	if err := f.replica.Sync(t.Context()); !errors.Is(err, store.ErrUnavailable) {
		t.Errorf("Sync returned %v", err)
	}
	f.want("after a failed read", true, true)
	f.now = f.now.Add(limit)
	f.want("at the limit", true, true)
	f.now = f.now.Add(1)
	f.want("past the limit", true, false)

	f.down = false
	f.must(f.replica.Sync(t.Context()))
	f.want("recovered", false, true)
	f.now = f.now.Add(2 * overdue)
	f.want("while a read hangs", true, true)

	f.readTakes = limit + 1
	f.must(f.replica.Sync(t.Context()))
	f.want("after a read that began too long ago", true, false)
}

func TestChangeRecompilesOnlyItsScope(t *testing.T) {
	f := newFixture(t)
	thread := config.Key{Kind: config.KindThread, Name: "t"}
	f.write(global, allowRead)
	f.write(config.Key{Kind: config.KindAgent, Name: "a"}, allowRead)
	before, _ := f.replica.View("a", "t", f.now)
	published := f.replica.state.Load().snapshot

	f.write(thread, allowRead)
	after, _ := f.replica.View("a", "t", f.now)
	if after.Global != before.Global || after.Agent != before.Agent || after.Catalog != before.Catalog || after.Thread == nil {
		t.Errorf("before %+v, after %+v", before, after)
	}
	if old, _ := published.View("a", "t"); old.Thread != nil {
		t.Error("a published snapshot changed")
	}
}

func TestThreadChangeDoesNotCopyOtherThreads(t *testing.T) {
	f := newFixture(t)
	allocations := func(threads int) float64 {
		write := func(name string) config.Document {
			return config.Document{Key: config.Key{Kind: config.KindThread, Name: name}, Body: []byte(`{}`)}
		}
		many := config.Changes{Whole: true}
		for i := range threads {
			many.Documents = append(many.Documents, write(strconv.Itoa(i)))
		}
		base, err := new(snapshot.Snapshot).With(f.replica.config.Engine, many, nil)
		f.must(err)
		change := config.Changes{Documents: []config.Document{write("t")}}
		return testing.AllocsPerRun(20, func() {
			_, err := base.With(f.replica.config.Engine, change, nil)
			f.must(err)
		})
	}
	if few, many := allocations(100), allocations(100_000); many > few+12 {
		t.Errorf("%v allocations among 100 threads, %v among 100,000", few, many)
	}
}

func TestDamageDeniesWhatItGoverns(t *testing.T) {
	for name, test := range map[string]struct {
		key        config.Key
		body       string
		everywhere bool
	}{
		"bad pattern":   {global, `{"deny": ["bash(rm *"]}`, true},
		"broken JSON":   {global, `{"deny": [`, true},
		"unknown field": {global, `{"forbid": ["Bash"]}`, true},
		"unknown kind":  {config.Key{Kind: "novelty", Name: "x"}, `{}`, true},
		"settings":      {config.Key{Kind: config.KindEnforcement}, `{"guards": 1}`, true},
		"locks":         {config.Key{Kind: config.KindLocks}, `{}`, true},
		"tool":          {config.Key{Kind: config.KindTool, Name: "x"}, `{"name": "x", "kind": "odd"}`, true},
		"agent":         {config.Key{Kind: config.KindAgent, Name: "a"}, `{"allow": 1}`, false},
		"thread":        {config.Key{Kind: config.KindThread, Name: "t"}, `{"allow": [""]}`, false},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.write(test.key, test.body)
			f.write(config.Key{Kind: config.KindThread, Name: "other"}, allowRead)
			if _, status := f.replica.View("a", "t", f.now); status.Err == nil || f.replica.Status().Damaged != 1 {
				t.Errorf("a call that it governs has %+v", status)
			}
			f.want("other calls", false, !test.everywhere)

			f.write(test.key, "")
			if _, status := f.replica.View("a", "t", f.now); status.Err != nil || f.replica.Status().Damaged != 0 {
				t.Errorf("after the repair: %+v", status)
			}
		})
	}
}

func TestFollowPollsAndSweeps(t *testing.T) {
	f := newFixture(t)
	f.write(global, allowRead)
	poll, sweep, ended := make(chan time.Time), make(chan time.Time), make(chan struct{})
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer close(ended)
		f.replica.Follow(ctx, Ticks{Poll: poll, Sweep: sweep})
	}()
	defer func() { cancel(); <-ended }()
	// The second tick is taken only once the work of the first is done.
	tick := func(c chan time.Time) { c <- f.now; c <- f.now }
	threads := func() int {
		if view, _ := f.replica.View("", "t", f.now); view.Thread != nil {
			return 1
		}
		return 0
	}

	f.put(config.Document{Key: config.Key{Kind: config.KindThread, Name: "t"}, Body: []byte(allowRead), ExpiresAt: f.now})
	if tick(poll); threads() != 1 {
		t.Errorf("%d threads in memory after a poll", threads())
	}
	tick(sweep)
	if tick(poll); threads() != 0 {
		t.Errorf("%d threads in memory after a sweep", threads())
	}
}

func TestAnotherDatabaseIsNoEmptyPolicy(t *testing.T) {
	f := newFixture(t)
	f.write(global, `{"deny": ["Deploy"]}`)
	original, fresh := f.Store, newFixture(t)
	f.Store = fresh.Store
	for _, state := range []string{"empty", "written to"} {
		err := f.replica.Sync(t.Context())
		if view, status := f.replica.View("", "", f.now); err == nil || !status.Stale || view.Global == nil {
			t.Errorf("a new database that is %s was taken in: %v, %+v", state, err, status)
		}
		fresh.write(config.Key{Kind: config.KindThread, Name: "t"}, `{"allow": ["Deploy"]}`)
	}
	f.Store = original
	f.must(f.replica.Sync(t.Context()))
}
