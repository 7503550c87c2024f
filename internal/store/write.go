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
	// expiryBatch bounds how long DeleteExpired keeps other writers waiting.
	expiryBatch  = 100
	expiryAuthor = "expiry"
)

// A Tx is a write transaction. That of an Update is the only such across all replicas.
type Tx struct {
	tx     *sql.Tx
	head   head
	author string
	now    time.Time
}

// Update runs change with all other writers locked out, and commits if it
// returns nil. What change reads stays true until then, and revisions are
// numbered in commit order.
func (s *Store) Update(
	ctx context.Context, author string, now time.Time, change func(context.Context, *Tx) error,
) error {
	return s.within(ctx, callTimeout, func(ctx context.Context) error {
		leave, err := s.writer.enter(ctx)
		if err != nil {
			return unavailable(err)
		}
		defer leave()
		for recovering := true; recovering && err == nil; {
			err = s.transact(ctx, callTimeout, func(ctx context.Context, tx *Tx) (err error) {
				if err := s.dialect.lockWrites(ctx, tx.tx); err != nil {
					return unavailable(err)
				}
				if tx.head, err = s.readHead(ctx, tx.tx, ""); err != nil {
					return err
				}
				tx.author, tx.now = author, now
				// Recovery comes first, or it would also end what change gives.
				if recovering = tx.head.interrupted(); recovering {
					tx.author = recoveryAuthor
					return s.publish(ctx, tx, func(ctx context.Context, tx *Tx) error { return tx.recoverSome(ctx) })
				}
				return s.publish(ctx, tx, change)
			})
		}
		return err
	})
}

// publish runs change, and moves the head to the revisions that it has made.
func (s *Store) publish(ctx context.Context, tx *Tx, change func(context.Context, *Tx) error) error {
	before := tx.head
	if err := change(ctx, tx); err != nil || tx.head == before {
		return err
	}
	if _, err := tx.exec(ctx, `UPDATE head SET revision = $1, stamp = $2, documents = $3, origin = $4`,
		tx.head.Revision, tx.head.Stamp, tx.head.documents, tx.head.origin); err != nil {
		return err
	}
	return unavailable(s.dialect.notify(ctx, tx.tx))
}

// Revision is the latest one, counting those that the transaction has made.
func (t *Tx) Revision() int64 { return t.head.Revision }

// Get is Store.Get inside the transaction.
func (t *Tx) Get(ctx context.Context, key config.Key) (config.Document, error) {
	return get(ctx, t.tx, key)
}

// Put writes a document, or deletes it if it has no body, as the next revision.
func (t *Tx) Put(ctx context.Context, d config.Document) (config.Version, error) {
	version := config.Version{Revision: t.head.Revision + 1, Stamp: rand.Text()[:stampLength]}
	body := sql.NullString{String: string(d.Body), Valid: d.Body != nil}
	row := []any{string(d.Kind), d.Name, body, version.Revision, version.Stamp, toMillis(d.ExpiresAt)}

	removed, err := t.exec(ctx, `DELETE FROM documents WHERE kind = $1 AND name = $2`, string(d.Kind), d.Name)
	if err != nil {
		return config.Version{}, err
	}
	added := 0
	if body.Valid {
		added, err = t.exec(ctx, `INSERT INTO documents (`+columns+`) VALUES ($1, $2, $3, $4, $5, $6)`, row...)
		if err != nil {
			return config.Version{}, err
		}
	}
	if _, err := t.exec(ctx,
		`INSERT INTO revisions (`+columns+`, author, created_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		append(row, t.author, t.now.UnixMilli())...); err != nil {
		return config.Version{}, err
	}
	t.head.Version, t.head.origin = version, cmp.Or(t.head.origin, version.Stamp)
	t.head.documents += added - removed
	return version, nil
}

func (t *Tx) exec(ctx context.Context, statement string, args ...any) (rows int, _ error) {
	result, err := t.tx.ExecContext(ctx, statement, args...)
	if err != nil {
		return 0, unavailable(err)
	}
	affected, err := result.RowsAffected()
	return int(affected), unavailable(err)
}

// DeleteExpired deletes the documents that have expired. Each deletion is a
// revision, which is how replicas learn to drop them from memory.
func (s *Store) DeleteExpired(ctx context.Context, now time.Time) error {
	for more := true; more; {
		err := s.Update(ctx, expiryAuthor, now, func(ctx context.Context, tx *Tx) error {
			expired, err := scanAll(ctx, tx.tx, scanDocument,
				`SELECT `+columns+` FROM documents WHERE expires_at <= $1 LIMIT $2`, now.UnixMilli(), expiryBatch)
			if err != nil {
				return err
			}
			more = len(expired) == expiryBatch
			for _, d := range expired {
				if _, err := tx.Put(ctx, config.Document{Key: d.Key}); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
