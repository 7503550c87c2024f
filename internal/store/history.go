package store

import (
	"context"
	"database/sql"
	"time"

	"pdp/internal/config"
)

// A Revision is one change of a document.
type Revision struct {
	// Document is as the change left it; it has no body after a deletion.
	config.Document
	Author string
	Time   time.Time
	// Before is the body that the change replaced, if any.
	Before []byte
	// TextBefore is the author's text that went with that body.
	TextBefore string
}

func (r Revision) size() int {
	return len(r.Body) + len(r.Before) + len(r.AuthorsText()) + len(r.TextBefore)
}

// A RevisionFilter selects revisions, newest first. Empty fields select all.
type RevisionFilter struct {
	config.Key
	// Below and AtLeast bound the revision's number.
	Below, AtLeast int64
	// WithoutTokens leaves out the tokens' revisions.
	WithoutTokens bool
	Limit         int
}

// Revisions returns the revisions that a filter selects.
func (s *Store) Revisions(ctx context.Context, f RevisionFilter) (_ []Revision, more bool, _ error) {
	hidden := ""
	if f.WithoutTokens {
		hidden = string(config.KindToken)
	}
	return page(ctx, s, f.Limit, scanRevision, `SELECT `+columns+`, author, created_at,
			(SELECT body FROM revisions p WHERE p.kind = r.kind AND p.name = r.name AND p.revision < r.revision
				ORDER BY p.revision DESC LIMIT 1), `+latestText("<=")+`, `+latestText("<")+`
		FROM revisions r WHERE revision < $1 AND revision >= $2 AND (kind = $3 OR $3 = '') AND (name = $4 OR $4 = '')
			AND kind <> $5
		ORDER BY revision DESC LIMIT $6`, f.Below, f.AtLeast, string(f.Kind), f.Name, hidden)
}

func scanRevision(rows *sql.Rows, r *Revision) error {
	return scanDocumentAnd(rows, &r.Document, &r.Author, fromMillis{&r.Time}, &r.Before, &r.Text, &r.TextBefore)
}

// Forget removes the approvals that lapsed before a time, and the history of
// the threads that had ended by then.
func (s *Store) Forget(ctx context.Context, before time.Time) error {
	return s.deleteInBatches(ctx, before,
		`DELETE FROM approvals WHERE id IN (SELECT id FROM approvals WHERE expires_at < $1 LIMIT 1000)`,
		`DELETE FROM approval_summaries WHERE id IN (SELECT id FROM approval_summaries
			WHERE expires_at < $1 LIMIT 1000)`,
		// Only the revisions up to the deletion go, so a thread that was written again since keeps its later ones.
		`DELETE FROM revisions WHERE revision IN (
			SELECT r.revision FROM revisions ended JOIN revisions r ON r.kind = ended.kind AND r.name = ended.name
				AND r.revision <= ended.revision
			WHERE ended.kind IN ('`+string(config.KindThread)+`', '`+string(config.KindThreadHooks)+
			`') AND ended.body IS NULL AND ended.created_at < $1
			ORDER BY r.revision LIMIT 1000)`)
}

// deleteInBatches repeats each statement, with a time as $1, until it finds nothing more.
func (s *Store) deleteInBatches(ctx context.Context, before time.Time, statements ...string) error {
	for _, statement := range statements {
		for removed := 1; removed > 0; {
			if err := s.transact(ctx, bulkTimeout, func(ctx context.Context, tx *Tx) error {
				removed = tx.exec(ctx, statement, before.UnixMilli())
				return tx.err
			}); err != nil {
				return err
			}
		}
	}
	return nil
}
