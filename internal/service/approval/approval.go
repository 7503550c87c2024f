// Package approval lets a person approve one call that was answered with ask,
// and lets the caller make that call once.
package approval

import (
	"crypto/sha256"
	"encoding/hex"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/audit"
	"pdp/internal/policy"
	"pdp/internal/store"
)

// Lifetime is how long an approval can be decided and used, from its request.
const Lifetime = 15 * time.Minute

// A Status is where an approval stands.
type Status string

// The statuses.
const (
	Pending  Status = store.StatusPending
	Approved Status = store.StatusApproved
	Rejected Status = store.StatusRejected
	Expired  Status = store.StatusExpired
	Used     Status = store.StatusUsed
)

// An Approval is a request and what has become of it.
type Approval struct {
	ID        string    `json:"id"`
	Status    Status    `json:"status"`
	Requester string    `json:"requester"`
	ExpiresAt time.Time `json:"expiresAt"`
	Request   `json:",embed"`
	Outcome   `json:",embed"`
}

// A Request is the call as it will run, whole but for its secrets, and why it needs approval.
type Request struct {
	audit.Call  `json:",embed"`
	audit.Trace `json:",embed"`
	CreatedAt   time.Time     `json:"createdAt"`
	Reason      string        `json:"reason"`
	Source      policy.Source `json:"source"`
	Rule        *policy.Match `json:"rule,omitzero"`
	// Approvers limits who may decide, as in a policy.Verdict.
	Approvers [][]string `json:"approvers,omitempty"`
	// Masked says that the input has secret values that are not shown.
	Masked bool `json:"masked,omitzero"`
	// RememberAs is the allow that a grant would give this call, if one would settle it.
	RememberAs string `json:"rememberAs,omitzero"`

	// Summary marks a long call in a list. It has the start and the size of its input in place of the input.
	Summary      bool   `json:"summary,omitzero"`
	InputPreview string `json:"inputPreview,omitzero"`
	InputBytes   int    `json:"inputBytes,omitzero"`
}

// An Outcome is an approval's decision and use.
type Outcome struct {
	DecidedBy      string    `json:"decidedBy,omitzero"`
	DecidedAt      time.Time `json:"decidedAt,omitzero"`
	DecisionReason string    `json:"decisionReason,omitzero"`
	// GrantedUntil is set if the decision has also made a grant, which may have been taken back since.
	GrantedUntil time.Time `json:"grantedUntil,omitzero"`
	// Approver is kept since the rules may name other approvers by the time of the use.
	Approver *policy.Approver `json:"approver,omitzero"`
	UsedAt   time.Time        `json:"usedAt,omitzero"`
	// UsedBy is the tool_use_id of the call that used it.
	UsedBy string `json:"usedBy,omitzero"`
}

// A Binding is everything that must be the same when an approval is used.
type Binding struct {
	Caller, Agent, Thread, Tool, Cwd string
	// Home and Context are left out of the hash if empty, so that stored hashes without them still match.
	Home    string            `json:",omitzero"`
	Context map[string]string `json:",omitempty"`
	// Input is as it will run, secrets included.
	Input jsontext.Value
}

// Hash is the same for two bindings if they are the same call.
func (b Binding) Hash() (string, error) {
	if b.Input = b.Input.Clone(); len(b.Input) == 0 {
		b.Input = jsontext.Value("{}")
	}
	// The order of keys and the spelling of strings do not matter. Numbers stay
	// as written, since two long ones can round to the same.
	err := b.Input.Canonicalize(jsontext.CanonicalizeRawInts(false), jsontext.CanonicalizeRawFloats(false))
	if err != nil {
		return "", err
	}
	encoded, err := json.Marshal(b, json.Deterministic(true))
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:]), err
}

func fromRow(row *store.Approval, now time.Time) (*Approval, error) {
	a := &Approval{ID: row.ID, Status: Status(row.Status), Requester: row.Requester, ExpiresAt: row.ExpiresAt}
	if (a.Status == Pending || a.Status == Approved) && !now.Before(a.ExpiresAt) {
		a.Status = Expired
	}
	if err := json.Unmarshal(row.Request, &a.Request); err != nil {
		return nil, err
	}
	return a, json.Unmarshal(row.Outcome, &a.Outcome)
}
