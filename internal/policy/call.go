package policy

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxToolName is the longest tool name, in bytes, that a call may carry.
const MaxToolName = 512

// MaxCwd is the longest working directory, in bytes; each path in a call is joined to it.
const MaxCwd = 4096

// A Call is a tool call to be judged.
type Call struct {
	Tool string
	// ToolDigest is that of the tool's definition. If it is empty, the catalog's pin is not checked.
	ToolDigest string
	// Proxied says that the call comes through the MCP proxy, whose Cwd is only where the server was started.
	Proxied bool
	// Input is a JSON object; empty means {}.
	Input jsontext.Value
	Mode  Mode
	// RequiresApproval is the runtime's own Ask flag, or nil if it sent none.
	RequiresApproval *bool
	// Cwd and Home are the working and the home folder; each is empty if the runtime did not say.
	Cwd, Home string
	// Caller, Agent, Thread and Context are for conditions and counts.
	Caller        Caller
	Agent, Thread string
	// Context says where the call starts, as in {"kubeContext": "prod"}.
	Context map[string]string
	// Counts has those that an earlier verdict's Tallies asked for; one that it lacks is 0. While it is nil,
	// a call that needs a count is denied. NoCounts serves where there is no history.
	Counts map[Counter]Count
	// Preliminary says that the same call will be judged again before it runs, so that it adds to no count yet.
	Preliminary bool
	// FixedResult says that the runtime cannot replace the tool's result, so that a search is judged as a walk.
	FixedResult bool
	// Hooks are the opinions of the hooks that have run on the call.
	Hooks Opinions
	// Explain asks for Verdict.Explanation. It never changes the decision.
	Explain bool

	// memory is set by Repeated.
	memory *scriptMemory
}

// A Caller is who sent a call, as their token says.
type Caller struct {
	// ID tells callers apart who have the same Name.
	ID, Name string
	Groups   []string
}

// NoCounts returns the Counts of a caller who has made no calls.
func NoCounts() map[Counter]Count { return map[Counter]Count{} }

// A Mode says how much an agent may do unattended. The zero value is Review.
type Mode uint8

// The run modes.
const (
	Review Mode = iota
	Autonomous
	ReadOnly
)

// ParseMode reads a run mode in any letter case.
func ParseMode(name string) (Mode, error) {
	switch {
	case strings.EqualFold(name, "Review"):
		return Review, nil
	case strings.EqualFold(name, "Autonomous"), strings.EqualFold(name, "Automatic"):
		return Autonomous, nil
	case strings.EqualFold(name, "ReadOnly"):
		return ReadOnly, nil
	}
	return ReadOnly, fmt.Errorf("%.40q is not a run mode: use Review, Autonomous or ReadOnly", name)
}

func (m Mode) String() string {
	switch m {
	case Review:
		return "Review"
	case Autonomous:
		return "Autonomous"
	default:
		return "ReadOnly"
	}
}

// MarshalText spells the mode as the API does.
func (m Mode) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText accepts what ParseMode accepts.
func (m *Mode) UnmarshalText(text []byte) (err error) {
	*m, err = ParseMode(string(text))
	return err
}

// LooserThan reports whether m lets an agent do more than other.
func (m Mode) LooserThan(other Mode) bool {
	return m != other && (m == Autonomous || other == ReadOnly)
}
