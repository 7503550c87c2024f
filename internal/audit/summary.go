package audit

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"pdp/internal/policy"
	"pdp/internal/store"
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
	// Shadows come with the most frequent first.
	Shadows []ShadowCount
	// PartialSince is set if there was time to count only back to then.
	PartialSince time.Time
}

// A RuleCount says how often a rule led to each decision. A confirm rule, for one, asks, and then an approval
// allows or denies.
type RuleCount struct {
	Effect  policy.Effect
	Pattern string
	Counts  Counts
}

// A ShadowChange is a verdict that was given, and the one that shadow rules would have given.
type ShadowChange struct {
	// Rule has no Pattern if the default would have decided.
	Rule policy.Match
	From string
	To   policy.Decision
}

// A ShadowCount says how often that came about.
type ShadowCount struct {
	ShadowChange
	Count int
}

// Summarize counts the ToolDecisions that a query selects between its Since and
// Until, newest first, for as long as its patience lasts.
func (m *Tallies) Summarize(
	ctx context.Context, source Source, q Query, buckets int, patience time.Duration,
) (Summary, error) {
	t, began := newSumming(q, buckets), time.Now()
	filter, held := t.filter(), map[int64]*tally{}
	for _, kept := range m.newestFirst() {
		if t.takesWhole(kept.firstAt, kept.lastAt) {
			filter.WithoutData, held[kept.batch] = append(filter.WithoutData, kept.batch), kept
		}
	}
	for batch, err := range source.Batches(ctx, filter) {
		if err != nil {
			return Summary{}, err
		}
		if time.Since(began) > patience {
			t.PartialSince = time.UnixMilli(batch.LastAt())
			break
		}
		switch kept := held[batch.ID]; {
		case kept == nil:
			err = t.count(batch, m)
		case bytes.Equal(kept.digest, batch.Digest) && t.canName(kept):
			t.add(kept, kept.firstAt)
		default:
			err = t.countAgain(ctx, source, batch, m)
		}
		if err != nil {
			return Summary{}, err
		}
	}
	return t.sorted(), nil
}

// A summing is a Summary in the making.
type summing struct {
	Summary
	search
	// unfiltered is set if the query selects by time alone.
	unfiltered bool
	decisions  map[int64]policy.Decision
	shadowKey  int64
	// byOutcome and byName have places in Rules.
	byOutcome map[outcome]int
	byName    map[ruleName]int
	shadows   map[ShadowChange]int
	// room, found and places serve each batch in turn.
	room   []byte
	found  []Found
	places map[outcome]int
}

func newSumming(q Query, buckets int) *summing {
	q.Equal = maps.Collect(maps.All(q.Equal))
	q.Equal["event"] = string(ToolDecision)
	t := &summing{
		search: q.prepare(), decisions: map[int64]policy.Decision{}, shadowKey: fieldNamed("shadow").key("true"),
		byOutcome: map[outcome]int{}, byName: map[ruleName]int{}, shadows: map[ShadowChange]int{},
		room: make([]byte, 2*batchBytes), places: map[outcome]int{},
	}
	// A key that two values share could only miscount, so where keys suffice no record is decoded.
	t.byKeys = len(t.keys) == len(q.Equal) && q.Decision == uuid.Nil
	t.unfiltered = t.byKeys && len(q.Equal) == 1 && len(t.partial) == 0 && q.ID == uuid.Nil
	t.Buckets = make([]Counts, buckets)
	for decision := range policy.Allow + 1 {
		t.decisions[fieldNamed("decision").key(decision.String())] = decision
	}
	return t
}

func (t *summing) bucket(at int64) int64 {
	return (at - t.from) * int64(len(t.Buckets)) / (t.to - t.from + 1)
}

func (t *summing) isOneBucket(firstAt, lastAt int64) bool {
	return t.from < firstAt && lastAt < t.to && t.bucket(firstAt) == t.bucket(lastAt)
}

// takesWhole reports whether all the verdicts of a stretch of time count, and in one bucket.
func (t *summing) takesWhole(firstAt, lastAt int64) bool {
	return t.unfiltered && t.isOneBucket(firstAt, lastAt)
}

func (t *summing) count(batch store.Batch, m *Tallies) (err error) {
	if t.found, err = t.appendMatches(t.found[:0], batch, t.room); err != nil {
		return err
	}
	if !t.isOneBucket(batch.FirstAt, batch.LastAt()) {
		for i, f := range t.found {
			t.add(t.tallyOf(t.found[i:i+1]), millisOf(f.ID))
		}
		return nil
	}
	whole := t.tallyOf(t.found)
	t.add(whole, batch.FirstAt)
	if t.unfiltered {
		m.keep(batch, whole)
	}
	return nil
}

// countAgain is count for a batch that has come without its data.
func (t *summing) countAgain(ctx context.Context, source Source, head store.Batch, m *Tallies) error {
	only := store.BatchFilter{MinID: head.ID, BelowID: head.ID + 1, MaxFirstAt: head.FirstAt}
	for batch, err := range source.Batches(ctx, only) {
		if err != nil {
			return err
		}
		return t.count(batch, m)
	}
	return nil // Retention has just removed it.
}

func (t *summing) tallyOf(found []Found) *tally {
	clear(t.places)
	sum := new(tally)
	for _, f := range found {
		o := t.outcomeOf(f.entry)
		at, seen := t.places[o]
		if !seen {
			at, t.places[o] = len(sum.outcomes), len(sum.outcomes)
			sum.outcomes = append(sum.outcomes, outcomeCount{outcome: o})
			if t.lacksName(o) {
				sum.outcomes[at].name = ruleNameOf(f)
			}
		}
		sum.outcomes[at].count++
		if f.entry.has(t.shadowKey) {
			sum.addShadow(f)
		}
	}
	return sum
}

// outcomeOf relies on an entry's last keys being its decision's and then, if it has one, its rule's.
func (t *summing) outcomeOf(e entry) outcome {
	var last [2]int64
	for i := max(int(e[countAt])-len(last), 0); i < int(e[countAt]); i++ {
		last = [2]int64{last[1], e.key(i)}
	}
	if decision, noRule := t.decisions[last[1]]; noRule {
		return outcome{decision: decision}
	}
	return outcome{t.decisions[last[0]], last[1]}
}

func (t *summing) lacksName(o outcome) bool {
	_, known := t.byOutcome[o]
	return o.rule != 0 && !known
}

// canName reports whether each rule of a tally is named by it, or by one that has been added.
func (t *summing) canName(sum *tally) bool {
	return !slices.ContainsFunc(sum.outcomes, func(o outcomeCount) bool {
		return o.name == nil && t.lacksName(o.outcome)
	})
}

func (t *summing) add(sum *tally, at int64) {
	bucket := &t.Buckets[t.bucket(at)]
	for _, o := range sum.outcomes {
		if bucket[o.decision] += o.count; o.rule != 0 {
			place := t.placeOf(o)
			t.Rules[place].Counts[o.decision] += o.count
		}
	}
	for change, count := range sum.shadows {
		t.shadows[change] += count
	}
}

func (t *summing) placeOf(o outcomeCount) int {
	at, known := t.byOutcome[o.outcome]
	if known {
		return at
	}
	if at, known = t.byName[*o.name]; !known {
		at, t.Rules = len(t.Rules), append(t.Rules, RuleCount{Effect: o.name.effect, Pattern: o.name.pattern})
	}
	t.byOutcome[o.outcome], t.byName[*o.name] = at, at
	return at
}

func (t *summing) sorted() Summary {
	slices.SortFunc(t.Rules, func(a, b RuleCount) int {
		return cmp.Or(b.Counts.Total()-a.Counts.Total(), cmp.Compare(a.Pattern, b.Pattern),
			cmp.Compare(a.Effect, b.Effect))
	})
	for change, count := range t.shadows {
		t.Shadows = append(t.Shadows, ShadowCount{change, count})
	}
	slices.SortFunc(t.Shadows, func(a, b ShadowCount) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Rule.Pattern, b.Rule.Pattern), cmp.Compare(a.From, b.From))
	})
	return t.Summary
}
