package admin

import (
	"context"
	"strings"
	"time"

	"pdp/internal/config"
	"pdp/internal/config/hookdef"
	"pdp/internal/store"
)

// A console session that was ended is stored as the empty hook list of a thread that no caller can name, since names
// hold no control character. A kind of its own would make replicas of release 0.1 deny every call during an upgrade.
// This kind is in no export, and retention removes its history.
const signOutPrefix = "\tsigned out "

// clockAllowance keeps a sign-out for replicas whose clocks are behind.
const clockAllowance = time.Hour

func signOutKey(session string) config.Key {
	return config.Key{Kind: config.KindThreadHooks, Name: signOutPrefix + session}
}

func isSignOut(r store.Revision) bool {
	return r.Kind == config.KindThreadHooks && strings.HasPrefix(r.Name, signOutPrefix)
}

// SignOut voids a session that would last until a time. Whoever holds the session may do so.
func (s *Service) SignOut(ctx context.Context, session string, until time.Time) error {
	// Closing the tab must not call the sign-out off.
	ctx = context.WithoutCancel(ctx)
	return s.Store.Update(ctx, "sign-out", s.Now(), func(ctx context.Context, tx *store.Tx) error {
		d, err := tx.Get(ctx, signOutKey(session))
		if err != nil || d.Body != nil {
			return err
		}
		if err = d.Encode(hookdef.Active{}, until.Add(clockAllowance)); err == nil {
			_, err = tx.Put(ctx, d)
		}
		return err
	})
}

// SignedOut asks the store itself, so that a sign-out holds on every replica at once.
func (s *Service) SignedOut(ctx context.Context, session string) (bool, error) {
	d, err := s.Store.Get(ctx, signOutKey(session))
	return d.Body != nil, err
}
