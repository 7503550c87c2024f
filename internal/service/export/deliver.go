package export

import (
	"context"
	"errors"

	"github.com/google/uuid"
	"go.uber.org/zap"

	"pdp/internal/audit"
	"pdp/internal/service/export/otlp"
)

// deliver returns nil once the collector has each record, or has refused it for good.
func (e *Exporter) deliver(ctx context.Context, records []audit.Found) error {
	var logs []otlp.Log
	for _, found := range records {
		if e.settled[found.ID] {
			continue
		}
		if l, unreadable := otlp.LogOf(found); unreadable == nil {
			logs = append(logs, l)
		} else if err := e.giveUp(ctx, found.ID, errors.New("the record cannot be read")); err != nil {
			return err
		}
	}
	if len(logs) == 0 {
		return nil
	}
	return e.sendOrSplit(ctx, logs)
}

// sendOrSplit halves a request whose content is refused, until its parts pass or one record is left.
func (e *Exporter) sendOrSplit(ctx context.Context, logs []otlp.Log) error {
	err := e.send(ctx, logs)
	if refusal, isRefusal := errors.AsType[*otlp.Refusal](err); isRefusal && refusal.OfContent {
		if len(logs) == 1 {
			return e.giveUp(ctx, logs[0].ID, err)
		}
		if err := e.sendOrSplit(ctx, logs[:len(logs)/2]); err != nil {
			return err
		}
		return e.sendOrSplit(ctx, logs[len(logs)/2:])
	}
	dropped := 0
	if partly, isPartly := errors.AsType[*otlp.PartlyTaken](err); isPartly {
		dropped = min(partly.Dropped, len(logs))
		e.Log.Error("the collector has dropped some audit records of a request", zap.Int("count", dropped),
			zap.Stringer("first", logs[0].ID), zap.Stringer("last", logs[len(logs)-1].ID))
	} else if err != nil {
		return err
	}
	e.Counters.Refused.Add(int64(dropped))
	e.Counters.Sent.Add(int64(len(logs) - dropped))
	for i := range logs {
		e.settled[logs[i].ID] = true
	}
	return nil
}

// giveUp passes over a record, but only if the collector takes a stand-in for it.
// One that refuses that too refuses everything, which is an outage and no fault of the record.
func (e *Exporter) giveUp(ctx context.Context, id uuid.UUID, cause error) error {
	if err := e.send(ctx, []otlp.Log{otlp.StandIn(id, e.Now())}); err != nil {
		return err
	}
	e.settled[id] = true
	e.Counters.Refused.Add(1)
	e.Log.Error("an audit record cannot be exported, and is passed over", zap.Stringer("id", id), zap.Error(cause))
	return nil
}

func (e *Exporter) send(ctx context.Context, logs []otlp.Log) error {
	if err := e.turn.keep(ctx, e.turn.state.Sent); err != nil {
		return err
	}
	return e.client.Send(ctx, logs)
}
