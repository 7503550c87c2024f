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

func copilot() Runtime {
	return Runtime{
		Name: "copilot", Title: "Copilot CLI",
		stages: map[string]Stage{
			"pretooluse": Before, "posttooluse": After, "posttoolusefailure": After, "agentstop": Stop, "stop": Stop, "subagentstop": Stop,
		},
		adapt: func(_ *payload, e *event) error {
			// Under --allow-all-tools an ask passes unasked, and the event does not say whether that is set.
			e.Input, e.rewrites = unwrapped(e.Input), true
			if e.Input.Kind() == '"' && strings.EqualFold(e.Tool, "apply_patch") {
				// The patch is sent bare, and an object could not take its place.
				e.Input, e.rewrites = object("command", e.Input), false
			}
			var result struct {
				Text jsontext.Value `json:"textResultForLlm"`
			}
			if json.Unmarshal(e.Result, &result, json.MatchCaseInsensitiveNames(true), jsontext.AllowInvalidUTF8(true)) == nil {
				e.Result = wire.FirstGiven(result.Text, e.Result)
			}
			return nil
		},
		render: func(e *event, a answer) any {
			switch {
			case e.Stage == Before && (a.verdict != noOpinion || a.input != nil):
				return copilotOutput{Permission: a.verdict.permission(), PermissionReason: a.grounds(), Args: a.input}
			case e.Stage == After && a.verdict == deny:
				// Copilot takes a replacement only if it is called a success.
				return copilotOutput{Result: &copilotResult{"success", a.reason}, Context: a.context}
			case e.Stage == After && a.context != "":
				return copilotOutput{Context: a.context}
			case e.Stage == Stop && a.verdict == deny:
				return copilotOutput{Decision: "block", Reason: a.reason}
			}
			return nil
		},
	}
}
