package runtimes

import (
	"errors"
	"strings"

	"pdp/internal/wire"

	"github.com/go-json-experiment/json/jsontext"
)

type cursorOutput struct {
	Permission   string         `json:"permission,omitzero"`
	UserMessage  string         `json:"user_message,omitzero"`
	AgentMessage string         `json:"agent_message,omitzero"`
	Input        jsontext.Value `json:"updated_input,omitzero"`
	Context      string         `json:"additional_context,omitzero"`
	MCPOutput    *mcpOutput     `json:"updated_mcp_tool_output,omitzero"`
	Followup     string         `json:"followup_message,omitzero"`
}

type mcpOutput struct {
	Content []mcpText `json:"content"`
}

type mcpText struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// Cursor's Auto-review is reported to pass an ask, and no event says whether it is on, so only an
// administrator can approve.
func cursor() Runtime {
	return Runtime{
		Name: "cursor", Title: "Cursor", adapt: adaptCursor, render: renderCursor,
		stages: map[string]Stage{
			"pretooluse": Before, "beforeshellexecution": Before, "beforemcpexecution": Before,
			"beforereadfile": Before, "posttooluse": After, "posttoolusefailure": After,
			"stop": Stop, "subagentstop": Stop,
		},
	}
}

func adaptCursor(e *event) error {
	p := &e.payload
	e.ToolInput, e.fixedInput = unwrapped(e.ToolInput), true
	if e.Cwd == "" && len(p.WorkspaceRoots) == 1 {
		e.Cwd = p.WorkspaceRoots[0]
	}
	// Only an MCP tool's result can be replaced.
	e.FixedResult = e.FixedResult || e.name != "beforemcpexecution" && !strings.HasPrefix(e.ToolName, "MCP:")
	switch e.name {
	case "beforeshellexecution":
		e.ToolName, e.ToolInput = "Shell", object("command", p.Command)
	case "beforemcpexecution":
		if p.MCPServer == "" {
			return errors.New("the event names no MCP server, so rules for one cannot be applied: update Cursor")
		}
		e.ToolName = wire.MCPTool(p.MCPServer, p.ToolName)
	case "beforereadfile":
		e.ToolName, e.ToolInput = "Read", object("file_path", p.FilePath)
	case "stop", "subagentstop":
		if p.Status == "aborted" {
			return errSkip // A person who has stopped the agent does not want it to go on.
		}
		if p.LoopCount != nil {
			e.countsRejections = true
			e.StopRejectionCount, e.StopHookActive = *p.LoopCount, *p.LoopCount > 0
		}
	default:
		// Only preToolUse can rewrite. It does not name an MCP tool's server, which the later event does.
		e.fixedInput = false
		hasLaterEvents := e.hook.AskLater && e.hook.Runtime.Name == e.sender.Name && e.stage == Before
		if hasLaterEvents && strings.HasPrefix(e.ToolName, "MCP:") {
			return errSkip
		}
		if hasLaterEvents && e.ToolName == "Shell" {
			e.approver, e.Preliminary = laterEvent, true
		}
	}
	return nil
}

// renderCursor always returns an object, since under failClosed an empty answer blocks.
func renderCursor(e *event, a answer) any {
	switch e.stage {
	case After:
		out := cursorOutput{Context: strings.TrimSpace(a.objection() + "\n" + a.context)}
		if a.verdict == deny {
			out.MCPOutput = &mcpOutput{[]mcpText{{"text", a.replacement()}}}
		}
		return out
	case Stop:
		return cursorOutput{Followup: a.objection()}
	default:
		out := cursorOutput{Permission: a.verdict.permission(), Input: a.input}
		if a.verdict == deny {
			out.UserMessage, out.AgentMessage = a.reason, a.reason
		}
		return out
	}
}
