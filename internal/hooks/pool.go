package hooks

import (
	"context"
	"errors"

	"golang.org/x/sync/semaphore"

	"pdp/internal/auth/quota"
)

var errOverloaded = errors.New("no worker was free in time")

// A pool bounds the hooks that run at once, and those that wait to. One caller gets only a share of each.
type pool struct {
	// admitted counts both kinds, and running the first.
	admitted quota.Quota
	lanes    quota.Lanes
	running  *semaphore.Weighted
}

func newPool(workers, queue int) *pool {
	return &pool{
		admitted: quota.Quota{Limit: int64(workers + queue)},
		lanes:    quota.Lanes{Width: quota.Share(int64(workers))},
		running:  semaphore.NewWeighted(int64(workers)),
	}
}

// do runs work once a worker is free. With a full queue it fails at once.
func (p *pool) do(ctx context.Context, caller string, work func() error) error {
	if !p.admitted.Take(caller, 1) {
		return errOverloaded
	}
	defer p.admitted.Give(caller, 1)
	waited, err := p.lanes.Enter(ctx, caller, 1)
	if err != nil {
		return errOverloaded
	}
	defer p.lanes.Leave(caller, 1)
	if !p.running.TryAcquire(1) {
		waited = true
		if p.running.Acquire(ctx, 1) != nil {
			return errOverloaded
		}
	}
	defer p.running.Release(1)
	if err = work(); err != nil && waited && ctx.Err() != nil {
		return errOverloaded // The queue took time that the hook should have had.
	}
	return err
}
