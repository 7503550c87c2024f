package hooks

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy"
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
	// Cancelled means that the caller went away.
	Cancelled Outcome = "cancelled"
)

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

// output is the JSON that a script prints or a model gives.
type output struct {
	OK       *bool  `json:"ok"`
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
	Specific struct {
		PermissionDecision       string         `json:"permissionDecision"`
		PermissionDecisionReason string         `json:"permissionDecisionReason"`
		AdditionalContext        string         `json:"additionalContext"`
		UpdatedInput             jsontext.Value `json:"updatedInput"`
		SubstituteResult         jsontext.Value `json:"substituteResult"`
	} `json:"hookSpecificOutput"`
	// Beside hookSpecificOutput it would be easy to overlook, and so to let a call through.
	PermissionDecision string `json:"permissionDecision"`
}

const (
	exitBlock = 2
	maxReason = 4 << 10
)

// The errors of this file quote no output, since they are logged and output may hold secrets.
var (
	errNotJSON     = errors.New("its output is not one JSON object with fields of the right types")
	errBadDecision = errors.New("its decision is not allow, ask, block or deny")
	errBadInput    = errors.New("its updatedInput is not an object")
)

// interpret reads the end of a run.
func (h *Hook) interpret(exitCode int, stdout, stderr []byte, profile policy.Profile) (reply, error) {
	stdout = bytes.TrimSpace(stdout)
	switch {
	case exitCode == exitBlock:
		return h.limit(reply{outcome: Blocked, reason: string(stderr)}, profile), nil
	case exitCode != 0:
		return reply{}, fmt.Errorf("it exited with status %d", exitCode)
	case len(stdout) == 0:
		return reply{outcome: NoOpinion}, nil
	}
	var out output
	if stdout[0] != '{' || json.Unmarshal(stdout, &out, json.MatchCaseInsensitiveNames(true)) != nil {
		return reply{}, errNotJSON
	}
	r, err := out.reply(h.overrides(profile))
	return h.limit(r, profile), err
}

// reply takes the strictest of what the output's fields say.
func (out *output) reply(overrides bool) (reply, error) {
	r := reply{
		outcome: NoOpinion, reason: cmp.Or(out.Specific.PermissionDecisionReason, out.Reason),
		context: out.Specific.AdditionalContext,
	}
	var blocks, asks, allows, unclear bool
	for i, said := range [...]string{out.Decision, out.PermissionDecision, out.Specific.PermissionDecision} {
		switch strings.ToLower(strings.TrimSpace(said)) {
		case "":
		case "block", "deny":
			blocks = true
		case "ask":
			asks = true
		case "allow", "approve":
			// Block-list scripts end with a plain allow, meaning only that they do not object.
			allows = allows || overrides || i == 2
		default:
			unclear = true
		}
	}
	input := out.Specific.UpdatedInput
	switch {
	case blocks || out.OK != nil && !*out.OK:
		if r.outcome = Blocked; out.Specific.SubstituteResult.Kind() != 'n' {
			r.substituteResult = out.Specific.SubstituteResult
		}
		return r, nil
	case unclear:
		return r, errBadDecision
	case input.Kind() == '{':
		r.input = input
	case len(input) > 0 && input.Kind() != 'n':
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
func (h *Hook) limit(r reply, profile policy.Profile) reply {
	r.reason = strings.ToValidUTF8(strings.TrimSpace(r.reason[:min(len(r.reason), maxReason)]), "")
	// A model reads text that the agent controls, so by default it can only tighten.
	if h.event != PreToolUse || h.Type == Prompt && !h.overrides(profile) {
		r.input, r.substituteResult = nil, nil
		if r.outcome == Allowed {
			r.outcome = NoOpinion
		}
	}
	softened := h.Type == Prompt && (h.PermissionDecision == ObjectionAsk || h.PermissionDecision == ObjectionAllow)
	switch {
	case h.event == Start, h.event != PreToolUse && r.outcome == Asked:
		r.outcome = NoOpinion
	case h.event == Stop && r.reason == "" && profile == policy.ProfileAzure:
		r.outcome = NoOpinion
	case h.event == PreToolUse && r.outcome == Blocked && softened:
		r.outcome, r.substituteResult = Asked, nil
	}
	return r
}
