package store

import (
	"context"
	"database/sql"
	"time"
)

// An Approval is a row of the approvals table. Its states are the approval package's business.
type Approval struct {
	ID, Thread, Requester, Binding, Status string
	ExpiresAt                              time.Time
	// Request and Outcome are JSON.
	Request, Outcome []byte
	// Attempts counts the tries of the webhook.
	Attempts int
}

func (a Approval) size() int { return len(a.Request) }

// The states that the store's own queries ask for.
const (
	StatusPending  = "pending"
	StatusApproved = "approved"
	StatusExpired  = "expired"
)

const approvalColumns = `id, thread, requester, binding, status, expires_at, request, outcome, attempts`

func scanApproval(rows *sql.Rows) (a Approval, _ error) {
	var expiresAt sql.NullInt64
	err := rows.Scan(&a.ID, &a.Thread, &a.Requester, &a.Binding, &a.Status, &expiresAt, &a.Request, &a.Outcome, &a.Attempts)
	a.ExpiresAt = fromMillis(expiresAt)
	return a, err
}

// first returns the one approval that a query found, or nil.
func first(found []Approval, err error) (*Approval, error) {
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// Approval returns an approval, or nil if there is none.
func (s *Store) Approval(ctx context.Context, id string) (*Approval, error) {
	return first(collect(ctx, s, scanApproval, `SELECT `+approvalColumns+` FROM approvals WHERE id = $1`, id))
}

// ApprovalStatus is a cheap way to watch an approval; it is empty if there is none.
func (s *Store) ApprovalStatus(ctx context.Context, id string) (string, error) {
	found, err := collect(ctx, s, scanOne[string], `SELECT status FROM approvals WHERE id = $1`, id)
	return append(found, "")[0], err
}

// PendingApprovals lists those of a thread, or of all threads if it is empty, in order of id.
func (s *Store) PendingApprovals(ctx context.Context, now time.Time, thread, afterID string, limit int) (_ []Approval, more bool, _ error) {
	return page(ctx, s, limit, scanApproval, `SELECT `+approvalColumns+` FROM approvals
		WHERE status = $1 AND expires_at > $2 AND (thread = $3 OR $3 = '') AND id > $4 ORDER BY id LIMIT $5`,
		StatusPending, now.UnixMilli(), thread, afterID)
}

// CountPending counts the pending approvals of all replicas.
func (s *Store) CountPending(ctx context.Context, now time.Time) (int, error) {
	found, err := collect(ctx, s, scanOne[int], `SELECT count(*) FROM approvals WHERE status = $1 AND expires_at > $2`, StatusPending, now.UnixMilli())
	return append(found, 0)[0], err
}

// Incarnation changes when a PostgreSQL dump is restored. tx must be that of an Update.
func (s *Store) Incarnation(ctx context.Context, tx *Tx) (string, error) {
	id, err := s.dialect.incarnation(ctx, tx.tx)
	return id, unavailable(err)
}

// Approval is Store.Approval inside the transaction.
func (t *Tx) Approval(ctx context.Context, id string) (*Approval, error) {
	return first(scanAll(ctx, t.tx, scanApproval, `SELECT `+approvalColumns+` FROM approvals WHERE id = $1`, id))
}

// OpenApproval returns the approval for a call that is still pending, or approved and not used, or nil.
func (t *Tx) OpenApproval(ctx context.Context, binding string) (*Approval, error) {
	return first(scanAll(ctx, t.tx, scanApproval, `SELECT `+approvalColumns+` FROM approvals
		WHERE binding = $1 AND status IN ($2, $3) AND expires_at > $4`, binding, StatusPending, StatusApproved, t.now.UnixMilli()))
}

// CountPending counts the pending approvals of one requester.
func (t *Tx) CountPending(ctx context.Context, requester string) (int, error) {
	found, err := scanAll(ctx, t.tx, scanOne[int], `SELECT count(*) FROM approvals WHERE status = $1 AND expires_at > $2 AND requester = $3`,
		StatusPending, t.now.UnixMilli(), requester)
	return append(found, 0)[0], err
}

// AddApproval stores a new approval, and makes it due for the webhook if announce is set.
func (t *Tx) AddApproval(ctx context.Context, a *Approval, announce bool) error {
	_, err := t.exec(ctx, `INSERT INTO approvals (`+approvalColumns+`, announce_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 0, $9)`,
		a.ID, a.Thread, a.Requester, a.Binding, a.Status, a.ExpiresAt.UnixMilli(), string(a.Request), string(a.Outcome),
		sql.NullInt64{Int64: t.now.UnixMilli(), Valid: announce})
	return err
}

// SetOutcome changes an approval's status, outcome and expiry.
func (t *Tx) SetOutcome(ctx context.Context, a *Approval) error {
	_, err := t.exec(ctx, `UPDATE approvals SET status = $1, outcome = $2, expires_at = $3 WHERE id = $4`,
		a.Status, string(a.Outcome), a.ExpiresAt.UnixMilli(), a.ID)
	return err
}

// ExpireApproval ends an approval now. The status says so too, for replicas whose clocks are behind.
func (t *Tx) ExpireApproval(ctx context.Context, id string) error {
	_, err := t.exec(ctx, `UPDATE approvals SET expires_at = $1, status = CASE status WHEN $2 THEN $3 ELSE status END
		WHERE id = $4 AND expires_at > $1`, t.now.UnixMilli(), StatusApproved, StatusExpired, id)
	return err
}

// ClaimAnnouncements returns approvals that are due for the webhook, and keeps
// other replicas off them until a time, by when a dead replica's claim lapses.
func (s *Store) ClaimAnnouncements(ctx context.Context, now, until time.Time, limit int) (claimed []Approval, _ error) {
	// Looking first spares an idle service a write each time.
	const due = `SELECT id FROM approvals WHERE announce_at <= $1 ORDER BY announce_at LIMIT $2`
	if ids, err := collect(ctx, s, scanOne[string], due, now.UnixMilli(), 1); len(ids) == 0 {
		return nil, err
	}
	err := s.transact(ctx, callTimeout, func(ctx context.Context, tx *Tx) (err error) {
		claimed, err = scanAll(ctx, tx.tx, scanApproval, `UPDATE approvals SET announce_at = $3, attempts = attempts + 1
			WHERE announce_at <= $1 AND id IN (`+due+`) RETURNING `+approvalColumns, now.UnixMilli(), limit, until.UnixMilli())
		return err
	})
	return claimed, err
}

// AnnounceAgain sets when the webhook is tried next; the zero time means never.
func (s *Store) AnnounceAgain(ctx context.Context, id string, at time.Time) error {
	return s.transact(ctx, callTimeout, func(ctx context.Context, tx *Tx) error {
		_, err := tx.exec(ctx, `UPDATE approvals SET announce_at = $1 WHERE id = $2`, toMillis(at), id)
		return err
	})
}
