package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pressly/goose/v3"
	"golang.org/x/sync/semaphore"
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
	seal := seal{database: path}
	seal.check()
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
	db := sql.OpenDB(connector)
	b := &sqlite{writers: semaphore.NewWeighted(1), files: sqliteFiles{path: path}, seal: seal}
	if err := b.files.hold(db); err != nil {
		return nil, errors.Join(unavailable(err), b.close(db))
	}
	d := dialect{
		goose: goose.DialectSQLite3, tableID: `''`, incarnation: embeddedIncarnation,
		holdsBytes: `instr(CAST(%s AS BLOB), x'%x') > 0`,
	}
	return newStore(db, d, b), nil
}

// embeddedIncarnation is the same in every run, so Witness.Load ends it.
const embeddedIncarnation = `'embedded'`

// sqlite serves one replica, so there is nobody to notify. It needs no locking
// statements, since a write transaction takes the file's lock as it begins.
type sqlite struct {
	writers *semaphore.Weighted
	files   sqliteFiles
	seal    seal
}

// admitWriter queues fairly, where SQLite's own retries could starve a writer.
func (s *sqlite) admitWriter(ctx context.Context) (func(), error) {
	if err := s.writers.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	s.files.detectOverwrite()
	if err := s.files.check(); err != nil {
		s.writers.Release(1)
		return nil, err
	}
	return func() {
		s.files.detectOverwrite()
		s.writers.Release(1)
	}, nil
}

func (s *sqlite) checkFiles() error {
	// If a writer is at work, it has just checked.
	if s.writers.TryAcquire(1) {
		s.files.detectOverwrite()
		s.writers.Release(1)
	}
	return s.files.check()
}

func (s *sqlite) close(db *sql.DB) error {
	lost := s.files.check()
	err := errors.Join(s.files.close(), db.Close())
	if lost == nil && err == nil {
		s.seal.renew()
	}
	return err
}

func (s *sqlite) resume() (untouched bool) {
	untouched = s.seal.intact && !s.seal.vouched
	s.seal.vouched = true
	return untouched
}

func (*sqlite) lockSchema(context.Context, *sql.DB) (func(), error) { return func() {}, nil }

func (*sqlite) listen(ctx context.Context, _ func()) error {
	<-ctx.Done()
	return ctx.Err()
}
