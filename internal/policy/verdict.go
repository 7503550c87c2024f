package policy

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy/effect"
)

// A Decision answers a call. The zero value denies, and a greater value is looser.
type Decision uint8

// The decisions, strictest first.
const (
	Deny Decision = iota
	Ask
	Allow
)

func (d Decision) String() string {
	switch d {
	case Allow:
		return "allow"
	case Ask:
		return "ask"
	default:
		return "deny"
	}
}

// MarshalText spells the decision as the API does.
func (d Decision) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText refuses any other word.
func (d *Decision) UnmarshalText(text []byte) error {
	for *d = Allow; d.String() != string(text); *d-- {
		if *d == Deny {
			return fmt.Errorf("%.40q is not a decision", text)
		}
	}
	return nil
}

// A Source names the control that decided.
type Source string

// The sources of a verdict.
const (
	SourceUnavailable   Source = "unavailable"
	SourceTool          Source = "tool"
	SourceGuard         Source = "guard"
	SourceMode          Source = "mode"
	SourceHook          Source = "hook"
	SourceMaxRejections Source = "max_rejections"
	SourcePolicy        Source = "policy"
	SourceUnresolved    Source = "unresolved"
	SourceDefault       Source = "default"
	SourceIdentity      Source = "identity"
	SourceApproval      Source = "approval"
)

// A Verdict is a decision with its grounds. The zero value denies.
type Verdict struct {
	Decision Decision `json:"decision"`
	// Reason is one sentence that an agent or a person can act on.
	Reason string `json:"reason"`
	Source Source `json:"source"`
	// Rule is nil where no rule decided.
	Rule *Match `json:"rule,omitzero"`
	// Hook names the hook that decided, if one did.
	Hook             string         `json:"hook,omitzero"`
	Override         *Override      `json:"override,omitzero"`
	SubstituteResult jsontext.Value `json:"substitute_result,omitzero"`
	// AutoApproved is set where Autonomous mode turned an ask into an allow.
	AutoApproved bool `json:"auto_approved,omitzero"`
	// UpdatedInput is the input to run in place of the one sent, if they differ.
	UpdatedInput jsontext.Value `json:"updated_input,omitzero"`
	// Explanation is set only for a Call that asks for it.
	Explanation *Explanation `json:"explain,omitzero"`
	// Approvers limits who may settle an ask: admins, and those who are in one group of each list.
	Approvers [][]string `json:"approvers,omitempty"`
	// SelfMayApprove lets the person at the agent's keyboard settle it instead.
	SelfMayApprove bool    `json:"self_may_approve,omitzero"`
	Shadow         *Shadow `json:"shadow,omitzero"`
	// Tallies are the counts that the call needs or adds to. If it has any, and the call had no Counts,
	// the caller is to fetch them and evaluate again.
	Tallies []Tally `json:"-"`
	// Work is what judging the call cost, in the units of MaxWork.
	Work int `json:"-"`
}

// A Match is a rule and what it matched.
type Match struct {
	Scope   Scope  `json:"scope"`
	Effect  Effect `json:"effect"`
	Pattern string `json:"pattern"`
	// Matched is the canonical command or the argument; long ones are cut short.
	Matched string `json:"matched,omitzero"`
	// Possible marks a rule that does not match but cannot be ruled out.
	Possible bool `json:"possible,omitzero"`
	// Condition words the rule's when and after. Only explanations have it.
	Condition string `json:"condition,omitzero"`
}

// An Explanation lists every command found in a call and the rules that match each.
type Explanation struct {
	Commands []Finding `json:"commands"`
}

// A Finding is one command of a script or, for other tools, one argument.
type Finding struct {
	Command string `json:"command"`
	// Unresolved says why the command cannot be known.
	Unresolved string `json:"unresolved,omitzero"`
	// Free marks a command that needs no allow rule.
	Free bool `json:"free,omitzero"`
	// Effects are the files and hosts that it touches.
	Effects []effect.Summary `json:"effects,omitempty"`
	Rules   []Match          `json:"rules"`
	// Unmet are the rules whose pattern matches, but whose when or after keeps them from applying.
	Unmet []Match `json:"unmet,omitempty"`
}
