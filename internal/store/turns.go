package store

import (
	"context"

	"golang.org/x/sync/semaphore"

	"pdp/internal/auth/quota"
)

// How many of the pool's connections each kind of work may keep busy. The rest are left to the policy and the log.
const (
	approvalTurns    = 2
	countTurns       = 2
	shadowCountTurns = 1
)

// turns admits one piece of work for each caller, and only a few of all callers together.
type turns struct {
	callers quota.Lanes
	all     *semaphore.Weighted
}

func newTurns(atOnce int64) *turns {
	return &turns{callers: quota.Lanes{Width: 1}, all: semaphore.NewWeighted(atOnce)}
}

func (t *turns) take(ctx context.Context, caller string, work func(context.Context) error) error {
	waiting, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if _, err := t.callers.Enter(waiting, caller, 1); err != nil {
		return unavailable(err)
	}
	defer t.callers.Leave(caller, 1)
	if err := t.all.Acquire(waiting, 1); err != nil {
		return unavailable(err)
	}
	defer t.all.Release(1)
	return work(ctx)
}

// InTurn runs a requester's work on approvals, one piece at a time. However many calls
// it makes, other requesters and the policy's writers then wait for at most one of them.
func (s *Store) InTurn(ctx context.Context, requester string, work func(context.Context) error) error {
	return s.approvals.take(ctx, requester, work)
}

// InCountingTurn is InTurn for work on counts. Work for shadow rules queues apart, so that it holds up no other.
func (s *Store) InCountingTurn(
	ctx context.Context, caller string, shadow bool, work func(context.Context) error,
) error {
	if shadow {
		return s.shadowCounts.take(ctx, caller, work)
	}
	return s.counts.take(ctx, caller, work)
}
