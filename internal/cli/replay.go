package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"pdp/internal/audit"
	"pdp/internal/service/replay"
)

const week = 7 * 24 * time.Hour

func replayCommand(process Process) *cobra.Command {
	var path string
	since := week
	command := &cobra.Command{
		Use:   "replay --policy FILE",
		Short: "Show which recorded calls a draft would judge differently",
		Long: `Judge the service's recorded calls by a draft, laid over the service's other documents,
and show the verdicts that would change. Nothing is written.`,
		Example: "  pdp replay --policy draft.yaml --since 30d",
		Args:    cobra.NoArgs,
	}
	command.Flags().StringVar(&path, "policy", "", "the draft: a policy `file` or folder")
	command.Flags().Var((*days)(&since), "since", "how far back to go")
	out := process.output(command)

	command.RunE = func(command *cobra.Command, _ []string) error {
		if path == "" {
			return errors.New("name the draft with --policy")
		}
		reader, draft, err := load(path)
		if err != nil {
			return err
		}
		compiled, err := process.compileOverStored(command.Context(), reader, draft)
		if err != nil {
			return err
		}
		run := replay.New(reader.Engine, compiled, reader.Now)
		if err := process.eachRecord(command.Context(), url.Values{"event": {string(audit.ToolDecision)}}, since, run.Add); err != nil {
			return err
		}
		report := run.Report()
		return out.show(report, func(w io.Writer) { out.printReplay(w, report) })
	}
	return command
}

func (o *output) printReplay(w io.Writer, report replay.Report) {
	fmt.Fprintf(w, "%d of %d calls would change\n", report.Changed, report.Replayed)
	for _, g := range report.Groups {
		fmt.Fprintf(w, "\n%6d  %s → %s  by %s", g.Count, o.verdict(g.From), o.verdict(g.To), plain(g.By))
		if g.Was != "" {
			fmt.Fprintf(w, " (was %s)", plain(g.Was))
		}
		fmt.Fprintln(w)
		for _, example := range g.Examples {
			fmt.Fprintf(w, "        %s\n", o.paint(dim, plain(example)))
		}
	}
	if len(report.Unreliable) > 0 {
		fmt.Fprintln(w, "\nnot replayed, as the result would be unreliable:")
	}
	for _, why := range slices.Sorted(maps.Keys(report.Unreliable)) {
		fmt.Fprintf(w, "%6d  %s\n", report.Unreliable[why], why)
	}
}

func suggestCommand(process Process) *cobra.Command {
	since, limit := 30*24*time.Hour, 10
	command := &cobra.Command{
		Use:   "suggest",
		Short: "Propose narrow allow rules for the asks that are approved most",
		Long: `Propose allow rules for the calls that an admin approved, or that ran after the runtime's own prompt.
A rule is an exact command, unless three or more differ only in a flag's value such as a name.
Nothing is proposed for a call that was ever rejected, or that no allow would settle.`,
		Example: "  pdp suggest --since 7d",
		Args:    cobra.NoArgs,
	}
	command.Flags().Var((*days)(&since), "since", "how far back to go")
	command.Flags().IntVar(&limit, "limit", limit, "the most rules to propose")
	out := process.output(command)

	command.RunE = func(command *cobra.Command, _ []string) error {
		reader, err := newReader()
		if err != nil {
			return err
		}
		current, err := process.compileOverStored(command.Context(), reader, nil)
		if err != nil {
			return err
		}
		suggester := replay.NewSuggester(reader.Engine, current, reader.Now)
		if err := process.eachRecord(command.Context(), url.Values{}, since, suggester.Add); err != nil {
			return err
		}
		suggestions := suggester.Suggestions(limit)
		return out.show(suggestions, func(w io.Writer) {
			for _, s := range suggestions {
				fmt.Fprintf(w, "%6d approved  %s\n", s.Approved, plain(s.Allow))
			}
			if len(suggestions) == 0 {
				fmt.Fprintln(w, "nothing to suggest")
			}
		})
	}
	return command
}
