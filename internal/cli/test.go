package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"pdp/internal/config"
	"pdp/internal/config/bundle"
	"pdp/internal/config/document"
	"pdp/internal/config/snapshot"
	"pdp/internal/policy"
	"pdp/internal/service/replay"
)

type testResults struct {
	Passed int           `json:"passed"`
	Failed []testFailure `json:"failed"`
}

type testFailure struct {
	document.Example `json:",embed"`
	Got              policy.Decision `json:"got"`
	Reason           string          `json:"reason"`
}

func testCommand(process Process) *cobra.Command {
	var policyPath, home string
	command := &cobra.Command{
		Use:   "test FILE",
		Short: "Check a policy against its own examples",
		Long: `Judge the examples under "tests" in a policy file, or in a folder's. Exit 1 if one gets another verdict.

  deny: ["bash(kubectl delete *)"]
  tests:
    deny:
      - sudo kubectl -n prod delete pod web
    ask:
      - {tool: Write, input: /etc/hosts}
    allow:
      - {input: make, mode: Autonomous}

An example is a shell command, or has input and any of tool, mode, agent, cwd, home,
caller, groups, context and at. Each is judged as if no earlier call had been counted.`,
		Example: "  pdp test policy.yaml\n  pdp test tests.yaml --policy policy/",
		Args:    cobra.ExactArgs(1),
	}
	command.Flags().StringVar(&policyPath, "policy", "", "policy `file` or folder, if FILE has only the tests")
	command.Flags().StringVar(&home, "home", "", "the examples' home `folder`; unknown by default, on every machine")

	return reports(process, command, func(_ context.Context, args []string) (testResults, error) {
		compiled, documents, err := loadOffline(cmp.Or(policyPath, args[0]))
		if err != nil {
			return testResults{}, err
		}
		file := args[0]
		for _, d := range documents {
			if d.Kind == config.KindGlobal && policyPath == "" {
				file = d.File
			}
		}
		results, err := runTests(compiled, file, home)
		return results, findings(len(results.Failed) > 0, err)
	}, func(out *printer, results testResults) {
		for _, f := range results.Failed {
			out.line("%s %s: %s %s", out.paint(red, "FAIL"), f.Place, f.Tool, f.Input)
			out.line("     want %s, got %s: %s", f.Want, out.verdict(f.Got.String()), f.Reason)
		}
		out.line("%d passed, %d failed", results.Passed, len(results.Failed))
	})
}

func runTests(compiled *snapshot.Static, file, home string) (results testResults, _ error) {
	body, err := os.ReadFile(file)
	if err != nil {
		return results, err
	}
	examples, err := document.ReadExamples(body)
	if err != nil {
		return results, bundle.InFile(file, err)
	}
	if len(examples) == 0 {
		return results, fmt.Errorf(`%s has no "tests": pdp test --help shows how to write them`, file)
	}
	for _, e := range examples {
		e.Home = cmp.Or(e.Home, home)
		verdict, err := replay.Try(compiled, e)
		switch {
		case err != nil:
			return results, fmt.Errorf("%s: %s: %w", file, e.Place, err)
		case verdict.Decision == e.Want:
			results.Passed++
		default:
			results.Failed = append(results.Failed, testFailure{e, verdict.Decision, verdict.Reason})
		}
	}
	return results, nil
}
