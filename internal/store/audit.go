package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// SharedChain holds the records that are written with the change that they tell of.
const SharedChain = "changes"

const (
	batchRandomBits = 20
	batchColumns    = `b.id, b.first_at, b.chain, b.seq, b.previous, b.digest, b.data`
	// keysAtOnce bounds the length of a statement.
	keysAtOnce = 2000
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
	// Keys are what the batch is filed under. They are not read back.
	Keys []int64
	// SegmentEnd is the place in its journal file where the batch ends. It is not read back.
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

// A Chain is the end of one replica's batches. Seq is 0 for batches whose chain has no head.
type Chain struct {
	Name string
	Seq  int64
	Hash []byte
}

var errMoved = errors.New("the store has another part of this journal file than expected")

// SegmentEnd returns how much of a journal file the store has.
func (s *Store) SegmentEnd(ctx context.Context, segment string) (int64, error) {
	return fetch(ctx, s, callTimeout, func(ctx context.Context) (int64, error) {
		return segmentEnd(ctx, s.db, segment)
	})
}

func segmentEnd(ctx context.Context, q querier, segment string) (end int64, _ error) {
	err := q.QueryRowContext(ctx, `SELECT coalesce(max(segment_end), 0) FROM audit_batches WHERE segment = $1`,
		segment).Scan(&end)
	return end, unavailable(err)
}

// AppendBatches adds the part of a journal file that starts at from, unless
// the store's copy ends elsewhere. That makes delivery exactly once.
func (s *Store) AppendBatches(ctx context.Context, chain, segment string, from int64, batches []Batch) error {
	return s.transact(ctx, bulkTimeout, func(ctx context.Context, tx *Tx) error {
		end, err := tx.lockChain(ctx, chain)
		if err != nil {
			return err
		}
		stored, err := segmentEnd(ctx, tx.tx, segment)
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
	end, err := t.lockChain(ctx, SharedChain)
	if err != nil {
		return err
	}
	return t.extend(ctx, end, sql.NullString{}, []Batch{batch})
}

func (t *Tx) lockChain(ctx context.Context, name string) (Chain, error) {
	end := Chain{Name: name}
	err := t.tx.QueryRowContext(ctx, `INSERT INTO audit_chains (chain, seq, hash) VALUES ($1, 0, $2)
		ON CONFLICT (chain) DO UPDATE SET chain = excluded.chain RETURNING seq, hash`, name,
		chainStart()).Scan(&end.Seq, &end.Hash)
	return end, unavailable(err)
}

// chainStart is the Previous of a chain's first batch.
func chainStart() []byte { return make([]byte, sha256.Size) }

// StartsChain reports whether the batch claims to have none before it.
func (b *Batch) StartsChain() bool { return b.Seq == 1 && slices.Equal(b.Previous, chainStart()) }

func (t *Tx) extend(ctx context.Context, end Chain, segment sql.NullString, batches []Batch) error {
	for _, b := range batches {
		digest := sha256.Sum256(b.Data)
		b.Chain, b.Seq, b.Previous, b.Digest = end.Name, end.Seq+1, end.Hash, digest[:]
		if _, err := t.exec(ctx,
			`INSERT INTO audit_batches (id, first_at, chain, seq, segment, segment_end, previous, digest, data)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`, b.ID, b.FirstAt, b.Chain, b.Seq, segment, b.SegmentEnd,
			b.Previous, b.Digest, b.Data); err != nil {
			return err
		}
		suffix := "," + strconv.FormatInt(b.ID, 10) + ")"
		for keys := range slices.Chunk(b.Keys, keysAtOnce) {
			if _, err := t.exec(ctx,
				`INSERT INTO audit_keys (key, batch) VALUES `+numbers(keys, "(", suffix)); err != nil {
				return err
			}
		}
		end.Seq, end.Hash = b.Seq, b.Hash()
	}
	_, err := t.exec(ctx, `UPDATE audit_chains SET seq = $1, hash = $2 WHERE chain = $3`, end.Seq, end.Hash, end.Name)
	return err
}

// numbers spells integers into a statement, which both databases take much faster than as many parameters.
func numbers(values []int64, prefix, suffix string) string {
	var list strings.Builder
	for i, value := range values {
		if i > 0 {
			list.WriteByte(',')
		}
		list.WriteString(prefix + strconv.FormatInt(value, 10) + suffix)
	}
	return list.String()
}

// RemoveBatches removes the leading batches of a chain with their Keys. The last
// stays without its data, as the link that the rest of the chain hangs from.
func (s *Store) RemoveBatches(ctx context.Context, batches []Batch) error {
	if len(batches) == 0 {
		return nil
	}
	last := batches[len(batches)-1]
	return s.transact(ctx, bulkTimeout, func(ctx context.Context, tx *Tx) error {
		for _, b := range batches {
			for keys := range slices.Chunk(b.Keys, keysAtOnce) {
				statement := `DELETE FROM audit_keys WHERE batch = $1 AND key IN (` + numbers(keys, "", "") + `)`
				if _, err := tx.exec(ctx, statement, b.ID); err != nil {
					return err
				}
			}
		}
		if _, err := tx.exec(ctx, `DELETE FROM audit_batches WHERE chain = $1 AND seq < $2`, last.Chain,
			last.Seq); err != nil {
			return err
		}
		_, err := tx.exec(ctx, `UPDATE audit_batches SET data = NULL WHERE id = $1`, last.ID)
		return err
	})
}
