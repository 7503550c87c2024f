package document

import (
	"cmp"

	"pdp/internal/policy"
)

// An Example is a call that a policy's author expects a verdict for.
type Example struct {
	Place string `json:"place"`
	Tool  string `json:"tool"`
	// Input is the tool's argument, or its whole input as JSON.
	Input  string          `json:"input"`
	Mode   policy.Mode     `json:"mode"`
	Agent  string          `json:"agent,omitzero"`
	Thread string          `json:"thread,omitzero"`
	Cwd    string          `json:"cwd,omitzero"`
	Home   string          `json:"home,omitzero"`
	Want   policy.Decision `json:"want"`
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
	fields := v.Object("tool", "input", "mode", "agent", "cwd", "home")
	e := Example{
		Place: v.place, Want: want,
		Home:  fields["home"].Text(),
		Tool:  cmp.Or(fields["tool"].Name(), DefaultTool),
		Agent: fields["agent"].Name(),
		Cwd:   fields["cwd"].Text(),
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
