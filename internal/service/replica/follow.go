package replica

import (
	"context"
	"sync"
	"time"

	"go.uber.org/zap"
)

// Ticks pace a replica's background work. A nil channel never ticks.
type Ticks struct {
	// Poll reads the store whether or not a notification came.
	Poll <-chan time.Time
	// Relisten replaces a failed connection for notifications.
	Relisten <-chan time.Time
	// Sweep deletes expired documents.
	Sweep <-chan time.Time
}

// Follow keeps the replica current, and returns once ctx ends.
func (r *Replica) Follow(ctx context.Context, ticks Ticks) {
	var background sync.WaitGroup
	defer background.Wait()

	notified := make(chan struct{}, 1)
	wake := func() {
		select {
		case notified <- struct{}{}:
		default:
		}
	}
	background.Go(func() {
		for ok := true; ok; ok = await(ctx, ticks.Relisten) {
			r.warn(ctx, "not receiving notifications: changes arrive by polling", r.config.Source.Listen(ctx, wake))
		}
	})
	background.Go(func() {
		for await(ctx, ticks.Sweep) {
			r.warn(ctx, "cannot delete expired documents", r.config.Source.DeleteExpired(ctx, r.config.Now()))
		}
	})

	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks.Poll:
		case <-notified:
		}
		_ = r.Sync(ctx) // Sync logs a failure, and the next poll tries again.
	}
}

// warn logs a failure, unless shutdown or an outage already logged explains it.
func (r *Replica) warn(ctx context.Context, message string, err error) {
	if err != nil && ctx.Err() == nil && r.state.Load().failure == nil {
		r.config.Log.Warn(message, zap.Error(err))
	}
}

func await(ctx context.Context, tick <-chan time.Time) bool {
	select {
	case <-ctx.Done():
		return false
	case <-tick:
		return true
	}
}
