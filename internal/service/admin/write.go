package admin

import (
	"context"
	"slices"
	"time"

	"go.uber.org/zap"

	"pdp/internal/audit"
	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/store"
)

// syncTimeout bounds the wait for this replica to take in its own write.
const syncTimeout = 10 * time.Second

// An edit turns the stored document into the next one. It runs inside the write
// transaction. An expired document comes to it as an absent one.
type edit func(d *config.Document) error

// update changes one document, and returns its version.
func (s *Service) update(ctx context.Context, caller auth.Caller, key config.Key, options Options, change edit) (version string, _ error) {
	err := s.write(ctx, caller, options, func(ctx context.Context, w *writer) (err error) {
		version, err = w.change(ctx, key, change)
		return err
	})
	return version, err
}

// A writer is a caller's write transaction.
type writer struct {
	*Service
	tx      *store.Tx
	caller  auth.Caller
	options Options
	changes []audit.Record
}

// write runs a transaction, and returns once this replica has its changes in force.
func (s *Service) write(ctx context.Context, caller auth.Caller, options Options, work func(context.Context, *writer) error) error {
	// A client that goes away must not leave a write committed but not in force.
	ctx = context.WithoutCancel(ctx)
	w := writer{Service: s, caller: caller, options: options}
	err := s.Store.Update(ctx, caller.String(), s.Now(), func(ctx context.Context, tx *store.Tx) error {
		if err := s.checkNotRevoked(ctx, tx, caller); err != nil {
			return err
		}
		w.tx = tx
		return work(ctx, &w)
	})
	if err != nil || options.DryRun {
		return err
	}
	for _, r := range w.changes {
		s.Log.Info("document changed", zap.String("kind", r.Document.Kind), zap.String("name", r.Document.Name),
			zap.Int64("revision", r.Revision), zap.Stringer("author", caller))
	}

	ctx, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()
	if s.Replica.Sync(ctx) != nil {
		return ErrNotInForce
	}
	return nil
}

// change is the one way in which documents change.
func (w *writer) change(ctx context.Context, key config.Key, change edit) (version string, _ error) {
	d, err := w.live(ctx, w.tx, key)
	if err != nil {
		return "", err
	}
	version, existed := d.Version.String(), d.Body != nil
	if w.options.IfMatch != nil && !slices.Contains(w.options.IfMatch, version) || w.options.IfAbsent && existed {
		return "", ErrChanged
	}
	before := d
	if err := change(&d); err != nil || w.options.DryRun || (!existed && d.Body == nil) {
		return version, err
	}
	if err := w.withdrawApprovals(ctx, before, d); err != nil {
		return "", err
	}
	after, err := w.tx.Put(ctx, d)
	if err != nil {
		return "", err
	}
	record := w.record(audit.ConfigChange)
	record.Document = &audit.ChangedDocument{Kind: string(key.Kind), Name: key.Name, Deleted: d.Body == nil, RestoredFrom: w.options.restoredFrom}
	switch key.Kind {
	case config.KindThread, config.KindThreadHooks:
		record.ThreadID = key.Name
	case config.KindAgent, config.KindCustomAgent:
		record.AgentName = key.Name
	default:
	}
	err = record.Commit(ctx, w.tx)
	w.changes = append(w.changes, record)
	return after.String(), err
}

func (w *writer) record(event audit.Event) audit.Record {
	return audit.New(event, w.Now(), w.caller.String(), w.options.Trace.Masked(w.Masker))
}
