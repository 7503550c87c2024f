package audit_test

import (
	"context"
	"fmt"
	"iter"
	"reflect"
	"strings"
	"testing"
	"time"

	"pdp/internal/audit"
	"pdp/internal/policy"
	"pdp/internal/store"
	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

// A watchedSource counts the batches whose data is read.
type watchedSource struct {
	audit.Source
	read int
}

func (s *watchedSource) Batches(ctx context.Context, filter store.BatchFilter) iter.Seq2[store.Batch, error] {
	return func(yield func(store.Batch, error) bool) {
		for batch, err := range s.Source.Batches(ctx, filter) {
			if len(batch.Data) > 0 {
				s.read++
			}
			if !yield(batch, err) {
				return
			}
		}
	}
}

func TestRememberedTalliesChangeNoSummary(t *testing.T) {
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		const batches, inBatch = 20, 60
		s, start := db.Store(t), time.Now().Add(-time.Hour).Truncate(time.Second)
		recorder := openRecorder(t, db, s)
		for i := range batches * inBatch {
			at := start.Add(time.Duration(i/inBatch)*time.Minute + time.Duration(i%inBatch)*10*time.Millisecond)
			r := audit.New(audit.ToolDecision, at, "agent", audit.Trace{})
			r.ToolName, r.Decision, r.Reason = fmt.Sprint("tool", i%2), "allow", strings.Repeat("why ", 100)
			switch i % 3 {
			case 0:
				r.Decision, r.Rule = "ask", &policy.Match{Effect: policy.EffectAsk, Pattern: "moved"}
				if i >= batches*inBatch/2 {
					r.Rule.Effect = policy.EffectConfirm
				}
			case 1:
				r.Shadow = &policy.Shadow{Decision: policy.Deny}
			}
			need.NoError(t, recorder.Record(&r))
		}
		need.NoError(t, recorder.Drain(t.Context()))

		tallies, source := audit.NewTallies(), &watchedSource{Source: s}
		summarize := func(since, until time.Duration, equal map[string]string) audit.Summary {
			t.Helper()
			q := audit.Query{Since: start.Add(since), Until: start.Add(until), Equal: equal}
			fresh, err := audit.NewTallies().Summarize(t.Context(), s, q, 2, time.Hour)
			need.NoError(t, err)
			source.read = 0
			got, err := tallies.Summarize(t.Context(), source, q, 2, time.Hour)
			need.NoError(t, err)
			if !reflect.DeepEqual(got, fresh) {
				t.Errorf("from %s to %s it is %+v, but counted afresh %+v", since, until, got, fresh)
			}
			return got
		}
		filter := map[string]string{"toolName": "tool1"}
		summarize(-time.Second, time.Hour, filter)
		for _, wantRead := range []int{batches, 0} {
			want := audit.Summary{
				Buckets: []audit.Counts{{policy.Ask: 400, policy.Allow: 800}, {}},
				Rules: []audit.RuleCount{
					{Effect: policy.EffectConfirm, Pattern: "moved", Counts: audit.Counts{policy.Ask: 400}},
				},
				Shadows: []audit.ShadowCount{
					{ShadowChange: audit.ShadowChange{From: "allow", To: policy.Deny}, Count: 400},
				},
			}
			if got := summarize(-time.Second, time.Hour, nil); !reflect.DeepEqual(got, want) || source.read != wantRead {
				t.Errorf("it read %d batches, not %d, and gave %+v", source.read, wantRead, got)
			}
		}
		summarize(-time.Second, time.Hour, filter)

		t.Log("without the batch that named the rule")
		if got := summarize(-time.Second, 5*time.Minute, nil); got.Rules[0].Effect != policy.EffectAsk {
			t.Errorf("the rules are %+v", got.Rules)
		}
		t.Log("with the start, the end and the border of the buckets each inside a batch")
		const halfway = 300 * time.Millisecond
		got := summarize(halfway, 10*time.Minute+halfway, nil)
		if first, second := got.Buckets[0].Total(), got.Buckets[1].Total(); first != 301 || second != 299 {
			t.Errorf("the buckets hold %d and %d", first, second)
		}
	})
}
