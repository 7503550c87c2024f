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

// Pending lists the pending approvals of a thread, or of all if it is empty, oldest first.
func (s *Service) Pending(ctx context.Context, thread, afterID string, limit int) (_ []*Approval, more bool, _ error) {
	now := s.Now()
	rows, more, err := s.Store.PendingApprovals(ctx, now, thread, afterID, limit)
	approvals := make([]*Approval, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		approvals[i], err = fromRow(&rows[i], now)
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
	a, err := s.get(ctx, caller, thread, id)
	if err != nil || a.Status != Pending || wait <= 0 {
		return a, err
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
			return a, nil
		case <-limit:
			return s.get(ctx, caller, thread, id)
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
			return s.get(ctx, caller, thread, id)
		}
	}
}

func (s *Service) get(ctx context.Context, caller auth.Caller, thread, id string) (*Approval, error) {
	row, err := s.Store.Approval(ctx, id)
	if err != nil {
		return nil, err
	}
	if row == nil || row.Thread != thread || !caller.Role.Includes(auth.Reader) && row.Requester != caller.String() {
		return nil, ErrNotFound
	}
	return fromRow(row, s.Now())
}
