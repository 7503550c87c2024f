package cli

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pdp/internal/agent/client"
	"pdp/internal/policy"
	"pdp/internal/service/admin"
	"pdp/internal/service/counts"
)

const countsPath = "/api/v2/counts"

func countsCommand(process Process) *cobra.Command {
	command := &cobra.Command{
		Use:   "counts",
		Short: "List and clear the counts of rules with `after`",
		Example: `  pdp counts --agent sre
  pdp counts clear --thread incident-42`,
		Args: cobra.NoArgs,
	}
	selection := selectCounts(command)
	reports(process, command, func(ctx context.Context, _ []string) ([]counts.Shown, error) {
		query, err := selection()
		if err != nil {
			return nil, err
		}
		return listMatching[counts.Shown](ctx, process, countsPath, query)
	}, func(out *printer, found []counts.Shown) {
		for _, c := range found {
			out.line("%s  %d of %d within %s  %s  %s", strings.TrimSpace(string(c.Per)+" "+c.Subject), c.Calls, c.Limit,
				c.Within, c.Pattern, out.paint(dim, "falls at "+c.FallsAt.Format(time.RFC3339)))
		}
		out.line("counts: %d", len(found))
	})
	return withList(command, clearCountsCommand(process))
}

func clearCountsCommand(process Process) *cobra.Command {
	command := &cobra.Command{
		Use: "clear", Short: "Forget the calls that were counted", Args: cobra.NoArgs,
		Example: "  pdp counts clear --agent sre",
	}
	selection := selectCounts(command)
	everything := command.Flags().Bool("everything", false, "every count there is")
	return reports(process, command, func(ctx context.Context, _ []string) (admin.Cleared, error) {
		query, err := selection()
		if err != nil || *everything == query.Has("per") {
			return admin.Cleared{}, errors.New("give one of --thread, --agent, --caller, --shared and --everything")
		}
		if *everything {
			query.Set("everything", "true")
		}
		request := client.Request{Method: http.MethodDelete, Path: countsPath, Query: query}
		return call[admin.Cleared](ctx, process, request)
	}, func(out *printer, result admin.Cleared) { out.line("cleared: %d", result.Cleared) })
}

// selectCounts adds the flags that say whose counts are meant, and returns a function that makes a query of them.
func selectCounts(command *cobra.Command) func() (url.Values, error) {
	flags := command.Flags()
	flags.String("thread", "", "the counts of the thread with this `id`")
	flags.String("agent", "", "the counts of the agent with this `name`")
	flags.String("caller", "", "the counts of the caller with this `name`, as the list shows it")
	shared := flags.Bool("shared", false, "the counts of rules with per: all")
	return func() (url.Values, error) {
		query := url.Values{}
		for _, per := range []string{"thread", "agent", "caller"} {
			if flag := flags.Lookup(per); flag.Changed {
				query.Add("per", per)
				query.Set("subject", flag.Value.String())
			}
		}
		if *shared {
			query.Add("per", string(policy.PerAll))
		}
		if len(query["per"]) > 1 {
			return nil, errors.New("give only one of --thread, --agent, --caller and --shared")
		}
		return query, nil
	}
}
