// Package audit records what agents tried, what decided, who approved and who
// changed a rule. A record goes to a local journal before the reply, and from
// there into the store, in hash-chained batches, exactly once.
package audit

import (
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"pdp/internal/config/hookdef"
	"pdp/internal/hooks"
	"pdp/internal/policy"
)

// An Event is the kind of a record.
type Event string

// The events.
const (
	// ToolDecision is the verdict on a call before it runs.
	ToolDecision Event = "ToolDecision"
	// AgentToolExecution is a call that has run, and AgentAzCliExecution each az command in it.
	AgentToolExecution  Event = "AgentToolExecution"
	AgentAzCliExecution Event = "AgentAzCliExecution"
	// HookDecision is the verdict on a Start or Stop event.
	HookDecision     Event = "HookDecision"
	HookOverride     Event = "HookOverride"
	ApprovalDecision Event = "ApprovalDecision"
	ConfigChange     Event = "ConfigChange"
	// CountsCleared is an admin's clearing of the counts of rules with `after`.
	CountsCleared Event = "CountsCleared"
)

// Events lists the events.
func Events() []Event {
	return []Event{ToolDecision, AgentToolExecution, AgentAzCliExecution, HookDecision, HookOverride,
		ApprovalDecision, ConfigChange, CountsCleared}
}

// A Record is one event. Its fields hold no secret once it has been through Mask.
type Record struct {
	ID     uuid.UUID `json:"id"`
	Event  Event     `json:"event"`
	Time   time.Time `json:"time"`
	Caller string    `json:"caller"`
	// CallerName and CallerGroups are what conditions see as caller.name and caller.groups.
	CallerName   string   `json:"callerName,omitzero"`
	CallerGroups []string `json:"callerGroups,omitempty"`
	Trace        `json:",embed"`
	// DecisionID names the decision that a further record of the same request belongs to.
	DecisionID uuid.UUID `json:"decisionId,omitzero"`
	Call       `json:",embed"`

	HookEvent    hookdef.Event  `json:"hookEvent,omitzero"`
	Decision     string         `json:"decision,omitzero"`
	Source       policy.Source  `json:"source,omitzero"`
	Reason       string         `json:"reason,omitzero"`
	Rule         *policy.Match  `json:"rule,omitzero"`
	Shadow       *policy.Shadow `json:"shadow,omitzero"`
	AutoApproved bool           `json:"autoApproved,omitzero"`
	Hook         string         `json:"hook,omitzero"`
	Hooks        []hooks.Run    `json:"hooks,omitempty"`
	UpdatedInput jsontext.Value `json:"updatedInput,omitzero"`
	Result       jsontext.Value `json:"result,omitzero"`
	ResultBytes  int            `json:"resultBytes,omitzero"`
	ResultDigest string         `json:"resultDigest,omitzero"`
	Succeeded    *bool          `json:"succeeded,omitzero"`
	Command      string         `json:"command,omitzero"`
	ApprovalID   string         `json:"approvalId,omitzero"`
	ApprovedBy   string         `json:"approvedBy,omitzero"`
	// GrantedUntil is set where an approval has made a grant, or a grant has let the call through.
	GrantedUntil time.Time        `json:"grantedUntil,omitzero"`
	Document     *ChangedDocument `json:"document,omitzero"`
	Revision     int64            `json:"revision"`
	Stale        bool             `json:"stale,omitzero"`

	// Masked and Truncated say that the input, the context or the groups are not quite what was judged.
	Masked    bool `json:"masked,omitzero"`
	Truncated bool `json:"truncated,omitzero"`
	// ResultWithheld is never stored. It tells a reader that an admin would see more.
	ResultWithheld bool `json:"resultWithheld,omitzero"`
}

// encode returns the record as one line of JSON. Its input was checked for duplicate keys when it came in.
func (r *Record) encode() ([]byte, error) {
	return json.Marshal(r, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// A Call is a tool call and who made it.
type Call struct {
	AgentName        string         `json:"agentName,omitzero"`
	ThreadID         string         `json:"threadId,omitzero"`
	ToolName         string         `json:"toolName,omitzero"`
	ToolUseID        string         `json:"toolUseId,omitzero"`
	Input            jsontext.Value `json:"input,omitzero"`
	Cwd              string         `json:"cwd,omitzero"`
	Home             string         `json:"home,omitzero"`
	RunMode          string         `json:"runMode,omitzero"`
	RequiresApproval *bool          `json:"requiresApproval,omitzero"`
	FixedResult      bool           `json:"fixedResult,omitzero"`
	Preliminary      bool           `json:"preliminary,omitzero"`
	// Proxied is set for a call that came with a tool_digest.
	Proxied bool `json:"proxied,omitzero"`
	// Context is the request's, whether or not a condition has read it.
	Context map[string]string `json:"context,omitempty"`
}

// DescribeContext words the context, as in "gitBranch=main, kubeContext=prod".
func (c Call) DescribeContext() string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(c.Context)) {
		pairs = append(pairs, key+"="+c.Context[key])
	}
	return strings.Join(pairs, ", ")
}

// A ChangedDocument says what a ConfigChange was about; its revision has the difference.
type ChangedDocument struct {
	Kind    string `json:"kind"`
	Name    string `json:"name,omitzero"`
	Deleted bool   `json:"deleted,omitzero"`
	// RestoredFrom is the revision whose document was put back.
	RestoredFrom int64 `json:"restoredFrom,omitzero"`
	// Undoes is the revision whose change was taken out.
	Undoes int64 `json:"undoes,omitzero"`
}

// New starts a record. Its id is a version 7 UUID, which sorts by time and
// tells a reader where in the store to look.
func New(event Event, now time.Time, caller string, trace Trace) Record {
	var id uuid.UUID
	const version, variant, steps = 7 << 12, 2 << 62, 4096
	fraction := uint64(now.Nanosecond()%1e6) * steps / 1e6 //nolint:gosec // Not negative.
	binary.BigEndian.PutUint64(id[:], uint64(now.UnixMilli())<<16|version|fraction)
	binary.BigEndian.PutUint64(id[8:], rand.Uint64()>>2|variant) //nolint:gosec // An id is no secret.
	return Record{ID: id, Event: event, Time: now.UTC().Truncate(time.Microsecond), Caller: caller, Trace: trace}
}

func millisOf(id uuid.UUID) int64 { return int64(binary.BigEndian.Uint64(id[:]) >> 16) }
