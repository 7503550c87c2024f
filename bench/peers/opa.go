package peers

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"

	"pdp/bench/workload"
)

// Rego uses the tests that OPA indexes wherever it can, and merges the other globs by their
// literal start. One glob.match for each pattern would be about 40 times slower.
func Rego(p workload.Policy) string {
	var text strings.Builder
	text.WriteString(`package p
default decision := "default"
decision := "deny" if deny
else := "allow" if allow
else := "ask" if ask
`)
	for _, l := range listsOf(p) {
		for field, globs := range [][]string{l.tools, l.commands} {
			subject, guard := "input.tool", ""
			if field == 1 {
				subject, guard = "input.arg", fmt.Sprintf("input.tool == %q; ", workload.Shell)
			}
			for _, test := range regoTests(subject, globs) {
				fmt.Fprintf(&text, "%s if { %s%s }\n", l.effect, guard, test)
			}
		}
	}
	return text.String()
}

func regoTests(subject string, globs []string) (tests []string) {
	merged := map[string][]string{}
	for _, glob := range globs {
		switch start, rest, wild := strings.Cut(glob, "*"); {
		case !wild:
			tests = append(tests, fmt.Sprintf("%s == %q", subject, glob))
		case rest == "":
			tests = append(tests, fmt.Sprintf("startswith(%s, %q)", subject, start))
		case start == "" && !strings.Contains(rest, "*"):
			tests = append(tests, fmt.Sprintf("endswith(%s, %q)", subject, rest))
		default:
			merged[start] = append(merged[start], glob)
		}
	}
	for _, start := range slices.Sorted(maps.Keys(merged)) {
		test := fmt.Sprintf("glob.match(%q, null, %s)", "{"+strings.Join(merged[start], ",")+"}", subject)
		if start != "" {
			test = fmt.Sprintf("startswith(%s, %q); %s", subject, start, test)
		}
		tests = append(tests, test)
	}
	return tests
}

// OPA judges with a prepared query.
func OPA(ctx context.Context, p workload.Policy, calls []workload.Call) (Judge, error) {
	query, err := rego.New(rego.Query("data.p.decision"), rego.Module("p.rego", Rego(p))).PrepareForEval(ctx)
	inputs := make([]ast.Value, len(calls))
	for i, call := range calls {
		inputs[i] = ast.NewObject(ast.Item(ast.StringTerm("tool"), ast.StringTerm(call.Tool)),
			ast.Item(ast.StringTerm("arg"), ast.StringTerm(call.Arg)))
	}
	return func(call int) string {
		results, err := query.Eval(ctx, rego.EvalParsedInput(inputs[call]))
		if err != nil {
			return err.Error()
		}
		effect, _ := results[0].Expressions[0].Value.(string)
		return effect
	}, err
}
