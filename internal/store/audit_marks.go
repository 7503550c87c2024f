package store

import (
	"context"
	"database/sql"
)

// A Mark is a batch's place in its chain. Its id tells it from a batch that has taken that place after a restore.
// The zero value lies before the first batch.
type Mark struct {
	Seq int64 `json:"seq"`
	ID  int64 `json:"id,string"`
}

// Mark returns the batch's place.
func (b *Batch) Mark() Mark { return Mark{Seq: b.Seq, ID: b.ID} }

// Heads returns the place of the last batch of each chain.
func (s *Store) Heads(ctx context.Context) (map[string]Mark, error) {
	batches, err := all(ctx, s, func(rows *sql.Rows, b *Batch) error { return rows.Scan(&b.Chain, &b.Seq, &b.ID) },
		`SELECT c.chain, c.seq, coalesce(b.id, 0) FROM audit_chains c
		LEFT JOIN audit_batches b ON b.chain = c.chain AND b.seq = c.seq`)
	heads := make(map[string]Mark, len(batches))
	for _, b := range batches {
		heads[b.Chain] = b.Mark()
	}
	return heads, err
}

// BatchID returns the id of the batch at a place in a chain, or 0 if there is none.
func (s *Store) BatchID(ctx context.Context, chain string, seq int64) (int64, error) {
	return value[int64](ctx, s, `SELECT id FROM audit_batches WHERE chain = $1 AND seq = $2`, chain, seq)
}

// FirstSeqs returns, for each chain that has batches with this id or a higher one, the place of the first of them.
func (s *Store) FirstSeqs(ctx context.Context, fromID int64) (map[string]int64, error) {
	// The empty text keeps the planner from walking each chain's index from its start.
	batches, err := all(ctx, s, func(rows *sql.Rows, b *Batch) error { return rows.Scan(&b.Chain, &b.Seq) },
		`SELECT chain || '', min(seq) FROM audit_batches WHERE id >= $1 GROUP BY 1`, fromID)
	seqs := make(map[string]int64, len(batches))
	for _, b := range batches {
		seqs[b.Chain] = b.Seq
	}
	return seqs, err
}
