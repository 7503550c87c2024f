package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"
)

// sqliteFiles notices that a database's files were deleted, replaced or copied over. SQLite itself would carry on.
type sqliteFiles struct {
	path string
	// keeper stays open, since SQLite deletes its log when the last connection closes.
	keeper *sql.Conn
	// opened are the database and its log as they were at first, by path.
	opened map[string]os.FileInfo
	// last is the state at the previous check. Only the holder of sqlite.writers may use it.
	last       fileState
	copiedOver atomic.Bool
}

// A fileState tells who has written the database's file. SQLite does so only in a checkpoint, which moves the log.
type fileState struct {
	modified time.Time
	log      struct{ frames, checkpointed, commits int }
}

func (f *sqliteFiles) hold(db *sql.DB) (err error) {
	ctx := context.Background()
	if f.keeper, err = db.Conn(ctx); err != nil {
		return err
	}
	// The first read opens the log, which lies beside the file that a link leads to.
	if _, err := f.keeper.ExecContext(ctx, `SELECT count(*) FROM sqlite_schema`); err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(f.path)
	if err != nil {
		return err
	}
	f.opened = map[string]os.FileInfo{}
	for _, name := range []string{f.path, target + "-wal"} {
		if f.opened[name], err = os.Stat(name); err != nil {
			return err
		}
	}
	return nil
}

// detectOverwrite finds out whether the file was written with no checkpoint.
// No write of this process may be under way.
func (f *sqliteFiles) detectOverwrite() {
	var now fileState
	var busy bool
	// The log is read before the file, so another program's checkpoint can pass for an overwrite only while it runs.
	err := f.keeper.QueryRowContext(context.Background(), `PRAGMA wal_checkpoint(NOOP)`).
		Scan(&busy, &now.log.frames, &now.log.checkpointed)
	countErr := f.keeper.QueryRowContext(context.Background(), `PRAGMA data_version`).Scan(&now.log.commits)
	info, statErr := os.Stat(f.path)
	if errors.Join(err, countErr, statErr) != nil || busy {
		return // The call that follows meets the same trouble.
	}
	now.modified = info.ModTime()
	copiedOver := !f.last.modified.IsZero() && !now.modified.Equal(f.last.modified) && now.log == f.last.log
	f.copiedOver.Store(copiedOver)
	if !copiedOver {
		f.last = now
	}
}

func (f *sqliteFiles) check() error {
	for path, opened := range f.opened {
		found, err := os.Stat(path)
		replaced := err == nil && !os.SameFile(opened, found)
		if errors.Is(err, fs.ErrNotExist) || replaced || f.copiedOver.Load() {
			return ErrFileLost
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *sqliteFiles) close() error {
	if f.keeper == nil {
		return nil
	}
	if err := f.keeper.Close(); !errors.Is(err, sql.ErrConnDone) {
		return err
	}
	return nil
}
