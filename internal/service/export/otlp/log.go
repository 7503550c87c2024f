package otlp

import (
	"context"
	"strings"
	"time"

	"github.com/google/uuid"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/log"
	"go.opentelemetry.io/otel/trace"

	"pdp/internal/audit"
	"pdp/internal/policy"
)

// A Log is an audit record as OpenTelemetry has it.
type Log struct {
	ID     uuid.UUID
	record log.Record
	trace  audit.Trace
}

// LogOf converts a record. It leaves out what only admins may see.
func LogOf(found audit.Found) (Log, error) {
	found, err := found.WithoutResult()
	if err != nil {
		return Log{}, err
	}
	r, err := found.Record()
	if err != nil {
		return Log{}, err
	}
	severity := log.SeverityInfo
	if r.Decision == policy.Deny.String() || r.Event == audit.HookOverride {
		severity = log.SeverityWarn
	}
	l := newLog(r.ID, string(r.Event), r.Time, severity, string(found.JSON))
	l.trace = r.Trace
	l.record.AddAttributes(attribute.String("log.record.uid", r.ID.String()))
	for _, field := range [][2]string{
		{"pdp.decision", r.Decision}, {"pdp.source", string(r.Source)}, {"pdp.caller", r.Caller},
		{"pdp.agent", r.AgentName}, {"pdp.thread", r.ThreadID}, {"pdp.tool", r.ToolName},
		{"pdp.approved_by", r.ApprovedBy},
	} {
		if field[1] != "" {
			l.record.AddAttributes(attribute.String(field[0], field[1]))
		}
	}
	return l, nil
}

// StandIn tells of a record that cannot be sent. It has nothing of it but the id, not even its time,
// which may be what the collector objects to.
func StandIn(id uuid.UUID, now time.Time) Log {
	l := newLog(id, "RecordNotExported", now, log.SeverityError,
		"An audit record could not be exported. To read it: pdp audit --json --id "+id.String())
	l.record.AddAttributes(attribute.String("pdp.record", id.String()))
	return l
}

func newLog(id uuid.UUID, event string, at time.Time, severity log.Severity, body string) Log {
	l := Log{ID: id}
	l.record.SetEventName("pdp." + event)
	l.record.SetTimestamp(at)
	l.record.SetSeverity(severity)
	l.record.SetSeverityText(severity.String())
	l.record.SetBody(attribute.StringValue(strings.ToValidUTF8(body, "\uFFFD")))
	// Not every log system keeps the event's name.
	l.record.AddAttributes(attribute.String("pdp.event", event))
	return l
}

// withTrace returns the context from which a logger takes the record's trace.
func (l *Log) withTrace(ctx context.Context) context.Context {
	// A record without a trace gets the zero ids, which mean none.
	traceID, _ := trace.TraceIDFromHex(l.trace.TraceID)
	spanID, _ := trace.SpanIDFromHex(l.trace.SpanID)
	return trace.ContextWithSpanContext(ctx,
		trace.NewSpanContext(trace.SpanContextConfig{TraceID: traceID, SpanID: spanID}))
}
