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
func Summarize(ctx context.Context, source Source, q Query, buckets int, patience time.Duration) (Summary, error) {
	q.Equal = maps.Collect(maps.All(q.Equal))
	q.Equal["event"] = string(ToolDecision)
	s, began := q.prepare(), time.Now()
	// A key that two values share could only miscount, so where keys suffice no record is decoded.
	s.byKeys = len(s.keys) == len(q.Equal) && q.Decision == uuid.Nil
	t := tally{decisions: map[int64]policy.Decision{}, rules: map[[2]int64]int{}}
	t.shadowKey, t.shadows = fieldNamed("shadow").key("true"), map[ShadowChange]int{}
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
	return t.Summary, nil
}

type tally struct {
	Summary
	decisions map[int64]policy.Decision
	// rules has the place in Rules for the keys of a decision and a pattern.
	rules     map[[2]int64]int
	shadowKey int64
	shadows   map[ShadowChange]int
}

// add relies on an entry's last keys being its decision's and then, if it has one, its rule's.
func (t *tally) add(f Found, bucket int) {
	var last [2]int64
	for _, key := range f.entry.keys() {
		if last = [2]int64{last[1], key}; key == t.shadowKey {
			t.addShadow(f)
		}
	}
	if decision, noRule := t.decisions[last[1]]; noRule {
		t.Buckets[bucket][decision]++
		return
	}
	decision := t.decisions[last[0]]
	t.Buckets[bucket][decision]++
	at, known := t.rules[last]
	if !known {
		var rule RuleCount
		if r, _ := f.Record(); r.Rule != nil { // At worst the rule has no name.
			rule = RuleCount{Effect: r.Rule.Effect, Pattern: r.Rule.Pattern}
		}
		at = slices.IndexFunc(t.Rules, func(r RuleCount) bool {
			return r.Effect == rule.Effect && r.Pattern == rule.Pattern
		})
		if at < 0 {
			at, t.Rules = len(t.Rules), append(t.Rules, rule)
		}
		t.rules[last] = at
	}
	t.Rules[at].Counts[decision]++
}

func (t *tally) addShadow(f Found) {
	r, err := f.Record()
	if err != nil || r.Shadow == nil {
		return
	}
	change := ShadowChange{From: r.Decision, To: r.Shadow.Decision}
	if rule := r.Shadow.Rule; rule != nil {
		change.Rule = policy.Match{Scope: rule.Scope, Effect: rule.Effect, Pattern: rule.Pattern}
	}
	t.shadows[change]++
}
