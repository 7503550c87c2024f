package store

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/config"
)

// An incarnation is one unbroken run of the database. Suppose that an approval is spent, and the database is
// then stopped and restored from a backup: the approval looks unspent again, and nothing shows the restore.
// So approvals and grants last only for the incarnation in which they were given.

const recoveryAuthor = "recovery"

// Recover ends the approvals and grants that were given in an earlier incarnation, if there are any.
func (s *Store) Recover(ctx context.Context, now time.Time) error {
	head, err := s.readHead(ctx, s, "")
	if err != nil || !head.interrupted() {
		return err
	}
	return s.Update(ctx, recoveryAuthor, now, func(context.Context, *Tx) error { return nil })
}

// recoverSome does one transaction's share of the recovery. Pending approvals stay, since they allow nothing.
func (t *Tx) recoverSome(ctx context.Context) error {
	// A database that has just been migrated has no earlier incarnation on record.
	if t.head.incarnation.Valid {
		if done, err := t.dropGrants(ctx); err != nil || !done {
			return err
		}
		t.exec(ctx, `UPDATE approvals SET `+endApproval+` WHERE status IN ($2, $4) AND expires_at > $1`,
			t.now.UnixMilli(), StatusApproved, StatusExpired, StatusUsed)
	}
	t.exec(ctx, `UPDATE head SET incarnation = $1`, t.head.runningIncarnation)
	return t.err
}

// dropGrants takes the grants out of a batch of threads.
func (t *Tx) dropGrants(ctx context.Context) (done bool, _ error) {
	threads, err := all(ctx, t, scanDocument,
		`SELECT `+columns+` FROM documents WHERE kind = $1 AND body LIKE '%"grants":%'`, string(config.KindThread))
	if err != nil {
		return false, err
	}
	dropped := 0
	for _, d := range threads {
		var fields map[string]jsontext.Value
		// A damaged document denies every call, so its grants do no harm.
		if json.Unmarshal(d.Body, &fields) != nil || fields["grants"] == nil {
			continue
		}
		if dropped++; dropped > expiryBatch {
			return false, nil
		}
		delete(fields, "grants")
		if d.Body, err = json.Marshal(fields, json.Deterministic(true)); err != nil {
			return false, err
		}
		if _, err := t.Put(ctx, d); err != nil {
			return false, err
		}
	}
	return true, nil
}

// endIncarnation is for a replica that starts. It ends a SQLite database's incarnation, unless the seal shows that
// the file is untouched. If this replica has served before, a database with no incarnation can only be a backup.
func (s *Store) endIncarnation(ctx context.Context, servedBefore bool) error {
	return s.transact(ctx, callTimeout, func(ctx context.Context, tx *Tx) error {
		if !s.backend.resume() {
			tx.exec(ctx, `UPDATE head SET incarnation = 'ended'
				WHERE incarnation = `+embeddedIncarnation+` OR incarnation IS NULL AND $1`, servedBefore)
		}
		return tx.err
	})
}
