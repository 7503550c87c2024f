package decide

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/auth"
	"pdp/internal/document"
	"pdp/internal/fault"
	"pdp/internal/policy"
)

// An Event is the moment in an agent's work that a request is about.
type Event string

// The events. Policy governs only PreToolUse.
const (
	Start       Event = "Start"
	PreToolUse  Event = "PreToolUse"
	PostToolUse Event = "PostToolUse"
	Stop        Event = "Stop"
)

// A Request is what a runtime sends. Empty fields take their defaults.
type Request struct {
	Event            Event          `json:"hook_event_name"`
	ToolName         string         `json:"tool_name"`
	ToolInput        jsontext.Value `json:"tool_input"`
	AgentName        string         `json:"agent_name"`
	ThreadID         string         `json:"thread_id"`
	RunMode          string         `json:"run_mode"`
	RequiresApproval *bool          `json:"requires_approval"`
	Cwd              string         `json:"cwd"`
}

// A question is a request that is valid and within the caller's bindings.
type question struct {
	event         Event
	agent, thread string
	call          policy.Call
}

func (r *Request) question(caller auth.Caller) (question, error) {
	q := question{
		event:  r.Event,
		thread: r.ThreadID,
		call:   policy.Call{Tool: r.ToolName, RequiresApproval: r.RequiresApproval, Cwd: r.Cwd},
	}
	if q.event == "" {
		q.event = PreToolUse
	}

	var faults fault.List
	switch q.event {
	case Start, Stop:
	case PreToolUse, PostToolUse:
		if strings.TrimSpace(r.ToolName) == "" {
			faults.Add("tool_name", "is required")
		}
	default:
		faults.Add("hook_event_name", "%.40q is not an event: use Start, PreToolUse, PostToolUse or Stop", r.Event)
	}
	document.CheckName(&faults, "tool_name", r.ToolName)
	document.CheckName(&faults, "agent_name", r.AgentName)
	document.CheckName(&faults, "thread_id", r.ThreadID)
	if r.ToolInput.Kind() == '{' {
		q.call.Input = r.ToolInput
	} else if len(r.ToolInput) > 0 && r.ToolInput.Kind() != 'n' {
		faults.Add("tool_input", `must be an object, such as {"command": "ls"}`)
	}
	var (
		claimed policy.Mode
		err     error
	)
	if r.RunMode != "" {
		if claimed, err = policy.ParseMode(r.RunMode); err != nil {
			faults.Add("run_mode", "%v", err)
		}
	}
	if len(faults) > 0 {
		return q, faults
	}

	if q.agent, err = caller.Agent(r.AgentName); err != nil {
		return q, err
	}
	q.call.Mode, err = caller.Mode(claimed, r.RunMode != "")
	return q, err
}
