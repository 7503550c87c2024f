// Package replica keeps the last known good policy in memory, and follows the store as it changes.
package replica

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/semaphore"

	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/config/snapshot"
	"pdp/internal/policy"
	"pdp/internal/store"
)

// overdue is the age at which a snapshot is stale although no read has failed
// yet: a hanging connection takes longer than this to time out.
const overdue = 3 * time.Second

// A Source is the store, as a replica needs it.
type Source interface {
	Migrate(ctx context.Context) error
	Load(ctx context.Context) (store.Changes, error)
	ChangesSince(ctx context.Context, since config.Version) (store.Changes, error)
	Listen(ctx context.Context, changed func()) error
	DeleteExpired(ctx context.Context, now time.Time) error
}

// Config is what a Replica is made of. Every field is required.
type Config struct {
	Source       Source
	Engine       *policy.Engine
	MaxStaleness time.Duration
	// Now should carry a monotonic reading, as time.Now does.
	Now func() time.Time
	Log *zap.Logger
}

// A Replica is this process's copy of the store. Reads never wait for the store.
type Replica struct {
	config Config
	state  atomic.Pointer[state]
	// syncing admits one Sync at a time, so that snapshots only move forward.
	syncing *semaphore.Weighted
}

type state struct {
	// snapshot is nil until the first load.
	snapshot *snapshot.Snapshot
	// readAt is when the last successful read began: no change before it is missing.
	readAt time.Time
	// failure is the error of the last read, if it failed.
	failure error
}

var (
	errNotLoaded = &snapshot.UnavailableError{Cause: "the policy has not been loaded from the store yet"}
	// If the database is dropped, a replica that starts creates an empty one. That must not pass for an empty policy.
	errOtherDatabase = errors.New("the database has been replaced by one that is no backup of it: restore it, " +
		"or restart pdp to accept it")
	errFileLost = &snapshot.UnavailableError{Cause: store.ErrFileLost.Error()}
	errTooStale = &snapshot.UnavailableError{
		Cause: "the store has been out of reach for too long to trust the last known policy",
	}
)

// Status describes a replica's copy.
type Status struct {
	Revision int64
	// Age is the time since the copy was last known to be current; zero before the first load.
	Age time.Duration
	// Stale means that the store is out of reach.
	Stale bool
	// Damaged counts the stored documents that have been found not to compile. View leaves it out.
	Damaged int
	// Err is a *snapshot.UnavailableError while calls must be denied.
	Err error
}

// New returns a replica that has no policy until Sync succeeds.
func New(config Config) *Replica {
	r := &Replica{config: config, syncing: semaphore.NewWeighted(1)}
	r.state.Store(&state{})
	return r
}

// View returns what governs a call by an agent in a thread; either may be
// empty. The view means nothing if the status has an error.
func (r *Replica) View(agent, thread string, now time.Time) (snapshot.View, Status) {
	current := r.state.Load()
	if current.snapshot == nil {
		return snapshot.View{}, Status{Stale: true, Err: errNotLoaded}
	}
	status := Status{
		Revision: current.snapshot.Version.Revision,
		Age:      max(now.Sub(current.readAt), 0),
	}
	status.Stale = current.failure != nil || status.Age > overdue
	if status.Age > r.config.MaxStaleness {
		status.Stale, status.Err = true, errTooStale
		return snapshot.View{}, status
	}
	// A lost SQLite file does not come back as a server does, so no new rule or revocation could arrive again.
	if errors.Is(current.failure, store.ErrFileLost) {
		status.Err = errFileLost
		return snapshot.View{}, status
	}
	var view snapshot.View
	view, status.Err = current.snapshot.View(agent, thread)
	return view, status
}

// Status describes the copy as it is now.
func (r *Replica) Status() Status {
	_, status := r.View("", "", r.config.Now())
	if current := r.state.Load().snapshot; current != nil {
		status.Damaged = current.Damaged()
	}
	return status
}

// Credential implements auth.Credentials.
func (r *Replica) Credential(id string) (*auth.Credential, error) {
	current := r.state.Load().snapshot
	if current == nil {
		return nil, errNotLoaded
	}
	return current.Credential(id), nil
}

// Sync takes in every change committed before the call. If it fails, the last
// snapshot stays in use and is marked stale.
func (r *Replica) Sync(ctx context.Context) error {
	if err := r.syncing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer r.syncing.Release(1)
	last, began := r.state.Load(), r.config.Now()
	next, err := r.advance(ctx, last.snapshot)
	if err != nil {
		if ctx.Err() != nil {
			return err // The caller gave up, which says nothing about the store.
		}
		if last.failure == nil || last.failure.Error() != err.Error() {
			r.config.Log.Error("cannot read the store", zap.Error(err))
		}
		r.state.Store(&state{snapshot: last.snapshot, readAt: last.readAt, failure: err})
		return err
	}
	if last.failure != nil {
		r.config.Log.Info("the store is in reach again", zap.Int64("revision", next.Version.Revision))
	}
	r.state.Store(&state{snapshot: next, readAt: began})
	return nil
}

// advance returns the snapshot that follows from the last one, which is nil before the first load.
func (r *Replica) advance(ctx context.Context, from *snapshot.Snapshot) (*snapshot.Snapshot, error) {
	changes, err := r.read(ctx, from)
	switch {
	case err != nil:
		return nil, err
	case from != nil && from.Origin != "" && changes.Origin != from.Origin:
		return nil, errOtherDatabase
	case changes.Whole:
		if from != nil && changes.Head.Revision < from.Version.Revision {
			r.config.Log.Warn("the store has gone back, as after a restore", zap.Int64("from", from.Version.Revision))
		}
		r.config.Log.Info("loading the whole policy",
			zap.Int64("revision", changes.Head.Revision), zap.Int("documents", len(changes.Documents)))
	case len(changes.Documents) == 0:
		return from, nil
	}
	return from.With(r.config.Engine, changes.Changes, func(key config.Key, err error) {
		r.config.Log.Error("a stored document is damaged: the calls that it governs are denied until it is replaced",
			zap.String("kind", string(key.Kind)), zap.String("name", key.Name), zap.Error(err))
	})
}

func (r *Replica) read(ctx context.Context, from *snapshot.Snapshot) (store.Changes, error) {
	if from != nil {
		return r.config.Source.ChangesSince(ctx, from.Version)
	}
	if err := r.config.Source.Migrate(ctx); err != nil {
		return store.Changes{}, err
	}
	return r.config.Source.Load(ctx)
}
