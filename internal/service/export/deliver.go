package export

import (
	"context"
	"errors"

	"github.com/google/uuid"
	"go.uber.org/zap"

	"pdp/internal/audit"
	"pdp/internal/service/export/otlp"
)

// maxRequest is more records than one step reads.
const maxRequest = 1 << 14

// progress is what attempts have achieved past the stored position.
// Without it, a collector that fails now and then would get the same requests for ever.
type progress struct {
	// settled records need not be sent again.
	settled map[uuid.UUID]bool
	// perRequest is halved when the content of a request is refused, and doubled when it is taken.
	perRequest int
	// stoodIn is the last record for which the collector has taken a stand-in.
	stoodIn uuid.UUID
}

func noProgress() progress { return progress{settled: map[uuid.UUID]bool{}, perRequest: maxRequest} }

// deliver returns nil once the collector has each record, or has refused it for good.
func (e *Exporter) deliver(ctx context.Context, records []audit.Found) error {
	var logs []otlp.Log
	for _, found := range records {
		if e.settled[found.ID] {
			continue
		}
		if l, unreadable := otlp.LogOf(found); unreadable == nil {
			logs = append(logs, l)
			continue
		}
		if err := e.standIn(ctx, found.ID); err != nil {
			return err
		}
		e.passOver(found.ID, errors.New("the record cannot be read"))
	}
	for len(logs) > 0 {
		done, err := e.offer(ctx, logs[:min(len(logs), e.perRequest)])
		if err != nil {
			return err
		}
		logs = logs[done:]
	}
	return nil
}

// offer sends records, and returns how many of them are settled.
func (e *Exporter) offer(ctx context.Context, logs []otlp.Log) (done int, _ error) {
	err := e.send(ctx, logs)
	if refusal, isRefusal := errors.AsType[*otlp.Refusal](err); isRefusal && refusal.OfContent {
		switch {
		case len(logs) > 1:
			e.perRequest = len(logs) / 2
			return 0, nil
		case e.stoodIn != logs[0].ID:
			// The record is at fault only if it is refused both before and after the collector has taken something.
			return 0, e.standIn(ctx, logs[0].ID)
		}
		e.passOver(logs[0].ID, err)
		return 1, nil
	}
	dropped := 0
	if partly, isPartly := errors.AsType[*otlp.PartlyTaken](err); isPartly {
		dropped = min(partly.Dropped, len(logs))
		e.Log.Error("the collector has dropped some audit records of a request", zap.Int("count", dropped),
			zap.Stringer("first", logs[0].ID), zap.Stringer("last", logs[len(logs)-1].ID))
	} else if err != nil {
		return 0, err
	}
	e.Counters.Refused.Add(int64(dropped))
	e.Counters.Sent.Add(int64(len(logs) - dropped))
	for i := range logs {
		e.settled[logs[i].ID] = true
	}
	e.perRequest = min(2*e.perRequest, maxRequest)
	return len(logs), nil
}

func (e *Exporter) standIn(ctx context.Context, id uuid.UUID) error {
	err := e.send(ctx, []otlp.Log{otlp.StandIn(id, e.Now())})
	if err == nil {
		e.stoodIn = id
	}
	return err
}

func (e *Exporter) passOver(id uuid.UUID, cause error) {
	e.settled[id] = true
	e.Counters.Refused.Add(1)
	e.Log.Error("an audit record cannot be exported, and is passed over", zap.Stringer("id", id), zap.Error(cause))
}

func (e *Exporter) send(ctx context.Context, logs []otlp.Log) error {
	if err := e.turn.keep(ctx, e.turn.state.Sent); err != nil {
		return err
	}
	return e.client.Send(ctx, logs)
}
