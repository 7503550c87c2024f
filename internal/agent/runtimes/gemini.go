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
		e.ToolName = mcpName(mcp.Server, mcp.Tool)
	}
	var response struct {
		Content jsontext.Value `json:"llmContent"`
	}
	if json.Unmarshal(e.ToolResult, &response, lenient()) == nil {
		e.ToolResult = wire.FirstGiven(response.Content, e.ToolResult)
	}
	return nil
}

func renderGemini(e *event, a answer) any {
	out, refusal := hookOutput{Reason: a.objection()}, "block"
	switch e.stage {
	case Before:
		out.Specific, refusal = specific{EventName: "BeforeTool", ToolInput: a.input}, "deny"
	case After:
		out.Specific = specific{EventName: "AfterTool", Context: a.context}
	case Stop:
	}
	if a.verdict == deny {
		out.Decision = refusal
	}
	return out.orNothing()
}
