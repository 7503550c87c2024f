package audit

import (
	"cmp"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"pdp/internal/policy"
	"pdp/internal/store"
)

const (
	// maxTallies covers nearly a million records of a busy service, with a few KiB for each batch.
	maxTallies = 2048
	// fewestBytesKept leaves out the batches that are about as quick to count again, and would crowd out the others.
	fewestBytesKept = 16 << 10
)

// Tallies remembers what large batches add up to. A batch never changes, so a summary need not read those again.
type Tallies struct{ byBatch *lru.Cache[int64, *tally] }

// NewTallies remembers none yet.
func NewTallies() *Tallies {
	byBatch, _ := lru.New[int64, *tally](maxTallies) // It fails only for a size below one.
	return &Tallies{byBatch}
}

// keep takes the tally of all the verdicts in a batch, which must not be changed afterwards.
func (m *Tallies) keep(batch store.Batch, whole *tally) {
	if unpackedSize(batch.Data) >= fewestBytesKept {
		whole.batch, whole.digest, whole.firstAt, whole.lastAt = batch.ID, batch.Digest, batch.FirstAt, batch.LastAt()
		m.byBatch.Add(batch.ID, whole)
	}
}

func (m *Tallies) newestFirst() []*tally {
	all := m.byBatch.Values()
	slices.SortFunc(all, func(a, b *tally) int { return cmp.Compare(b.batch, a.batch) })
	return all
}

// A tally is what some verdicts add up to.
type tally struct {
	outcomes []outcomeCount
	shadows  map[ShadowChange]int
	// The rest is set if they are all those of a batch.
	batch, firstAt, lastAt int64
	digest                 []byte
}

// An outcome is a decision, and the key of its rule or else zero.
type outcome struct {
	decision policy.Decision
	rule     int64
}

type outcomeCount struct {
	outcome
	count int
	// name takes decoding a record, so it is nil if a newer record had named the rule.
	name *ruleName
}

type ruleName struct {
	effect  policy.Effect
	pattern string
}

func ruleNameOf(f Found) *ruleName {
	if r, _ := f.Record(); r.Rule != nil {
		return &ruleName{r.Rule.Effect, r.Rule.Pattern}
	}
	return new(ruleName) // At worst the rule has no name.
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
	if t.shadows == nil {
		t.shadows = map[ShadowChange]int{}
	}
	t.shadows[change]++
}
