package store

import (
	"context"
	"database/sql"
	"strconv"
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
	// Gist is what a rejection is found by, and Summary what lists show of a long request. They are not read back.
	Gist    string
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

// selectListed reads no long request, and no column behind one. It gives the summary in the
// request's place, or nil if there is none, and leaves out the outcome and the attempts.
func selectListed() string {
	return `SELECT a.id, thread, requester, binding, status, a.expires_at,
		coalesce(summary, CASE WHEN octet_length(request) <= ` + strconv.Itoa(MaxListedRequest) +
		` THEN request END), '{}', 0
		FROM approvals a LEFT JOIN approval_summaries s ON s.id = a.id `
}

const approvalColumns = `id, thread, requester, binding, status, expires_at, request, outcome, attempts`

const selectOutcome = `SELECT id, thread, requester, binding, status, expires_at, '{}', outcome, attempts
	FROM approvals `

func scanApproval(rows *sql.Rows) (a Approval, _ error) {
	var expiresAt sql.NullInt64
	err := rows.Scan(&a.ID, &a.Thread, &a.Requester, &a.Binding, &a.Status, &expiresAt, &a.Request, &a.Outcome,
		&a.Attempts)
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

// ListedApproval is Approval as a list has it.
func (s *Store) ListedApproval(ctx context.Context, id string) (*Approval, error) {
	return first(collect(ctx, s, scanApproval, selectListed()+`WHERE a.id = $1`, id))
}

// ApprovalOutcome is Approval without the request.
func (s *Store) ApprovalOutcome(ctx context.Context, id string) (*Approval, error) {
	return first(collect(ctx, s, scanApproval, selectOutcome+`WHERE id = $1`, id))
}

// ApprovalStatus is a cheap way to watch an approval; it is empty if there is none.
func (s *Store) ApprovalStatus(ctx context.Context, id string) (string, error) {
	found, err := collect(ctx, s, scanOne[string], `SELECT status FROM approvals WHERE id = $1`, id)
	return append(found, "")[0], err
}

// PendingApprovals lists those of a thread, or of all threads if it is empty, in order of id.
func (s *Store) PendingApprovals(
	ctx context.Context, now time.Time, thread, afterID string, limit int,
) (_ []Approval, more bool, _ error) {
	return page(ctx, s, limit, scanApproval, selectListed()+`
		WHERE status = $1 AND a.expires_at > $2 AND (thread = $3 OR $3 = '') AND a.id > $4 ORDER BY a.id LIMIT $5`,
		StatusPending, now.UnixMilli(), thread, afterID)
}

// CountPending counts the pending approvals of all replicas.
func (s *Store) CountPending(ctx context.Context, now time.Time) (int, error) {
	found, err := collect(ctx, s, scanOne[int], `SELECT count(*) FROM approvals WHERE status = $1 AND expires_at > $2`,
		StatusPending, now.UnixMilli())
	return append(found, 0)[0], err
}

// TableID changes when a PostgreSQL dump is restored.
func (s *Store) TableID(ctx context.Context) (string, error) {
	found, err := collect(ctx, s, scanOne[string], `SELECT `+s.dialect.tableID())
	return append(found, "")[0], err
}

// AddApprovals runs work that may add approvals of one requester, as the only such across all replicas.
// It takes no lock that an Update needs.
func (s *Store) AddApprovals(
	ctx context.Context, requester string, now time.Time, work func(context.Context, *Tx) error,
) error {
	return s.transact(ctx, callTimeout, func(ctx context.Context, tx *Tx) error {
		if err := s.dialect.lockRequester(ctx, tx.tx, requester); err != nil {
			return unavailable(err)
		}
		tx.now = now
		return work(ctx, tx)
	})
}

// Spend marks an approval as used, unless it is no longer approved. Of all that try, one succeeds.
func (s *Store) Spend(ctx context.Context, id string, outcome []byte, now time.Time) (spent bool, _ error) {
	err := s.transact(ctx, callTimeout, func(ctx context.Context, tx *Tx) error {
		head, err := s.readHead(ctx, tx.tx, s.dialect.shareHead())
		if err != nil || head.interrupted() {
			return err
		}
		rows, err := tx.exec(ctx, `UPDATE approvals SET status = $1, outcome = $2
			WHERE id = $3 AND status = $4 AND expires_at > $5`, StatusUsed, string(outcome), id, StatusApproved,
			now.UnixMilli())
		spent = rows == 1
		return err
	})
	return spent && err == nil, err
}

// Approval is Store.Approval inside the transaction.
func (t *Tx) Approval(ctx context.Context, id string) (*Approval, error) {
	return first(scanAll(ctx, t.tx, scanApproval, `SELECT `+approvalColumns+` FROM approvals WHERE id = $1`, id))
}

// StandingApproval returns the approval for a call that is pending, or approved and not used,
// or else one for its gist that was rejected, or nil. It leaves out the request.
func (t *Tx) StandingApproval(ctx context.Context, binding, gist string) (*Approval, error) {
	// The subquery, and the sums that change nothing, keep the planner on the indexes that single out the call.
	return first(scanAll(ctx, t.tx, scanApproval, selectOutcome+`
		WHERE id IN (SELECT id FROM approvals WHERE binding = $1 UNION SELECT id FROM approvals WHERE gist = $2)
			AND expires_at + 0 > $3 AND (status || '' = $4 OR binding = $1 AND status || '' IN ($5, $6))
		ORDER BY status = $4 LIMIT 1`, binding, gist, t.now.UnixMilli(), StatusRejected, StatusPending, StatusApproved))
}

// CountPending counts the pending approvals of one requester.
func (t *Tx) CountPending(ctx context.Context, requester string) (int, error) {
	found, err := scanAll(ctx, t.tx, scanOne[int],
		`SELECT count(*) FROM approvals WHERE status = $1 AND expires_at > $2 AND requester = $3`,
		StatusPending, t.now.UnixMilli(), requester)
	return append(found, 0)[0], err
}

// AddApproval stores a new approval, and makes it due for the webhook if announce is set.
func (t *Tx) AddApproval(ctx context.Context, a *Approval, announce bool) error {
	_, err := t.exec(ctx, `INSERT INTO approvals (`+approvalColumns+`, announce_at, gist)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 0, $9, $10)`,
		a.ID, a.Thread, a.Requester, a.Binding, a.Status, a.ExpiresAt.UnixMilli(), string(a.Request), string(a.Outcome),
		sql.NullInt64{Int64: t.now.UnixMilli(), Valid: announce}, a.Gist)
	if err == nil && a.Summary != nil {
		_, err = t.exec(ctx, `INSERT INTO approval_summaries (id, summary, expires_at) VALUES ($1, $2, $3)`,
			a.ID, string(a.Summary), a.ExpiresAt.UnixMilli())
	}
	return err
}

// SetOutcome changes an approval's status, outcome and expiry.
func (t *Tx) SetOutcome(ctx context.Context, a *Approval) error {
	_, err := t.exec(ctx, `UPDATE approvals SET status = $1, outcome = $2, expires_at = $3 WHERE id = $4`,
		a.Status, string(a.Outcome), a.ExpiresAt.UnixMilli(), a.ID)
	return err
}

// endApproval takes the time, StatusApproved and StatusExpired.
const endApproval = `expires_at = $1, status = CASE status WHEN $2 THEN $3 ELSE status END`

// ExpireApproval ends an approval now. The status says so too, for replicas whose clocks are behind.
func (t *Tx) ExpireApproval(ctx context.Context, id string) error {
	_, err := t.exec(ctx, `UPDATE approvals SET `+endApproval+`
		WHERE id = $4 AND expires_at > $1`, t.now.UnixMilli(), StatusApproved, StatusExpired, id)
	return err
}

// An Announcement is a try of the webhook.
type Announcement struct {
	ApprovalID string
	// Attempt counts from 1.
	Attempt int
}

// ClaimAnnouncements returns those that are due, also with an error, and keeps
// other replicas off them until a time, by when a dead replica's claim lapses.
func (s *Store) ClaimAnnouncements(
	ctx context.Context, now, until time.Time, limit int,
) (claimed []Announcement, _ error) {
	due, err := collect(ctx, s, scanOne[string],
		`SELECT id FROM approvals WHERE announce_at <= $1 ORDER BY announce_at LIMIT $2`, now.UnixMilli(), limit)
	// Each has a transaction of its own, since SQLite rewrites the whole row while other writers wait.
	for i := 0; i < len(due) && err == nil; i++ {
		var attempts []int
		err = s.transact(ctx, callTimeout, func(ctx context.Context, tx *Tx) (err error) {
			attempts, err = scanAll(ctx, tx.tx, scanOne[int],
				`UPDATE approvals SET announce_at = $1, attempts = attempts + 1
				WHERE id = $2 AND announce_at <= $3 RETURNING attempts`, until.UnixMilli(), due[i], now.UnixMilli())
			return err
		})
		if err == nil && len(attempts) > 0 {
			claimed = append(claimed, Announcement{due[i], attempts[0]})
		}
	}
	return claimed, err
}

// AnnounceAgain sets when the webhook is tried next; the zero time means never.
func (s *Store) AnnounceAgain(ctx context.Context, id string, at time.Time) error {
	return s.transact(ctx, callTimeout, func(ctx context.Context, tx *Tx) error {
		_, err := tx.exec(ctx, `UPDATE approvals SET announce_at = $1 WHERE id = $2`, toMillis(at), id)
		return err
	})
}
