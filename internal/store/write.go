package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"time"

	"pdp/internal/config"
)

const (
	stampLength = 16
	// expiryBatch is the most documents that a clean-up changes at once, since other writers wait meanwhile.
	expiryBatch  = 100
	expiryAuthor = "expiry"
)

// Update runs change with all other writers locked out, and commits if it
// returns nil. What change reads stays true until then, and revisions are
// numbered in commit order.
func (s *Store) Update(
	ctx context.Context, author string, now time.Time, change func(context.Context, *Tx) error,
) error {
	return s.within(ctx, callTimeout, func(ctx context.Context) error {
		if err := s.writer.Acquire(ctx, 1); err != nil {
			return unavailable(err)
		}
		defer s.writer.Release(1)
		for {
			recovering := false
			err := s.transact(ctx, callTimeout, func(ctx context.Context, tx *Tx) error {
				tx.exec(ctx, s.dialect.lockWrites)
				before, err := s.readHead(ctx, tx, "")
				if err != nil {
					return err
				}
				tx.head, tx.author, tx.now = before, author, now
				// Recovery comes first, in transactions of its own, or it would also end what change grants.
				if recovering = before.interrupted(); recovering {
					tx.author = recoveryAuthor
					err = tx.recoverSome(ctx)
				} else {
					err = change(ctx, tx)
				}
				if err == nil && tx.head != before {
					tx.exec(ctx, `UPDATE head SET revision = $1, stamp = $2, documents = $3, origin = $4`,
						tx.head.Revision, tx.head.Stamp, tx.head.documents, tx.head.origin)
					tx.exec(ctx, s.dialect.notify)
				}
				return err
			})
			if err != nil || !recovering {
				return err
			}
		}
	})
}

// Revision is the latest one, counting those that the transaction has made.
func (t *Tx) Revision() int64 { return t.head.Revision }

// Get is Store.Get inside the transaction.
func (t *Tx) Get(ctx context.Context, key config.Key) (config.Document, error) {
	return get(ctx, t, key)
}

// Put writes a document, or deletes it if it has no body, as the next revision.
func (t *Tx) Put(ctx context.Context, d config.Document) (config.Version, error) {
	version := config.Version{Revision: t.head.Revision + 1, Stamp: rand.Text()[:stampLength]}
	body := sql.NullString{String: string(d.Body), Valid: d.Body != nil}
	text := sql.NullString{String: d.AuthorsText(), Valid: d.Text != nil && body.Valid}
	row := []any{string(d.Kind), d.Name, body, version.Revision, version.Stamp, toMillis(d.ExpiresAt)}

	t.head.documents -= t.exec(ctx, `DELETE FROM documents WHERE kind = $1 AND name = $2`, string(d.Kind), d.Name)
	if body.Valid {
		t.head.documents += t.exec(ctx, `INSERT INTO documents (`+columns+`) VALUES ($1, $2, $3, $4, $5, $6)`, row...)
	}
	t.exec(ctx, `INSERT INTO revisions (`+columns+`, author, created_at, authored)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		append(row, t.author, t.now.UnixMilli(), text)...)
	t.head.Version, t.head.origin = version, cmp.Or(t.head.origin, version.Stamp)
	return version, t.err
}

// remove deletes documents, each as a revision.
func (t *Tx) remove(ctx context.Context, keys []config.Key) error {
	for _, key := range keys {
		_, _ = t.Put(ctx, config.Document{Key: key}) // The transaction keeps the error.
	}
	return t.err
}

// DeleteExpired deletes the documents that have expired. Each deletion is a
// revision, which is how replicas learn to drop them from memory.
func (s *Store) DeleteExpired(ctx context.Context, now time.Time) error {
	scanKey := func(rows *sql.Rows, key *config.Key) error { return rows.Scan(&key.Kind, &key.Name) }
	for more := true; more; {
		err := s.Update(ctx, expiryAuthor, now, func(ctx context.Context, tx *Tx) error {
			expired, _ := all(ctx, tx, scanKey,
				`SELECT kind, name FROM documents WHERE expires_at <= $1 LIMIT $2`, now.UnixMilli(), expiryBatch)
			more = len(expired) == expiryBatch
			return tx.remove(ctx, expired)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
