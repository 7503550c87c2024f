package replay

import (
	"slices"
	"time"

	"pdp/internal/policy"
)

// A ledger keeps in memory the counts that the service keeps in its store. It takes calls oldest first.
type ledger map[policy.Counter]policy.Count

// expire drops from some counters the calls that have left their windows, and reports whether there were any.
func (l ledger) expire(tallies []policy.Tally, now time.Time) (dropped bool) {
	for _, t := range tallies {
		expiries := l[t.Counter].Expiries
		for len(expiries) > 0 && !expiries[len(expiries)-1].After(now) {
			expiries, dropped = expiries[:len(expiries)-1], true
		}
		l[t.Counter] = policy.Count{Calls: len(expiries), Expiries: expiries}
	}
	return dropped
}

// add counts a call that was let through.
func (l ledger) add(tallies []policy.Tally, now time.Time) {
	for _, t := range tallies {
		expiries := append(slices.Repeat([]time.Time{now.Add(t.Window)}, t.Adds), l[t.Counter].Expiries...)
		expiries = expiries[:min(len(expiries), t.Limit)]
		l[t.Counter] = policy.Count{Calls: len(expiries), Expiries: expiries}
	}
}
