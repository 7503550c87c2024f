package document

import (
	"cmp"
	"time"

	"pdp/internal/policy"
)

// An Example is a call that a policy's author expects a verdict for.
type Example struct {
	Place string `json:"place"`
	Tool  string `json:"tool"`
	// Input is the tool's argument, or its whole input as JSON.
	Input  string      `json:"input"`
	Mode   policy.Mode `json:"mode"`
	Agent  string      `json:"agent,omitzero"`
	Thread string      `json:"thread,omitzero"`
	Cwd    string      `json:"cwd,omitzero"`
	Home   string      `json:"home,omitzero"`
	// Caller, Groups, Context and At are what conditions read. If At is zero, the call is made now.
	Caller  string            `json:"caller,omitzero"`
	Groups  []string          `json:"groups,omitempty"`
	Context map[string]string `json:"context,omitempty"`
	At      time.Time         `json:"at,omitzero"`
	Want    policy.Decision   `json:"want"`
}

// DefaultTool is the tool of a call that names none.
const DefaultTool = "Bash"

// ReadExamples reads the "tests" of a file, and nothing else in it. Its error is a mistake.List.
func ReadExamples(body []byte) ([]Example, error) {
	root := Parse(body)
	var examples []Example
	lists := root.OpenObject("tests")["tests"].Object("allow", "ask", "deny")
	for _, want := range []policy.Decision{policy.Allow, policy.Ask, policy.Deny} {
		for _, item := range lists[want.String()].List() {
			examples = append(examples, readExample(item.Required(), want))
		}
	}
	return examples, root.Err()
}

func readExample(v Value, want policy.Decision) Example {
	if !v.isWrittenAsObject() {
		return Example{Place: v.place, Want: want, Tool: DefaultTool, Input: v.verbatim()}
	}
	fields := v.Object("tool", "input", "mode", "agent", "cwd", "home", "caller", "groups", "context", "at")
	e := Example{
		Place: v.place, Want: want,
		Home:    fields["home"].Text(),
		Tool:    cmp.Or(fields["tool"].Name(), DefaultTool),
		Agent:   fields["agent"].Name(),
		Cwd:     fields["cwd"].Text(),
		Caller:  fields["caller"].Name(),
		At:      fields["at"].Time(),
		Context: map[string]string{},
	}
	for _, group := range oneOrList(fields["groups"]) {
		e.Groups = append(e.Groups, group.Required().Name())
	}
	for _, member := range fields["context"].members() {
		e.Context[member.node.key] = member.Required().verbatim()
	}
	if input := fields["input"]; input.is(object) {
		e.Input = string(input.raw())
	} else {
		e.Input = input.verbatim()
	}
	var err error
	e.Mode, err = policy.ParseMode(cmp.Or(fields["mode"].Name(), "Review"))
	fields["mode"].Adopt(err)
	return e
}
