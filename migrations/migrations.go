// Package migrations holds the schema. Each file runs on both PostgreSQL and
// SQLite, and is never edited once released.
package migrations

import "embed"

// Files are the migrations, in goose's format.
//
//go:embed *.sql
var Files embed.FS
