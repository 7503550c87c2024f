package audit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"pdp/internal/hooks"
)

// A field is something that records can be filtered by.
type field struct {
	name string
	of   func(*Record) string
	// indexed fields have a key in the entry, which leads straight to the batches that hold a value.
	indexed bool
	// unfiled fields have a key in the entry but none in the store's index, because they take so many values in one
	// batch that indexing them would double its cost.
	unfiled bool
	// folded fields are compared without regard to case.
	folded bool
}

// fields come in the order in which they narrow a search, the indexed ones first. The names of the
// indexed ones are part of the stored format, and so is that decision and rule come last of them.
var fields = [...]field{
	{name: "approvalId", indexed: true, of: func(r *Record) string { return r.ApprovalID }},
	{name: "traceId", indexed: true, folded: true, of: func(r *Record) string { return r.TraceID }},
	{name: "correlationId", indexed: true, of: func(r *Record) string { return r.CorrelationID }},
	{name: "threadId", indexed: true, of: func(r *Record) string { return r.ThreadID }},
	{name: "hookFailed", indexed: true, of: func(r *Record) string {
		if slices.ContainsFunc(r.Hooks, func(run hooks.Run) bool { return run.Outcome.Failed() }) {
			return "true"
		}
		return ""
	}},
	{name: "shadow", indexed: true, of: func(r *Record) string {
		if r.Shadow == nil {
			return ""
		}
		return "true"
	}},
	{name: "hook", indexed: true, of: func(r *Record) string { return r.Hook }},
	{name: "agentName", indexed: true, of: func(r *Record) string { return r.AgentName }},
	{name: "toolName", indexed: true, folded: true, of: func(r *Record) string { return r.ToolName }},
	{name: "event", indexed: true, folded: true, of: func(r *Record) string { return string(r.Event) }},
	{name: "caller", indexed: true, of: func(r *Record) string { return r.Caller }},
	{name: "runMode", indexed: true, folded: true, of: func(r *Record) string { return r.RunMode }},
	{name: "decision", indexed: true, folded: true, of: func(r *Record) string { return r.Decision }},
	{name: "rule", indexed: true, unfiled: true, of: func(r *Record) string {
		if r.Rule == nil {
			return ""
		}
		return r.Rule.Pattern
	}},
	{name: "shadowRule", of: func(r *Record) string {
		if r.Shadow == nil || r.Shadow.Rule == nil {
			return ""
		}
		return r.Shadow.Rule.Pattern
	}},
	{name: "shadowDecision", folded: true, of: func(r *Record) string {
		if r.Shadow == nil {
			return ""
		}
		return r.Shadow.Decision.String()
	}},
	{name: "source", folded: true, of: func(r *Record) string { return string(r.Source) }},
	{name: "spanId", folded: true, of: func(r *Record) string { return r.SpanID }},
	{name: "toolUseId", of: func(r *Record) string { return r.ToolUseID }},
	{name: "revision", of: func(r *Record) string { return strconv.FormatInt(r.Revision, 10) }},
}

func fieldNamed(name string) *field {
	return &fields[slices.IndexFunc(fields[:], func(f field) bool { return f.name == name })]
}

// FilterNames lists the fields that Query.Equal takes.
func FilterNames() []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	return names
}

// key hashes a field's value. Two values may share a key, so a match is checked on the record.
func (f *field) key(value string) int64 {
	if f.folded {
		value = strings.ToLower(value)
	}
	return int64(xxhash.Sum64String(f.name + "=" + value)) //nolint:gosec // Any 64 bits will do.
}

func (f *field) holds(r *Record, value string) bool {
	return f.of(r) == value || f.folded && strings.EqualFold(f.of(r), value)
}
