package server

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"

	"pdp/internal/audit"
	"pdp/internal/service/replica"
)

// startBackground starts the work that no request waits for. It ends with ctx.
// Each task has a goroutine of its own, so that a store that hangs does not hold up the journal's syncs.
func (s *Server) startBackground(ctx context.Context, group *sync.WaitGroup) {
	every := func(interval time.Duration, task func(context.Context)) {
		group.Go(func() {
			for tick := time.Tick(interval); ctx.Err() == nil; {
				task(ctx)
				select {
				case <-ctx.Done():
				case <-tick:
				}
			}
		})
	}
	every(250*time.Millisecond, s.recorder.Sync)
	every(200*time.Millisecond, s.recorder.Flush)
	every(5*time.Minute, s.recorder.Checkpoint)
	every(time.Second, s.approvals.RefreshCount)
	every(time.Second, s.counts.SettleAll)
	every(time.Minute, s.sweepCounts)
	every(time.Hour, s.applyRetention)
	group.Go(func() {
		s.replica.Follow(ctx, replica.Ticks{
			// A short staleness limit must not be reached between two polls.
			Poll:     time.Tick(min(time.Second, s.config.MaxStaleness/4)),
			Relisten: time.Tick(2 * time.Second),
			Sweep:    time.Tick(time.Minute),
		})
	})
	if s.exporter != nil {
		group.Go(func() { s.exporter.Run(ctx) })
	}
	if s.approvals.Webhook != nil {
		group.Go(func() { s.approvals.Announce(ctx, time.Tick(time.Second), s.config.Log) })
	}
}

func (s *Server) sweepCounts(ctx context.Context) {
	// While the store is out of reach, the replica has said so.
	if err := s.counts.Sweep(ctx); err != nil && ctx.Err() == nil && !s.replica.Status().Stale {
		s.config.Log.Warn("cannot remove expired counts", zap.Error(err))
	}
}

func (s *Server) applyRetention(ctx context.Context) {
	before := s.config.Now().Add(-s.config.Retention)
	err := errors.Join(s.expireRecords(ctx, before), s.store.Forget(ctx, before))
	if err != nil && ctx.Err() == nil {
		s.config.Log.Warn("cannot remove what is past retention", zap.Error(err))
	}
}

// expireRecords leaves the records that still wait for their export.
func (s *Server) expireRecords(ctx context.Context, before time.Time) error {
	if s.exporter == nil {
		return audit.Expire(ctx, s.store, before)
	}
	sent, err := s.exporter.Sent(ctx)
	if err != nil {
		return err
	}
	return audit.Expire(ctx, sent.Passed(s.store), before)
}
