package cli

import (
	"fmt"
	"io"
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
	return withList(func() *cobra.Command {
		command := &cobra.Command{
			Use: "history", Short: "Show who changed what, and put a revision back", Args: cobra.NoArgs,
			Example: "  pdp history --kind global\n  pdp history show 41\n  pdp history restore 41",
		}
		kind := command.Flags().String("kind", "", fmt.Sprintf("only documents of this `kind`: %v", config.Kinds()))
		name := command.Flags().String("name", "", "only documents of this `name`")
		limit := command.Flags().Int("limit", 20, "the most revisions to list, up to 1000")
		out := process.output(command)
		command.RunE = func(command *cobra.Command, _ []string) error {
			found, err := call[page[admin.Revision]](command.Context(), process,
				client.Request{Path: revisionsPath, Query: url.Values{"kind": {*kind}, "name": {*name}, "limit": {strconv.Itoa(*limit)}}})
			if err != nil {
				return err
			}
			return out.show(found.Value, func(w io.Writer) {
				for _, r := range found.Value {
					out.printRevision(w, r)
				}
			})
		}
		return command
	},
		revisionCommand(process, "show", "Show one revision with its whole document", http.MethodGet, ""),
		revisionCommand(process, "restore", "Put a revision's document back, as a new revision", http.MethodPost, "/restore"))
}

func revisionCommand(process Process, word, short, method, suffix string) *cobra.Command {
	command := &cobra.Command{Use: word + " REVISION", Short: short, Example: "  pdp history " + word + " 41", Args: cobra.ExactArgs(1)}
	out := process.output(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		r, err := call[admin.Revision](command.Context(), process, client.Request{Method: method, Path: revisionsPath + "/" + url.PathEscape(args[0]) + suffix})
		if err != nil {
			return err
		}
		return out.show(r, func(w io.Writer) {
			if out.printRevision(w, r); r.Document != nil {
				fmt.Fprintln(w, plain(string(r.Document)))
			}
		})
	}
	return command
}

func (o *output) printRevision(w io.Writer, r admin.Revision) {
	fmt.Fprintf(w, "%s  %s  %s %s %s\n", o.paint(yellow, strconv.FormatInt(r.Revision, 10)), r.Time.Local().Format(time.DateTime),
		plain(r.Author), map[bool]string{true: "deleted", false: "wrote"}[r.Deleted], plain(config.Key{Kind: r.Kind, Name: r.Name}.String()))
	o.printChanges(w, r.Changes)
}
