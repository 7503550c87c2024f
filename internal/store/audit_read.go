package store

import (
	"context"
	"database/sql"
)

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
