package runtimes

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/wire"
)

// Gemini CLI hangs on an ask when it runs headless, and does not say when it does, so only an
// administrator can approve.
func gemini() Runtime {
	return Runtime{
		Name: "gemini", Title: "Gemini CLI", adapt: adaptGemini, render: renderGemini,
		stages: map[string]Stage{"beforetool": Before, "aftertool": After, "afteragent": Stop},
	}
}

func adaptGemini(e *event) error {
	if mcp := e.payload.MCP; mcp.Server != "" && mcp.Tool != "" {
		e.ToolName = wire.MCPTool(mcp.Server, mcp.Tool)
	}
	var response struct {
		Content jsontext.Value `json:"llmContent"`
	}
	if json.Unmarshal(e.ToolResult, &response, lenient()) == nil {
		e.ToolResult = wire.FirstGiven(response.Content, e.ToolResult)
	}
	if e.ToolName == "run_shell_command" {
		// The output of a command in the background is fetched with another tool.
		e.FixedResult = e.stage == Before && mayGoToBackground(e.ToolInput)
	}
	return nil
}

func mayGoToBackground(input jsontext.Value) bool {
	var fields struct {
		Background bool `json:"is_background"`
	}
	return json.Unmarshal(input, &fields, lenient()) != nil || fields.Background
}

func renderGemini(e *event, a answer) any {
	out, refusal := hookOutput{}, "block"
	switch e.stage {
	case Before:
		out.Specific, refusal = specific{EventName: "BeforeTool", ToolInput: a.input}, "deny"
	case After:
		out.Specific = specific{EventName: "AfterTool", Context: a.context}
	case Stop:
	}
	if a.verdict == deny {
		out.Decision, out.Reason = refusal, a.replacement()
	}
	return out.orNothing()
}
