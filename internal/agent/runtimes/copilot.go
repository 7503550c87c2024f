package runtimes

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/wire"
)

type copilotOutput struct {
	Permission       string         `json:"permissionDecision,omitzero"`
	PermissionReason string         `json:"permissionDecisionReason,omitzero"`
	Args             jsontext.Value `json:"modifiedArgs,omitzero"`
	Result           *copilotResult `json:"modifiedResult,omitzero"`
	Context          string         `json:"additionalContext,omitzero"`
	Decision         string         `json:"decision,omitzero"`
	Reason           string         `json:"reason,omitzero"`
}

type copilotResult struct {
	Type string `json:"resultType"`
	Text string `json:"textResultForLlm"`
}

// Under --allow-all-tools an ask passes unasked, and no event says whether that is set, so only an
// administrator can approve.
func copilot() Runtime {
	return Runtime{
		Name: "copilot", Title: "Copilot CLI", adapt: adaptCopilot, render: renderCopilot,
		stages: map[string]Stage{
			"pretooluse": Before, "posttooluse": After, "posttoolusefailure": After,
			"agentstop": Stop, "stop": Stop, "subagentstop": Stop,
		},
	}
}

func adaptCopilot(e *event) error {
	e.ToolInput = unwrapped(e.ToolInput)
	if e.ToolInput.Kind() == '"' && strings.EqualFold(e.ToolName, "apply_patch") {
		// The patch is sent bare, and an object could not take its place.
		e.ToolInput, e.fixedInput = object("command", e.ToolInput), true
	}
	// The later output of a slow command is fetched with another tool.
	e.fixResultOf("bash", "powershell")
	var result struct {
		Text jsontext.Value `json:"textResultForLlm"`
	}
	if json.Unmarshal(e.ToolResult, &result, json.MatchCaseInsensitiveNames(true), lenient()) == nil {
		e.ToolResult = wire.FirstGiven(result.Text, e.ToolResult)
	}
	return nil
}

func renderCopilot(e *event, a answer) any {
	switch {
	case e.stage == Before && (a.verdict != noOpinion || a.input != nil):
		return copilotOutput{Permission: a.verdict.permission(), PermissionReason: a.grounds(), Args: a.input}
	case e.stage == After && a.verdict == deny && e.FixedResult:
		return copilotOutput{Context: strings.TrimSpace(a.reason + "\n" + a.context)}
	case e.stage == After && a.verdict == deny:
		// Copilot takes a replacement only if it is called a success.
		return copilotOutput{Result: &copilotResult{"success", a.replacement()}, Context: a.context}
	case e.stage == After && a.context != "":
		return copilotOutput{Context: a.context}
	case e.stage == Stop && a.verdict == deny:
		return copilotOutput{Decision: "block", Reason: a.reason}
	}
	return nil
}
