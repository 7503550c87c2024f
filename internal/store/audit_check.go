package store

import (
	"context"
	"database/sql"
	"slices"
)

// An IndexCheck tells whether searches would find batches. It is quickest if they come in the order of their chain.
type IndexCheck struct {
	store *Store
	// listed has the short keys that were read last, by batch.
	listed map[int64][]shortKey
}

// CheckIndex starts a check.
func (s *Store) CheckIndex() *IndexCheck { return &IndexCheck{store: s} }

// Finds reports whether each of the keys leads to the batch.
func (c *IndexCheck) Finds(ctx context.Context, batch int64, keys []int64) (bool, error) {
	if c.listed[batch] == nil {
		if found, err := c.hasRows(ctx, batch, keys); found || err != nil {
			return found, err
		}
		if err := c.readAround(ctx, batch); err != nil {
			return false, err
		}
	}
	listed := map[shortKey]bool{}
	for _, k := range c.listed[batch] {
		listed[k] = true
	}
	return !slices.ContainsFunc(keys, func(key int64) bool { return !listed[shortKeyOf(key)] }), nil
}

func (c *IndexCheck) hasRows(ctx context.Context, batch int64, keys []int64) (bool, error) {
	for chunk := range slices.Chunk(keys, keysAtOnce) {
		count, err := value[int](ctx, c.store,
			`SELECT count(*) FROM audit_keys WHERE batch = $1 AND key IN (`+numbers(chunk, "", "")+`)`, batch)
		if err != nil || count != len(chunk) {
			return false, err
		}
	}
	return true, nil
}

// readAround reads the short keys of a batch, and with them those of the groups that span it.
func (c *IndexCheck) readAround(ctx context.Context, batch int64) error {
	c.listed = map[int64][]shortKey{}
	waiting, err := first(ctx, c.store, scanListing,
		`SELECT batch, short_keys FROM audit_waiting WHERE batch = $1`, batch)
	if err != nil {
		return err
	}
	if waiting != nil {
		c.listed[batch] = slices.Collect(waiting.all())
		return nil
	}
	groups, err := all(ctx, c.store, scanGroup,
		`SELECT first_batch, last_batch FROM audit_pages WHERE page = 0 AND last_batch >= $1 AND first_batch <= $1`,
		batch)
	for i := 0; i < len(groups) && err == nil; i++ {
		err = c.readGroup(ctx, groups[i])
	}
	return err
}

// A batchGroup is the span of the ids of the batches that share pages.
type batchGroup struct{ first, last int64 }

func scanGroup(rows *sql.Rows, g *batchGroup) error { return rows.Scan(&g.first, &g.last) }

func scanPage(rows *sql.Rows, p *indexPage) error {
	return rows.Scan(&p.number, &p.lastBatch, &p.listings)
}

// readGroup counts only what a search would see: a short key on its own page, of a batch within the group's span.
func (c *IndexCheck) readGroup(ctx context.Context, g batchGroup) error {
	pages, err := all(ctx, c.store, scanPage,
		`SELECT page, last_batch, listings FROM audit_pages WHERE last_batch = $1`, g.last)
	for _, p := range pages {
		for l := range p.all() {
			for k := range l.all() {
				if k.page() == p.number && l.batch >= g.first {
					c.listed[l.batch] = append(c.listed[l.batch], k)
				}
			}
		}
	}
	return err
}
