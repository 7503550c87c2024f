package hooks

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/config/hookdef"
	"pdp/internal/policy"
	"pdp/internal/wire"
)

// An Outcome is how one run of a hook ended.
type Outcome string

// The outcomes.
const (
	NoOpinion Outcome = "none"
	Allowed   Outcome = "allow"
	Asked     Outcome = "ask"
	Blocked   Outcome = "block"
	Failed    Outcome = "error"
	TimedOut  Outcome = "timeout"
	// Overloaded means that no worker was free in time.
	Overloaded Outcome = "overloaded"
	// Cancelled means that the caller went away, or the service is about to.
	Cancelled Outcome = "cancelled"
)

// Failed reports whether the hook gave no answer, through a fault of its own or of the service.
func (o Outcome) Failed() bool { return o == Failed || o == TimedOut || o == Overloaded }

// Outcomes lists every outcome.
func Outcomes() []Outcome {
	return []Outcome{NoOpinion, Allowed, Asked, Blocked, Failed, TimedOut, Overloaded, Cancelled}
}

// A reply is what a hook has said, less what it has no right to say.
type reply struct {
	outcome          Outcome
	reason           string
	context          string
	input            jsontext.Value
	substituteResult jsontext.Value
}

// output is the JSON that a script prints or a model gives. A field counts
// inside hookSpecificOutput and beside it: overlooking it could let a call through.
type output struct {
	OK       *bool `json:"ok"`
	Continue *bool `json:"continue"`
	fields   `json:",embed"`
	Specific *fields `json:"hookSpecificOutput"`
}

type fields struct {
	Decision                 string         `json:"decision"`
	Reason                   prose          `json:"reason"`
	PermissionDecision       string         `json:"permissionDecision"`
	PermissionDecisionReason prose          `json:"permissionDecisionReason"`
	AdditionalContext        prose          `json:"additionalContext"`
	UpdatedInput             jsontext.Value `json:"updatedInput"`
	SubstituteResult         jsontext.Value `json:"substituteResult"`
}

// prose is text, or any other value as JSON: a block must not be lost for the form of its reason.
type prose string

func (p *prose) UnmarshalJSON(value []byte) error {
	if kind := jsontext.Value(value).Kind(); kind == '"' {
		text, _ := jsontext.AppendUnquote(nil, value) // It fails only on invalid UTF-8, which it replaces.
		*p = prose(text)
	} else if kind != 'n' {
		*p = prose(value)
	}
	return nil
}

const (
	exitBlock = 2
	maxReason = 4 << 10
)

// The errors of this file quote no output, since they are logged and output may hold secrets.
var (
	errNotJSON     = errors.New("its output is not one JSON object with fields of the right types")
	errNoVerdict   = errors.New("its output has no field that a hook's answer can have, such as ok or decision")
	errLateAsk     = errors.New("it asks for approval, which only a PreToolUse hook can")
	errBadDecision = errors.New("its decision is not allow, ask, block or deny")
	errBadInput    = errors.New("its updatedInput is not an object")
)

// interpret reads the end of a run.
func interpret(h *hookdef.Hook, exitCode int, stdout, stderr []byte, profile policy.Profile) (reply, error) {
	stdout = bytes.TrimSpace(stdout)
	switch {
	case exitCode == exitBlock && bashGaveUp.Match(stderr):
		return reply{}, errSyntax
	case exitCode == exitBlock:
		return limit(h, reply{outcome: Blocked, reason: string(stderr)}, profile), nil
	case exitCode != 0:
		return reply{}, fmt.Errorf("it exited with status %d", exitCode)
	case len(stdout) == 0:
		return reply{outcome: NoOpinion}, nil
	}
	var out output
	err := json.Unmarshal(stdout, &out, json.MatchCaseInsensitiveNames(true), jsontext.AllowInvalidUTF8(true))
	if err != nil || stdout[0] != '{' {
		return reply{}, errNotJSON
	}
	if reflect.ValueOf(out).IsZero() && bytes.ContainsRune(stdout, ':') {
		return reply{}, errNoVerdict
	}
	r, err := out.reply(h.Overrides(profile))
	if err == nil && r.outcome == Asked && (h.Event() == hookdef.PostToolUse || h.Event() == hookdef.Stop) {
		return reply{}, errLateAsk
	}
	return limit(h, r, profile), err
}

// reply takes the strictest of what the output's fields say.
func (out *output) reply(overrides bool) (reply, error) {
	specific := cmp.Or(out.Specific, new(fields))
	reason := cmp.Or(specific.PermissionDecisionReason, out.Reason, out.PermissionDecisionReason, specific.Reason)
	context := cmp.Or(specific.AdditionalContext, out.AdditionalContext)
	r := reply{outcome: NoOpinion, reason: string(reason), context: string(context)}
	var blocks, asks, allows, unclear bool
	decisions := []string{specific.PermissionDecision, specific.Decision, out.Decision, out.PermissionDecision}
	for i, said := range decisions {
		switch strings.ToLower(strings.TrimSpace(said)) {
		case "":
		case "block", "deny":
			blocks = true
		case "ask":
			asks = true
		case "allow", "approve":
			// Block-list scripts end with a plain allow, meaning only that they do not object.
			allows = allows || overrides || i == 0
		default:
			unclear = true
		}
	}
	input := wire.FirstGiven(specific.UpdatedInput, out.UpdatedInput)
	switch {
	case blocks || out.OK != nil && !*out.OK || out.Continue != nil && !*out.Continue:
		if result := wire.FirstGiven(specific.SubstituteResult, out.SubstituteResult); result.IsValid() {
			r.substituteResult = result
		}
		r.outcome = Blocked
		return r, nil
	case unclear:
		return r, errBadDecision
	case input.Kind() == '{' && input.IsValid():
		r.input = input
	case input != nil:
		return r, errBadInput
	}
	if asks {
		r.outcome = Asked
	} else if allows {
		r.outcome = Allowed
	}
	return r, nil
}

// limit drops what this hook may not say about its event.
func limit(h *hookdef.Hook, r reply, profile policy.Profile) reply {
	r.reason = strings.ToValidUTF8(strings.TrimSpace(r.reason[:min(len(r.reason), maxReason)]), "")
	// A model reads text that the agent controls, so by default it can only tighten.
	if h.Event() != hookdef.PreToolUse || h.Type == hookdef.Prompt && !h.Overrides(profile) {
		r.input, r.substituteResult = nil, nil
		if r.outcome == Allowed {
			r.outcome = NoOpinion
		}
	}
	softened := h.PermissionDecision == hookdef.ObjectionAsk || h.PermissionDecision == hookdef.ObjectionAllow
	switch {
	case h.Event() == hookdef.Start:
		r.outcome = NoOpinion
	case h.Event() == hookdef.Stop && r.reason == "" && profile == policy.ProfileAzure:
		r.outcome = NoOpinion
	case h.Event() == hookdef.PreToolUse && r.outcome == Blocked && h.Type == hookdef.Prompt && softened:
		r.outcome, r.substituteResult = Asked, nil
	}
	return r
}
