package store

import (
	"context"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pressly/goose/v3"
	modernc "modernc.org/sqlite"
)

// OpenSQLite opens the database file at path, creating it if needed.
func OpenSQLite(path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// SQLite would make the file readable by all. Its side files copy this mode.
	if _, err := os.Stat(path); err != nil {
		file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
		if err != nil {
			return nil, err
		}
		if err := file.Close(); err != nil {
			return nil, err
		}
	}
	source := url.URL{
		Scheme: "file",
		Path:   "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: url.Values{
			"_busy_timeout": {strconv.FormatInt(callTimeout.Milliseconds(), 10)},
			"_pragma":       {"journal_mode(WAL)", "synchronous(FULL)"},
			"_txlock":       {"immediate"},
		}.Encode(),
	}
	connector, err := modernc.NewConnector(source.String())
	if err != nil {
		return nil, err
	}
	return newStore(sql.OpenDB(connector), sqlite{make(turnstile, 1)}), nil
}

// sqlite serves one replica, so there is nobody to notify, and a write
// transaction takes the file's lock as it begins.
type sqlite struct{ writers turnstile }

// admitWriter queues fairly, where SQLite's own retries could starve a writer.
func (s sqlite) admitWriter(ctx context.Context) (func(), error) { return s.writers.enter(ctx) }

func (sqlite) limitIdling(context.Context, *sql.Tx) error { return nil }

func (sqlite) gooseDialect() goose.Dialect { return goose.DialectSQLite3 }

func (sqlite) lockSchema(context.Context, *sql.DB) (func(), error) { return func() {}, nil }

func (sqlite) lockWrites(context.Context, *sql.Tx) error { return nil }

func (sqlite) incarnation(context.Context, *sql.Tx) (string, error) { return "", nil }

func (sqlite) notify(context.Context, *sql.Tx) error { return nil }

func (sqlite) listen(ctx context.Context, _ func()) error {
	<-ctx.Done()
	return ctx.Err()
}
