package audit

import (
	"context"
	"maps"

	"go.uber.org/zap"

	"pdp/internal/audit/journal"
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
		batches, err := batchesOf(stretch)
		if err != nil {
			return err
		}
		if len(batches) > 0 {
			err := r.sink.AppendBatches(ctx, r.journal.Replica(), segment.Name, r.stored[segment.Name], batches)
			if err != nil {
				return err
			}
			r.stored[segment.Name] = stretch.End
		}
		if stretch.Damaged > 0 {
			r.log.Warn("passed over a torn or damaged part of the audit journal",
				zap.String("file", segment.Name), zap.Int64("bytes", stretch.Damaged))
		}
		at = stretch.End
		r.journal.Consume(segment.Name, at)
	}
	return nil
}
