package snapshot

import (
	"errors"

	"pdp/internal/policy"
	"pdp/internal/store"
)

// A Static is documents compiled as a replica would, with no store behind them.
type Static struct{ snapshot *snapshot }

// Compile fails if any document does not compile. Of two under one key, the later counts.
func Compile(engine *policy.Engine, documents ...store.Document) (*Static, error) {
	empty, err := emptySnapshot()
	if err != nil {
		return nil, err
	}
	var damage error
	compiled, err := empty.with(engine, store.Changes{Documents: documents}, func(key store.Key, err error) {
		damage = errors.Join(damage, &store.DamagedError{Key: key, Cause: err})
	})
	return &Static{compiled}, errors.Join(damage, err)
}

// View returns what governs an agent's calls in a thread; either may be empty.
func (s *Static) View(agent, thread string) View {
	view, _ := s.snapshot.view(agent, thread) // Only damage makes it fail.
	return view
}
