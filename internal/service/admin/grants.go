package admin

import (
	"cmp"
	"context"
	"time"

	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/policy"
)

// A Grant is a remembered approval that is in force, with its thread.
type Grant struct {
	ThreadID     string `json:"threadId"`
	policy.Grant `json:",embed"`
}

// Grants lists those of all threads, the first to end first.
func (s *Service) Grants(ctx context.Context, caller auth.Caller, paging Paging) (Page[Grant], error) {
	if err := s.admit(ctx, caller, auth.Reader); err != nil {
		return Page[Grant]{}, err
	}
	threads, err := s.Store.ThreadsWithGrants(ctx)
	if err != nil {
		return Page[Grant]{}, err
	}
	inForce := map[string]Grant{}
	for _, d := range threads {
		for _, grant := range d.Grants() {
			if !grant.Expired(s.Now()) {
				inForce[grant.ExpiresAt.UTC().Format(time.RFC3339)+grant.ApprovalID] = Grant{d.Name, grant}
			}
		}
	}
	return paginate(inForce, paging)
}

// MayTakeBack returns why a caller may not end a grant, or nil. Those who give grants may,
// and so may those who could remove one by editing its thread.
func MayTakeBack(caller auth.Caller) error {
	if caller.Require(config.KindThread.Spec().Writer) == nil {
		return nil
	}
	return caller.Require(auth.Approver)
}

// TakeBack ends one grant and its approval.
func (s *Service) TakeBack(ctx context.Context, caller auth.Caller, thread, id string, options Options) error {
	if err := cmp.Or(MayTakeBack(caller), checkNames(thread, id)); err != nil {
		return err
	}
	options.grantTakenBack = id
	_, err := s.update(ctx, caller, config.Key{Kind: config.KindThread, Name: thread}, options,
		config.TakeBack(id, s.Now()))
	return err
}
