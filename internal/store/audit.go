package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"slices"
)

// SharedChain holds the records that are written with the change that they tell of.
const SharedChain = "changes"

const (
	// A batch's id is the time of its newest record, followed by this many random bits.
	batchRandomBits  = 20
	batchHeadColumns = `b.id, b.first_at, b.chain, b.seq, b.previous, b.digest`
	batchColumns     = batchHeadColumns + `, b.data`
)

// FirstBatchID returns the lowest id of a batch whose newest record has this time in milliseconds.
func FirstBatchID(millis int64) int64 { return millis << batchRandomBits }

// A Batch is audit records that are stored together. The store does not look inside.
type Batch struct {
	ID int64
	// FirstAt is the time of the oldest record, in milliseconds.
	FirstAt int64
	// Data is nil in a batch that retention has removed.
	Data []byte
	// Keys are what the batch is filed under. They are only written.
	Keys []int64
	// SegmentEnd is the place in its journal file where the batch ends. It is only written.
	SegmentEnd int64

	// The store sets the rest as it appends.
	Chain            string
	Seq              int64
	Previous, Digest []byte
}

// LastAt is the time of the newest record, in milliseconds.
func (b *Batch) LastAt() int64 { return b.ID >> batchRandomBits }

// Hash covers the batch and, through Previous, all before it in its chain.
func (b *Batch) Hash() []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "%x %q %d %d %d %x", b.Previous, b.Chain, b.Seq, b.ID, b.FirstAt, b.Digest))
	return sum[:]
}

// A Chain names the last of one replica's batches, which is its head. Seq is 0 if no head is stored.
type Chain struct {
	Name string
	Seq  int64
	Hash []byte
}

var errMoved = errors.New("the store has another part of this journal file than expected")

// SegmentEnd returns how much of a journal file the store has.
func (s *Store) SegmentEnd(ctx context.Context, segment string) (int64, error) {
	return segmentEnd(ctx, s, segment)
}

func segmentEnd(ctx context.Context, from source, segment string) (int64, error) {
	return value[int64](ctx, from,
		`SELECT coalesce(max(segment_end), 0) FROM audit_batches WHERE segment = $1`, segment)
}

// AppendBatches adds the part of a journal file that starts at from, unless
// the store's copy ends elsewhere. That makes delivery exactly once.
func (s *Store) AppendBatches(ctx context.Context, chain, segment string, from int64, batches []Batch) error {
	return s.transact(ctx, bulkTimeout, func(ctx context.Context, tx *Tx) error {
		end := tx.lockChain(ctx, chain)
		stored, err := segmentEnd(ctx, tx, segment)
		if err != nil {
			return err
		}
		if stored != from {
			return errMoved
		}
		return tx.extend(ctx, end, sql.NullString{String: segment, Valid: true}, batches)
	})
}

// Audit stores a record if and only if the transaction commits.
func (t *Tx) Audit(ctx context.Context, batch Batch) error {
	return t.extend(ctx, t.lockChain(ctx, SharedChain), sql.NullString{}, []Batch{batch})
}

// lockChain returns the head of a chain, which it starts if need be. Other writers of the chain then wait.
func (t *Tx) lockChain(ctx context.Context, name string) Chain {
	end, _ := first(ctx, t, scanChain, `INSERT INTO audit_chains (chain, seq, hash) VALUES ($1, 0, $2)
		ON CONFLICT (chain) DO UPDATE SET chain = excluded.chain RETURNING chain, seq, hash`, name, chainStart())
	return *cmp.Or(end, new(Chain)) // There is none only if the transaction has failed.
}

// chainStart is the Previous of a chain's first batch.
func chainStart() []byte { return make([]byte, sha256.Size) }

// StartsChain reports whether the batch claims to have none before it.
func (b *Batch) StartsChain() bool { return b.Seq == 1 && slices.Equal(b.Previous, chainStart()) }

// extend links batches to the end of a chain that the transaction has locked.
func (t *Tx) extend(ctx context.Context, end Chain, segment sql.NullString, batches []Batch) error {
	for _, b := range batches {
		digest := sha256.Sum256(b.Data)
		b.Chain, b.Seq, b.Previous, b.Digest = end.Name, end.Seq+1, end.Hash, digest[:]
		t.exec(ctx, `INSERT INTO audit_batches (id, first_at, chain, seq, segment, segment_end, previous, digest, data)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
			b.ID, b.FirstAt, b.Chain, b.Seq, segment, b.SegmentEnd, b.Previous, b.Digest, b.Data)
		end.Seq, end.Hash = b.Seq, b.Hash()
	}
	t.index(ctx, batches)
	t.exec(ctx, `UPDATE audit_chains SET seq = $1, hash = $2 WHERE chain = $3`, end.Seq, end.Hash, end.Name)
	return t.err
}

// RemoveBatches removes the leading batches of a chain with their Keys. The last
// stays without its data, as the link that the rest of the chain hangs from.
func (s *Store) RemoveBatches(ctx context.Context, batches []Batch) error {
	if len(batches) == 0 {
		return nil
	}
	last := batches[len(batches)-1]
	return s.transact(ctx, bulkTimeout, func(ctx context.Context, tx *Tx) error {
		tx.exec(ctx, `DELETE FROM audit_batches WHERE chain = $1 AND seq < $2`, last.Chain, last.Seq)
		tx.exec(ctx, `UPDATE audit_batches SET data = NULL WHERE id = $1`, last.ID)
		tx.unindex(ctx, batches)
		return tx.err
	})
}
