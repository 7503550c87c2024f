package counts_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pdp/internal/policy"
	"pdp/internal/service/counts"
	"pdp/internal/store"
	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

// accountAt is that of a replica whose clock stands still.
func accountAt(s *store.Store, now time.Time) counts.Account {
	service := &counts.Service{Store: s, Now: func() time.Time { return now }, Observe: func(counts.Event) {}}
	return counts.Account{Service: service, Caller: "bot"}
}

// tallyOf is that of a call which takes a third of the limit, so that a fourth displaces the first.
func tallyOf(thread string) []policy.Tally {
	return []policy.Tally{{
		Counter: policy.Counter{ID: "rule", Per: policy.PerThread, Subject: thread},
		Window:  time.Minute, Limit: 3 * counts.MinKept, Adds: counts.MinKept, Needed: true,
	}}
}

func decide(t *testing.T, a counts.Account, thread string, decision policy.Decision) (*counts.Reservation, error) {
	return a.Judge(t.Context(), tallyOf(thread), func(counts.Found) (counts.Outcome, error) {
		return counts.Outcome{Decision: decision, Call: counts.Call{Hash: thread}, Tallies: tallyOf(thread)}, nil
	})
}

func allow(t *testing.T, a counts.Account, thread string) *counts.Reservation {
	t.Helper()
	reserved, err := decide(t, a, thread, policy.Allow)
	need.NoError(t, err)
	return reserved
}

func callsOf(t *testing.T, a counts.Account, thread string) int {
	t.Helper()
	found, err := a.Read(t.Context(), tallyOf(thread))
	need.NoError(t, err)
	return found[tallyOf(thread)[0].Counter].Calls / counts.MinKept
}

func TestGivingBackInAnyOrderNeverLosesACall(t *testing.T) {
	a := accountAt(pdptest.Database{Dir: t.TempDir()}.Store(t), time.Now())
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 200 {
		var held []*counts.Reservation
		thread, most := fmt.Sprint(round), 0
		for range 10 {
			if len(held) == 0 || random.IntN(5) < 3 {
				held = append(held, allow(t, a, thread))
			} else {
				at := random.IntN(len(held))
				need.NoError(t, a.GiveBack(t.Context(), held[at]))
				held = slices.Delete(held, at, at+1)
			}
			// It may be too high only once calls have reached the limit.
			most = max(most, len(held))
			if got := callsOf(t, a, thread); got < min(len(held), 3) || got > 3 || most < 3 && got != len(held) {
				t.Fatalf("round %d: the count is %d, with %d calls", round, got, len(held))
			}
		}
	}
}

func TestAClockThatIsAheadTakesNothingFromOthers(t *testing.T) {
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s, now := db.Store(t), time.Now()
		right, ahead := accountAt(s, now), accountAt(s, now.Add(10*time.Minute))
		allow(t, right, "t")
		_, err := decide(t, right, "asked", policy.Ask)
		need.NoError(t, errors.Join(err, ahead.Sweep(t.Context())))
		allow(t, ahead, "t")
		if got := callsOf(t, right, "t"); got != 2 {
			t.Errorf("the count is %d, want 2", got)
		}

		need.NoError(t, accountAt(s, now.Add(26*time.Hour)).Sweep(t.Context()))
		need.NoError(t, right.Confirm(t.Context(), counts.Call{Hash: "asked"}))
		if got := callsOf(t, right, "t") + callsOf(t, right, "asked"); got != 0 {
			t.Errorf("the sweep has left %d calls", got)
		}
	})
}

func TestOneCallerCannotFillTheStore(t *testing.T) {
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s, now := db.Store(t), time.Now()
		a, later := accountAt(s, now), accountAt(s, now.Add(time.Second))
		allow(t, a, "first")
		_, err := decide(t, a, "oldest", policy.Ask)
		need.NoError(t, err)
		const numbers = `WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < %d) `
		db.Exec(t, fmt.Sprintf(numbers, counts.MaxOwned)+`INSERT INTO counts
			SELECT per, 'thread ' || i, id, owner, pattern, window_ms, max_calls, expires_at, expiries FROM counts, n`)
		db.Exec(t, fmt.Sprintf(numbers, counts.MaxOpenAsks)+`INSERT INTO open_asks
			SELECT 'ask ' || i, owner, 'other', '', expires_at + 1, additions FROM open_asks, n`)

		if _, err := decide(t, a, "one more", policy.Allow); !errors.Is(err, counts.ErrTooMany) {
			t.Errorf("one more count gave %v", err)
		}
		allow(t, a, "first")
		allow(t, counts.Account{Service: a.Service, Caller: "other"}, "one more")
		allow(t, accountAt(s, now.Add(2*time.Minute)), "after the others have expired")

		_, err = decide(t, later, "newest", policy.Ask)
		need.NoError(t, err)
		for hash, want := range map[string]bool{"oldest": false, "other": true, "newest": true} {
			if ask, err := s.OpenAsk(t.Context(), "bot", hash, "", now); err != nil || (ask != nil) != want {
				t.Errorf("the ask %q is %v, %v", hash, ask, err)
			}
		}
	})
}
