package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"pdp/internal/agent/client"
	"pdp/internal/config"
	"pdp/internal/service/admin"
)

const revisionsPath = "/api/v2/revisions"

func historyCommand(process Process) *cobra.Command {
	command := &cobra.Command{
		Use: "history", Short: "Show who changed what, and undo a change", Args: cobra.NoArgs,
		Example: "  pdp history --kind global\n  pdp history show 41\n  pdp history undo 41 --dry-run",
	}
	kind := command.Flags().String("kind", "", fmt.Sprintf("only documents of this `kind`: %v", config.Kinds()))
	name := command.Flags().String("name", "", "only documents of this `name`")
	limit := command.Flags().Int("limit", 20, "the most revisions to list, up to 1000")
	reports(process, command, func(ctx context.Context, _ []string) ([]admin.Revision, error) {
		query := url.Values{"kind": {*kind}, "name": {*name}, "limit": {strconv.Itoa(*limit)}}
		found, err := call[admin.Page[admin.Revision]](ctx, process, client.Request{Path: revisionsPath, Query: query})
		return found.Value, err
	}, func(out *printer, revisions []admin.Revision) {
		for _, r := range revisions {
			printRevision(out, r)
		}
	})
	return withList(command,
		revisionCommand(process, "show", "Show one revision with its whole document", http.MethodGet, ""),
		revisionCommand(process, "restore", "Put a revision's document back, as a new revision",
			http.MethodPost, "/restore"),
		revisionCommand(process, "undo", "Take one change out and keep the later ones, as a new revision",
			http.MethodPost, "/undo"))
}

func revisionCommand(process Process, word, short, method, suffix string) *cobra.Command {
	command := &cobra.Command{
		Use: word + " REVISION", Short: short, Example: "  pdp history " + word + " 41", Args: cobra.ExactArgs(1),
	}
	var dryRun bool
	if method == http.MethodPost {
		command.Flags().BoolVar(&dryRun, "dry-run", false, "only show what would change")
	}
	type result = admin.Result[admin.Revision]
	return reports(process, command, func(ctx context.Context, args []string) (result, error) {
		request := client.Request{Method: method, Path: revisionsPath + "/" + url.PathEscape(args[0]) + suffix}
		if dryRun {
			request.Query = url.Values{"dryRun": {"true"}}
		}
		return call[result](ctx, process, request)
	}, func(out *printer, done result) {
		r := done.Document
		if dryRun {
			out.line("would change %s", config.Key{Kind: r.Kind, Name: r.Name}.String())
			printChanges(out, r.Changes)
		} else {
			printRevision(out, r)
		}
		if r.Document != nil {
			out.line("%s", string(r.Document))
		}
		for _, warning := range done.Warnings {
			out.line("%s", warning)
		}
	})
}

func printRevision(out *printer, r admin.Revision) {
	action := "wrote"
	if r.Deleted {
		action = "deleted"
	}
	out.line("%s  %s  %s %s %s", out.paint(yellow, fmt.Sprint(r.Revision)), r.Time.Local().Format(time.DateTime),
		r.Author, action, config.Key{Kind: r.Kind, Name: r.Name}.String())
	printChanges(out, r.Changes)
}
