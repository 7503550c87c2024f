package hooks

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/config/hookdef"
	"pdp/internal/policy"
	"pdp/internal/policy/effect"
	"pdp/internal/policy/mask"
)

// An Event is what hooks run on, such as one tool call that is about to be made.
type Event struct {
	Type hookdef.Event
	// Caller is whose share of the workers the hooks take.
	Caller        string
	Agent, Thread string
	Call          policy.Call
	// Request is the JSON object that the runtime sent; hooks see its other fields as they came.
	Request jsontext.Value
	// Result, if set, stands in for the request's tool_result.
	Result         jsontext.Value
	Transcript     string
	RejectionCount int
	StopHookActive bool
	Profile        policy.Profile
	// Inspect returns a tool input as it would run.
	Inspect func(input jsontext.Value) (policy.Inspection, error)
}

// hookContext is a script's standard input and a prompt's arguments.
type hookContext struct {
	Event            hookdef.Event             `json:"hook_event_name"`
	Agent            string                    `json:"agent_name,omitzero"`
	Thread           string                    `json:"thread_id,omitzero"`
	Mode             policy.Mode               `json:"run_mode"`
	Tool             string                    `json:"tool_name,omitzero"`
	Input            jsontext.Value            `json:"tool_input,omitzero"`
	Commands         [][]string                `json:"commands"`
	Effects          []effect.Summary          `json:"effects"`
	Unresolved       bool                      `json:"unresolved"`
	Reads            bool                      `json:"read_only"`
	Succeeded        bool                      `json:"tool_succeeded,omitzero"`
	RejectionCount   int                       `json:"stop_rejection_count"`
	StopHookActive   bool                      `json:"stop_hook_active"`
	ExecutionSummary string                    `json:"execution_summary,omitzero"`
	Others           map[string]jsontext.Value `json:",embed"`
}

func (e *Event) context() (*hookContext, error) {
	// Reading into the context itself would trust the caller's word for the fields that we work out.
	var others map[string]jsontext.Value
	if len(e.Request) > 0 {
		if err := json.Unmarshal(e.Request, &others); err != nil {
			return nil, err
		}
	}
	for _, name := range [...]string{
		"hook_event_name", "agent_name", "thread_id", "run_mode", "tool_name", "tool_input",
		"commands", "effects", "unresolved", "read_only", "tool_succeeded", "stop_rejection_count",
		"stop_hook_active", "execution_summary", "transcript", "transcript_path",
	} {
		delete(others, name)
	}
	if e.Result != nil && others != nil {
		others["tool_result"] = e.Result
	}
	c := &hookContext{
		Event: e.Type, Agent: e.Agent, Thread: e.Thread, Mode: e.Call.Mode, Tool: e.Call.Tool,
		Succeeded: e.Type == hookdef.PostToolUse, RejectionCount: e.RejectionCount,
		StopHookActive: e.StopHookActive || e.RejectionCount > 0, Others: others,
	}
	if !e.Type.HasTool() {
		return c, nil
	}
	return c, e.show(c, e.Call.Input)
}

// show puts a tool input into the context.
func (e *Event) show(c *hookContext, input jsontext.Value) error {
	seen, err := e.Inspect(input)
	if err == nil {
		c.Input, c.Commands, c.Unresolved, c.Reads = seen.Input, seen.Commands, seen.Unresolved, seen.Reads
		c.Effects = seen.Effects
	}
	return err
}

// withoutEchoes hides the input's secrets where they come back with no name beside them.
func (c hookContext) withoutEchoes(masker mask.Masker) hookContext {
	secrets := mask.Secrets{Masker: masker}
	if secrets.JSON(c.Input); !secrets.Any() {
		return c
	}
	c.Commands, c.Others = slices.Clone(c.Commands), maps.Clone(c.Others)
	for i, argv := range c.Commands {
		c.Commands[i] = make([]string, len(argv))
		for at, word := range argv {
			c.Commands[i][at] = secrets.Echoes(word)
		}
	}
	c.Effects = slices.Clone(c.Effects)
	for i := range c.Effects {
		c.Effects[i].Target = secrets.Echoes(c.Effects[i].Target)
	}
	for name, value := range c.Others {
		c.Others[name] = secrets.EchoesInJSON(value)
	}
	return c
}

func (c hookContext) encode(transcriptPath string) ([]byte, error) {
	c.ExecutionSummary = transcriptPath
	return json.Marshal(&c, json.Deterministic(true))
}
