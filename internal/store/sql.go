package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// A source is where a query runs: the Store or a Tx. Every failure of run's call becomes ErrUnavailable.
type source interface {
	run(ctx context.Context, call func(context.Context, querier) error) error
}

// A querier is the pool of connections or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func (s *Store) run(ctx context.Context, call func(context.Context, querier) error) error {
	return s.within(ctx, callTimeout, func(ctx context.Context) error { return unavailable(call(ctx, s.db)) })
}

// within runs a call under a time-out, if the database is fit for use.
func (s *Store) within(ctx context.Context, timeout time.Duration, call func(context.Context) error) error {
	if !s.migrated.Load() {
		return unavailable(errors.New("its schema has not been checked yet"))
	}
	if err := s.backend.checkFiles(); err != nil {
		return unavailable(err)
	}
	return timed(ctx, timeout, call)
}

func timed(ctx context.Context, timeout time.Duration, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return call(ctx)
}

// A scanner reads the current row into a value.
type scanner[T any] func(*sql.Rows, *T) error

func scanValue[T any](rows *sql.Rows, value *T) error { return rows.Scan(value) }

// errPageFull is how a scanner ends a query early.
var errPageFull = errors.New("the page is full")

// all returns the rows of a query.
func all[T any](ctx context.Context, from source, scan scanner[T], query string, args ...any) ([]T, error) {
	var found []T
	err := from.run(ctx, func(ctx context.Context, db querier) error {
		rows, err := db.QueryContext(ctx, query, args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var item T
			if err := scan(rows, &item); errors.Is(err, errPageFull) {
				break
			} else if err != nil {
				return err
			}
			found = append(found, item)
		}
		return rows.Err()
	})
	if err != nil {
		return nil, err
	}
	return found, nil
}

// first returns the first row of a query, or nil if there is none.
func first[T any](ctx context.Context, from source, scan scanner[T], query string, args ...any) (*T, error) {
	found, err := all(ctx, from, scan, query, args...)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], nil
}

// value returns the one value that a query selects, or the zero value if there is no row.
func value[T any](ctx context.Context, from source, query string, args ...any) (T, error) {
	found, err := first(ctx, from, scanValue[T], query, args...)
	if found == nil {
		found = new(T)
	}
	return *found, err
}

// page returns at most limit rows, and fewer if they are large. The query's
// last parameter is its LIMIT, which args leave out.
func page[T interface{ size() int }](
	ctx context.Context, from source, limit int, scan scanner[T], query string, args ...any,
) (_ []T, more bool, _ error) {
	const maxBytes = 4 << 20
	count, bytes := 0, 0
	found, err := all(ctx, from, func(rows *sql.Rows, item *T) error {
		if more = count == limit || bytes > maxBytes; more {
			return errPageFull
		}
		err := scan(rows, item)
		count, bytes = count+1, bytes+(*item).size()
		return err
	}, query, append(args, limit+1)...)
	return found, more, err
}

// Times are stored as milliseconds since 1970, and the zero time as NULL.
func toMillis(t time.Time) sql.NullInt64 {
	return sql.NullInt64{Int64: t.UnixMilli(), Valid: !t.IsZero()}
}

// A fromMillis scans a stored time.
type fromMillis struct{ into *time.Time }

func (f fromMillis) Scan(column any) error {
	var millis sql.NullInt64
	err := millis.Scan(column)
	if millis.Valid {
		*f.into = time.UnixMilli(millis.Int64).UTC()
	}
	return err
}
