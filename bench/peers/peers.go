// Package peers states a policy for OPA and for Cedar, each in the fastest form that we know.
// Both match the raw text of a command.
package peers

import (
	"strings"

	"pdp/bench/workload"
)

// A list is the patterns of one effect, which hold in this order.
type list struct {
	effect          string
	tools, commands []string
}

func listsOf(p workload.Policy) []list {
	lists := []list{{effect: "deny"}, {effect: "allow"}, {effect: "ask"}}
	for i, patterns := range [][]string{p.Deny, p.Allow, p.Ask} {
		for _, pattern := range patterns {
			if command, ok := strings.CutPrefix(pattern, workload.Shell+"("); ok {
				lists[i].commands = append(lists[i].commands, strings.TrimSuffix(command, ")"))
			} else {
				lists[i].tools = append(lists[i].tools, pattern)
			}
		}
	}
	return lists
}

// A Judge gives the effect that decides the call at an index, or "default".
// It has its calls ready in its own form, so that converting them is not timed.
type Judge func(call int) string
