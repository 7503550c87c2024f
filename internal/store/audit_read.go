package store

import (
	"context"
	"database/sql"
	"slices"
	"strconv"
)

// A BatchFilter selects batches, newest first.
type BatchFilter struct {
	MinID, BelowID int64
	MaxFirstAt     int64
	// Keys must all be among the batch's. The first should be the rarest.
	Keys  []int64
	Limit int
}

// Batches returns the batches that a filter selects.
func (s *Store) Batches(ctx context.Context, f BatchFilter) ([]Batch, error) {
	from, id, conditions := `audit_batches b`, `b.id`, ``
	for i, key := range f.Keys {
		spelled := strconv.FormatInt(key, 10)
		if i == 0 {
			// To SQLite, CROSS JOIN says which table to start from.
			from, id, conditions = `audit_keys k CROSS JOIN audit_batches b`, `k.batch`,
				` AND b.id = k.batch AND k.key = `+spelled
		} else {
			conditions += ` AND EXISTS (SELECT 1 FROM audit_keys o WHERE o.key = ` + spelled + ` AND o.batch = k.batch)`
		}
	}
	return all(ctx, s, scanBatch,
		`SELECT `+batchColumns+` FROM `+from+` WHERE `+id+` >= $1 AND `+id+` < $2`+conditions+
			` AND b.first_at <= $3 AND b.data IS NOT NULL ORDER BY `+id+` DESC LIMIT $4`,
		f.MinID, f.BelowID, f.MaxFirstAt, f.Limit)
}

// ChainBatches returns the batches of a chain that follow a place in it, in order.
func (s *Store) ChainBatches(ctx context.Context, chain string, afterSeq int64, limit int) ([]Batch, error) {
	return all(ctx, s, scanBatch,
		`SELECT `+batchColumns+` FROM audit_batches b WHERE chain = $1 AND seq > $2 ORDER BY seq LIMIT $3`,
		chain, afterSeq, limit)
}

func scanBatch(rows *sql.Rows, b *Batch) error {
	return rows.Scan(&b.ID, &b.FirstAt, &b.Chain, &b.Seq, &b.Previous, &b.Digest, &b.Data)
}

func scanChain(rows *sql.Rows, c *Chain) error { return rows.Scan(&c.Name, &c.Seq, &c.Hash) }

// Chains returns the head of every chain.
func (s *Store) Chains(ctx context.Context) ([]Chain, error) {
	return all(ctx, s, scanChain, `SELECT chain, seq, hash FROM audit_chains ORDER BY chain`)
}

// HeadlessChains returns the chains that have batches but no head. It reads a whole index.
func (s *Store) HeadlessChains(ctx context.Context) ([]Chain, error) {
	scanName := func(rows *sql.Rows, c *Chain) error { return rows.Scan(&c.Name) }
	return all(ctx, s, scanName, `SELECT chain FROM audit_batches EXCEPT SELECT chain FROM audit_chains ORDER BY chain`)
}

// CountKeys returns how many of the keys lead to a batch.
func (s *Store) CountKeys(ctx context.Context, batch int64, keys []int64) (total int, _ error) {
	for chunk := range slices.Chunk(keys, keysAtOnce) {
		count, err := value[int](ctx, s,
			`SELECT count(*) FROM audit_keys WHERE batch = $1 AND key IN (`+numbers(chunk, "", "")+`)`, batch)
		if err != nil {
			return 0, err
		}
		total += count
	}
	return total, nil
}
