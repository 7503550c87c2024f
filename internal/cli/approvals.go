package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"pdp/internal/agent/client"
	"pdp/internal/service/admin"
	"pdp/internal/service/approval"
	"pdp/internal/service/replay"
	"pdp/internal/wire"
)

const exampleApproval = "01a2cf53-771a-7698-bb1e-169bf6ac1f8d"

func approvalsCommand(process Process) *cobra.Command {
	command := reports(process, &cobra.Command{
		Use:   "approvals",
		Short: "List, approve and reject the calls that wait for a person",
		Example: `  pdp approvals
  pdp approvals approve ID --remember 1h
  pdp approvals reject ID --reason 'Not during the freeze.'`,
		Args: cobra.NoArgs,
	}, func(ctx context.Context, _ []string) ([]approval.Approval, error) {
		return listAll[approval.Approval](ctx, process, "/api/v1/approvals")
	}, func(out *printer, pending []approval.Approval) {
		for _, a := range pending {
			printApproval(out, a)
		}
		out.line("pending: %d", len(pending))
	})
	return withList(command, showApprovalCommand(process), grantsCommand(process), takeBackCommand(process),
		decisionCommand(process, "approve", "Let a waiting call run once"),
		decisionCommand(process, "reject", "Refuse a waiting call"))
}

func printApproval(out *printer, a approval.Approval) {
	out.line("%s  %s left", a.ID, time.Until(a.ExpiresAt).Round(time.Second))
	out.line("  %s, agent %s, thread %s", a.Requester, cmp.Or(a.AgentName, "none"), a.ThreadID)
	if len(a.Context) > 0 {
		out.line("  context: %s", a.DescribeContext())
	}
	if len(a.Approvers) > 0 {
		out.line("  needs %s", a.Needs())
	}
	if a.Summary {
		out.line("  %s %s", a.ToolName, a.InputPreview)
		out.line("  This is a summary of %d bytes. Read it all before you approve: pdp approvals show %s",
			a.InputBytes, a.ID)
	} else {
		out.line("  %s %s", a.ToolName, string(a.Input))
	}
	out.line("  %s\n", out.paint(dim, a.Reason))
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
		Example: "  pdp approvals show " + exampleApproval,
	}
	return reports(process, command, func(ctx context.Context, args []string) (approval.Approval, error) {
		path, err := pendingPath(ctx, process, args[0])
		if err != nil {
			return approval.Approval{}, err
		}
		return call[approval.Approval](ctx, process, client.Request{Path: path})
	}, printApproval)
}

func decisionCommand(process Process, word, short string) *cobra.Command {
	decision := admin.ApprovalDecision{Decision: word}
	command := &cobra.Command{
		Use: word + " ID", Short: short, Args: cobra.ExactArgs(1),
		Example: "  pdp approvals " + word + " " + exampleApproval,
	}
	command.Flags().StringVar(&decision.Reason, "reason", "",
		"`text` for the audit log; the agent is told that of a rejection")
	if word == "approve" {
		command.Flags().StringVar(&decision.RememberFor, "remember", "", "also allow this same call for a `duration`")
	}
	type decided = admin.Result[approval.Approval]
	return reports(process, command, func(ctx context.Context, args []string) (decided, error) {
		path, err := pendingPath(ctx, process, args[0])
		if err != nil {
			return decided{}, err
		}
		return call[decided](ctx, process, client.Request{Path: path + "/decision", Body: decision})
	}, func(out *printer, result decided) {
		out.line("%s %s", result.Document.Status, replay.Describe(result.Document.Call))
		for _, warning := range result.Warnings {
			fmt.Fprintln(out, warning)
		}
	})
}
