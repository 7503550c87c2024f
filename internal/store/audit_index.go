package store

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The index leads from a key to the batches that have it. A batch is filed in one of two ways: with a row of
// audit_keys for each key, which is the quickest to search, or by short keys, which is far cheaper to write.
const (
	// maxKeyRows is how many rows of audit_keys one transaction may add. With more keys it uses short keys.
	maxKeyRows = 128
	// batchesInGroup is how many batches wait in audit_waiting before they are put into pages.
	// A search reads all that wait, and one page of each group.
	batchesInGroup = 256
	pagesInGroup   = 256
	// keysAtOnce bounds the length of a statement.
	keysAtOnce = 2000
)

// fromWaiting selects all of audit_waiting. Its condition lets PostgreSQL pass over deleted rows that await a vacuum.
const fromWaiting = ` FROM audit_waiting WHERE batch >= (SELECT min(batch) FROM audit_waiting)`

// index files batches under their Keys.
func (t *Tx) index(ctx context.Context, batches []Batch) {
	keys := 0
	for _, b := range batches {
		keys += len(b.Keys)
	}
	if keys > maxKeyRows {
		t.addShortKeys(ctx, batches)
		return
	}
	for _, b := range batches {
		if suffix := "," + strconv.FormatInt(b.ID, 10) + ")"; len(b.Keys) > 0 {
			t.exec(ctx, `INSERT INTO audit_keys (key, batch) VALUES `+numbers(b.Keys, "(", suffix))
		}
	}
}

func (t *Tx) addShortKeys(ctx context.Context, batches []Batch) {
	for _, b := range batches {
		t.exec(ctx, `INSERT INTO audit_waiting (batch, short_keys) VALUES ($1, $2)`,
			b.ID, listingOf(b).shortKeys)
	}
	// The transaction keeps any failure.
	if waiting, _ := value[int](ctx, t, `SELECT count(*)`+fromWaiting); waiting < batchesInGroup {
		return
	}
	// If two replicas get here at once, each row goes to the one that deletes it.
	group, _ := all(ctx, t, scanListing, `DELETE`+fromWaiting+` RETURNING batch, short_keys`)
	if len(group) == 0 {
		return
	}
	slices.SortFunc(group, func(a, b listing) int { return cmp.Compare(b.batch, a.batch) })
	for _, p := range pagesOf(group) {
		t.exec(ctx, `INSERT INTO audit_pages (page, last_batch, first_batch, listings) VALUES ($1, $2, $3, $4)`,
			p.number, p.lastBatch, group[len(group)-1].batch, p.listings)
	}
}

func scanListing(rows *sql.Rows, l *listing) error { return rows.Scan(&l.batch, &l.shortKeys) }

// unindex takes batches out of the index, once the transaction has removed them.
func (t *Tx) unindex(ctx context.Context, batches []Batch) {
	for _, b := range batches {
		remove := func(keys []int64) int {
			return t.exec(ctx, `DELETE FROM audit_keys WHERE batch = $1 AND key IN (`+numbers(keys, "", "")+`)`, b.ID)
		}
		// The first key shows whether the batch has rows at all.
		if len(b.Keys) > 0 && remove(b.Keys[:1]) > 0 {
			for keys := range slices.Chunk(b.Keys[1:], keysAtOnce) {
				remove(keys)
			}
		}
	}
	// A group stays until all its batches are gone. The limit keeps the transaction short; the next takes more.
	const oldestKept = `coalesce((SELECT id FROM audit_batches WHERE data IS NOT NULL ORDER BY id LIMIT 1), $1)`
	t.exec(ctx, `DELETE FROM audit_waiting WHERE batch < `+oldestKept, int64(math.MaxInt64))
	t.exec(ctx, `DELETE FROM audit_pages WHERE last_batch IN (SELECT last_batch FROM audit_pages
		WHERE page = 0 AND last_batch < `+oldestKept+` ORDER BY last_batch LIMIT 64)`, int64(math.MaxInt64))
}

// numbers spells integers into a statement, which both databases take much faster than as many parameters.
func numbers(values []int64, prefix, suffix string) string {
	list := make([]string, len(values))
	for i, number := range values {
		list[i] = prefix + strconv.FormatInt(number, 10) + suffix
	}
	return strings.Join(list, ",")
}
