package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// A querier is the pool or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// within runs a call on the database under a time-out.
func (s *Store) within(ctx context.Context, timeout time.Duration, call func(context.Context) error) error {
	if !s.migrated.Load() {
		return unavailable(errors.New("its schema has not been checked yet"))
	}
	if err := s.dialect.checkFiles(); err != nil {
		return unavailable(err)
	}
	return timed(ctx, timeout, call)
}

// fetch is within for a call that has a result.
func fetch[T any](
	ctx context.Context, s *Store, timeout time.Duration, call func(context.Context) (T, error),
) (result T, _ error) {
	err := s.within(ctx, timeout, func(ctx context.Context) (err error) {
		result, err = call(ctx)
		return err
	})
	return result, err
}

// transact runs work in a transaction, and commits if it returns nil. Unlike
// Update it takes no lock, and cannot change documents.
func (s *Store) transact(ctx context.Context, timeout time.Duration, work func(context.Context, *Tx) error) error {
	return s.within(ctx, timeout, func(ctx context.Context) error {
		release, err := s.dialect.admitWriter(ctx)
		if err != nil {
			return unavailable(err)
		}
		defer release()
		tx, err := s.db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
		if err != nil {
			return unavailable(err)
		}
		defer func() { _ = tx.Rollback() }()
		if err := s.dialect.limitIdling(ctx, tx); err != nil {
			return unavailable(err)
		}
		if err := work(ctx, &Tx{tx: tx}); err != nil {
			return err
		}
		if err := tx.Commit(); err != nil {
			return unavailable(err)
		}
		return unavailable(s.dialect.checkFiles())
	})
}

// collect is scanAll on the pool, under a time-out.
func collect[T any](
	ctx context.Context, s *Store, scan func(*sql.Rows) (T, error), statement string, args ...any,
) ([]T, error) {
	return fetch(ctx, s, callTimeout, func(ctx context.Context) ([]T, error) {
		return scanAll(ctx, s.db, scan, statement, args...)
	})
}

var errPageFull = errors.New("the page is full")

// page is collect for at most limit rows, and fewer if they are large. The
// statement's last parameter is its LIMIT, which args leave out.
func page[T interface{ size() int }](
	ctx context.Context, s *Store, limit int, scan func(*sql.Rows) (T, error), statement string, args ...any,
) (_ []T, more bool, _ error) {
	const maxBytes = 4 << 20
	count, bytes := 0, 0
	found, err := collect(ctx, s, func(rows *sql.Rows) (item T, err error) {
		if more = count == limit || bytes > maxBytes; more {
			return item, errPageFull
		}
		item, err = scan(rows)
		count, bytes = count+1, bytes+item.size()
		return item, err
	}, statement, append(args, limit+1)...)
	return found, more, err
}

func scanAll[T any](
	ctx context.Context, q querier, scan func(*sql.Rows) (T, error), statement string, args ...any,
) (found []T, _ error) {
	rows, err := q.QueryContext(ctx, statement, args...)
	if err != nil {
		return nil, unavailable(err)
	}
	defer rows.Close()
	for rows.Next() {
		item, err := scan(rows)
		if errors.Is(err, errPageFull) {
			break
		}
		if err != nil {
			return nil, unavailable(err)
		}
		found = append(found, item)
	}
	if err := rows.Err(); err != nil {
		return nil, unavailable(err)
	}
	return found, nil
}

func scanOne[T any](rows *sql.Rows) (value T, _ error) {
	err := rows.Scan(&value)
	return value, err
}

// A turnstile admits one holder at a time, in order of arrival.
type turnstile chan struct{}

func (t turnstile) enter(ctx context.Context) (leave func(), _ error) {
	select {
	case t <- struct{}{}:
		return func() { <-t }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func toMillis(t time.Time) sql.NullInt64 {
	return sql.NullInt64{Int64: t.UnixMilli(), Valid: !t.IsZero()}
}

func fromMillis(millis sql.NullInt64) time.Time {
	if !millis.Valid {
		return time.Time{}
	}
	return time.UnixMilli(millis.Int64).UTC()
}
