package audit

import (
	"context"
	"maps"
	"time"

	"go.uber.org/zap"

	"pdp/internal/audit/journal"
	"pdp/internal/store"
)

// Drain moves the journal's records to the store. Only one goroutine may call it at a time.
func (r *Recorder) Drain(ctx context.Context) error {
	pending := r.journal.Pending()
	maps.DeleteFunc(r.stored, func(name string, _ int64) bool { return len(pending) > 0 && name != pending[0].Name })
	for _, segment := range pending {
		if err := r.drainSegment(ctx, segment); err != nil {
			// A commit that failed for us may have gone through, so only the store knows the place.
			clear(r.stored)
			return err
		}
	}
	return r.journal.Release()
}

func (r *Recorder) drainSegment(ctx context.Context, segment journal.Segment) (err error) {
	// After a damaged stretch, we are further than the store.
	at := segment.Consumed
	if _, sure := r.stored[segment.Name]; !sure {
		if at, err = r.sink.SegmentEnd(ctx, segment.Name); err != nil {
			return err
		}
		r.stored[segment.Name] = at
		r.journal.Consume(segment.Name, at)
	}
	for at < segment.Size {
		stretch, err := r.journal.Read(segment, at)
		if err != nil {
			return err
		}
		pause := func() {}
		if keepingUp := stretch.End == segment.Size; keepingUp {
			pause = giveWay
		}
		pause()
		batches, err := r.batcher.batchesOf(stretch)
		if err != nil {
			return err
		}
		pause()
		if len(batches) > 0 {
			if err := r.sink.AppendBatches(ctx, r.journal.Replica(), segment.Name, r.stored[segment.Name], batches, pause); err != nil {
				return err
			}
			r.stored[segment.Name] = stretch.End
		}
		if stretch.Damaged > 0 {
			r.log.Warn("passed over a torn or damaged part of the audit journal", zap.String("file", segment.Name), zap.Int64("bytes", stretch.Damaged))
		}
		at = stretch.End
		r.journal.Consume(segment.Name, at)
	}
	return nil
}

// giveWay lets a server with one core answer between two steps. A mere yield would not poll the network.
func giveWay() { time.Sleep(100 * time.Microsecond) }

func (b *batcher) batchesOf(stretch journal.Stretch) (batches []store.Batch, _ error) {
	for i, next := range stretch.Entries {
		if !entry(next.Data).valid() {
			return nil, errBadEntry
		}
		b.add(next.Data)
		last := i == len(stretch.Entries)-1
		if last || !entry(stretch.Entries[i+1].Data).valid() || !b.fits(stretch.Entries[i+1].Data) {
			batch := b.take()
			if batch.SegmentEnd = next.End; last {
				batch.SegmentEnd = stretch.End
			}
			batches = append(batches, batch)
		}
	}
	return batches, nil
}
