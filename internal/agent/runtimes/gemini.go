package runtimes

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/wire"
)

func gemini() Runtime {
	return Runtime{
		Name: "gemini", Title: "Gemini CLI",
		stages: map[string]Stage{"beforetool": Before, "aftertool": After, "afteragent": Stop},
		// Gemini CLI hangs on an ask when it runs headless, and does not say when it does.
		adapt: func(p *payload, e *event) error {
			if e.rewrites = true; p.MCP.Server != "" && p.MCP.Tool != "" {
				e.Tool = mcpName(p.MCP.Server, p.MCP.Tool)
			}
			var response struct {
				Content jsontext.Value `json:"llmContent"`
			}
			if json.Unmarshal(e.Result, &response, jsontext.AllowInvalidUTF8(true)) == nil {
				e.Result = wire.FirstGiven(response.Content, e.Result)
			}
			return nil
		},
		render: func(e *event, a answer) any {
			out := hookOutput{Reason: a.objection()}
			if a.verdict == deny {
				out.Decision = "block"
			}
			switch e.Stage {
			case Before:
				if out.Specific = (specific{EventName: "BeforeTool", ToolInput: a.input}); a.verdict == deny {
					out.Decision = "deny"
				}
			case After:
				out.Specific = specific{EventName: "AfterTool", Context: a.context}
			case Stop:
			}
			return out.orNothing()
		},
	}
}
