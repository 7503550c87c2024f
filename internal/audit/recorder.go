package audit

import (
	"context"
	"errors"
	"sync/atomic"

	"go.uber.org/zap"

	"pdp/internal/audit/journal"
	"pdp/internal/store"
)

// A Sink is the store, as a Recorder needs it.
type Sink interface {
	SegmentEnd(ctx context.Context, segment string) (int64, error)
	AppendBatches(ctx context.Context, chain, segment string, from int64, batches []store.Batch) error
	Chains(ctx context.Context) ([]store.Chain, error)
}

// A Recorder takes records without waiting on the store.
type Recorder struct {
	journal *journal.Journal
	sink    Sink
	log     *zap.Logger
	// refusing keeps a run of failed writes to one line of the log.
	refusing atomic.Bool

	// stored and failing belong to the goroutine that drains.
	// stored says how much of a segment the store has, where we are sure of it.
	stored  map[string]int64
	failing bool
	// logged has the last head that Checkpoint has logged for each chain.
	logged map[string]int64
}

// NewRecorder records through a journal, which it closes in the end.
func NewRecorder(j *journal.Journal, sink Sink, log *zap.Logger) *Recorder {
	return &Recorder{journal: j, sink: sink, log: log, stored: map[string]int64{}, logged: map[string]int64{}}
}

// Record writes records to the journal, all or none. If it fails, what they tell of must not go ahead.
func (r *Recorder) Record(records ...*Record) error {
	entries := make([][]byte, len(records))
	for i, record := range records {
		var err error
		if entries[i], err = record.entry(); err != nil {
			return err
		}
	}
	// An approval has been spent by now, so its record may pass the journal's limit.
	overdraw := records[0].ApprovedBy != ""
	err := r.journal.Append(entries, overdraw)
	if err != nil && r.refusing.CompareAndSwap(false, true) {
		r.log.Error("cannot write the audit journal, so calls are denied", zap.Error(err))
	} else if err == nil && r.refusing.CompareAndSwap(true, false) {
		r.log.Info("the audit journal takes records again")
	}
	return err
}

// Status returns the bytes that have not reached the store, and why recording fails, if it does.
func (r *Recorder) Status() (backlog int64, failure error) { return r.journal.Status() }

// Replica names this replica's chain. The name outlasts a restart on the same data folder.
func (r *Recorder) Replica() string { return r.journal.Replica() }

// Sync flushes the journal to the disk. Only one goroutine may call it.
func (r *Recorder) Sync(context.Context) {
	if err := r.journal.Sync(); err != nil {
		const message = "cannot sync the audit journal, so calls are denied until its records are in the store"
		r.log.Error(message, zap.Error(err))
	}
	r.journal.Retry()
}

// Flush is Drain for a background task: it logs the start and the end of a run of failures.
func (r *Recorder) Flush(ctx context.Context) {
	err := r.Drain(ctx)
	switch {
	case ctx.Err() != nil:
	case err != nil && !r.failing:
		r.log.Error("cannot move audit records to the store: they stay in the journal", zap.Error(err))
	case err == nil && r.failing:
		r.log.Info("audit records reach the store again")
	}
	r.failing = err != nil
}

// Close drains what it can, once the background tasks have ended. The rest waits for the next start.
func (r *Recorder) Close(ctx context.Context) error {
	err := r.journal.Stop()
	if failed := r.Drain(ctx); failed != nil {
		r.log.Warn("audit records stay in the journal until the next start", zap.Error(failed))
	} else {
		r.Checkpoint(ctx)
	}
	return errors.Join(err, r.journal.Close())
}

// Checkpoint ends the current journal file, so that it can be removed. It also logs the chains' heads, which puts
// them where someone who can rewrite the store cannot reach.
func (r *Recorder) Checkpoint(ctx context.Context) {
	r.journal.Seal()
	chains, err := r.sink.Chains(ctx)
	if err != nil {
		return // Drain has reported the outage.
	}
	for _, chain := range chains {
		own := chain.Name == r.journal.Replica() || chain.Name == store.SharedChain
		if own && r.logged[chain.Name] != chain.Seq {
			r.logged[chain.Name] = chain.Seq
			r.log.Info("audit chain head", zap.Stringer("head", headOf(chain)))
		}
	}
}
