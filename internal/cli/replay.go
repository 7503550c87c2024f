package cli

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"reflect"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"pdp/internal/audit"
	"pdp/internal/config"
	"pdp/internal/service/replay"
)

func replayCommand(process Process) *cobra.Command {
	var path string
	since := 7 * 24 * time.Hour
	command := &cobra.Command{
		Use:   "replay --policy FILE",
		Short: "Show which recorded calls a draft would judge differently",
		Long: `Judge the service's recorded calls by a draft, laid over the service's other documents,
and show the verdicts that would change: from those on record, and from those that the stored policy
gives. Each call is judged at its own time, with its own caller and context, and rules with "after"
count as it goes. Nothing is written.`,
		Example: "  pdp replay --policy draft.yaml --since 30d",
		Args:    cobra.NoArgs,
	}
	command.Flags().StringVar(&path, "policy", "", "the draft: a policy `file` or folder")
	command.Flags().Var((*days)(&since), "since", "how far back to go")

	return reports(process, command, func(ctx context.Context, _ []string) (none replay.Report, _ error) {
		if path == "" {
			return none, errors.New("name the draft with --policy")
		}
		reader, draft, err := load(path)
		if err != nil {
			return none, err
		}
		compiled, err := process.overStored(ctx, reader, draft)
		if err != nil {
			return none, err
		}
		defer runtime.KeepAlive(heapFloor())
		run, query := replay.New(compiled), url.Values{}
		run.Cores = runtime.GOMAXPROCS(0)
		// A damaged document judges nothing, and must not stand in the way of the draft that repairs it.
		if stored, err := process.overStored(ctx, reader, nil); err == nil {
			run.CompareWith(stored)
		} else if !errors.As(err, new(*config.DamagedError)) {
			return none, err
		}
		if run.Lead() == 0 {
			query.Set("event", string(audit.ToolDecision))
		} else {
			first := time.Now().Add(-since)
			run.Reports = func(record *audit.Record) bool { return !record.Time.Before(first) }
		}
		err = process.eachRecord(ctx, query, since+run.Lead(), run.Add)
		return run.Report(), err
	}, printReplay)
}

func printReplay(out *printer, report replay.Report) {
	out.line("%d of %d calls would change", report.Changed, report.Replayed)
	printGroups(out, report.Groups)
	if stored := report.AgainstStored; stored != nil && !reflect.DeepEqual(stored.Groups, report.Groups) {
		out.line("\nagainst the stored policy rather than the recorded verdicts, %d of %d would change",
			stored.Changed, report.Replayed)
		printGroups(out, stored.Groups)
	}
	if len(report.Unreliable) > 0 {
		out.line("\nnot replayed, as the result would be unreliable:")
	}
	for _, why := range slices.Sorted(maps.Keys(report.Unreliable)) {
		out.line("%6d  %s", report.Unreliable[why], why)
	}
}

func printGroups(out *printer, groups []*replay.Group) {
	for _, g := range groups {
		by := g.By
		if g.Was != "" {
			by += " (was " + g.Was + ")"
		}
		out.line("\n%6d  %s → %s  by %s", g.Count, out.verdict(g.From), out.verdict(g.To), by)
		for _, example := range g.Examples {
			out.line("        %s", out.paint(dim, example))
		}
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

	return reports(process, command, func(ctx context.Context, _ []string) ([]replay.Suggestion, error) {
		reader, err := newReader()
		if err != nil {
			return nil, err
		}
		current, err := process.overStored(ctx, reader, nil)
		if err != nil {
			return nil, err
		}
		suggester := replay.NewSuggester(current)
		if err := process.eachRecord(ctx, url.Values{}, since, suggester.Add); err != nil {
			return nil, err
		}
		return suggester.Suggestions(limit), nil
	}, func(out *printer, suggestions []replay.Suggestion) {
		for _, s := range suggestions {
			out.line("%6d approved  %s", s.Approved, s.Allow)
		}
		if len(suggestions) == 0 {
			out.line("nothing to suggest")
		}
	})
}
