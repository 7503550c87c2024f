package store

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"pdp/internal/config"
)

// wants returns a check of the two results of a call.
func wants[T comparable](t *testing.T, want T) func(T, error) {
	return func(got T, err error) {
		t.Helper()
		if err != nil || got != want {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
}

func addApproval(t *testing.T, s *Store, id, request string, summary []byte) *Approval {
	t.Helper()
	a := &Approval{
		ID: id, Thread: "t", Requester: "ada", Binding: "call " + id, Gist: "gist " + id, Status: StatusPending,
		ExpiresAt: noon.Add(time.Hour), Request: []byte(request), Outcome: []byte("{}"), Summary: summary,
	}
	must(t, s.AddApprovals(t.Context(), a.Requester, noon, func(ctx context.Context, tx *Tx) error {
		return tx.AddApproval(ctx, a, true)
	}))
	return a
}

func testListApprovals(t *testing.T, o opener) {
	s, long := o.migrated(t), strings.Repeat("x", MaxListedRequest+1)
	addApproval(t, s, "a", "short", nil)
	addApproval(t, s, "b", long, []byte("summary"))
	addApproval(t, s, "c", long, nil)
	wants(t, 3)(s.CountPending(t.Context(), noon))
	wants(t, StatusPending)(s.ApprovalStatus(t.Context(), "a"))
	wants(t, "")(s.ApprovalStatus(t.Context(), "missing"))

	listed, more, err := s.PendingApprovals(t.Context(), noon, "t", "", 2)
	must(t, err)
	if len(listed) != 2 || !more || string(listed[0].Request) != "short" || string(listed[1].Request) != "summary" {
		t.Errorf("the first page is %.200v, and more is %v", listed, more)
	}
	c, err := s.ListedApproval(t.Context(), "c")
	must(t, err)
	if c.Request != nil || !c.ExpiresAt.Equal(noon.Add(time.Hour)) {
		t.Errorf("a long request with no summary is listed as %.200v", c)
	}
}

func testSpendOnce(t *testing.T, o opener) {
	s := o.migrated(t)
	a := addApproval(t, s, "a", "{}", nil)
	must(t, s.Recover(t.Context(), noon))
	wants(t, false)(s.Spend(t.Context(), a.ID, a.Outcome, noon))
	a.Status = StatusApproved
	must(t, s.Update(t.Context(), "ada", noon, func(ctx context.Context, tx *Tx) error {
		return tx.SetOutcome(ctx, a)
	}))
	wants(t, true)(s.Spend(t.Context(), a.ID, a.Outcome, noon))
	wants(t, false)(s.Spend(t.Context(), a.ID, a.Outcome, noon))

	must(t, s.Forget(t.Context(), noon.Add(2*time.Hour)))
	wants[*Approval](t, nil)(s.Approval(t.Context(), a.ID))
}

func testAnnouncements(t *testing.T, o opener) {
	s, later := o.migrated(t), noon.Add(time.Minute)
	addApproval(t, s, "a", "{}", nil)
	claim := func(now time.Time, want ...Announcement) {
		t.Helper()
		got, err := s.ClaimAnnouncements(t.Context(), now, now.Add(time.Minute), 10)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("claimed %v, %v; want %v", got, err, want)
		}
	}
	claim(noon, Announcement{"a", 1})
	claim(noon)
	claim(later, Announcement{"a", 2})
	must(t, s.AnnounceAgain(t.Context(), "a", time.Time{}))
	claim(later.Add(time.Hour))
}

func testBatches(t *testing.T, o opener) {
	s := o.migrated(t)
	sent := []Batch{
		{ID: 1, Data: []byte("one"), Keys: []int64{7, -8}, SegmentEnd: 10},
		{ID: 2, Data: []byte("two"), Keys: []int64{7}, SegmentEnd: 20},
	}
	must(t, s.AppendBatches(t.Context(), "chain", "file", 0, sent))
	if err := s.AppendBatches(t.Context(), "chain", "file", 0, sent); !errors.Is(err, errMoved) {
		t.Errorf("a second delivery returned %v", err)
	}
	wants[int64](t, 20)(s.SegmentEnd(t.Context(), "file"))
	wants(t, true)(s.CheckIndex().Finds(t.Context(), 1, []int64{7, -8}))
	wants(t, false)(s.CheckIndex().Finds(t.Context(), 1, []int64{7, -8, 9}))

	stored, err := s.ChainBatches(t.Context(), "chain", 0, 10)
	must(t, err)
	heads, err := s.Chains(t.Context())
	must(t, err)
	linked := stored[0].StartsChain() && bytes.Equal(stored[1].Previous, stored[0].Hash())
	if !linked || !bytes.Equal(heads[0].Hash, stored[1].Hash()) {
		t.Errorf("the batches %v do not lead to the head %v", stored, heads)
	}

	stored[0].Keys = sent[0].Keys
	must(t, s.RemoveBatches(t.Context(), stored[:1]))
	wants(t, 0)(value[int](t.Context(), s, `SELECT count(*) FROM audit_keys WHERE batch = 1`))
	if left := search(t, s, BatchFilter{BelowID: math.MaxInt64, Keys: []int64{7}}); !slices.Equal(left, []int64{2}) {
		t.Errorf("after retention there are the batches %v", left)
	}
}

func testRevokedAgain(t *testing.T, o opener) {
	s := o.migrated(t)
	witness := &Witness{Store: s, Folder: t.TempDir(), Now: func() time.Time { return noon }, Log: zap.NewNop()}
	token := config.Document{Key: config.Key{Kind: config.KindToken, Name: "leaked"}, Body: []byte("{}")}
	put(t, s, token)
	revoked := put(t, s, config.Document{Key: token.Key})
	_, err := witness.Load(t.Context())
	must(t, err)

	put(t, s, token) // This stands for a restore.
	_, err = witness.ChangesSince(t.Context(), revoked)
	must(t, err)
	if d, err := s.Get(t.Context(), token.Key); err != nil || d.Body != nil {
		t.Errorf("the revoked token is %s, %v", d.Body, err)
	}
}
