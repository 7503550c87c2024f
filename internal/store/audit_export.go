package store

import (
	"context"
	"database/sql"
	"time"
)

// An Export is the state of the export of the audit log, which all replicas share.
type Export struct {
	// Sent is the position up to which it has been sent. The store does not look inside.
	Sent string
	// Holder is the replica that may send until HeldUntil.
	Holder    string
	HeldUntil time.Time
}

// Export returns the state of the export.
func (s *Store) Export(ctx context.Context) (Export, error) {
	found, err := first(ctx, s, func(rows *sql.Rows, e *Export) error {
		return rows.Scan(&e.Sent, &e.Holder, fromMillis{&e.HeldUntil})
	}, `SELECT sent, holder, held_until FROM audit_export`)
	if found == nil {
		return Export{}, err
	}
	return *found, nil
}

// SwapExport replaces the state of the export, unless another replica or a restore has changed it.
func (s *Store) SwapExport(ctx context.Context, old, next Export) (swapped bool, _ error) {
	err := s.transact(ctx, callTimeout, func(ctx context.Context, tx *Tx) error {
		swapped = tx.exec(ctx, `INSERT INTO audit_export (id, sent, holder, held_until) VALUES (1, $1, $2, $3)
			ON CONFLICT (id) DO UPDATE SET sent = $1, holder = $2, held_until = $3
			WHERE audit_export.sent = $4 AND audit_export.holder = $5 AND audit_export.held_until = $6`,
			next.Sent, next.Holder, next.HeldUntil.UnixMilli(), old.Sent, old.Holder, old.HeldUntil.UnixMilli()) == 1
		return nil
	})
	return swapped && err == nil, err
}
