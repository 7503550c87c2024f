package store

import (
	"context"
	"database/sql"
	"time"
)

// A Tx is a transaction. Like a bufio.Writer it keeps its first failure: every later statement is
// skipped and reports that failure, and so does the commit. No error can therefore be overlooked.
type Tx struct {
	tx      *sql.Tx
	dialect *dialect
	err     error

	head   head
	author string
	now    time.Time
}

func (t *Tx) run(ctx context.Context, call func(context.Context, querier) error) error {
	if t.err == nil {
		t.err = unavailable(call(ctx, t.tx))
	}
	return t.err
}

// exec runs a statement, unless it is empty, and returns how many rows it has changed.
func (t *Tx) exec(ctx context.Context, statement string, args ...any) int {
	if t.err != nil || statement == "" {
		return 0
	}
	var changed int64
	result, err := t.tx.ExecContext(ctx, statement, args...)
	if err == nil {
		changed, err = result.RowsAffected()
	}
	t.err = unavailable(err)
	return int(changed)
}

// transact runs work in a transaction, and commits if neither it nor any statement has failed.
// Unlike Update it takes no lock, and cannot change documents.
func (s *Store) transact(ctx context.Context, timeout time.Duration, work func(context.Context, *Tx) error) error {
	return s.within(ctx, timeout, func(ctx context.Context) error {
		release, err := s.backend.admitWriter(ctx)
		if err != nil {
			return unavailable(err)
		}
		defer release()
		tx, err := s.db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
		if err != nil {
			return unavailable(err)
		}
		defer func() { _ = tx.Rollback() }()
		t := &Tx{tx: tx, dialect: &s.dialect}
		t.exec(ctx, s.dialect.limitIdling)
		if err := work(ctx, t); err != nil {
			return err
		}
		if t.err != nil {
			return t.err
		}
		if err := tx.Commit(); err != nil {
			return unavailable(err)
		}
		return unavailable(s.backend.checkFiles())
	})
}
