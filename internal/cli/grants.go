package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"pdp/internal/agent/client"
	"pdp/internal/service/admin"
)

const grantsPath = "/api/v1/grants"

func grantsCommand(process Process) *cobra.Command {
	return reports(process, &cobra.Command{
		Use: "grants", Short: "List the calls that are approved for a time", Args: cobra.NoArgs,
		Example: "  pdp approvals grants",
	}, func(ctx context.Context, _ []string) ([]admin.Grant, error) {
		return listAll[admin.Grant](ctx, process, grantsPath)
	}, func(out *printer, grants []admin.Grant) {
		for _, g := range grants {
			out.line("%s  until %s  %s", g.ApprovalID, g.ExpiresAt.Local().Format(time.DateTime), g.Pattern)
			out.line("  %s, agent %s, thread %s; approved by %s",
				g.Requester, cmp.Or(g.AgentName, "none"), g.ThreadID, g.ApprovedBy)
		}
		out.line("grants: %d", len(grants))
	})
}

func takeBackCommand(process Process) *cobra.Command {
	return reports(process, &cobra.Command{
		Use: "take-back ID", Short: "End a grant before its time", Args: cobra.ExactArgs(1),
		Example: "  pdp approvals take-back " + exampleApproval,
	}, func(ctx context.Context, args []string) (admin.Grant, error) {
		grants, err := listAll[admin.Grant](ctx, process, grantsPath)
		at := slices.IndexFunc(grants, func(g admin.Grant) bool { return g.ApprovalID == args[0] })
		if at < 0 {
			return admin.Grant{}, cmp.Or(err, fmt.Errorf("no grant with the id %.80q is in force", args[0]))
		}
		path := grantsPath + "/" + url.PathEscape(grants[at].ThreadID) + "/" + url.PathEscape(args[0])
		_, err = call[struct{}](ctx, process, client.Request{Method: http.MethodDelete, Path: path})
		return grants[at], err
	}, func(out *printer, g admin.Grant) { out.line("took back %s", g.Pattern) })
}
