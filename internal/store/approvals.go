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
	// Gist identifies the calls that a rejection covers, such as one command under any description.
	// It is only written.
	Gist string
	// Summary is what lists show in place of a long request. It is only written.
	Summary []byte
}

func (a Approval) size() int { return len(a.Request) }

// The states that the store's own queries ask for.
const (
	StatusPending  = "pending"
	StatusApproved = "approved"
	StatusExpired  = "expired"
	StatusRejected = "rejected"
	StatusUsed     = "used"
)

// MaxListedRequest is the longest request that a list reads.
const MaxListedRequest = 48 << 10

const (
	approvalColumns = `id, thread, requester, binding, status, expires_at, request, outcome, attempts`
	selectWhole     = `SELECT ` + approvalColumns + ` FROM approvals `
	// selectOutcome leaves out the request.
	selectOutcome = `SELECT id, thread, requester, binding, status, expires_at, '{}', outcome, attempts FROM approvals `
	// selectListed takes MaxListedRequest as $1. In place of a longer request it gives the summary, or NULL if there
	// is none. It leaves out the columns that follow the request, since SQLite would read through it to reach them.
	selectListed = `SELECT a.id, thread, requester, binding, status, a.expires_at,
		coalesce(summary, CASE WHEN octet_length(request) <= $1 THEN request END), '{}', 0
		FROM approvals a LEFT JOIN approval_summaries s ON s.id = a.id `
)

func scanApproval(rows *sql.Rows, a *Approval) error {
	return rows.Scan(&a.ID, &a.Thread, &a.Requester, &a.Binding, &a.Status, fromMillis{&a.ExpiresAt},
		&a.Request, &a.Outcome, &a.Attempts)
}

// Approval returns an approval, or nil if there is none.
func (s *Store) Approval(ctx context.Context, id string) (*Approval, error) {
	return first(ctx, s, scanApproval, selectWhole+`WHERE id = $1`, id)
}

// ListedApproval is Approval as a list has it.
func (s *Store) ListedApproval(ctx context.Context, id string) (*Approval, error) {
	return first(ctx, s, scanApproval, selectListed+`WHERE a.id = $2`, MaxListedRequest, id)
}

// ApprovalOutcome is Approval without the request.
func (s *Store) ApprovalOutcome(ctx context.Context, id string) (*Approval, error) {
	return first(ctx, s, scanApproval, selectOutcome+`WHERE id = $1`, id)
}

// ApprovalStatus is a cheap way to watch an approval; it is empty if there is none.
func (s *Store) ApprovalStatus(ctx context.Context, id string) (string, error) {
	return value[string](ctx, s, `SELECT status FROM approvals WHERE id = $1`, id)
}

// PendingApprovals lists those of a thread, or of all threads if it is empty, in order of id.
func (s *Store) PendingApprovals(
	ctx context.Context, now time.Time, thread, afterID string, limit int,
) (_ []Approval, more bool, _ error) {
	return page(ctx, s, limit, scanApproval, selectListed+`
		WHERE status = $2 AND a.expires_at > $3 AND (thread = $4 OR $4 = '') AND a.id > $5 ORDER BY a.id LIMIT $6`,
		MaxListedRequest, StatusPending, now.UnixMilli(), thread, afterID)
}

// CountPending counts the pending approvals of all replicas.
func (s *Store) CountPending(ctx context.Context, now time.Time) (int, error) {
	return value[int](ctx, s, `SELECT count(*) FROM approvals WHERE status = $1 AND expires_at > $2`,
		StatusPending, now.UnixMilli())
}

// TableID changes when a PostgreSQL dump is restored.
func (s *Store) TableID(ctx context.Context) (string, error) {
	return value[string](ctx, s, `SELECT `+s.dialect.tableID)
}

// AddApprovals runs work that may add approvals of one requester, while no replica can add others for it.
// It takes no lock that an Update needs.
func (s *Store) AddApprovals(
	ctx context.Context, requester string, now time.Time, work func(context.Context, *Tx) error,
) error {
	return s.transact(ctx, callTimeout, func(ctx context.Context, tx *Tx) error {
		tx.exec(ctx, s.dialect.lockRequester, requester)
		tx.now = now
		return work(ctx, tx)
	})
}

// Spend marks an approval as used, unless it is no longer approved. Of all that try, one succeeds.
func (s *Store) Spend(ctx context.Context, id string, outcome []byte, now time.Time) (spent bool, _ error) {
	err := s.transact(ctx, callTimeout, func(ctx context.Context, tx *Tx) error {
		head, err := s.readHead(ctx, tx, s.dialect.shareHead)
		if err != nil || head.interrupted() {
			return err
		}
		spent = tx.exec(ctx, `UPDATE approvals SET status = $1, outcome = $2
			WHERE id = $3 AND status = $4 AND expires_at > $5`,
			StatusUsed, string(outcome), id, StatusApproved, now.UnixMilli()) == 1
		return tx.err
	})
	return spent && err == nil, err
}

// Approval is Store.Approval inside the transaction.
func (t *Tx) Approval(ctx context.Context, id string) (*Approval, error) {
	return first(ctx, t, scanApproval, selectWhole+`WHERE id = $1`, id)
}

// StandingApproval returns the approval for a call that is pending, or approved and not used,
// or else one for its gist that was rejected, or nil. It leaves out the request.
func (t *Tx) StandingApproval(ctx context.Context, binding, gist string) (*Approval, error) {
	// `+ 0` and `|| ''` hide the indexes on expiry and status from the planner: those on binding and gist are better.
	return first(ctx, t, scanApproval, selectOutcome+`
		WHERE id IN (SELECT id FROM approvals WHERE binding = $1 UNION SELECT id FROM approvals WHERE gist = $2)
			AND expires_at + 0 > $3 AND (status || '' = $4 OR binding = $1 AND status || '' IN ($5, $6))
		ORDER BY status = $4 LIMIT 1`, binding, gist, t.now.UnixMilli(), StatusRejected, StatusPending, StatusApproved)
}

// CountPending counts the pending approvals of one requester.
func (t *Tx) CountPending(ctx context.Context, requester string) (int, error) {
	return value[int](ctx, t,
		`SELECT count(*) FROM approvals WHERE status = $1 AND expires_at > $2 AND requester = $3`,
		StatusPending, t.now.UnixMilli(), requester)
}

// AddApproval stores a new approval, and makes it due for the webhook if announce is set.
func (t *Tx) AddApproval(ctx context.Context, a *Approval, announce bool) error {
	t.exec(ctx, `INSERT INTO approvals (`+approvalColumns+`, announce_at, gist)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 0, $9, $10)`,
		a.ID, a.Thread, a.Requester, a.Binding, a.Status, a.ExpiresAt.UnixMilli(), string(a.Request), string(a.Outcome),
		sql.NullInt64{Int64: t.now.UnixMilli(), Valid: announce}, a.Gist)
	if a.Summary != nil {
		t.exec(ctx, `INSERT INTO approval_summaries (id, summary, expires_at) VALUES ($1, $2, $3)`,
			a.ID, string(a.Summary), a.ExpiresAt.UnixMilli())
	}
	return t.err
}

// SetOutcome changes an approval's status, outcome and expiry.
func (t *Tx) SetOutcome(ctx context.Context, a *Approval) error {
	t.exec(ctx, `UPDATE approvals SET status = $1, outcome = $2, expires_at = $3 WHERE id = $4`,
		a.Status, string(a.Outcome), a.ExpiresAt.UnixMilli(), a.ID)
	return t.err
}

// endApproval is the SET clause that ends an approval. $1 is the time, $2 StatusApproved and $3 StatusExpired.
const endApproval = `expires_at = $1, status = CASE status WHEN $2 THEN $3 ELSE status END`

// ExpireApproval ends an approval now. The status says so too, for replicas whose clocks are behind.
func (t *Tx) ExpireApproval(ctx context.Context, id string) error {
	t.exec(ctx, `UPDATE approvals SET `+endApproval+`
		WHERE id = $4 AND expires_at > $1`, t.now.UnixMilli(), StatusApproved, StatusExpired, id)
	return t.err
}

// An Announcement is a try of the webhook.
type Announcement struct {
	ApprovalID string
	// Attempt counts from 1.
	Attempt int
}

// ClaimAnnouncements returns those that are due, and keeps other replicas off them until a time, so that
// the claim of a replica that dies lapses. With an error, it returns those that it had claimed by then.
func (s *Store) ClaimAnnouncements(
	ctx context.Context, now, until time.Time, limit int,
) (claimed []Announcement, _ error) {
	due, err := all(ctx, s, scanValue[string],
		`SELECT id FROM approvals WHERE announce_at <= $1 ORDER BY announce_at LIMIT $2`, now.UnixMilli(), limit)
	// Each has a transaction of its own, since SQLite rewrites the whole row while other writers wait.
	for _, id := range due {
		var attempt int
		if err := s.transact(ctx, callTimeout, func(ctx context.Context, tx *Tx) (err error) {
			attempt, err = value[int](ctx, tx, `UPDATE approvals SET announce_at = $1, attempts = attempts + 1
				WHERE id = $2 AND announce_at <= $3 RETURNING attempts`, until.UnixMilli(), id, now.UnixMilli())
			return err
		}); err != nil {
			return claimed, err
		}
		if attempt > 0 {
			claimed = append(claimed, Announcement{id, attempt})
		}
	}
	return claimed, err
}

// AnnounceAgain sets when the webhook is tried next; the zero time means never.
func (s *Store) AnnounceAgain(ctx context.Context, id string, at time.Time) error {
	return s.transact(ctx, callTimeout, func(ctx context.Context, tx *Tx) error {
		tx.exec(ctx, `UPDATE approvals SET announce_at = $1 WHERE id = $2`, toMillis(at), id)
		return tx.err
	})
}
