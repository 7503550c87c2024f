package pdptest

import (
	"cmp"
	"database/sql"
	"path/filepath"
	"testing"

	"pdp/internal/server"
	"pdp/internal/store"
	"pdp/internal/testing/need"
	"pdp/internal/testing/pgtest"
)

// A Database is an empty store and a data folder, which any number of servers can share.
type Database struct {
	// URL is empty for SQLite.
	URL, Dir string
}

// OnBothStores runs a test on SQLite and on PostgreSQL.
func OnBothStores(t *testing.T, test func(*testing.T, Database)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, Database{Dir: t.TempDir()}) })
	t.Run("postgres", func(t *testing.T) { test(t, Database{URL: pgtest.Any(t).NewDatabase(t), Dir: t.TempDir()}) })
}

// Use is an adjustment for Start.
func (d Database) Use(config *server.Config) { config.DatabaseURL, config.DataDir = d.URL, d.Dir }

func (d Database) path() string { return filepath.Join(d.Dir, server.DatabaseFile) }

// Store opens and migrates the database until the test ends.
func (d Database) Store(t testing.TB) *store.Store {
	t.Helper()
	open := store.OpenPostgres
	if d.URL == "" {
		open = store.OpenSQLite
	}
	s, err := open(cmp.Or(d.URL, d.path()))
	need.NoError(t, err)
	t.Cleanup(func() { _ = s.Close() })
	need.NoError(t, s.Migrate(t.Context()))
	return s
}

// Exec changes the database behind the service's back.
func (d Database) Exec(t testing.TB, statement string) {
	t.Helper()
	driver, source := "pgx", d.URL
	if d.URL == "" {
		driver, source = "sqlite", "file:"+filepath.ToSlash(d.path())+"?_busy_timeout=30000"
	}
	db, err := sql.Open(driver, source)
	need.NoError(t, err)
	defer db.Close()
	if _, err := db.ExecContext(t.Context(), statement); err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
}
