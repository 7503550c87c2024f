package workload

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
)

// Input returns the tool's name and input as an agent would give them to pdp.
func (c Call) Input() (tool, input string) {
	if c.Tool == Shell {
		return "RunInTerminal", `{"command":` + JSON(c.Arg) + `}`
	}
	return c.Tool, `{"query":` + JSON(c.Arg) + `}`
}

// Request is the body for /decide.
func (c Call) Request(agent, thread string) string {
	tool, input := c.Input()
	const body = `{"agent_name":%s,"thread_id":%s,"tool_name":%s,"tool_input":%s}`
	return fmt.Sprintf(body, JSON(agent), JSON(thread), JSON(tool), input)
}

// JSON encodes a value that cannot fail to encode.
func JSON[T string | Call | Policy](value T) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// Read takes a workload from a folder: policy.json as pdp takes it, and calls.jsonl with one Call on each line.
func Read(folder string) (_ Policy, calls []Call, _ error) {
	var file struct {
		Permissions Policy `json:"permissions"`
	}
	policy, err := os.ReadFile(filepath.Join(folder, "policy.json"))
	if err != nil {
		return Policy{}, nil, err
	}
	lines, err := os.ReadFile(filepath.Join(folder, "calls.jsonl"))
	for line := range bytes.Lines(lines) {
		var call Call
		err = errors.Join(err, json.Unmarshal(line, &call))
		calls = append(calls, call)
	}
	err = errors.Join(err, json.Unmarshal(policy, &file))
	return file.Permissions, calls, err
}
