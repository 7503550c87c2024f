package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"pdp/internal/audit"
	"pdp/internal/config"
	"pdp/internal/service/admin"
	"pdp/internal/service/replay"
	"pdp/internal/text/visible"
)

var errEnough = errors.New("enough records")

func auditCommand(process Process) *cobra.Command {
	command := &cobra.Command{
		Use:   "audit",
		Short: "Search and verify the audit log",
		Long:  "List audit records, newest first. With --json they come whole, as JSON Lines.",
		Example: `  pdp audit --thread inc-42 --decision deny
  pdp audit --follow --decision deny
  pdp audit --shadow --since 7d
  pdp audit --since 30d --limit 0 --json > audit.jsonl
  pdp audit verify`,
		Args: cobra.NoArgs,
	}
	flags, filters := command.Flags(), map[string]*string{}
	for flag, parameter := range map[string]string{
		"id": "decisionId", "thread": "threadId", "agent": "agentName", "tool": "toolName", "event": "event",
		"decision": "decision", "caller": "caller", "rule": "rule", "shadow-rule": "shadowRule",
		"trace": "traceId", "correlation": "correlationId",
	} {
		filters[parameter] = flags.String(flag, "", "only records with this `"+parameter+"`")
	}
	filters["command"] = flags.String("command", "", "only calls with this `text` in their input, in any case")
	partial := flags.Bool("partial", false,
		"let a thread, agent, tool, caller or rule be any part of the text, in any case")
	filters["since"] = flags.String("since", "", "from this `time`, date, or time ago such as 7d")
	filters["until"] = flags.String("until", "", "up to this `time`")
	shadow := flags.Bool("shadow", false, "only verdicts that shadow rules would have changed")
	limit := flags.Uint("limit", 50, "the most records to list; 0 for all")
	follow := flags.BoolP("follow", "f", false, "print records as they arrive, from now or from --since, until Ctrl-C")
	command.MarkFlagsMutuallyExclusive("follow", "until")
	completeWith(command, "decision", "allow", "ask", "deny", "approve", "reject")
	asJSON := jsonFlag(command)

	command.RunE = func(command *cobra.Command, _ []string) error {
		query := url.Values{}
		for parameter, value := range filters {
			if *value != "" {
				query.Set(parameter, *value)
			}
		}
		if *partial {
			query.Set("partial", "true")
		}
		if *shadow || query.Has("shadowRule") {
			query.Set("shadow", "true")
		}
		read := process.streamRecords
		if *follow {
			if read = process.followRecords; !flags.Changed("limit") {
				*limit = 0
			}
		} else if *limit > 0 && *limit <= admin.MaxPage {
			query.Set("limit", strconv.FormatUint(uint64(*limit), 10))
		}
		out, count := process.printer(), uint(0)
		err := read(command.Context(), query, func(r *audit.Record) error {
			if *asJSON {
				_ = json.MarshalWrite(out, r, jsontext.AllowDuplicateNames(true)) // The next write reports its error.
			} else {
				fmt.Fprintf(out, "%s  %s  %-7s %s", r.Time.Local().Format(time.DateTime),
					out.paint(dim, r.ID.String()), out.verdict(r.Decision), visible.Text(summary(r)+approver(r)))
			}
			err := out.WriteByte('\n')
			if count++; count == *limit {
				return cmp.Or(err, errEnough)
			}
			if *follow {
				return out.Flush()
			}
			return err
		})
		if errors.Is(err, errEnough) {
			err = nil
		}
		return errors.Join(err, out.Flush())
	}
	return withList(command, verifyCommand(process))
}

func summary(r *audit.Record) string {
	switch {
	case r.Document != nil:
		key := config.Key{Kind: config.Kind(r.Document.Kind), Name: r.Document.Name}
		return fmt.Sprintf("%s of %s by %s", r.Event, key, r.Caller)
	case r.Event == audit.CountsCleared:
		return fmt.Sprintf("%s by %s. %s", r.Event, r.Caller, r.Reason)
	case r.Event == audit.ToolDecision && r.Shadow != nil:
		would := "shadow: " + r.Shadow.Decision.String()
		if r.Shadow.Rule != nil {
			would += " by " + r.Shadow.Rule.Pattern
		}
		return replay.Describe(r.Call) + "  [" + would + "]"
	case r.Event == audit.ToolDecision:
		return replay.Describe(r.Call)
	case r.Command != "" || r.HookEvent != "":
		return fmt.Sprint(r.Event, " ", r.Command, r.HookEvent)
	}
	return fmt.Sprint(r.Event, " ", replay.Describe(r.Call))
}

func approver(r *audit.Record) string {
	switch {
	case !r.GrantedUntil.IsZero():
		return "  [granted by " + r.ApprovedBy + " until " + r.GrantedUntil.Local().Format(time.DateTime) + "]"
	case r.ApprovedBy != "":
		return "  [approved by " + r.ApprovedBy + "]"
	case r.Event == audit.ApprovalDecision:
		return "  [rejected by " + r.Caller + "]"
	}
	return ""
}
