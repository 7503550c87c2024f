package audit

import (
	"context"
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/pierrec/lz4/v4"

	"pdp/internal/audit/journal"
	"pdp/internal/store"
)

const (
	// batchBytes bounds what a lookup has to unpack to find one record.
	batchBytes = 256 << 10
	// batchSpan bounds the milliseconds between a batch's records, and so the
	// batches in which a record of a known time can lie.
	batchSpan = 2000
	// maxUnpacked is more than any batch that we write.
	maxUnpacked = batchBytes + 2*journal.MaxEntry
)

// A batcher gathers entries into one batch after another, in the same memory.
type batcher struct {
	packed      []byte
	compressed  []byte
	keys        map[int64]struct{}
	first, last int64
}

// fits reports whether an entry may join the batch.
func (b *batcher) fits(e entry) bool {
	at := millisOf(e.id())
	return len(b.packed) == 0 || len(b.packed)+len(e) <= batchBytes && max(b.last, at)-min(b.first, at) <= batchSpan
}

func (b *batcher) add(e entry) {
	at := millisOf(e.id())
	if len(b.packed) == 0 {
		b.first, b.last = at, at
	}
	if b.keys == nil {
		b.keys = map[int64]struct{}{}
	}
	b.first, b.last = min(b.first, at), max(b.last, at)
	b.packed = append(binary.AppendUvarint(b.packed, uint64(len(e))), e...)
	for key := range e.filedKeys() {
		b.keys[key] = struct{}{}
	}
}

// take returns the batch and starts the next.
func (b *batcher) take() store.Batch {
	batch := store.Batch{
		ID:      store.FirstBatchID(b.last) + rand.Int64N(store.FirstBatchID(1)), //nolint:gosec // A clash only makes the write be tried again.
		FirstAt: b.first, Data: b.compress(), Keys: slices.Sorted(maps.Keys(b.keys)),
	}
	b.packed = b.packed[:0]
	clear(b.keys)
	return batch
}

// Commit stores the record if and only if the transaction that it tells of commits.
func (r *Record) Commit(ctx context.Context, tx *store.Tx) error {
	r.Revision = tx.Revision()
	e, err := r.appendEntry(nil)
	if err != nil {
		return err
	}
	var b batcher
	b.add(e)
	return tx.Audit(ctx, b.take())
}

// compress returns the length of the entries, and then an LZ4 block of them.
func (b *batcher) compress() []byte {
	b.compressed = slices.Grow(b.compressed, binary.MaxVarintLen64+lz4.CompressBlockBound(len(b.packed)))
	data := b.compressed[:cap(b.compressed)]
	start := binary.PutUvarint(data, uint64(len(b.packed)))
	size, _ := lz4.CompressBlock(b.packed, data[start:], nil) // It cannot fail with that much room.
	return slices.Clone(data[:start+size])
}

func unpack(data []byte) (entries []entry, _ error) {
	total, start := binary.Uvarint(data)
	if start <= 0 || total > maxUnpacked {
		return nil, errBadEntry
	}
	packed := make([]byte, total)
	if size, err := lz4.UncompressBlock(data[start:], packed); err != nil || size != len(packed) {
		return nil, errBadEntry
	}
	for len(packed) > 0 {
		size, n := binary.Uvarint(packed)
		if n <= 0 || size > uint64(len(packed)-n) || !entry(packed[n:][:size]).valid() { //nolint:gosec // Not negative.
			return nil, errBadEntry
		}
		entries, packed = append(entries, packed[n:][:size]), packed[n:][size:]
	}
	return entries, nil
}

// keysOf returns the keys under which a batch of these entries is filed.
func keysOf(entries []entry) (keys []int64) {
	for _, e := range entries {
		keys = slices.AppendSeq(keys, e.filedKeys())
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
