package runtimes

import (
	"errors"
	"strings"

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

func cursor() Runtime {
	return Runtime{
		Name: "cursor", Title: "Cursor",
		stages: map[string]Stage{
			"pretooluse": Before, "beforeshellexecution": Before, "beforemcpexecution": Before, "beforereadfile": Before,
			"posttooluse": After, "posttoolusefailure": After, "stop": Stop, "subagentstop": Stop,
		},
		adapt: adaptCursor,
		// Under failClosed an empty answer blocks, so there is always an object.
		render: func(e *event, a answer) any {
			switch e.Stage {
			case After:
				out := cursorOutput{Context: strings.TrimSpace(a.objection() + "\n" + a.context)}
				if a.verdict == deny {
					out.MCPOutput = &mcpOutput{[]mcpText{{"text", a.reason}}}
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
		},
	}
}

// adaptCursor trusts no prompt: Auto-review is reported to pass an ask, and no event says whether it is on.
func adaptCursor(p *payload, e *event) error {
	if e.Input = unwrapped(e.Input); e.Cwd == "" && len(p.WorkspaceRoots) == 1 {
		e.Cwd = p.WorkspaceRoots[0]
	}
	switch e.name {
	case "beforeshellexecution":
		e.Tool, e.Input = "Shell", object("command", p.Command)
	case "beforemcpexecution":
		if p.MCPServer == "" {
			return errors.New("the event names no MCP server, so rules for one cannot be applied: update Cursor")
		}
		e.Tool = mcpName(p.MCPServer, p.ToolName)
	case "beforereadfile":
		e.Tool, e.Input = "Read", object("file_path", p.FilePath)
	case "stop", "subagentstop":
		// A person who has stopped the agent does not want it to go on.
		if e.skipped = p.Status == "aborted"; p.LoopCount != nil {
			e.Rejections, e.StopHookActive, e.counted = *p.LoopCount, *p.LoopCount > 0, true
		}
	default:
		// preToolUse can rewrite, but does not name an MCP tool's server.
		isMCP := strings.HasPrefix(e.Tool, "MCP:")
		e.rewrites, e.skipped = true, e.judgedAgain && isMCP && e.Stage == Before
		e.judgedAgain = e.judgedAgain && e.Tool == "Shell"
		return nil
	}
	e.judgedAgain = false
	return nil
}
