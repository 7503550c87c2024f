package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"pdp/internal/config"
)

// columns are those that the documents and revisions tables share.
const columns = `kind, name, body, revision, stamp, expires_at`

// maxReplay is the longest stretch of the log that is worth replaying.
const maxReplay = 10_000

// Changes are what a read of the store gives.
type Changes struct {
	config.Changes
	// interrupted means that the documents may hold grants of an earlier incarnation.
	interrupted bool
}

// Get returns a document, which has no body if it is absent.
func (s *Store) Get(ctx context.Context, key config.Key) (config.Document, error) {
	return fetch(ctx, s, callTimeout, func(ctx context.Context) (config.Document, error) {
		return get(ctx, s.db, key)
	})
}

// List returns the documents of a kind, in no order.
func (s *Store) List(ctx context.Context, kind config.Kind) ([]config.Document, error) {
	return collect(ctx, s, scanDocument, `SELECT `+columns+` FROM documents WHERE kind = $1`, string(kind))
}

// Load returns every document as of one moment.
func (s *Store) Load(ctx context.Context) (Changes, error) {
	return fetch(ctx, s, loadTimeout, s.load)
}

func (s *Store) load(ctx context.Context) (Changes, error) {
	tx, err := s.db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return Changes{}, unavailable(err)
	}
	defer func() { _ = tx.Rollback() }()

	head, err := s.readHead(ctx, tx, "")
	if err != nil {
		return Changes{}, err
	}
	documents, err := scanAll(ctx, tx, scanDocument, `SELECT `+columns+` FROM documents`)
	if err != nil {
		return Changes{}, err
	}
	if len(documents) != head.documents {
		return Changes{}, unavailable(fmt.Errorf(
			"it holds %d documents where the head table counts %d: is a restore under way?", len(documents),
			head.documents))
	}
	return head.changes(documents, true), nil
}

// ChangesSince returns what followed a version. Where the log does not lead
// from that version to the head, as after a restore, it returns what Load does.
func (s *Store) ChangesSince(ctx context.Context, since config.Version) (Changes, error) {
	var changes Changes
	var connected bool
	err := s.within(ctx, callTimeout, func(ctx context.Context) (err error) {
		changes, connected, err = s.replay(ctx, since)
		return err
	})
	if err != nil || connected {
		return changes, err
	}
	return s.Load(ctx)
}

func (s *Store) replay(ctx context.Context, since config.Version) (_ Changes, connected bool, _ error) {
	head, err := s.readHead(ctx, s.db, "")
	if err != nil {
		return Changes{}, false, err
	}
	if head.Version == since {
		return head.changes(nil, false), true, nil
	}
	behind := head.Revision - since.Revision
	if since.Revision == 0 || behind <= 0 || behind > maxReplay {
		return Changes{}, false, nil
	}
	log, err := scanAll(ctx, s.db, scanDocument,
		`SELECT `+columns+` FROM revisions WHERE revision BETWEEN $1 AND $2 ORDER BY revision`, since.Revision,
		head.Revision)
	if err != nil || int64(len(log)) != behind+1 || log[0].Version != since || log[behind].Version != head.Version {
		return Changes{}, false, err
	}
	return head.changes(log[1:], false), true, nil
}

type head struct {
	config.Version
	documents int
	origin    string
	// incarnation is the one that was last recovered.
	incarnation        sql.NullString
	runningIncarnation string
}

func (h head) interrupted() bool { return h.incarnation.String != h.runningIncarnation }

func (h head) changes(documents []config.Document, whole bool) Changes {
	return Changes{
		Changes:     config.Changes{Head: h.Version, Origin: h.origin, Whole: whole, Documents: documents},
		interrupted: h.interrupted(),
	}
}

func (s *Store) readHead(ctx context.Context, q querier, lock string) (head, error) {
	var h head
	err := q.QueryRowContext(ctx,
		`SELECT revision, stamp, documents, origin, incarnation, `+s.dialect.incarnation()+` FROM head`+lock,
	).Scan(&h.Revision, &h.Stamp, &h.documents, &h.origin, &h.incarnation, &h.runningIncarnation)
	if errors.Is(err, sql.ErrNoRows) {
		err = errors.New("the head table is empty: is a restore under way?")
	}
	return h, unavailable(err)
}

func get(ctx context.Context, q querier, key config.Key) (config.Document, error) {
	// The second part finds the last deletion, so that a document that is absent
	// again does not have the version that it had before it was written.
	found, err := scanAll(ctx, q, scanDocument, `
		SELECT `+columns+` FROM documents WHERE kind = $1 AND name = $2
		UNION ALL
		SELECT `+columns+` FROM revisions WHERE body IS NULL
			AND revision = (SELECT max(revision) FROM revisions WHERE kind = $1 AND name = $2)`,
		string(key.Kind), key.Name)
	if err != nil || len(found) == 0 {
		return config.Document{Key: key}, err
	}
	return found[0], nil
}

func scanDocument(rows *sql.Rows) (config.Document, error) { return scanDocumentAnd(rows) }

// scanDocumentAnd reads the shared columns, and any that follow them into further.
func scanDocumentAnd(rows *sql.Rows, further ...any) (d config.Document, _ error) {
	var (
		body      sql.NullString
		expiresAt sql.NullInt64
	)
	err := rows.Scan(append([]any{&d.Kind, &d.Name, &body, &d.Version.Revision, &d.Version.Stamp, &expiresAt},
		further...)...)
	if d.ExpiresAt = fromMillis(expiresAt); body.Valid {
		d.Body = []byte(body.String)
	}
	return d, err
}
