package runtimes

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/agent/client"
	"pdp/internal/wire"
)

// A payload has the fields that any runtime sends. Names match in snake_case and camelCase.
type payload struct {
	EventName      string `json:"hook_event_name"`
	SessionID      string `json:"session_id"`
	ConversationID string `json:"conversation_id"`
	Cwd            string `json:"cwd"`
	PermissionMode string `json:"permission_mode"`

	ToolName     string         `json:"tool_name"`
	ToolUseID    string         `json:"tool_use_id"`
	ToolInput    jsontext.Value `json:"tool_input"`
	ToolArgs     jsontext.Value `json:"tool_args"`
	ToolResponse jsontext.Value `json:"tool_response"`
	ToolResult   jsontext.Value `json:"tool_result"`
	ToolOutput   jsontext.Value `json:"tool_output"`
	Error        jsontext.Value `json:"error"`
	MCP          struct {
		Server string `json:"server_name"`
		Tool   string `json:"tool_name"`
	} `json:"mcp_context"`

	LastMessage    string `json:"last_assistant_message"`
	PromptResponse string `json:"prompt_response"`
	StopReason     string `json:"stop_reason"`
	StopHookActive bool   `json:"stop_hook_active"`

	// Timestamp is sent by Copilot CLI and not by Claude Code.
	Timestamp jsontext.Value `json:"timestamp"`

	// Cursor's own.
	CursorVersion  string         `json:"cursor_version"`
	Command        jsontext.Value `json:"command"`
	FilePath       jsontext.Value `json:"file_path"`
	MCPServer      string         `json:"mcp_server_name"`
	WorkspaceRoots []string       `json:"workspace_roots"`
	Status         string         `json:"status"`
	LoopCount      *int           `json:"loop_count"`
}

// An event is a runtime's payload, the request to /decide that it comes to, and what can be done with the verdict.
type event struct {
	client.Question

	// hook has received the event, and sender is the runtime that is to be answered.
	hook    Hook
	sender  Runtime
	payload payload
	// name is the runtime's own for the event, in lower case.
	name  string
	stage Stage

	approver approver
	// fixedInput says that the runtime would not run a rewritten input.
	fixedInput bool
	// countsRejections says that the runtime itself keeps count of rejected responses.
	countsRejections bool
}

// An approver is who gets to settle an ask.
type approver int

const (
	// administrator is the default, since most runtimes may let an ask pass unasked.
	administrator approver = iota
	// user is the person at the keyboard, where the runtime surely shows a prompt.
	user
	// laterEvent leaves the ask to a further event that the runtime will send for the same call.
	laterEvent
)

var (
	errNoTool = errors.New("the event names no tool")
	// errSkip is no failure: the event is answered with no opinion.
	errSkip = errors.New("the event is not for pdp to judge")
)

// lenient accepts half a character, which JavaScript writes where it has cut a text short.
func lenient() json.Options { return jsontext.AllowInvalidUTF8(true) }

// read fills in the event. It finds the stage even in a broken one, so that a failure is answered in the right shape.
func (e *event) read(data []byte) error {
	p := &e.payload
	data, err := wire.UTF8(data)
	if err == nil {
		err = json.Unmarshal(data, p, json.MatchCaseInsensitiveNames(true), lenient())
	}
	if err != nil {
		var only struct {
			Name string `json:"hook_event_name"`
		}
		_ = json.Unmarshal(data, &only, lenient(), jsontext.AllowDuplicateNames(true)) // It may fail again.
		p.EventName = only.Name
	}
	e.sender = e.hook.Runtime.sender(p)
	e.name = strings.ToLower(cmp.Or(p.EventName, e.hook.Event))
	stage, known := e.sender.stages[e.name]
	namesCall := p.ToolName != "" || p.Command != nil || p.FilePath != nil
	e.stage = cmp.Or(stage, e.stage)
	switch {
	case err != nil:
		return fmt.Errorf("the event is not the JSON that %s sends", e.sender.Title)
	case known:
	case e.name != "" && (namesCall || e.hook.Event != ""):
		// It could be a new name for the event that guards tools.
		return fmt.Errorf("%.40q is not an event that pdp knows", e.name)
	case e.name != "":
		return errSkip
	case len(p.ToolResult) > 0 || len(p.ToolResponse) > 0:
		e.stage = After
	case p.ToolName == "" && p.StopReason != "":
		e.stage = Stop
	}

	e.Request = wire.Request{
		Event: string(e.stage), ThreadID: cmp.Or(p.ConversationID, p.SessionID), Cwd: p.Cwd,
		ToolName: p.ToolName, ToolUseID: p.ToolUseID, ToolInput: wire.FirstGiven(p.ToolInput, p.ToolArgs),
		ToolResult: wire.FirstGiven(p.ToolResponse, p.ToolResult, p.ToolOutput), StopHookActive: p.StopHookActive,
	}
	e.FinalOutput = cmp.Or(p.LastMessage, p.PromptResponse)
	if strings.HasSuffix(e.name, "failure") {
		// No runtime lets a hook replace an error.
		e.ToolSucceeded, e.ToolResult, e.FixedResult = new(false), p.Error, true
	}
	if e.sender.adapt != nil {
		err = e.sender.adapt(e)
	}
	if err == nil && e.stage != Stop && e.ToolName == "" {
		return errNoTool
	}
	return err
}

// fixResultOf says of some tools, before they run, that their output may reach the model past the hook.
// Their results are still filtered whenever they do come by.
func (e *event) fixResultOf(tools ...string) {
	if e.stage == Before && slices.Contains(tools, e.ToolName) {
		e.FixedResult = true
	}
}

// unwrapped returns an object that a runtime has sent as JSON inside a string, or else the value itself.
func unwrapped(value jsontext.Value) jsontext.Value {
	if value.Kind() == '"' {
		text, _ := jsontext.AppendUnquote(nil, value) // It fails only on invalid UTF-8, which it replaces.
		if inner := jsontext.Value(bytes.TrimSpace(text)); inner.Kind() == '{' && inner.IsValid(lenient()) {
			return inner
		}
	}
	return value
}

// object makes an input of one field, whose name needs no escapes.
func object(name string, value jsontext.Value) jsontext.Value {
	if len(value) == 0 {
		return nil
	}
	return fmt.Appendf(nil, `{"%s":%s}`, name, []byte(value))
}
