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

const (
	pollInterval     = time.Second
	relistenInterval = 2 * time.Second
	sweepInterval    = time.Minute

	syncInterval       = 250 * time.Millisecond
	drainInterval      = 200 * time.Millisecond
	checkpointInterval = 5 * time.Minute
	retentionInterval  = time.Hour
)

// startBackground starts the work that no request waits for. It ends with ctx.
func (s *Server) startBackground(ctx context.Context, group *sync.WaitGroup) {
	group.Go(func() {
		s.replica.Follow(ctx, replica.Ticks{
			// A short staleness limit must not be reached between two polls.
			Poll:     time.Tick(min(pollInterval, s.config.MaxStaleness/4)),
			Relisten: time.Tick(relistenInterval),
			Sweep:    time.Tick(sweepInterval),
		})
	})
	group.Go(func() {
		s.recorder.Run(ctx, audit.Ticks{Sync: time.Tick(syncInterval), Drain: time.Tick(drainInterval), Checkpoint: time.Tick(checkpointInterval)})
	})
	group.Go(func() { s.approvals.Count(ctx, time.Tick(pollInterval)) })
	if s.approvals.Webhook != nil {
		group.Go(func() { s.approvals.Announce(ctx, time.Tick(pollInterval), s.config.Log) })
	}
	group.Go(func() { s.applyRetention(ctx, time.Tick(retentionInterval)) })
}

func (s *Server) applyRetention(ctx context.Context, tick <-chan time.Time) {
	for {
		before := s.config.Now().Add(-s.config.Retention)
		if err := errors.Join(audit.Expire(ctx, s.store, before), s.store.Forget(ctx, before)); err != nil && ctx.Err() == nil {
			s.config.Log.Warn("cannot remove what is past retention", zap.Error(err))
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}
