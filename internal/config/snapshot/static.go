package snapshot

import (
	"errors"
	"time"

	"pdp/internal/config"
	"pdp/internal/policy"
)

// A Static is a snapshot of documents that need not be stored, such as a draft. None of them is damaged.
type Static struct {
	Engine *policy.Engine
	// Now is the time as of which its rules expire.
	Now      time.Time
	snapshot *Snapshot
}

// Compile fails if any document does not compile. Of two under one key, the later counts.
func Compile(engine *policy.Engine, now time.Time, documents ...config.Document) (*Static, error) {
	var damage error
	whole := config.Changes{Whole: true, Documents: documents}
	compiled, err := new(Snapshot).with(engine, whole, func(key config.Key, err error) {
		damage = errors.Join(damage, &config.DamagedError{Key: key, Cause: err})
	}, len(documents))
	return &Static{engine, now, compiled}, errors.Join(damage, err)
}

// View returns what governs an agent's calls in a thread; either may be empty.
func (s *Static) View(agent, thread string) View {
	view, _ := s.snapshot.View(agent, thread) // Only damage makes it fail.
	return view
}
