package cli

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"pdp/internal/agent/client"
	"pdp/internal/config"
	"pdp/internal/config/bundle"
	"pdp/internal/config/history"
	"pdp/internal/config/lint"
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
	result.Findings = slices.DeleteFunc(found, func(f lint.Finding) bool { return slices.Contains(result.Unlisted, f.Document) })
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
	out := process.output(command)

	command.RunE = func(command *cobra.Command, args []string) error {
		result, err := process.plan(command.Context(), args[0], prune)
		if err != nil {
			return err
		}
		body, err := json.Marshal(page[bundle.Document]{Value: result.writes})
		if err != nil {
			return err
		}
		if _, err := call[struct{}](command.Context(), process, client.Request{
			Method: http.MethodPost, Path: "/api/v2/documents", Query: url.Values{"dryRun": {strconv.FormatBool(dryRun)}}, Body: body,
		}); err != nil {
			return err
		}
		result.Applied = !dryRun
		return out.show(result, func(w io.Writer) { out.printPlan(w, result) })
	}
	return command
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
	out := process.output(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		result, err := process.plan(command.Context(), args[0], prune)
		if err != nil {
			return err
		}
		return findings(len(result.Differences) > 0, out.show(result, func(w io.Writer) { out.printPlan(w, result) }))
	}
	return command
}

func (o *output) printPlan(w io.Writer, result plan) {
	for _, d := range result.Differences {
		fmt.Fprintln(w, d.Action, plain(config.Key{Kind: d.Kind, Name: d.Name}.String()))
		o.printChanges(w, d.Changes)
	}
	for _, name := range result.Unlisted {
		fmt.Fprintln(w, o.paint(dim, plain(name)+" is only on the service; --prune deletes it"))
	}
	o.printFindings(w, result.Findings)
	switch count := len(result.Differences); {
	case count == 0:
		fmt.Fprintln(w, "no changes")
	case result.Applied:
		fmt.Fprintln(w, "documents changed:", count)
	default:
		fmt.Fprintln(w, "documents to change:", count)
	}
}

func (o *output) printChanges(w io.Writer, changes []history.Change) {
	for _, c := range changes {
		if c.Removed != nil {
			fmt.Fprintln(w, o.paint(red, plain("  - "+c.Path+": "+string(c.Removed))))
		}
		if c.Added != nil {
			fmt.Fprintln(w, o.paint(green, plain("  + "+c.Path+": "+string(c.Added))))
		}
	}
}

func exportCommand(process Process) *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use:     "export FOLDER",
		Short:   "Write the service's documents into a folder",
		Long:    "Write the service's documents into a folder that pdp apply takes. Tokens and threads are left out." + folderHelp,
		Example: "  pdp export policy/",
		Args:    cobra.ExactArgs(1),
	}
	command.Flags().BoolVar(&force, "force", false, "replace the files that differ, with their comments and tests")
	out := process.output(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		reader, err := newReader()
		if err != nil {
			return err
		}
		stored, err := process.storedDocuments(command.Context())
		if err != nil {
			return err
		}
		written, err := reader.Export(stored, args[0], force)
		if err != nil {
			return err
		}
		return out.show(written, func(w io.Writer) {
			for _, file := range written {
				fmt.Fprintln(w, "wrote", plain(file))
			}
			fmt.Fprintln(w, "documents:", len(stored))
		})
	}
	return command
}
