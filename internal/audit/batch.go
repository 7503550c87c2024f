package audit

import (
	"context"
	"encoding/binary"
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

// batchesOf cuts a stretch of the journal into batches.
func batchesOf(stretch journal.Stretch) (batches []store.Batch, _ error) {
	var p packer
	var entries []entry
	var size int
	var first, last int64
	for i, next := range stretch.Entries {
		e := entry(next.Data)
		if !e.valid() {
			return nil, errBadEntry
		}
		at := millisOf(e.id())
		if i > 0 && (size+len(e) > batchBytes || max(last, at)-min(first, at) > batchSpan) {
			batches = append(batches, p.batch(entries, stretch.Entries[i-1].End))
			entries, size = entries[:0], 0
		}
		if len(entries) == 0 {
			first, last = at, at
		}
		first, last = min(first, at), max(last, at)
		entries = append(entries, e)
		size += len(e)
	}
	if len(entries) > 0 {
		batches = append(batches, p.batch(entries, stretch.End))
	}
	return batches, nil
}

// A packer makes batches. It keeps its buffers from one to the next, since they are many times a batch's size.
type packer struct{ packed, compressed []byte }

// batch packs entries, each behind its length. The data is the size of all that, and then an LZ4 block of it.
func (p *packer) batch(entries []entry, segmentEnd int64) store.Batch {
	room, first, last := 0, millisOf(entries[0].id()), int64(0)
	for _, e := range entries {
		room += binary.MaxVarintLen32 + len(e)
		first, last = min(first, millisOf(e.id())), max(last, millisOf(e.id()))
	}
	p.packed = slices.Grow(p.packed[:0], room)
	for _, e := range entries {
		p.packed = append(binary.AppendUvarint(p.packed, uint64(len(e))), e...)
	}
	room = lz4.CompressBlockBound(len(p.packed))
	p.compressed = slices.Grow(p.compressed[:0], room)[:room]
	size, _ := lz4.CompressBlock(p.packed, p.compressed, nil) // It cannot fail with that much room.
	data := append(binary.AppendUvarint(nil, uint64(len(p.packed))), p.compressed[:size]...)

	random := rand.Int64N(store.FirstBatchID(1)) //nolint:gosec // A clash only makes the write be tried again.
	return store.Batch{
		ID: store.FirstBatchID(last) + random, FirstAt: first,
		Data: data, Keys: keysOf(entries), SegmentEnd: segmentEnd,
	}
}

// Commit stores the record if and only if the transaction that it tells of commits.
func (r *Record) Commit(ctx context.Context, tx *store.Tx) error {
	r.Revision = tx.Revision()
	e, err := r.entry()
	if err != nil {
		return err
	}
	return tx.Audit(ctx, new(packer).batch([]entry{e}, 0))
}

// unpackedSize is the memory that the records of a batch hold on to.
func unpackedSize(data []byte) int {
	total, _ := binary.Uvarint(data)
	return int(min(total, maxUnpacked))
}

func unpack(data []byte) ([]entry, error) { return unpackInto(nil, data) }

func unpackInto(room, data []byte) (entries []entry, _ error) {
	total, start := binary.Uvarint(data)
	// No batch is empty, and LZ4 crashes if it is given no room at all.
	if start <= 0 || total == 0 || total > maxUnpacked {
		return nil, errBadEntry
	}
	packed := slices.Grow(room[:0], int(total))[:total]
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
		for i := range int(e[filedAt]) {
			keys = append(keys, e.key(i))
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
