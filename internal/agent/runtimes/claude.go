package runtimes

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// hookOutput is the answer of Claude Code, which Codex and Gemini CLI have taken over with changes.
type hookOutput struct {
	Decision string   `json:"decision,omitzero"`
	Reason   string   `json:"reason,omitzero"`
	Specific specific `json:"hookSpecificOutput,omitzero"`
}

type specific struct {
	EventName         string         `json:"hookEventName"`
	Permission        string         `json:"permissionDecision,omitzero"`
	PermissionReason  string         `json:"permissionDecisionReason,omitzero"`
	UpdatedInput      jsontext.Value `json:"updatedInput,omitzero"`
	ToolInput         jsontext.Value `json:"tool_input,omitzero"`
	Context           string         `json:"additionalContext,omitzero"`
	UpdatedToolOutput jsontext.Value `json:"updatedToolOutput,omitzero"`
}

// IsZero leaves out a hookSpecificOutput that says nothing.
func (s specific) IsZero() bool {
	replaces := s.UpdatedInput != nil || s.ToolInput != nil || s.UpdatedToolOutput != nil
	return s.Permission == "" && s.Context == "" && !replaces
}

func (o hookOutput) orNothing() any {
	if o.Decision == "" && o.Specific.IsZero() {
		return nil
	}
	return o
}

// standardOutput is the shape that Claude Code and Codex share.
func standardOutput(e *event, a answer) hookOutput {
	out := hookOutput{Specific: specific{EventName: string(e.stage)}}
	if e.stage != Stop && e.ToolSucceeded == nil {
		out.Specific.Context = a.context
	}
	if e.stage == Before {
		out.Specific.Permission, out.Specific.PermissionReason = a.verdict.permission(), a.grounds()
		out.Specific.UpdatedInput = a.input
	} else if a.verdict == deny {
		out.Decision, out.Reason = "block", a.replacement()
	}
	return out
}

func claude() Runtime {
	return Runtime{
		Name: "claude", Title: "Claude Code", adapt: adaptClaude, render: renderClaude,
		stages: map[string]Stage{
			"pretooluse": Before, "posttooluse": After, "posttoolusefailure": After, "stop": Stop, "subagentstop": Stop,
		},
	}
}

func adaptClaude(e *event) error {
	// In the other modes nobody may be there, and an ask has been seen to pass unasked.
	attended := slices.Contains([]string{"", "default", "plan", "acceptEdits"}, e.payload.PermissionMode)
	// Copilot CLI runs a project's Claude Code hooks too, and may pass an ask. Only it sends a timestamp.
	if attended && e.payload.Timestamp == nil {
		e.approver = user
	}
	// The output of a command that fails or goes to the background cannot be replaced, and any command may do so.
	e.fixResultOf("Bash", "PowerShell", "Monitor")
	// Copilot CLI is not known to take Claude Code's replacement.
	e.FixedResult = e.FixedResult || e.payload.Timestamp != nil
	return nil
}

func renderClaude(e *event, a answer) any {
	if a.verdict == noOpinion && a.input != nil {
		// A rewrite needs an allow or an ask beside it, and an allow would skip the prompt, if there is one.
		a.verdict, a.reason = ask, "pdp has rewritten this call."
		if e.payload.PermissionMode == "bypassPermissions" {
			a.verdict = allow
		}
	}
	out := standardOutput(e, a)
	if e.stage == After && a.verdict == deny && e.ToolSucceeded == nil {
		// A block alone leaves the output in the model's sight.
		out.Reason, out.Specific.UpdatedToolOutput = a.reason, a.kept
		if a.kept == nil {
			out.Specific.UpdatedToolOutput = withheld(e.ToolResult)
		}
	}
	return out.orNothing()
}

// withheld blanks a tool's output but keeps its shape, without which Claude Code would use the original.
func withheld(result jsontext.Value) jsontext.Value {
	const notice = "[withheld by pdp]"
	var blanked bytes.Buffer
	decoder := jsontext.NewDecoder(bytes.NewReader(result), lenient())
	encoder := jsontext.NewEncoder(&blanked)
	for key := ""; ; {
		token, err := decoder.ReadToken()
		if err != nil {
			break
		}
		inside, count := decoder.StackIndex(decoder.StackDepth())
		switch {
		case token.Kind() != '"':
		case inside == '{' && count%2 == 1:
			key = token.String()
		case token.String() != "" && (inside != '{' || key != "type" && key != "mode"):
			token = jsontext.String(notice)
		}
		if encoder.WriteToken(token) != nil {
			break
		}
	}
	if value := jsontext.Value(bytes.TrimSpace(blanked.Bytes())); value.IsValid() {
		return value
	}
	return jsontext.Value(`"` + notice + `"`)
}
