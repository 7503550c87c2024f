package approval

import (
	"context"
	"time"

	"pdp/internal/auth"
)

const (
	// pollInterval is how soon a wait sees a decision, whichever replica took it.
	pollInterval = 100 * time.Millisecond
	// pollSpacing lies between the polls of all waits, so that many cannot crowd the policy out of the store.
	pollSpacing = time.Millisecond
)

// Pending lists the pending approvals of a thread, or of all if it is empty, oldest first. Long ones are summaries.
func (s *Service) Pending(ctx context.Context, thread, afterID string, limit int) (_ []*Approval, more bool, _ error) {
	rows, more, err := s.Store.PendingApprovals(ctx, s.Now(), thread, afterID, limit)
	approvals := make([]*Approval, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		approvals[i], err = s.fromListed(ctx, &rows[i])
	}
	return approvals, more, err
}

// Count keeps PendingCount current until ctx ends, so that a scrape never waits on the store.
func (s *Service) Count(ctx context.Context, tick <-chan time.Time) {
	for {
		if count, err := s.Store.CountPending(ctx, s.Now()); err == nil {
			s.pending.Store(int64(count))
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

// PendingCount is the number of pending approvals on all replicas, as last read.
func (s *Service) PendingCount() int64 { return s.pending.Load() }

// Get returns an approval: to anyone but a reader, only their own. If it is pending, Get waits up to a time for that to change.
func (s *Service) Get(ctx context.Context, caller auth.Caller, thread, id string, wait time.Duration) (*Approval, error) {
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
	limit, poll := time.After(wait), time.Tick(pollInterval)
	s.makePolling.Do(func() { s.polling = make(chan struct{}, 1) })
	// turn is nil until a poll is due.
	var turn chan<- struct{}
	for due := poll; ; {
		select {
		case <-ctx.Done():
			return a, nil
		case <-s.Closing:
			if whole, err := s.whole(ctx, id); err == nil {
				return whole, nil
			}
			return a, nil
		case <-limit:
			return s.whole(ctx, id)
		case <-due:
			due, turn = nil, s.polling
			continue
		case turn <- struct{}{}:
			due, turn = poll, nil
		}
		status, err := s.Store.ApprovalStatus(ctx, id)
		time.AfterFunc(pollSpacing, func() { <-s.polling })
		// A short outage does not end the wait; the last read reports one that lasts.
		if err == nil && (Status(status) != Pending || !s.Now().Before(a.ExpiresAt)) {
			return s.whole(ctx, id)
		}
	}
}
