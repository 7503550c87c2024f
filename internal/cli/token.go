package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"pdp/internal/agent/client"
	"pdp/internal/auth"
	"pdp/internal/service/admin"
	"pdp/internal/text/visible"
)

const tokensPath = "/api/v2/tokens" //nolint:gosec // It is a path.

type tokenRequest struct {
	Name      string   `json:"name"`
	Role      string   `json:"role"`
	Groups    []string `json:"groups,omitempty"`
	TTL       string   `json:"ttl,omitzero"`
	AgentName string   `json:"agentName,omitzero"`
	RunMode   string   `json:"runMode,omitzero"`
}

func tokenCommand(process Process) *cobra.Command {
	command := reports(process, &cobra.Command{
		Use: "token", Aliases: []string{"tokens"}, Short: "List, create and revoke tokens", Args: cobra.NoArgs,
		Example: `  pdp token
  pdp token create triage --role runtime --agent triage --mode Review
  pdp token create dana --role approver --group oncall
  pdp token revoke ID`,
	}, func(ctx context.Context, _ []string) ([]auth.Token, error) {
		return listAll[auth.Token](ctx, process, tokensPath)
	}, printTokens)
	return withList(command, createTokenCommand(process), revokeTokenCommand(process))
}

func printTokens(out *printer, tokens []auth.Token) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tNAME\tROLE\tGROUPS\tAGENT\tMODE\tEXPIRES")
	for _, t := range tokens {
		mode, expires := "", "never"
		if t.RunMode != nil {
			mode = t.RunMode.String()
		}
		if !t.ExpiresAt.IsZero() {
			expires = t.ExpiresAt.Local().Format(time.DateTime)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", t.TokenID, visible.Text(t.Name), t.Role,
			visible.Text(strings.Join(t.Groups, ",")), visible.Text(t.AgentName), mode, expires)
	}
	_ = table.Flush() // The writer below it keeps the error.
}

func createTokenCommand(process Process) *cobra.Command {
	var request tokenRequest
	command := &cobra.Command{
		Use: "create NAME", Short: "Issue a token, and print its secret once", Args: cobra.ExactArgs(1),
		Example: "  PDP_TOKEN=$(pdp token create ci --role reader --ttl 30d)",
	}
	flags := command.Flags()
	flags.StringVar(&request.Role, "role", "runtime", "`role`: runtime, reader, approver, user, author or admin")
	flags.StringArrayVar(&request.Groups, "group", nil,
		"a `group` that it is in, for conditions and approvers; repeatable")
	flags.StringVar(&request.TTL, "ttl", "", "`duration` after which it ends, such as 30d")
	flags.StringVar(&request.AgentName, "agent", "", "the only `agent` that it may speak for")
	flags.StringVar(&request.RunMode, "mode", "", "the loosest run `mode` that it may claim")
	completeWith(command, "role", "runtime", "reader", "approver", "user", "author", "admin")
	completeWith(command, "mode", "Review", "Autonomous", "ReadOnly")
	return reports(process, command, func(ctx context.Context, args []string) (admin.IssuedToken, error) {
		request.Name = args[0]
		return call[admin.IssuedToken](ctx, process, client.Request{Path: tokensPath, Body: request})
	}, func(out *printer, issued admin.IssuedToken) { out.line("%s", issued.Secret) })
}

func revokeTokenCommand(process Process) *cobra.Command {
	type revocation struct {
		ID string `json:"revoked"`
	}
	return reports(process, &cobra.Command{
		Use: "revoke ID", Short: "End a token", Example: "  pdp token revoke k3jd8vmq2xw7hz4n",
		Args: cobra.ExactArgs(1),
	}, func(ctx context.Context, args []string) (revocation, error) {
		if strings.HasPrefix(args[0], "pdp_") {
			return revocation{}, errors.New(
				"that is the token's secret: give its id, which stands between the two underscores")
		}
		path := tokensPath + "/" + url.PathEscape(args[0])
		_, err := call[struct{}](ctx, process, client.Request{Method: http.MethodDelete, Path: path})
		return revocation{args[0]}, err
	}, func(out *printer, r revocation) { out.line("revoked %s", r.ID) })
}
