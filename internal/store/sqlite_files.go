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
	// last belongs to whoever may write.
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

// look finds out whether the file was written with no checkpoint. No write of this process may be under way.
func (f *sqliteFiles) look() {
	var now fileState
	var busy bool
	// The log is read first, so that another program's checkpoint is at worst mistaken until it ends.
	err := f.keeper.QueryRowContext(context.Background(), `PRAGMA wal_checkpoint(NOOP)`).
		Scan(&busy, &now.log.frames, &now.log.checkpointed)
	countErr := f.keeper.QueryRowContext(context.Background(), `PRAGMA data_version`).Scan(&now.log.commits)
	info, statErr := os.Stat(f.path)
	if errors.Join(err, countErr, statErr) != nil || busy {
		return // The call that follows meets the same trouble.
	}
	now.modified = info.ModTime()
	copiedOver := !f.last.modified.IsZero() && !now.modified.Equal(f.last.modified) && now.log == f.last.log
	if f.copiedOver.Store(copiedOver); !copiedOver {
		f.last = now
	}
}

func (f *sqliteFiles) check() error {
	for path, opened := range f.opened {
		found, err := os.Stat(path)
		if errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(opened, found) || f.copiedOver.Load() {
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
