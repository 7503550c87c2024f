package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"

	"pdp/internal/config"
)

// columns are those that the documents and revisions tables share.
const columns = `kind, name, body, revision, stamp, expires_at`

// maxCatchUp is the most revisions that are read one by one. A reader that is further behind loads everything.
const maxCatchUp = 10_000

// Changes are what a read of the store gives.
type Changes struct {
	config.Changes
	// interrupted means that the documents may hold grants of an earlier incarnation.
	interrupted bool
}

// Get returns a document, which has no body if it is absent.
func (s *Store) Get(ctx context.Context, key config.Key) (config.Document, error) {
	return get(ctx, s, key)
}

// List returns the documents of a kind, in no order.
func (s *Store) List(ctx context.Context, kind config.Kind) ([]config.Document, error) {
	return all(ctx, s, scanDocument, `SELECT `+columns+` FROM documents WHERE kind = $1`, string(kind))
}

// ThreadsWithGrants returns the threads' documents that hold grants, and perhaps some others.
func (s *Store) ThreadsWithGrants(ctx context.Context) ([]config.Document, error) {
	return all(ctx, s, scanDocument, `SELECT `+columns+` FROM documents WHERE kind = $1 AND body LIKE '%"grants"%'`,
		string(config.KindThread))
}

// Load returns every document as of one moment.
func (s *Store) Load(ctx context.Context) (changes Changes, _ error) {
	err := s.within(ctx, loadTimeout, func(ctx context.Context) error {
		tx, err := s.db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
		if err != nil {
			return unavailable(err)
		}
		defer func() { _ = tx.Rollback() }()
		changes, err = s.load(ctx, &Tx{tx: tx})
		return err
	})
	return changes, err
}

func (s *Store) load(ctx context.Context, tx *Tx) (Changes, error) {
	head, err := s.readHead(ctx, tx, "")
	if err != nil {
		return Changes{}, err
	}
	documents, err := all(ctx, tx, scanDocument, `SELECT `+columns+` FROM documents`)
	if err != nil {
		return Changes{}, err
	}
	if len(documents) != head.documents {
		const mismatch = "it holds %d documents where the head table counts %d: is a restore under way?"
		return Changes{}, unavailable(fmt.Errorf(mismatch, len(documents), head.documents))
	}
	return head.changes(documents, true), nil
}

// ChangesSince returns what followed a version. Where the history does not lead
// from that version to the head, as after a restore, it returns what Load does.
func (s *Store) ChangesSince(ctx context.Context, since config.Version) (Changes, error) {
	head, err := s.readHead(ctx, s, "")
	if err != nil {
		return Changes{}, err
	}
	if head.Version == since {
		return head.changes(nil, false), nil
	}
	behind := head.Revision - since.Revision
	if since.Revision == 0 || behind <= 0 || behind > maxCatchUp {
		return s.Load(ctx)
	}
	log, err := all(ctx, s, scanDocument,
		`SELECT `+columns+` FROM revisions WHERE revision BETWEEN $1 AND $2 ORDER BY revision`,
		since.Revision, head.Revision)
	if err != nil {
		return Changes{}, err
	}
	unbroken := int64(len(log)) == behind+1 && log[0].Version == since && log[behind].Version == head.Version
	if !unbroken {
		return s.Load(ctx)
	}
	return head.changes(log[1:], false), nil
}

// head is the one row of the head table, which names the latest revision.
type head struct {
	config.Version
	documents int
	origin    string
	// incarnation is the one in which the stored approvals and grants were given.
	incarnation        sql.NullString
	runningIncarnation string
}

// interrupted reports whether the database has been started or restored since the last recovery.
func (h head) interrupted() bool { return h.incarnation.String != h.runningIncarnation }

func (h head) changes(documents []config.Document, whole bool) Changes {
	return Changes{
		Changes:     config.Changes{Head: h.Version, Origin: h.origin, Whole: whole, Documents: documents},
		interrupted: h.interrupted(),
	}
}

func (s *Store) readHead(ctx context.Context, from source, lock string) (head, error) {
	scan := func(rows *sql.Rows, h *head) error {
		return rows.Scan(&h.Revision, &h.Stamp, &h.documents, &h.origin, &h.incarnation, &h.runningIncarnation)
	}
	found, err := first(ctx, from, scan,
		`SELECT revision, stamp, documents, origin, incarnation, `+s.dialect.incarnation+` FROM head`+lock)
	if found == nil {
		return head{}, cmp.Or(err, unavailable(errors.New("the head table is empty: is a restore under way?")))
	}
	return *found, nil
}

func get(ctx context.Context, from source, key config.Key) (config.Document, error) {
	// The second part finds the last deletion, so that a document that is absent
	// again does not have the version that it had before it was written.
	found, err := first(ctx, from, scanDocument, `
		SELECT `+columns+` FROM documents WHERE kind = $1 AND name = $2
		UNION ALL
		SELECT `+columns+` FROM revisions WHERE body IS NULL
			AND revision = (SELECT max(revision) FROM revisions WHERE kind = $1 AND name = $2)`,
		string(key.Kind), key.Name)
	if found == nil {
		return config.Document{Key: key}, err
	}
	return *found, nil
}

func scanDocument(rows *sql.Rows, d *config.Document) error { return scanDocumentAnd(rows, d) }

// scanDocumentAnd reads the shared columns, and any that follow them into further.
func scanDocumentAnd(rows *sql.Rows, d *config.Document, further ...any) error {
	var body sql.NullString
	shared := []any{&d.Kind, &d.Name, &body, &d.Version.Revision, &d.Version.Stamp, fromMillis{&d.ExpiresAt}}
	err := rows.Scan(append(shared, further...)...)
	if body.Valid {
		d.Body = []byte(body.String)
	}
	return err
}
