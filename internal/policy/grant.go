package policy

import (
	"strings"
	"time"

	"pdp/internal/policy/pattern"
)

// A Grant lets one approved call run again until it expires. Only an approval makes one.
type Grant struct {
	ApprovalID string `json:"approvalId"`
	ApprovedBy string `json:"approvedBy"`
	// Approver must satisfy the rules at each use.
	Approver *Approver `json:"approver,omitzero"`
	// Pattern is the allow that the call gets. It counts only for a call with the same Binding.
	Pattern string `json:"pattern"`
	// Binding is a hash of the caller, agent, thread, tool, folders, context and input.
	Binding   string    `json:"binding"`
	ExpiresAt time.Time `json:"expiresAt"`

	// These say whose call it was, for people.
	Requester string `json:"requester"`
	AgentName string `json:"agentName,omitzero"`
	Cwd       string `json:"cwd,omitzero"`
}

// Expired reports whether the grant has ended.
func (g Grant) Expired(now time.Time) bool { return !now.Before(g.ExpiresAt) }

// EvaluateWithAllow judges a call as if a pattern were its thread's only allow,
// so everything that beats an allow beats this one.
func (e *Engine) EvaluateWithAllow(view View, call Call, allow string, now time.Time) Verdict {
	var err error
	if view.Thread, err = e.Compile(ScopeThread, Permissions{Allow: []Rule{{Pattern: allow}}}); err != nil {
		return Verdict{Source: SourceUnavailable, Reason: "The remembered allow is not a valid pattern."}
	}
	return e.Evaluate(&view, call, now)
}

// Remember returns the thread allow for exactly this shell command, or "" if
// the call is no such command or no allow would settle it.
func (e *Engine) Remember(view View, call Call, now time.Time) string {
	j, err := e.prepare(&view, call, now)
	if err != nil || j.source == "" || strings.ContainsAny(j.tool.Name, "*(") {
		return ""
	}
	allow := j.tool.Name + "(" + pattern.Exact(j.source) + ")"
	call.Explain = false
	if e.EvaluateWithAllow(view, call, allow, now).Decision != Allow {
		return ""
	}
	return allow
}
