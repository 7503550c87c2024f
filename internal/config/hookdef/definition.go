// Package hookdef describes hooks, compiles them, and selects those that an event runs. Package hooks runs them.
package hookdef

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// An Event is a moment in an agent's work.
type Event string

// The events. Policy governs only PreToolUse.
const (
	Start       Event = "Start"
	PreToolUse  Event = "PreToolUse"
	PostToolUse Event = "PostToolUse"
	Stop        Event = "Stop"
)

// Events lists the events in the order in which they happen.
func Events() []Event { return []Event{Start, PreToolUse, PostToolUse, Stop} }

// HasTool reports whether the event is about a tool call.
func (e Event) HasTool() bool { return e == PreToolUse || e == PostToolUse }

// A Type says what runs a hook.
type Type string

// The types.
const (
	Prompt  Type = "prompt"
	Command Type = "command"
)

// A FailMode says what a hook's failure means.
type FailMode string

// The fail modes.
const (
	FailAllow FailMode = "allow"
	FailBlock FailMode = "block"
)

// An Activation says in which threads a hook runs.
type Activation string

// The activations.
const (
	Always   Activation = "always"
	OnDemand Activation = "onDemand"
)

// An Objection is what a prompt hook's objection to a call becomes.
type Objection string

// The objections. Azure's recipes write "allow" for "allow once approved".
const (
	ObjectionDeny  Objection = "deny"
	ObjectionAsk   Objection = "ask"
	ObjectionAllow Objection = "allow"
)

// A Spec is what a hook runs and how, as written. Zero fields take their
// defaults when it runs, since some of those depend on the profile.
type Spec struct {
	// Name tells a custom agent's hooks apart in verdicts; it is optional.
	Name           string   `json:"name,omitzero"`
	Type           Type     `json:"type"`
	Prompt         string   `json:"prompt,omitzero"`
	Script         string   `json:"script,omitzero"`
	Command        string   `json:"command,omitzero"`
	Matcher        string   `json:"matcher,omitzero"`
	Timeout        int      `json:"timeout,omitzero"`
	FailMode       FailMode `json:"failMode,omitzero"`
	MaxRejections  int      `json:"maxRejections,omitzero"`
	Model          string   `json:"model,omitzero"`
	OverridePolicy *bool    `json:"overridePolicy,omitzero"`
	// PermissionDecision stands here for a custom agent's hook, and in Properties otherwise.
	PermissionDecision Objection `json:"permissionDecision,omitzero"`
}

// A Definition is an agent-level hook, in the shape that Azure SRE Agent gives it.
type Definition struct {
	Name       string         `json:"name"`
	Type       string         `json:"type"`
	Tags       jsontext.Value `json:"tags,omitzero"`
	Properties Properties     `json:"properties"`
}

// Properties say when an agent-level hook runs.
type Properties struct {
	EventType          Event      `json:"eventType"`
	ActivationMode     Activation `json:"activationMode"`
	Enabled            bool       `json:"enabled"`
	Description        string     `json:"description,omitzero"`
	PermissionDecision Objection  `json:"permissionDecision,omitzero"`
	Hook               Spec       `json:"hook"`
}

// An Agent is a custom agent. Only its hooks mean anything here.
type Agent struct {
	Name       string          `json:"name"`
	Properties AgentProperties `json:"properties"`
	// Others are the document's further fields, kept as they came.
	Others map[string]jsontext.Value `json:",embed"`
}

// AgentProperties hold a custom agent's hooks, and its other fields as they came.
type AgentProperties struct {
	Hooks  map[Event][]Spec          `json:"hooks"`
	Others map[string]jsontext.Value `json:",embed"`
}

// Active lists the on-demand hooks that are switched on in a thread.
type Active struct {
	Names []string `json:"active"`
}

func (a *Active) has(name string) bool { return a != nil && slices.Contains(a.Names, name) }
