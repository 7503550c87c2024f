package counts

import (
	"context"
	"fmt"
	"maps"
	"slices"
)

// A call that has run cannot be refused when the store fails. So its report is owed: it waits in memory, and every
// later turn of its caller stores it first, or fails.

var errOwesTooMany = fmt.Errorf("%d of its caller's calls are waiting to be counted", MaxOpenAsks)

// Owe notes that a call has run, without the store, and reports whether there was room. The oldest reports are the
// ones to keep, since this replica opens no ask for a caller that owes any.
func (a Account) Owe(call Call) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.owed == nil {
		a.owed = map[string][]Call{}
	}
	hasRoom := len(a.owed[a.Caller]) < MaxOpenAsks
	if hasRoom {
		a.owed[a.Caller] = append(a.owed[a.Caller], call)
	}
	return hasRoom
}

// settle stores what the caller owes. It must have the caller's turn.
func (a Account) settle(ctx context.Context) error {
	a.mu.Lock()
	owed := a.owed[a.Caller]
	a.mu.Unlock()
	for _, call := range owed {
		if err := a.confirm(ctx, call); err != nil {
			return err
		}
		a.mu.Lock()
		if a.owed[a.Caller] = a.owed[a.Caller][1:]; len(a.owed[a.Caller]) == 0 {
			delete(a.owed, a.Caller)
		}
		a.mu.Unlock()
	}
	return nil
}

// SettleAll tries again to store what is owed, so that other callers and replicas see it too.
func (s *Service) SettleAll(ctx context.Context) {
	s.mu.Lock()
	callers := slices.Collect(maps.Keys(s.owed))
	s.mu.Unlock()
	for _, caller := range callers {
		ctx, cancel := context.WithTimeout(ctx, patience)
		// The call that left the debt has reported the failure.
		_ = s.Store.InCountingTurn(ctx, caller, false, Account{Service: s, Caller: caller}.settle)
		cancel()
	}
}
