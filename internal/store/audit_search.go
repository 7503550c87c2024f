package store

import (
	"context"
	"database/sql"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
)

// A BatchFilter selects batches.
type BatchFilter struct {
	MinID, BelowID int64
	MaxFirstAt     int64
	// Keys must all be among the batch's. The first should be the rarest. Now and then a batch passes without them.
	Keys []int64
	// WithoutData are the ids, newest first, of batches whose Data the reader does not need, and so does not get.
	WithoutData []int64
}

// Batches yields the batches that a filter selects, newest first.
func (s *Store) Batches(ctx context.Context, f BatchFilter) iter.Seq2[Batch, error] {
	return func(yield func(Batch, error) bool) {
		// Most searches end early, so the first reads are small.
		const fewest, most = 4, 64
		search := batchSearch{store: s, BatchFilter: f, groupsBelow: math.MaxInt64}
		for limit := fewest; search.MinID < search.BelowID; limit = min(2*limit, most) {
			batches, err := search.next(ctx, limit)
			if err != nil {
				yield(Batch{}, err)
				return
			}
			for _, batch := range batches {
				if !yield(batch, nil) {
					return
				}
			}
		}
	}
}

// A batchSearch goes back in time by lowering its BelowID.
type batchSearch struct {
	BatchFilter
	store *Store
	// listed are the batches found by their short keys and not yet returned, newest first.
	listed []int64
	// groupsBelow is the last batch of the oldest group that has been read. No batch in another is as new.
	groupsBelow int64
	// groupsAtOnce is zero before the first read.
	groupsAtOnce int
	// rowsEnded is set once audit_keys has no more batches for the search.
	rowsEnded bool
}

// next returns at most limit batches, and moves on past them.
func (s *batchSearch) next(ctx context.Context, limit int) ([]Batch, error) {
	selection := `SELECT ` + s.columns(limit) + ` FROM audit_batches b WHERE first_at <= $1 AND data IS NOT NULL`
	if len(s.Keys) == 0 {
		batches, err := all(ctx, s.store, scanBatch, selection+` AND id >= $2 AND id < $3 ORDER BY id DESC LIMIT $4`,
			s.MaxFirstAt, s.MinID, s.BelowID, limit)
		if s.BelowID = s.MinID; len(batches) == limit {
			s.BelowID = batches[limit-1].ID
		}
		return batches, err
	}
	ids, err := s.byRows(ctx, limit)
	if err == nil {
		err = s.listAtLeast(ctx, limit)
	}
	if err != nil {
		return nil, err
	}
	ids = newestFirst(append(ids, s.listed[:min(limit, len(s.listed))]...))
	if s.BelowID = s.MinID; len(ids) >= limit {
		ids, s.BelowID = ids[:limit], ids[limit-1]
	}
	s.listed = slices.DeleteFunc(s.listed, func(id int64) bool { return id >= s.BelowID })
	if len(ids) == 0 {
		return nil, nil
	}
	return all(ctx, s.store, scanBatch,
		selection+` AND id IN (`+numbers(ids, "", "")+`) ORDER BY id DESC`, s.MaxFirstAt)
}

// columns are those to read for the next batches, which are at most limit.
func (s *batchSearch) columns(limit int) string {
	for len(s.WithoutData) > 0 && s.WithoutData[0] >= s.BelowID {
		s.WithoutData = s.WithoutData[1:]
	}
	if len(s.WithoutData) == 0 {
		return batchColumns
	}
	ids := numbers(s.WithoutData[:min(limit, len(s.WithoutData))], "", "")
	return batchHeadColumns + `, CASE WHEN b.id NOT IN (` + ids + `) THEN b.data END`
}

func newestFirst(ids []int64) []int64 {
	slices.Sort(ids)
	slices.Reverse(ids)
	return slices.Compact(ids)
}

// byRows returns the newest batches that audit_keys has for the search.
func (s *batchSearch) byRows(ctx context.Context, limit int) ([]int64, error) {
	if s.rowsEnded {
		return nil, nil
	}
	conditions := `key = ` + strconv.FormatInt(s.Keys[0], 10)
	for _, key := range s.Keys[1:] {
		conditions += ` AND EXISTS (SELECT 1 FROM audit_keys o WHERE o.key = ` + strconv.FormatInt(key, 10) +
			` AND o.batch = k.batch)`
	}
	ids, err := all(ctx, s.store, scanValue[int64],
		`SELECT batch FROM audit_keys k WHERE batch >= $1 AND batch < $2 AND `+conditions+
			` ORDER BY batch DESC LIMIT $3`, s.MinID, s.BelowID, limit)
	s.rowsEnded = len(ids) == 0
	return ids, err
}

// listAtLeast reads short keys until the first count of s.listed are sure to be the newest, or there are no more.
func (s *batchSearch) listAtLeast(ctx context.Context, count int) error {
	const fewestGroups, mostGroups = 4, 512
	// The waiting batches come first, so that one that moves into a group meanwhile is seen twice and not never.
	if s.groupsAtOnce == 0 {
		if err := s.readWaiting(ctx); err != nil {
			return err
		}
		s.groupsAtOnce = fewestGroups
	}
	for s.groupsBelow > s.MinID && (len(s.listed) < count || s.listed[count-1] < s.groupsBelow) {
		if err := s.readGroups(ctx); err != nil {
			return err
		}
		s.groupsAtOnce = min(32*s.groupsAtOnce, mostGroups)
	}
	return nil
}

// mayList is the condition that a column has the bytes of a short key. It spares the transfer of nearly all rows.
func (s *batchSearch) mayList(column string, key int64) string {
	return fmt.Sprintf(s.store.dialect.holdsBytes, column, shortKeyOf(key))
}

func (s *batchSearch) readWaiting(ctx context.Context) (err error) {
	query := `SELECT batch` + fromWaiting + ` AND batch >= $1 AND batch < $2`
	for _, key := range s.Keys {
		query += ` AND ` + s.mayList(`short_keys`, key)
	}
	s.listed, err = all(ctx, s.store, scanValue[int64], query+` ORDER BY batch DESC`, s.MinID, s.BelowID)
	return err
}

// readGroups reads the next groups. A row is a group's last batch and then, for each key, its page or null.
func (s *batchSearch) readGroups(ctx context.Context) error {
	columns := `last_batch`
	for _, key := range s.Keys {
		columns += fmt.Sprintf(`, (SELECT listings FROM audit_pages WHERE last_batch = g.last_batch AND page = %d
			AND %s)`, shortKeyOf(key).page(), s.mayList(`listings`, key))
	}
	// Every group has a page 0, which stands for it. Groups can overlap in time, since a replica can be late.
	groups, err := all(ctx, s.store, s.scanMatches, `SELECT `+columns+` FROM (
			SELECT last_batch FROM audit_pages WHERE page = 0 AND last_batch >= $1 AND last_batch < $2
			AND first_batch < $3 ORDER BY last_batch DESC LIMIT $4
		) g ORDER BY last_batch DESC`, s.MinID, s.groupsBelow, s.BelowID, s.groupsAtOnce)
	if s.groupsBelow = s.MinID; len(groups) == s.groupsAtOnce {
		s.groupsBelow = groups[len(groups)-1].lastBatch
	}
	for _, group := range groups {
		s.listed = append(s.listed, group.batches...)
	}
	s.listed = newestFirst(s.listed)
	return err
}

// groupMatches are the batches of one group that have the short keys of all that is searched for.
type groupMatches struct {
	lastBatch int64
	batches   []int64
}

func (s *batchSearch) scanMatches(rows *sql.Rows, m *groupMatches) error {
	pages, into := make([][]byte, len(s.Keys)), []any{&m.lastBatch}
	for i := range pages {
		into = append(into, &pages[i])
	}
	if err := rows.Scan(into...); err != nil {
		return err
	}
	keysFound := map[int64]int{}
	for i, key := range s.Keys {
		for l := range (indexPage{lastBatch: m.lastBatch, listings: pages[i]}).all() {
			if keysFound[l.batch] == i && l.has(shortKeyOf(key)) {
				keysFound[l.batch]++
			}
		}
	}
	for batch, count := range keysFound {
		if count == len(s.Keys) && s.MinID <= batch && batch < s.BelowID {
			m.batches = append(m.batches, batch)
		}
	}
	return nil
}
