package cli

import (
	"context"
	"net/url"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"pdp/internal/agent/client"
	"pdp/internal/config"
	"pdp/internal/config/bundle"
	"pdp/internal/config/history"
	"pdp/internal/config/lint"
	"pdp/internal/service/admin"
)

const folderHelp = `

  policy.yaml        the global rules (or tool-permissions.json)
  settings.yaml      the enforcement settings
  locks.yaml         Azure resource locks
  tools/NAME.yaml    changes to the tool catalog
  hooks/NAME.yaml    agent-level hooks (or config/hooks/)
  agents/NAME.yaml   custom agents with their hooks
  allows/NAME.yaml   an agent's allows

Each may be JSON or YAML, and each is the whole of its document.`

// A plan is what applying a folder changes.
type plan struct {
	Differences []bundle.Difference `json:"differences"`
	// Unlisted are the service's documents that the folder lacks, and that stay.
	Unlisted []string       `json:"unlisted"`
	Findings []lint.Finding `json:"findings"`
	Applied  bool           `json:"applied"`

	writes bundle.Bundle
}

func (p Process) plan(ctx context.Context, path string, prune bool) (result plan, _ error) {
	reader, wanted, err := load(path)
	if err != nil {
		return result, err
	}
	stored, err := p.storedDocuments(ctx)
	if err != nil {
		return result, err
	}
	if result.writes, result.Differences, err = wanted.Plan(stored, prune); err != nil {
		return result, err
	}
	for _, d := range stored {
		if !prune && !slices.ContainsFunc(wanted, func(w bundle.Document) bool { return w.Key() == d.Key() }) {
			result.Unlisted = append(result.Unlisted, d.Key().String())
		}
	}
	if !prune {
		wanted, _ = wanted.Over(stored) // Plan has done the same.
	}
	// A stored document that is damaged is for pdp lint to report.
	found, _ := wanted.Lint(ctx, lint.Linter{Engine: reader.Engine, Now: reader.Now})
	isUnlisted := func(f lint.Finding) bool { return slices.Contains(result.Unlisted, f.Document) }
	result.Findings = slices.DeleteFunc(found, isUnlisted)
	return result, nil
}

func applyCommand(process Process) *cobra.Command {
	var prune, dryRun bool
	command := &cobra.Command{
		Use:     "apply FOLDER",
		Short:   "Give the service the documents in a folder, all or none",
		Long:    "Give the service the documents in a folder or a file, all or none." + folderHelp,
		Example: "  pdp apply policy/ --prune",
		Args:    cobra.ExactArgs(1),
	}
	command.Flags().BoolVar(&prune, "prune", false, "also delete the documents that the folder lacks")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "have the service check the change, and store nothing")
	return reports(process, command, func(ctx context.Context, args []string) (plan, error) {
		result, err := process.plan(ctx, args[0], prune)
		if err != nil {
			return result, err
		}
		result.Applied = !dryRun
		_, err = call[struct{}](ctx, process, client.Request{
			Path: "/api/v2/documents", Query: url.Values{"dryRun": {strconv.FormatBool(dryRun)}},
			Body: admin.Page[bundle.Document]{Value: result.writes},
		})
		return result, err
	}, printPlan)
}

func diffCommand(process Process) *cobra.Command {
	var prune bool
	command := &cobra.Command{
		Use:     "diff FOLDER",
		Short:   "Show what pdp apply would change",
		Long:    "Show what pdp apply would change. Exit 1 if that is anything." + folderHelp,
		Example: "  pdp diff policy/",
		Args:    cobra.ExactArgs(1),
	}
	command.Flags().BoolVar(&prune, "prune", false, "count the documents that the folder lacks as deletions")
	return reports(process, command, func(ctx context.Context, args []string) (plan, error) {
		result, err := process.plan(ctx, args[0], prune)
		return result, findings(len(result.Differences) > 0, err)
	}, printPlan)
}

func printPlan(out *printer, result plan) {
	for _, d := range result.Differences {
		out.line("%s %s", d.Action, config.Key{Kind: d.Kind, Name: d.Name}.String())
		printChanges(out, d.Changes)
	}
	for _, name := range result.Unlisted {
		out.line("%s", out.paint(dim, name+" is only on the service; --prune deletes it"))
	}
	printFindings(out, result.Findings)
	printCount(out, len(result.Differences), result.Applied)
}

func printCount(out *printer, count int, applied bool) {
	switch {
	case count == 0:
		out.line("no changes")
	case applied:
		out.line("documents changed: %d", count)
	default:
		out.line("documents to change: %d", count)
	}
}

func printChanges(out *printer, changes []history.Change) {
	for _, c := range changes {
		if c.Removed != nil {
			out.line("%s", out.paint(red, "  - "+c.Path+": "+string(c.Removed)))
		}
		if c.Added != nil {
			out.line("%s", out.paint(green, "  + "+c.Path+": "+string(c.Added)))
		}
	}
}

func exportCommand(process Process) *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use:   "export FOLDER",
		Short: "Write the service's documents into a folder",
		Long: "Write the service's documents into a folder that pdp apply takes. Tokens and threads are left out." +
			folderHelp,
		Example: "  pdp export policy/",
		Args:    cobra.ExactArgs(1),
	}
	command.Flags().BoolVar(&force, "force", false, "replace the files that differ, with their comments and tests")
	var stored bundle.Bundle
	return reports(process, command, func(ctx context.Context, args []string) ([]string, error) {
		reader, err := newReader()
		if err != nil {
			return nil, err
		}
		if stored, err = process.storedDocuments(ctx); err != nil {
			return nil, err
		}
		return reader.Export(stored, args[0], force)
	}, func(out *printer, written []string) {
		for _, file := range written {
			out.line("wrote %s", file)
		}
		out.line("documents: %d", len(stored))
	})
}
