package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"pdp/internal/policy"
)

// Counts has a number for each policy.Decision.
type Counts [policy.Allow + 1]int

// Total adds them up.
func (c Counts) Total() int { return c[policy.Deny] + c[policy.Ask] + c[policy.Allow] }

// A Summary counts verdicts.
type Summary struct {
	// Buckets divide the time evenly, oldest first.
	Buckets []Counts
	// Rules come with the most used first.
	Rules []RuleCount
	// PartialSince is set if there was time to count only back to then.
	PartialSince time.Time
}

// A RuleCount says how often a rule led to a decision.
type RuleCount struct {
	Pattern  string
	Decision policy.Decision
	Count    int
}

// Summarize counts the ToolDecisions that a query selects between its Since and
// Until, newest first, for as long as its patience lasts.
func Summarize(ctx context.Context, source Source, q Query, buckets int, patience time.Duration) (Summary, error) {
	q.Equal = maps.Collect(maps.All(q.Equal))
	q.Equal["event"] = string(ToolDecision)
	s, began := q.prepare(), time.Now()
	// A key that two values share could only miscount, so where keys suffice no record is decoded.
	s.byKeys = len(s.keys) == len(q.Equal) && q.Decision == uuid.Nil
	t := tally{decisions: map[int64]policy.Decision{}, rules: map[[2]int64]*RuleCount{}}
	t.Buckets = make([]Counts, buckets)
	for decision := range policy.Allow + 1 {
		t.decisions[fieldNamed("decision").key(decision.String())] = decision
	}
	for batch, err := range s.batches(ctx, source) {
		if err == nil && time.Since(began) > patience {
			t.PartialSince = time.UnixMilli(batch.LastAt())
			break
		}
		var found []Found
		if err == nil {
			found, err = s.appendMatches(nil, batch)
		}
		if err != nil {
			return Summary{}, err
		}
		for _, f := range found {
			t.add(f, int((millisOf(f.ID)-s.from)*int64(buckets)/(s.to-s.from+1)))
		}
	}
	for _, rule := range t.rules {
		t.Rules = append(t.Rules, *rule)
	}
	slices.SortFunc(t.Rules, func(a, b RuleCount) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Pattern, b.Pattern))
	})
	return t.Summary, nil
}

type tally struct {
	Summary
	decisions map[int64]policy.Decision
	rules     map[[2]int64]*RuleCount
}

// add relies on an entry's last keys being its decision's and then, if it has one, its rule's.
func (t *tally) add(f Found, bucket int) {
	var last [2]int64
	for _, key := range f.entry.keys() {
		last = [2]int64{last[1], key}
	}
	if decision, noRule := t.decisions[last[1]]; noRule {
		t.Buckets[bucket][decision]++
		return
	}
	decision := t.decisions[last[0]]
	t.Buckets[bucket][decision]++
	if t.rules[last] == nil {
		r, _ := f.Record() // At worst the rule has no name.
		t.rules[last] = &RuleCount{Pattern: fieldNamed("rule").of(&r), Decision: decision}
	}
	t.rules[last].Count++
}
