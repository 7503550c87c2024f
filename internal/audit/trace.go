package audit

import (
	"strings"

	"pdp/internal/policy/mask"
	"pdp/internal/text/visible"
)

// A Trace ties a record to the request that caused it.
type Trace struct {
	TraceID       string `json:"traceId,omitzero"`
	SpanID        string `json:"spanId,omitzero"`
	CorrelationID string `json:"correlationId,omitzero"`
}

// ParseTrace reads a W3C traceparent, which it ignores if it is malformed, and a correlation id.
func ParseTrace(traceparent, correlationID string) (t Trace) {
	t.CorrelationID = strings.ToValidUTF8(correlationID, "\uFFFD")
	version, rest, _ := strings.Cut(strings.ToLower(traceparent), "-")
	trace, rest, _ := strings.Cut(rest, "-")
	span, _, hasFlags := strings.Cut(rest, "-")
	isID := func(id string, size int) bool {
		return len(id) == size && strings.Trim(id, "0123456789abcdef") == "" && strings.Trim(id, "0") != ""
	}
	if hasFlags && len(version) == 2 && version != "ff" && isID(trace, 32) && isID(span, 16) {
		t.TraceID, t.SpanID = trace, span
	}
	return t
}

// Masked returns the trace as a record keeps it.
func (t Trace) Masked(masker mask.Masker) Trace {
	const maxCorrelationID = 512
	t.CorrelationID = visible.Clip(masker.Text(t.CorrelationID), maxCorrelationID)
	return t
}
