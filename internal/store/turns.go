package store

import "context"

// approvalTurns is how many of the pool's connections may be busy with requesting or using approvals.
const approvalTurns = 2

// InTurn runs a requester's work on approvals, one piece at a time. However many calls
// it makes, other requesters and the policy's writers then wait for at most one of them.
func (s *Store) InTurn(ctx context.Context, requester string, work func(context.Context) error) error {
	waiting, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if _, err := s.requesters.Enter(waiting, requester, 1); err != nil {
		return unavailable(err)
	}
	defer s.requesters.Leave(requester, 1)
	if err := s.approvals.Acquire(waiting, 1); err != nil {
		return unavailable(err)
	}
	defer s.approvals.Release(1)
	return work(ctx)
}
