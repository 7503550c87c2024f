package decide

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/audit"
	"pdp/internal/auth"
	"pdp/internal/config/document"
	"pdp/internal/config/hookdef"
	"pdp/internal/policy"
	"pdp/internal/text/mistake"
	"pdp/internal/wire"
)

// A Request is what a runtime sends. Empty fields take their defaults.
type Request struct {
	wire.Request `json:",embed"`
	// Raw is the request as sent. Hooks see its further fields, such as final_output.
	Raw jsontext.Value `json:"-"`
	// Proxied stands for the digest of a recorded call, which is not kept.
	Proxied bool `json:"-"`
}

// A question is a request that is valid and within the caller's bindings.
type question struct {
	request       *Request
	caller        string
	trace         audit.Trace
	event         hookdef.Event
	agent, thread string
	call          policy.Call
	// keptResult is set if lines have been taken out of the tool's result. Hooks and records get only this.
	keptResult jsontext.Value
	// counting is nil unless the call meets a rule with `after`.
	counting *counting
}

// event returns the event in any letter case, or "" if it is none.
func (r *Request) event() hookdef.Event {
	if r.Event == "" {
		return hookdef.PreToolUse
	}
	for _, event := range hookdef.Events() {
		if strings.EqualFold(string(event), r.Event) {
			return event
		}
	}
	return ""
}

func (r *Request) mode() (policy.Mode, error) {
	if r.RunMode == "" {
		return policy.Review, nil
	}
	return policy.ParseMode(r.RunMode)
}

// Mistakes lists what is wrong with the request.
func (r *Request) Mistakes() (mistakes mistake.List) {
	if event := r.event(); event == "" {
		mistakes.Add("hook_event_name", "%.40q is not an event: use Start, PreToolUse, PostToolUse or Stop", r.Event)
	} else if event.HasTool() && strings.TrimSpace(r.ToolName) == "" {
		mistakes.Add("tool_name", "is required")
	}
	document.CheckName(&mistakes, "tool_name", r.ToolName)
	document.CheckName(&mistakes, "tool_digest", r.ToolDigest)
	document.CheckName(&mistakes, "agent_name", r.AgentName)
	document.CheckName(&mistakes, "thread_id", r.ThreadID)
	document.CheckName(&mistakes, "tool_use_id", r.ToolUseID)
	document.CheckName(&mistakes, "approval_id", r.ApprovalID)
	if r.RequestApproval && strings.TrimSpace(r.ThreadID) == "" {
		mistakes.Add("thread_id", "is required with request_approval")
	}
	if len(r.Cwd) > policy.MaxCwd {
		mistakes.Add("cwd", "is %d bytes long, and the limit is %d", len(r.Cwd), policy.MaxCwd)
	}
	if len(r.Home) > policy.MaxCwd {
		mistakes.Add("home", "is %d bytes long, and the limit is %d", len(r.Home), policy.MaxCwd)
	} else if r.Home != "" && !wire.IsAbsolute(r.Home) {
		mistakes.Add("home", "must be an absolute path, such as /home/dev")
	}
	if len(r.Context) > wire.MaxContextKeys {
		mistakes.Add("context", "has %d keys, and the limit is %d", len(r.Context), wire.MaxContextKeys)
	}
	for key, value := range r.Context {
		if len(key) > wire.MaxContextBytes || len(value) > wire.MaxContextBytes {
			mistakes.Add("context", "has a key or a value of more than %d bytes", wire.MaxContextBytes)
			break
		}
	}
	if kind := r.ToolInput.Kind(); len(r.ToolInput) > 0 && kind != '{' && kind != 'n' {
		mistakes.Add("tool_input", `must be an object, such as {"command": "ls"}`)
	}
	if _, err := r.mode(); err != nil {
		mistakes.Add("run_mode", "%v", err)
	}
	return mistakes
}

func (r *Request) question(caller auth.Caller) (q question, err error) {
	if mistakes := r.Mistakes(); len(mistakes) > 0 {
		return q, mistakes
	}
	q = question{
		request: r, caller: caller.String(), event: r.event(), thread: r.ThreadID,
		call: policy.Call{
			Tool: r.ToolName, RequiresApproval: r.RequiresApproval, Cwd: r.Cwd, Home: r.Home,
			FixedResult: r.FixedResult, Preliminary: r.Preliminary && r.event() == hookdef.PreToolUse,
			Proxied: r.Proxied || r.ToolDigest != "",
		},
	}
	if q.event == hookdef.PreToolUse {
		q.call.ToolDigest = r.ToolDigest
	}
	if r.ToolInput.Kind() == '{' {
		q.call.Input = r.ToolInput
	}
	claimed, err := r.mode()
	if err == nil {
		q.agent, err = caller.Agent(r.AgentName)
	}
	if err == nil {
		q.call.Mode, err = caller.Mode(claimed, r.RunMode != "")
	}
	q.call.Caller = policy.Caller{ID: q.caller, Name: caller.Name, Groups: caller.Groups}
	q.call.Agent, q.call.Thread, q.call.Context = q.agent, q.thread, r.Context
	// A thread that was made up to hold an approval must not give the call a fresh count.
	if strings.HasPrefix(q.thread, wire.NoSession) {
		q.call.Thread = ""
	}
	return q, err
}
