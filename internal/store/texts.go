package store

import (
	"context"
	"database/sql"

	"pdp/internal/config"
)

// latestText selects the text that counts for the row r, as of its revision or of the one before.
// A deletion has none, and hides those before it.
func latestText(comparison string) string {
	return `COALESCE((SELECT t.authored FROM revisions t WHERE t.kind = r.kind AND t.name = r.name
		AND t.revision ` + comparison + ` r.revision AND (t.authored IS NOT NULL OR t.body IS NULL)
		ORDER BY t.revision DESC LIMIT 1), '')`
}

// Text returns the text that was last written for a document up to its version. It may be empty.
func (s *Store) Text(ctx context.Context, d config.Document) (string, error) {
	scan := func(rows *sql.Rows, text *string) error { return rows.Scan(text) }
	text, err := first(ctx, s, scan, `SELECT `+latestText("<=")+` FROM revisions r WHERE revision = $1 AND stamp = $2`,
		d.Version.Revision, d.Version.Stamp)
	if text == nil {
		return "", err
	}
	return *text, nil
}

// Texts returns the texts of a kind's documents, by name. Those that have none are left out.
func (s *Store) Texts(ctx context.Context, kind config.Kind) (map[string]string, error) {
	texts := map[string]string{}
	_, err := all(ctx, s, func(rows *sql.Rows, _ *struct{}) error {
		var name, text string
		err := rows.Scan(&name, &text)
		if text != "" {
			texts[name] = text
		}
		return err
	}, `SELECT name, `+latestText("<=")+` FROM documents r WHERE kind = $1`, string(kind))
	return texts, err
}
