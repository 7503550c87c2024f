package counts

import (
	"context"
	"slices"
	"time"

	"pdp/internal/policy"
	"pdp/internal/policy/shell"
	"pdp/internal/store"
)

// A Call tells one call from others, before it runs and afterwards.
type Call struct {
	// Hash covers the caller, the thread, the tool and the input as it runs.
	Hash      string
	ToolUseID string
}

// An Outcome is what a call's verdict means for the counts. The zero value changes nothing.
type Outcome struct {
	// Decision is Allow to count the call now, and Ask to count it if it turns out to have run.
	Decision policy.Decision
	Call     Call
	Tallies  []policy.Tally
}

// A Reservation is what a call has added, for GiveBack.
type Reservation struct {
	added []added
	asks  []store.OpenAsk
}

// An addition is what a call adds to one count. Open asks store it as JSON.
type addition struct {
	Per          string `json:"per"`
	Subject      string `json:"subject"`
	ID           string `json:"id"`
	Pattern      string `json:"pattern"`
	WindowMillis int64  `json:"windowMs"`
	Limit        int    `json:"limit"`
	Calls        int    `json:"calls"`
}

func (a addition) counter() store.Counter {
	return store.Counter{Per: a.Per, Subject: a.Subject, ID: a.ID}
}

func additionsOf(tallies []policy.Tally) (additions []addition) {
	for _, t := range tallies {
		if t.Adds > 0 {
			additions = append(additions, addition{
				Per: string(t.Per), Subject: t.Subject, ID: t.ID, Pattern: shell.Shorten(t.Pattern),
				WindowMillis: t.Window.Milliseconds(), Limit: t.Limit, Calls: t.Adds,
			})
		}
	}
	return additions
}

// added is an addition that was made.
type added struct {
	counter store.Counter
	expiry  time.Time
	// before and after are the count's calls, as it found them and as it left them.
	before, after []time.Time
}

// Judge locks the counters of some tallies, gives judge the counts that are needed, and stores the outcome, whose
// tallies must be among them. It returns a reservation if the call was counted. After an error the call must not run.
func (a Account) Judge(
	ctx context.Context, tallies []policy.Tally, judge func(Found) (Outcome, error),
) (reserved *Reservation, _ error) {
	counters := make([]store.Counter, len(tallies))
	for i, t := range tallies {
		counters[i] = counterOf(t)
	}
	work := func(ctx context.Context, tx *store.Tx) error {
		found, err := a.read(ctx, tx.Count, tallies)
		if err != nil {
			return err
		}
		outcome, err := judge(found)
		additions := additionsOf(outcome.Tallies)
		switch {
		case err != nil || outcome.Decision == policy.Deny || len(additions) == 0:
			return err
		case outcome.Decision == policy.Ask:
			return a.openAsk(ctx, tx, outcome.Call, additions)
		}
		reserved = new(Reservation)
		if reserved.added, err = a.add(ctx, tx, additions); err != nil {
			return err
		}
		// The call may have been answered with ask before, and must not be counted again once it has run.
		reserved.asks, err = tx.CloseAsks(ctx, a.owner(), outcome.Call.Hash, outcome.Call.ToolUseID)
		return err
	}
	err := a.inTurn(ctx, func(ctx context.Context) error { return a.Store.ChangeCounts(ctx, counters, work) })
	if err != nil || reserved == nil {
		return nil, err
	}
	a.Observe(Added)
	return reserved, nil
}

func (a Account) add(ctx context.Context, tx *store.Tx, additions []addition) (made []added, _ error) {
	for _, one := range additions {
		row, err := tx.Count(ctx, one.counter())
		if err == nil && row == nil {
			row, err = a.start(ctx, tx, one)
		}
		if err != nil {
			return nil, err
		}
		// An open ask, or a replica that lags, may know only of an earlier and lower limit.
		row.Limit = max(row.Limit, one.Limit)
		made = append(made, insert(row, one.Calls, a.Now()))
		if err := tx.PutCount(ctx, row); err != nil {
			return nil, err
		}
	}
	return made, nil
}

// start returns a new, empty count, if the caller may have one more.
func (a Account) start(ctx context.Context, tx *store.Tx, first addition) (*store.Count, error) {
	owned, err := tx.CountsOwned(ctx, a.owner(), a.Now())
	if err == nil && owned >= MaxOwned {
		err = ErrTooMany
	}
	return &store.Count{
		Counter: first.counter(), Owner: a.owner(), Pattern: first.Pattern,
		Window: time.Duration(first.WindowMillis) * time.Millisecond,
	}, err
}

// capacity is how many calls a count keeps. Approved calls can take it past its limit, and those are kept too,
// so that a reason gives their true number and a limit that is raised finds them.
func capacity(row *store.Count) int { return max(row.Limit, MinKept) }

// insert adds calls to a count, and drops the oldest past its capacity. Calls that have left the window stay
// until then, so that a replica whose clock is ahead takes nothing from the others.
func insert(row *store.Count, calls int, now time.Time) added {
	expiry := time.UnixMilli(now.Add(row.Window).UnixMilli())
	// Each addition comes after the last, so that undo finds it and a clock that is behind does not displace it.
	// A clock that is far ahead is not followed, or it would hold up every later call.
	latest := expiry.Add(clockAllowance)
	if at := slices.IndexFunc(row.Expiries, latest.After); at >= 0 && !row.Expiries[at].Before(expiry) {
		expiry = row.Expiries[at].Add(time.Millisecond)
	}
	before, all := row.Expiries, slices.Concat(slices.Repeat([]time.Time{expiry}, calls), row.Expiries)
	slices.SortFunc(all, func(a, b time.Time) int { return b.Compare(a) })
	row.Expiries = all[:min(len(all), capacity(row))]
	return added{counter: row.Counter, expiry: expiry, before: before, after: row.Expiries}
}

// GiveBack undoes the counting of a call that was not allowed after all. If that fails, the counts stay too high.
func (a Account) GiveBack(ctx context.Context, reserved *Reservation) error {
	counters := make([]store.Counter, len(reserved.added))
	for i, one := range reserved.added {
		counters[i] = one.counter
	}
	work := func(ctx context.Context, tx *store.Tx) (err error) {
		for i := 0; i < len(reserved.added) && err == nil; i++ {
			err = reserved.added[i].undo(ctx, tx, a.Now())
		}
		for i := 0; i < len(reserved.asks) && err == nil; i++ {
			err = tx.PutOpenAsk(ctx, &reserved.asks[i])
		}
		return err
	}
	err := a.inTurn(ctx, func(ctx context.Context) error { return a.Store.ChangeCounts(ctx, counters, work) })
	if err == nil {
		a.Observe(GivenBack)
	}
	return err
}

func (one added) undo(ctx context.Context, tx *store.Tx, now time.Time) error {
	row, err := tx.Count(ctx, one.counter)
	if row == nil {
		return err // It has been cleared.
	}
	newer := len(row.Expiries) - len(one.after)
	switch {
	case newer >= 0 && slices.EqualFunc(row.Expiries[newer:], one.after, time.Time.Equal):
		// This brings back the calls that it displaced, so that a refused approval makes no room under a limit.
		row.Expiries = slices.Concat(row.Expiries[:newer], one.before)
	case len(inWindow(row, now)) < capacity(row):
		row.Expiries = slices.DeleteFunc(row.Expiries, one.expiry.Equal)
	default:
		// Newer calls have displaced some that are not known any more, so it stays in their place.
		return nil
	}
	return tx.PutCount(ctx, row)
}
