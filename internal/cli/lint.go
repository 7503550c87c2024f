package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"pdp/internal/agent/client"
	"pdp/internal/config/lint"
)

func lintCommand(process Process) *cobra.Command {
	command := &cobra.Command{
		Use:   "lint [FILE...]",
		Short: "Find rules and hooks that do not do what they seem to",
		Long: `Check policy files, hook files or folders. With none, check the service at PDP_URL,
whose audit log also tells which tools and run modes are in use. Exit 1 on findings.`,
		Example: "  pdp lint policy.yaml\n  pdp lint --json",
	}
	out := process.output(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		found, err := process.lint(command.Context(), args)
		if err != nil {
			return err
		}
		return findings(len(found) > 0, out.show(found, func(w io.Writer) {
			if out.printFindings(w, found); len(found) == 0 {
				fmt.Fprintln(w, "no findings")
			}
		}))
	}
	return command
}

func (p Process) lint(ctx context.Context, paths []string) (all []lint.Finding, _ error) {
	if len(paths) == 0 {
		found, err := call[page[lint.Finding]](ctx, p, client.Request{Path: "/api/v2/lint"})
		return found.Value, err
	}
	for _, path := range paths {
		reader, documents, err := load(path)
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

func (o *output) printFindings(w io.Writer, found []lint.Finding) {
	for _, f := range found {
		fmt.Fprintf(w, "%s: %s: %s %s\n    %s %s\n", plain(f.Document), plain(f.Place), plain(f.Message), o.paint(dim, "["+f.Check+"]"), o.paint(green, "fix:"), plain(f.Fix))
	}
}
