package store

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"time"
)

// A Counter names a count. Its fields are those of policy.Counter.
type Counter struct{ Per, Subject, ID string }

// A Count is a row of the counts table.
type Count struct {
	Counter
	Owner, Pattern string
	Window         time.Duration
	Limit          int
	// Expiries say when each call leaves the window, newest first. Some may have left it.
	Expiries []time.Time
}

func (c Count) size() int { return 8 * len(c.Expiries) }

const countColumns = `per, subject, id, owner, pattern, window_ms, max_calls, expiries`

func scanCount(rows *sql.Rows, c *Count) error {
	var window int64
	var expiries []byte
	err := rows.Scan(&c.Per, &c.Subject, &c.ID, &c.Owner, &c.Pattern, &window, &c.Limit, &expiries)
	if err == nil {
		c.Window = time.Duration(window) * time.Millisecond
		c.Expiries, err = unpackTimes(expiries)
	}
	return err
}

// packTimes writes each time as the milliseconds from the one before it, which takes about three bytes.
func packTimes(times []time.Time) (packed []byte) {
	var last int64
	for _, t := range times {
		packed, last = binary.AppendVarint(packed, t.UnixMilli()-last), t.UnixMilli()
	}
	return packed
}

func unpackTimes(packed []byte) (times []time.Time, _ error) {
	for last := int64(0); len(packed) > 0; {
		step, length := binary.Varint(packed)
		if length <= 0 {
			return nil, errors.New("a stored count is damaged")
		}
		last, packed = last+step, packed[length:]
		times = append(times, time.UnixMilli(last).UTC())
	}
	return times, nil
}

func readCount(ctx context.Context, from source, c Counter) (*Count, error) {
	return first(ctx, from, scanCount,
		`SELECT `+countColumns+` FROM counts WHERE per = $1 AND subject = $2 AND id = $3`, c.Per, c.Subject, c.ID)
}

// Count returns a count, or nil if there is none.
func (s *Store) Count(ctx context.Context, c Counter) (*Count, error) { return readCount(ctx, s, c) }

// Count is Store.Count inside the transaction.
func (t *Tx) Count(ctx context.Context, c Counter) (*Count, error) { return readCount(ctx, t, c) }

// ChangeCounts runs work while no replica can change some counters. It takes no lock that an Update needs.
func (s *Store) ChangeCounts(ctx context.Context, counters []Counter, work func(context.Context, *Tx) error) error {
	locks := make([]int64, len(counters))
	for i, c := range counters {
		locks[i] = int64(crc32.ChecksumIEEE([]byte(c.Per+c.Subject+c.ID)) >> 1)
	}
	// Two counters may share a lock, so it is the locks that all replicas must take in one order.
	slices.Sort(locks)
	return s.transact(ctx, callTimeout, func(ctx context.Context, tx *Tx) error {
		for _, lock := range slices.Compact(locks) {
			tx.exec(ctx, s.dialect.lockCounter, lock)
		}
		return work(ctx, tx)
	})
}

// PutCount stores a count, or deletes one that has no calls. A count keeps its first owner.
func (t *Tx) PutCount(ctx context.Context, c *Count) error {
	if len(c.Expiries) == 0 {
		t.exec(ctx, `DELETE FROM counts WHERE per = $1 AND subject = $2 AND id = $3`, c.Per, c.Subject, c.ID)
		return t.err
	}
	t.exec(ctx, `INSERT INTO counts (`+countColumns+`, expires_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
		ON CONFLICT (per, subject, id) DO UPDATE SET max_calls = $7, expiries = $8, expires_at = $9`,
		c.Per, c.Subject, c.ID, c.Owner, []byte(c.Pattern), c.Window.Milliseconds(), c.Limit, packTimes(c.Expiries),
		c.Expiries[0].UnixMilli())
	return t.err
}

// CountsOwned says how many of an owner's counts have a call in their window.
func (t *Tx) CountsOwned(ctx context.Context, owner string, now time.Time) (int, error) {
	return value[int](ctx, t, `SELECT count(*) FROM counts WHERE owner = $1 AND expires_at > $2`,
		owner, now.UnixMilli())
}

// A CountFilter selects the counts of one subject. The zero value selects all counts.
type CountFilter struct{ Per, Subject string }

// where is a condition on $1 and $2. Each case has its own, so that the first can use the primary key.
func (f CountFilter) where() string {
	if f.Per != "" {
		return `per = $1 AND subject = $2`
	}
	return `$1 = '' AND $2 = ''`
}

// Counts lists those that have a call in their window, in the order of their counters.
func (s *Store) Counts(
	ctx context.Context, f CountFilter, now time.Time, after Counter, limit int,
) (_ []Count, more bool, _ error) {
	return page(ctx, s, limit, scanCount, `SELECT `+countColumns+` FROM counts
		WHERE `+f.where()+` AND expires_at + 0 > $3 AND (per, subject, id) > ($4, $5, $6)
		ORDER BY per, subject, id LIMIT $7`, f.Per, f.Subject, now.UnixMilli(), after.Per, after.Subject, after.ID)
}

// ClearCounts deletes counts, and tells finish how many had a call in their window. It commits if that returns nil.
func (s *Store) ClearCounts(
	ctx context.Context, f CountFilter, now time.Time, finish func(ctx context.Context, tx *Tx, cleared int) error,
) error {
	return s.transact(ctx, bulkTimeout, func(ctx context.Context, tx *Tx) error {
		// A call that has read a count must not write it back after it is cleared.
		tx.exec(ctx, s.dialect.lockAllCounters)
		tx.head, _ = s.readHead(ctx, tx, "") // The transaction keeps the error.
		cleared := tx.exec(ctx, `DELETE FROM counts WHERE `+f.where()+` AND expires_at > $3`,
			f.Per, f.Subject, now.UnixMilli())
		// A replica whose clock is behind may still see the others.
		tx.exec(ctx, `DELETE FROM counts WHERE `+f.where(), f.Per, f.Subject)
		return finish(ctx, tx, cleared)
	})
}

// ForgetCounts removes the counts and the open asks that had expired before a time.
func (s *Store) ForgetCounts(ctx context.Context, before time.Time) error {
	expired := ` WHERE expires_at < $1 LIMIT 1000` + s.dialect.skipLocked
	return s.deleteInBatches(ctx, before,
		`DELETE FROM counts WHERE (per, subject, id) IN (SELECT per, subject, id FROM counts`+expired+`)`,
		`DELETE FROM open_asks WHERE id IN (SELECT id FROM open_asks`+expired+`)`)
}
