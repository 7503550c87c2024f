package approval

import (
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy"
)

// Grant returns what lets the approved call run again until a time. RememberAs must be set,
// which also means that the input has no masked value.
func (a *Approval) Grant(until time.Time) (policy.Grant, error) {
	binding, err := Binding{
		Caller: a.Requester, Agent: a.AgentName, Thread: a.ThreadID,
		Tool: a.ToolName, Cwd: a.Cwd, Home: a.Home, Context: a.Context, Input: a.Input,
	}.grantHash()
	return policy.Grant{
		ApprovalID: a.ID, ApprovedBy: a.DecidedBy, Pattern: a.RememberAs, Binding: binding, ExpiresAt: until,
		Requester: a.Requester, AgentName: a.AgentName, Cwd: a.Cwd, Approver: a.Approver,
	}, err
}

// GrantAmong returns the grant that is in force for this call, and from one of the approvers that it needs, or nil.
func (b Binding) GrantAmong(grants []policy.Grant, approvers [][]string, now time.Time) *policy.Grant {
	hash, err := b.grantHash()
	at := slices.IndexFunc(grants, func(g policy.Grant) bool {
		return g.Binding == hash && !g.Expired(now) && g.Approver.Satisfies(approvers)
	})
	if err != nil || at < 0 {
		return nil
	}
	return &grants[at]
}

// grantHash leaves out a shell call's description, which the model words anew each time and which runs nothing.
func (b Binding) grantHash() (string, error) {
	var fields map[string]jsontext.Value
	err := json.Unmarshal(b.Input, &fields)
	if err != nil {
		return "", err
	}
	delete(fields, "description")
	delete(fields, "explanation")
	if b.Input, err = json.Marshal(fields); err != nil {
		return "", err
	}
	return b.Hash()
}

// gist identifies what a rejection covers: a shell command whatever its description says, or else the very call,
// whose hash is given.
func (b Binding) gist(hash string) string {
	// Splitting a longer input into its fields could take many times its size.
	const maxCaptioned = 64 << 10
	var shell struct {
		Command jsontext.Value `json:"command"`
	}
	if len(b.Input) > maxCaptioned || json.Unmarshal(b.Input, &shell) != nil || shell.Command == nil {
		return hash
	}
	if gist, err := b.grantHash(); err == nil {
		return gist
	}
	return hash
}
