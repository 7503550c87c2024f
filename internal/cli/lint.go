package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"pdp/internal/agent/client"
	"pdp/internal/config/hookdef"
	"pdp/internal/config/lint"
	"pdp/internal/hooks"
	"pdp/internal/hooks/sandbox"
	"pdp/internal/service/admin"
)

func lintCommand(process Process) *cobra.Command {
	command := &cobra.Command{
		Use:   "lint [FILE...]",
		Short: "Find rules and hooks that do not do what they seem to",
		Long: `Check policy files, hook files or folders. With none, check the service at PDP_URL,
whose audit log also tells which tools and run modes are in use. Exit 1 on findings.`,
		Example: "  pdp lint policy.yaml\n  pdp lint --json",
	}
	return reports(process, command, func(ctx context.Context, args []string) ([]lint.Finding, error) {
		found, err := process.lint(ctx, args)
		return found, findings(len(found) > 0, err)
	}, func(out *printer, found []lint.Finding) {
		printFindings(out, found)
		if len(found) == 0 {
			out.line("no findings")
		}
	})
}

func (p Process) lint(ctx context.Context, paths []string) (all []lint.Finding, _ error) {
	if len(paths) == 0 {
		found, err := call[admin.Page[lint.Finding]](ctx, p, client.Request{Path: "/api/v2/lint"})
		return found.Value, err
	}
	reader, err := newReader()
	if err != nil {
		return nil, err
	}
	// Only the parsers run, with the scripts as their input, so they need no sandbox.
	parsers := hooks.NewRunner(hooks.Config{Scripts: sandbox.New(ctx, sandbox.Config{Off: true})})
	reader.SyntaxMistake = func(hook *hookdef.Hook) (string, error) {
		wrong, err := parsers.SyntaxMistake(ctx, hook)
		if err != nil {
			fmt.Fprintf(p.Stderr, "pdp: the hook %q could not be checked for syntax errors: %v\n", hook.Name, err)
		}
		return wrong, err
	}
	for _, path := range paths {
		documents, err := reader.Load(path)
		if err != nil {
			return nil, err
		}
		found, err := documents.Lint(ctx, lint.Linter{Engine: reader.Engine, Now: reader.Now})
		if all = append(all, found...); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func printFindings(out *printer, found []lint.Finding) {
	for _, f := range found {
		if f.Line > 0 {
			f.Message += " (" + f.Position.String() + ")"
		}
		out.line("%s: %s: %s %s", f.Document, f.Place, f.Message, out.paint(dim, "["+f.Check+"]"))
		out.line("    %s %s", out.paint(green, "fix:"), f.Fix)
	}
}
