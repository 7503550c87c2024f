// Package export sends each record of the audit log to a collector, at least once. It reads from the store
// and keeps its position there, so no verdict waits for it and an outage costs no memory.
package export

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"pdp/internal/audit"
	"pdp/internal/service/export/otlp"
	"pdp/internal/store"
)

const (
	pollInterval = 500 * time.Millisecond
	maxBackoff   = 15 * time.Second
	// maxWait bounds the pause that a collector can ask for.
	maxWait = 5 * time.Minute
	// grace is how long a shutdown waits for the answer to a request, which would otherwise be sent again.
	grace = 2 * time.Second
)

// Counters are read at each scrape. They stay at zero while there is no export.
type Counters struct {
	Sent, Failures atomic.Int64
	// Refused counts records, and Gaps stretches of the log that could not be read.
	Refused, Gaps atomic.Int64
	// oldest is the time of the oldest record that this replica is trying to send, or nil.
	oldest atomic.Pointer[time.Time]
}

// Lag is the age of the oldest record that this replica is trying to send.
func (c *Counters) Lag(now time.Time) time.Duration {
	if oldest := c.oldest.Load(); oldest != nil {
		return max(0, now.Sub(*oldest))
	}
	return 0
}

// Config is what an Exporter needs.
type Config struct {
	Settings *otlp.Settings
	Store    *store.Store
	// Replica must outlast a restart, so that a replica that was killed need not wait for its own turn to end.
	Replica  string
	Counters *Counters
	Now      func() time.Time
	Log      *zap.Logger
}

// An Exporter is one replica's part in the export.
type Exporter struct {
	Config
	client *otlp.Client
	turn   turn
	progress
}

// New connects to nothing yet.
func New(ctx context.Context, c Config) (*Exporter, error) {
	client, err := otlp.New(ctx, c.Settings)
	if err != nil {
		return nil, err
	}
	// A request that starts in the first half of a turn ends within it.
	length := max(30*time.Second, 3*c.Settings.Timeout)
	return &Exporter{
		Config: c, client: client, progress: noProgress(),
		turn: turn{store: c.Store, replica: c.Replica, length: length, now: c.Now},
	}, nil
}

// Sent returns the position up to which all replicas together have exported the log.
func (e *Exporter) Sent(ctx context.Context) (audit.Position, error) {
	state, err := e.Store.Export(ctx)
	if err != nil {
		return audit.Position{}, err
	}
	return audit.ParsePosition(state.Sent)
}

// Run exports until ctx ends. It logs the start and the end of a run of failures, and each change of their cause.
func (e *Exporter) Run(ctx context.Context) {
	// The path is left out, since some services put a key there.
	e.Log.Info("exporting audit records", zap.String("collector", e.Settings.Endpoint.Host))
	lasting, cutOff := context.WithCancel(context.WithoutCancel(ctx))
	defer cutOff()
	context.AfterFunc(ctx, func() { time.AfterFunc(grace, cutOff) })
	var backoff time.Duration
	for failure := ""; ctx.Err() == nil; {
		more, err := e.step(lasting)
		pause := pollInterval
		switch {
		case ctx.Err() != nil, errors.Is(err, errOthersTurn):
		case err != nil:
			e.Counters.Failures.Add(1)
			if err.Error() != failure {
				e.Log.Error("cannot export audit records: they wait in the store", zap.Error(err))
			}
			// Another replica may have a way to the collector.
			e.turn.end(ctx)
			failure, backoff = err.Error(), min(max(2*backoff, pollInterval), maxBackoff)
			pause = backoff
			if refusal, isRefusal := errors.AsType[*otlp.Refusal](err); isRefusal {
				pause = max(pause, min(refusal.Wait, maxWait))
			}
		default:
			if failure != "" {
				e.Log.Info("audit records are exported again")
			}
			if failure, backoff = "", 0; more {
				continue
			}
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
	e.turn.end(lasting)
	_ = e.client.Close(lasting) // Nothing waits in it.
}

// step sends the next records if it is this replica's turn, and then moves the position past them.
func (e *Exporter) step(ctx context.Context) (more bool, err error) {
	defer func() {
		if err != nil && !errors.Is(err, errOthersTurn) {
			return
		}
		if e.progress = noProgress(); !more {
			e.Counters.oldest.Store(nil)
		}
	}()
	sent, err := e.turn.take(ctx)
	if err != nil {
		return false, err
	}
	from, err := audit.ParsePosition(sent)
	if err != nil {
		return false, fmt.Errorf("the position in the table audit_export is damaged: %w", err)
	}
	news, err := audit.ReadNews(ctx, e.Store, from, audit.Query{})
	if err != nil {
		return false, err
	}
	if len(news.Records) > 0 {
		e.Counters.oldest.Store(new(news.Records[0].Time()))
	}
	if err := e.deliver(ctx, news.Records); err != nil {
		return false, err
	}
	if err := e.turn.keep(ctx, news.Next.String()); err != nil {
		return false, err
	}
	for _, gap := range news.Gaps {
		e.Counters.Gaps.Add(1)
		e.Log.Error("audit records were lost before their export", zap.String("cause", gap))
	}
	return news.More, nil
}
