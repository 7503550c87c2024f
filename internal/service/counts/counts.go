// Package counts keeps the counts that rules with `after` need. Under `after: {calls: 3}` a call reads its count,
// is judged and adds itself in one transaction, so that of any number of calls on any replicas, three are allowed.
package counts

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"pdp/internal/policy"
	"pdp/internal/store"
)

const (
	// patience is the longest that a call waits for its turn and for the store together.
	patience = 3 * time.Second
	// briefPatience is for shadow rules, and for a call that is in a hurry.
	briefPatience = 250 * time.Millisecond
	// clockAllowance keeps what has expired for replicas whose clocks are behind.
	clockAllowance = time.Hour

	// MinKept is how many calls a count keeps, however few its rules ask about.
	MinKept = 100
	// MaxOwned is how many counts one caller's calls may have started, as by naming ever new threads.
	MaxOwned = 50_000
)

// ErrTooMany means that the call would start a count, and its caller has started too many.
var ErrTooMany = fmt.Errorf("its caller has started %d counts that have not expired", MaxOwned)

// An Event is something that the service reports for the metrics.
type Event string

// The events.
const (
	Added        Event = "added"
	GivenBack    Event = "given_back"
	Failed       Event = "failed"
	ShadowFailed Event = "shadow_failed"
)

// A Service keeps counts. Every exported field is required.
type Service struct {
	Store   *store.Store
	Now     func() time.Time
	Observe func(Event)

	mu sync.Mutex
	// owed holds, for each caller, the calls that have run and may not be counted yet.
	owed map[string][]Call
}

// An Account is one caller's access to the counts, for one call.
type Account struct {
	*Service
	Caller string
	// Shadow is set for the tallies that only shadow rules use. They have a queue and bounds of their own.
	Shadow bool
	// Hurried is set if the store is thought to be out of reach, or if the call can do without it.
	Hurried bool
}

func (a Account) owner() string {
	if a.Shadow {
		return "\tshadow " + a.Caller // No caller's name holds a control character.
	}
	return a.Caller
}

func (a Account) inTurn(ctx context.Context, work func(context.Context) error) error {
	limit := patience
	if a.Shadow || a.Hurried {
		limit = briefPatience
	}
	// A caller that goes away must not leave it unknown whether its call was counted.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	defer cancel()
	err := a.Store.InCountingTurn(ctx, a.Caller, a.Shadow, func(ctx context.Context) error {
		if !a.Shadow {
			if err := a.settle(ctx); err != nil {
				return err
			}
		}
		return work(ctx)
	})
	if err != nil && a.Shadow {
		a.Observe(ShadowFailed)
	} else if err != nil {
		a.Observe(Failed)
	}
	return err
}

// Found are the counts that a call is judged with.
type Found = map[policy.Counter]policy.Count

// Read returns the counts of the tallies that are needed. It locks nothing, so it is for a call that adds nothing.
func (a Account) Read(ctx context.Context, tallies []policy.Tally) (found Found, _ error) {
	if !AnyNeeded(tallies) {
		return policy.NoCounts(), nil
	}
	err := a.inTurn(ctx, func(ctx context.Context) (err error) {
		found, err = a.read(ctx, a.Store.Count, tallies)
		return err
	})
	return found, err
}

func (s *Service) read(
	ctx context.Context, get func(context.Context, store.Counter) (*store.Count, error), tallies []policy.Tally,
) (Found, error) {
	found := policy.NoCounts()
	for _, t := range tallies {
		if !t.Needed {
			continue
		}
		row, err := get(ctx, counterOf(t))
		if err != nil {
			return nil, err
		}
		if row != nil {
			live := inWindow(row, s.Now())
			found[t.Counter] = policy.Count{Calls: len(live), Expiries: live}
		}
	}
	return found, nil
}

func inWindow(row *store.Count, now time.Time) []time.Time {
	if at := slices.IndexFunc(row.Expiries, func(expiry time.Time) bool { return !expiry.After(now) }); at >= 0 {
		return row.Expiries[:at]
	}
	return row.Expiries
}

func counterOf(t policy.Tally) store.Counter {
	return store.Counter{Per: string(t.Per), Subject: t.Subject, ID: t.ID}
}

// AnyNeeded reports whether a verdict depends on one of the tallies.
func AnyNeeded(tallies []policy.Tally) bool {
	return slices.ContainsFunc(tallies, func(t policy.Tally) bool { return t.Needed })
}

// AnyAdds reports whether the call adds to one of the tallies.
func AnyAdds(tallies []policy.Tally) bool {
	return slices.ContainsFunc(tallies, func(t policy.Tally) bool { return t.Adds > 0 })
}

// Sweep deletes the counts and the open asks that have expired.
func (s *Service) Sweep(ctx context.Context) error {
	return s.Store.ForgetCounts(ctx, s.Now().Add(-clockAllowance))
}
