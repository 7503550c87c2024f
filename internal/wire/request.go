package wire

import "github.com/go-json-experiment/json/jsontext"

// Limits on a request's context.
const (
	MaxContextKeys  = 32
	MaxContextBytes = 1024
)

// UnknownValue in a context says that there is a value, which the caller could not find out.
const UnknownValue = "?"

// A Request is the body that a runtime posts to /decide. Empty fields take their defaults.
type Request struct {
	Event            string         `json:"hook_event_name,omitzero"`
	ToolName         string         `json:"tool_name,omitzero"`
	ToolInput        jsontext.Value `json:"tool_input,omitzero"`
	AgentName        string         `json:"agent_name,omitzero"`
	ThreadID         string         `json:"thread_id,omitzero"`
	RunMode          string         `json:"run_mode,omitzero"`
	RequiresApproval *bool          `json:"requires_approval,omitzero"`
	Cwd              string         `json:"cwd,omitzero"`
	Home             string         `json:"home,omitzero"`
	ToolUseID        string         `json:"tool_use_id,omitzero"`
	RequestApproval  bool           `json:"request_approval,omitzero"`
	ApprovalID       string         `json:"approval_id,omitzero"`
	// Context says where the call starts, for conditions: {"kubeContext": "prod"}.
	Context map[string]string `json:"context,omitempty"`
	// ToolDigest is that of the tool's definition as the runtime knows it, to be compared with the catalog's pin.
	ToolDigest string `json:"tool_digest,omitzero"`
	// FixedResult says that the model may see the tool's result whatever the verdict on PostToolUse is.
	FixedResult bool `json:"fixed_result,omitzero"`
	// Preliminary says that the runtime will ask about the same call again before it runs, and is counted then.
	Preliminary bool `json:"preliminary,omitzero"`

	ToolResult         jsontext.Value `json:"tool_result,omitzero"`
	ToolSucceeded      *bool          `json:"tool_succeeded,omitzero"`
	StopRejectionCount int            `json:"stop_rejection_count,omitzero"`
	StopHookActive     bool           `json:"stop_hook_active,omitzero"`
	Transcript         string         `json:"transcript,omitzero"`
}
