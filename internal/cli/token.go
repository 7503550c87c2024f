package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"pdp/internal/agent/client"
	"pdp/internal/auth"
	"pdp/internal/service/admin"
)

const tokensPath = "/api/v2/tokens" //nolint:gosec // It is a path.

type tokenRequest struct {
	Name      string `json:"name"`
	Role      string `json:"role"`
	TTL       string `json:"ttl,omitzero"`
	AgentName string `json:"agentName,omitzero"`
	RunMode   string `json:"runMode,omitzero"`
}

func (r tokenRequest) send(ctx context.Context, service *client.Client) (issued admin.IssuedToken, _ error) {
	body, err := json.Marshal(r)
	if err == nil {
		issued, _, err = client.Call[admin.IssuedToken](ctx, service, client.Request{Method: http.MethodPost, Path: tokensPath, Body: body})
	}
	return issued, err
}

func tokenCommand(process Process) *cobra.Command {
	return withList(func() *cobra.Command {
		command := &cobra.Command{
			Use: "token", Aliases: []string{"tokens"}, Short: "List, create and revoke tokens", Args: cobra.NoArgs,
			Example: "  pdp token\n  pdp token create triage --role runtime --agent triage --mode Review\n  pdp token revoke ID",
		}
		out := process.output(command)
		command.RunE = func(command *cobra.Command, _ []string) error {
			tokens, err := listAll[auth.Token](command.Context(), process, tokensPath)
			if err != nil {
				return err
			}
			return out.show(tokens, func(w io.Writer) { printTokens(w, tokens) })
		}
		return command
	}, createTokenCommand(process), revokeTokenCommand(process))
}

func printTokens(w io.Writer, tokens []auth.Token) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tNAME\tROLE\tAGENT\tMODE\tEXPIRES")
	for _, t := range tokens {
		mode, expires := "", "never"
		if t.RunMode != nil {
			mode = t.RunMode.String()
		}
		if !t.ExpiresAt.IsZero() {
			expires = t.ExpiresAt.Local().Format(time.DateTime)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", t.TokenID, plain(t.Name), t.Role, plain(t.AgentName), mode, expires)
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
	flags.StringVar(&request.Role, "role", "runtime", "`role`: runtime, reader, user, author or admin")
	flags.StringVar(&request.TTL, "ttl", "", "`duration` after which it ends, such as 30d")
	flags.StringVar(&request.AgentName, "agent", "", "the only `agent` that it may speak for")
	flags.StringVar(&request.RunMode, "mode", "", "the loosest run `mode` that it may claim")
	completeWith(command, "role", "runtime", "reader", "user", "author", "admin")
	completeWith(command, "mode", "Review", "Autonomous", "ReadOnly")
	out := process.output(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		service, err := process.Env.Connect()
		if err != nil {
			return err
		}
		request.Name = args[0]
		issued, err := request.send(command.Context(), service)
		if err != nil {
			return err
		}
		return out.show(issued, func(w io.Writer) { fmt.Fprintln(w, issued.Secret) })
	}
	return command
}

func revokeTokenCommand(process Process) *cobra.Command {
	command := &cobra.Command{Use: "revoke ID", Short: "End a token", Example: "  pdp token revoke k3jd8vmq2xw7hz4n", Args: cobra.ExactArgs(1)}
	out := process.output(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		if strings.HasPrefix(args[0], "pdp_") {
			return errors.New("that is the token's secret: give its id, which stands between the two underscores")
		}
		if _, err := call[struct{}](command.Context(), process, client.Request{Method: http.MethodDelete, Path: tokensPath + "/" + url.PathEscape(args[0])}); err != nil {
			return err
		}
		return out.show(map[string]string{"revoked": args[0]}, func(w io.Writer) { fmt.Fprintln(w, "revoked", args[0]) })
	}
	return command
}
