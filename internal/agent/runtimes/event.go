package runtimes

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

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

// An event is a request to /decide, and what the runtime can do with the answer.
type event struct {
	Stage           Stage          `json:"hook_event_name"`
	Tool            string         `json:"tool_name,omitzero"`
	Input           jsontext.Value `json:"tool_input,omitzero"`
	ToolUseID       string         `json:"tool_use_id,omitzero"`
	Thread          string         `json:"thread_id,omitzero"`
	Agent           string         `json:"agent_name,omitzero"`
	RunMode         string         `json:"run_mode,omitzero"`
	Cwd             string         `json:"cwd,omitzero"`
	Home            string         `json:"home,omitzero"`
	Result          jsontext.Value `json:"tool_result,omitzero"`
	Succeeded       *bool          `json:"tool_succeeded,omitzero"`
	FinalOutput     string         `json:"final_output,omitzero"`
	StopHookActive  bool           `json:"stop_hook_active,omitzero"`
	Rejections      int            `json:"stop_rejection_count,omitzero"`
	RequestApproval bool           `json:"request_approval,omitzero"`
	ApprovalID      string         `json:"approval_id,omitzero"`

	// sender is the runtime that is to be answered.
	sender Runtime
	// name is the runtime's own for the event, in lower case.
	name string
	// skipped is set for an event that is not ours to judge.
	skipped bool
	// prompts says that an ask surely reaches a person, and rewrites that a new input is surely used.
	prompts, rewrites bool
	// judgedAgain says that a further event will come for this call, in which an ask can be put.
	judgedAgain bool
	// unguarded says that the runtime has no prompt for an allow to skip.
	unguarded bool
	// counted says that the runtime keeps count of rejected responses.
	counted bool
}

var errNoTool = errors.New("the event names no tool")

// read always fills in a stage, so that a failure can be answered in the right shape.
func (r Runtime) read(data []byte, named string, e *event) error {
	var p payload
	data, err := wire.UTF8(data)
	if err == nil {
		// JavaScript writes half a character where it has cut a text short.
		err = json.Unmarshal(data, &p, json.MatchCaseInsensitiveNames(true), jsontext.AllowInvalidUTF8(true))
	}
	if err != nil {
		var only struct {
			Name string `json:"hook_event_name"`
		}
		_ = json.Unmarshal(data, &only, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) // It may fail again.
		p.EventName = only.Name
	}
	r = r.sender(&p)
	e.sender = r
	if stage, known := r.stages[strings.ToLower(cmp.Or(p.EventName, named))]; known {
		e.Stage = stage
	}
	if err != nil {
		return fmt.Errorf("the event is not the JSON that %s sends", r.Title)
	}
	e.name = strings.ToLower(cmp.Or(p.EventName, named))
	switch _, known := r.stages[e.name]; {
	case known:
	case e.name != "" && (p.ToolName != "" || p.Command != nil || p.FilePath != nil || named != ""):
		// It could be a new name for the event that guards tools.
		return fmt.Errorf("%.40q is not an event that pdp knows", e.name)
	case e.name != "":
		e.skipped = true
		return nil
	case len(p.ToolResult) > 0 || len(p.ToolResponse) > 0:
		e.Stage = After
	case p.ToolName == "" && p.StopReason != "":
		e.Stage = Stop
	}

	e.Tool, e.ToolUseID, e.Thread, e.Cwd = p.ToolName, p.ToolUseID, cmp.Or(p.ConversationID, p.SessionID), p.Cwd
	e.Input, e.Result = wire.FirstGiven(p.ToolInput, p.ToolArgs), wire.FirstGiven(p.ToolResponse, p.ToolResult, p.ToolOutput)
	e.FinalOutput, e.StopHookActive = cmp.Or(p.LastMessage, p.PromptResponse), p.StopHookActive
	if strings.HasSuffix(e.name, "failure") {
		e.Succeeded, e.Result = new(false), p.Error
	}
	if err := r.adapt(&p, e); err != nil {
		return err
	}
	if e.Stage != Stop && e.Tool == "" {
		return errNoTool
	}
	return nil
}

// unwrapped returns an object that a runtime has sent as JSON inside a string, or else the value itself.
func unwrapped(value jsontext.Value) jsontext.Value {
	if value.Kind() == '"' {
		text, _ := jsontext.AppendUnquote(nil, value) // It fails only on invalid UTF-8, which it replaces.
		if text = bytes.TrimSpace(text); jsontext.Value(text).Kind() == '{' && jsontext.Value(text).IsValid(jsontext.AllowInvalidUTF8(true)) {
			return text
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

// mcpName spells an MCP tool as Claude Code and Codex do, so that one rule serves all runtimes.
func mcpName(server, tool string) string { return "mcp__" + server + "__" + tool }
