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

// update changes one document.
func (s *Service) update(
	ctx context.Context, caller auth.Caller, key config.Key, options Options, edit config.Edit,
) (written Written, _ error) {
	err := s.write(ctx, caller, options, func(ctx context.Context, w *writer) (err error) {
		written, err = w.change(ctx, key, edit)
		return err
	})
	return written, err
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
func (s *Service) write(
	ctx context.Context, caller auth.Caller, options Options, work func(context.Context, *writer) error,
) error {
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

// change is the one way in which documents change. An expired document comes to the edit as an absent one.
func (w *writer) change(ctx context.Context, key config.Key, edit config.Edit) (after Written, _ error) {
	before, err := w.live(ctx, w.tx, key)
	if err != nil {
		return after, err
	}
	overtaken := w.options.IfMatch != nil && !slices.Contains(w.options.IfMatch, before.Version.String())
	if overtaken || w.options.IfAbsent && before.Body != nil {
		return after, ErrChanged
	}
	after.Document = before
	after.Warnings, err = edit(&after.Document)
	after.Version = before.Version
	if stillAbsent := before.Body == nil && after.Body == nil; err != nil || w.options.DryRun || stillAbsent {
		return after, err
	}
	if err := w.withdrawApprovals(ctx, before, after.Document); err != nil {
		return after, err
	}
	if after.Version, err = w.tx.Put(ctx, after.Document); err != nil {
		return after, err
	}
	record := w.record(audit.ConfigChange)
	record.Document = &audit.ChangedDocument{
		Kind: string(key.Kind), Name: key.Name, Deleted: after.Body == nil, RestoredFrom: w.options.restoredFrom,
		Undoes: w.options.undoes,
	}
	if record.ApprovalID = w.options.grantTakenBack; record.ApprovalID != "" {
		record.Reason = "The grant was taken back."
	}
	switch key.Kind.Spec().Governs {
	case config.OneThread:
		record.ThreadID = key.Name
	case config.OneAgent:
		record.AgentName = key.Name
	default:
	}
	err = record.Commit(ctx, w.tx)
	w.changes = append(w.changes, record)
	return after, err
}

// overwrite returns the edit that stores a document that has been checked already.
func overwrite(next config.Document) config.Edit {
	return func(d *config.Document) ([]string, error) {
		*d = next
		return nil, nil
	}
}

func (w *writer) record(event audit.Event) audit.Record {
	return audit.New(event, w.Now(), w.caller.String(), w.options.Trace.Masked(w.Masker))
}
