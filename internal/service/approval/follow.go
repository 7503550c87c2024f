package approval

import (
	"context"
	"errors"
	"time"

	"pdp/internal/auth"
)

// pollInterval is how soon a wait sees a decision, whichever replica took it.
const pollInterval = 100 * time.Millisecond

// Pending lists the pending approvals of a thread, or of all if it is empty, oldest first. Long ones are summaries.
func (s *Service) Pending(ctx context.Context, thread, afterID string, limit int) (_ []*Approval, more bool, _ error) {
	rows, more, err := s.Store.PendingApprovals(ctx, s.Now(), thread, afterID, limit)
	approvals := make([]*Approval, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		approvals[i], err = s.fromListed(ctx, &rows[i])
	}
	return approvals, more, err
}

// RefreshCount reads PendingCount from the store, so that a scrape never waits on that.
func (s *Service) RefreshCount(ctx context.Context) {
	if count, err := s.Store.CountPending(ctx, s.Now()); err == nil {
		s.pending.Store(int64(count))
	}
}

// PendingCount is the number of pending approvals on all replicas, as last read.
func (s *Service) PendingCount() int64 { return s.pending.Load() }

// Get returns an approval: to anyone but a reader, only their own. If it is pending, Get waits up to a time for that to
// change.
func (s *Service) Get(
	ctx context.Context, caller auth.Caller, thread, id string, wait time.Duration,
) (*Approval, error) {
	// A wait holds no long input in memory.
	a, err := s.listed(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case a.ThreadID != thread || !caller.Role.Includes(auth.Reader) && a.Requester != caller.String():
		return nil, ErrNotFound
	case a.Status != Pending || wait <= 0:
		return s.whole(ctx, id)
	}
	waiting, stop := context.WithTimeout(ctx, wait)
	defer stop()
	defer context.AfterFunc(s.Closing, stop)()
	for poll := time.Tick(pollInterval); s.stillPending(waiting, a); {
		select {
		case <-poll:
		case <-waiting.Done():
		}
	}
	whole, err := s.whole(ctx, id)
	if err != nil && errors.Is(waiting.Err(), context.Canceled) {
		return a, nil // The server or the client is going away, and the call is still pending for all we know.
	}
	return whole, err
}

// stillPending reports whether a wait should go on. A short outage of the store does not end it.
func (s *Service) stillPending(ctx context.Context, a *Approval) bool {
	if s.pollTurn.Acquire(ctx, 1) != nil {
		return false
	}
	defer s.pollTurn.Release(1)
	if s.pollRate.Wait(ctx) != nil {
		return false
	}
	status, err := s.Store.ApprovalStatus(ctx, a.ID)
	return err != nil || Status(status) == Pending && s.Now().Before(a.ExpiresAt)
}
