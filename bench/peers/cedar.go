package peers

import (
	"fmt"
	"strings"

	"github.com/cedar-policy/cedar-go"

	"pdp/bench/workload"
)

// Cedar judges with one policy for each effect, whose conditions are chained. It has no
// index, but grouped puts one into the policy: a call then skips the conditions for other programs.
func Cedar(p workload.Policy, calls []workload.Call, grouped bool) (Judge, error) {
	lists := listsOf(p)
	sets := make([]*cedar.PolicySet, len(lists))
	for i, l := range lists {
		commands := anyLike("context.arg", l.commands)
		if grouped {
			commands = byProgram(l.commands)
		}
		text := fmt.Sprintf("permit (principal, action, resource) when { if context.tool == %q then %s else %s };",
			workload.Shell, commands, anyLike("context.tool", l.tools))
		var err error
		if sets[i], err = cedar.NewPolicySetFromBytes(l.effect, []byte(text)); err != nil {
			return nil, err
		}
	}
	requests := make([]cedar.Request, len(calls))
	for i, call := range calls {
		fields := cedar.RecordMap{"tool": cedar.String(call.Tool), "arg": cedar.String(call.Arg)}
		requests[i].Context = cedar.NewRecord(fields)
	}
	return func(call int) string {
		for i, set := range sets {
			if matched, _ := cedar.Authorize(set, nil, requests[call]); matched {
				return lists[i].effect
			}
		}
		return "default"
	}, nil
}

func anyLike(subject string, globs []string) string {
	tests := []string{"false"}
	for _, glob := range globs {
		tests = append(tests, fmt.Sprintf("%s like %q", subject, glob))
	}
	return "(" + strings.Join(tests, " || ") + ")"
}

func byProgram(globs []string) string {
	var starts, tests []string
	groups := map[string][]string{}
	for _, glob := range globs {
		start := glob[:strings.IndexAny(glob+" ", " *")]
		if groups[start] == nil {
			starts = append(starts, start)
		}
		groups[start] = append(groups[start], glob)
	}
	for _, start := range starts {
		tests = append(tests,
			fmt.Sprintf("context.arg like %q && %s", start+"*", anyLike("context.arg", groups[start])))
	}
	return "(" + strings.Join(append(tests, "false"), " || ") + ")"
}
