package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"pdp/internal/agent/client"
	"pdp/internal/service/admin"
	"pdp/internal/service/approval"
	"pdp/internal/service/replay"
	"pdp/internal/wire"
)

// listAll follows a collection's pages to the end.
func listAll[T any](ctx context.Context, p Process, path string) (all []T, _ error) {
	for query := (url.Values{}); ; {
		next, err := call[page[T]](ctx, p, client.Request{Path: path, Query: query})
		if all = append(all, next.Value...); err != nil || next.NextCursor == "" {
			return all, err
		}
		query.Set("cursor", next.NextCursor)
	}
}

// withList makes a command that lists also answer to "list".
func withList(build func() *cobra.Command, others ...*cobra.Command) *cobra.Command {
	command, list := build(), build()
	list.Use, list.Aliases, list.Short = "list", []string{"ls"}, "The same as with no subcommand"
	command.AddCommand(append(others, list)...)
	return command
}

func approvalsCommand(process Process) *cobra.Command {
	return withList(func() *cobra.Command {
		command := &cobra.Command{
			Use:     "approvals",
			Short:   "List, approve and reject the calls that wait for an admin",
			Example: "  pdp approvals\n  pdp approvals approve ID --remember 1h\n  pdp approvals reject ID --reason 'Not during the freeze.'",
			Args:    cobra.NoArgs,
		}
		out := process.output(command)
		command.RunE = func(command *cobra.Command, _ []string) error {
			pending, err := listAll[approval.Approval](command.Context(), process, "/api/v1/approvals")
			if err != nil {
				return err
			}
			return out.show(pending, func(w io.Writer) {
				for _, a := range pending {
					printApproval(w, &a, out.paint(dim, plain(a.Reason)))
				}
				fmt.Fprintln(w, "pending:", len(pending))
			})
		}
		return command
	}, showApprovalCommand(process),
		decisionCommand(process, "approve", "Let a waiting call run once"), decisionCommand(process, "reject", "Refuse a waiting call"))
}

func printApproval(w io.Writer, a *approval.Approval, reason string) {
	input := plain(string(a.Input))
	if a.Summary {
		input = fmt.Sprintf("%s\n  This is a summary of %d bytes. Read it all before you approve: pdp approvals show %s",
			plain(a.InputPreview), a.InputBytes, a.ID)
	}
	fmt.Fprintf(w, "%s  %s left\n  %s, agent %s, thread %s\n  %s %s\n  %s\n\n",
		a.ID, time.Until(a.ExpiresAt).Round(time.Second), plain(a.Requester), plain(cmp.Or(a.AgentName, "none")),
		plain(a.ThreadID), plain(a.ToolName), input, reason)
}

// pendingPath returns where a pending approval is in the API.
func pendingPath(ctx context.Context, process Process, id string) (string, error) {
	pending, err := listAll[approval.Approval](ctx, process, "/api/v1/approvals")
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(pending, func(a approval.Approval) bool { return a.ID == id })
	if at < 0 {
		return "", fmt.Errorf("no approval with the id %.80q is pending", id)
	}
	return wire.ApprovalPath(pending[at].ThreadID, id), nil
}

func showApprovalCommand(process Process) *cobra.Command {
	command := &cobra.Command{
		Use: "show ID", Short: "Print the whole of a waiting call", Args: cobra.ExactArgs(1),
		Example: "  pdp approvals show 01a2cf53-771a-7698-bb1e-169bf6ac1f8d",
	}
	out := process.output(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		path, err := pendingPath(command.Context(), process, args[0])
		if err != nil {
			return err
		}
		a, err := call[approval.Approval](command.Context(), process, client.Request{Path: path})
		if err != nil {
			return err
		}
		return out.show(a, func(w io.Writer) { printApproval(w, &a, out.paint(dim, plain(a.Reason))) })
	}
	return command
}

func decisionCommand(process Process, word, short string) *cobra.Command {
	decision := admin.ApprovalDecision{Decision: word}
	command := &cobra.Command{Use: word + " ID", Short: short, Example: "  pdp approvals " + word + " 01a2cf53-771a-7698-bb1e-169bf6ac1f8d", Args: cobra.ExactArgs(1)}
	command.Flags().StringVar(&decision.Reason, "reason", "", "`text` for the audit log; the agent is told that of a rejection")
	if word == "approve" {
		command.Flags().StringVar(&decision.RememberFor, "remember", "", "also allow this same call for a `duration`")
	}
	out := process.output(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		path, err := pendingPath(command.Context(), process, args[0])
		if err != nil {
			return err
		}
		body, err := json.Marshal(decision)
		if err != nil {
			return err
		}
		result, err := call[admin.Result[approval.Approval]](command.Context(), process,
			client.Request{Method: http.MethodPost, Path: path + "/decision", Body: body})
		if err != nil {
			return err
		}
		return out.show(result, func(w io.Writer) {
			fmt.Fprintln(w, result.Document.Status, plain(replay.Describe(result.Document.Call)))
			for _, warning := range result.Warnings {
				fmt.Fprintln(w, warning)
			}
		})
	}
	return command
}
