package runtimes

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"pdp/internal/agent/client"
)

// TakesRuntime makes a command's one argument the name of a runtime.
func TakesRuntime(command *cobra.Command) *cobra.Command {
	command.Use += " " + strings.Join(Names(), "|")
	command.ValidArgs = Names()
	command.Args = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("name one runtime: %s", strings.Join(Names(), ", "))
		}
		return nil
	}
	return command
}

// Command is the hook command of both pdp and pdp-lite.
func Command(env client.Environment) *cobra.Command {
	hook := Hook{Env: env}
	command := TakesRuntime(&cobra.Command{
		Use:   "hook",
		Short: "Answer an agent runtime's hook event",
		Long: `Read a runtime's event on standard input, have the service judge it, and answer in that
runtime's own format. If anything fails, the answer is a deny. pdp install sets this up.

PDP_URL, PDP_TOKEN, PDP_AGENT and PDP_RUN_MODE come before ~/.config/pdp/config.json.`,
		Example: `  echo '{"hook_event_name": "PreToolUse", "tool_name": "Bash", ` +
			`"tool_input": {"command": "ls"}}' | pdp hook claude`,
	})
	flags := command.Flags()
	flags.StringVar(&hook.Event, "event", "", "the runtime's `name` for the event, if it sends none")
	flags.DurationVar(&hook.Timeout, "timeout", DefaultTimeout,
		"how long to wait for a verdict or an approval; keep it below the runtime's own")
	flags.BoolVar(&hook.AskLater, "ask-later", false,
		"for Cursor's preToolUse: leave asks and MCP tools to its shell and MCP events")

	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if hook.Runtime, err = Find(args[0]); err != nil {
			return err
		}
		failure, err := hook.Run(command.Context(), command.InOrStdin(), command.OutOrStdout())
		if failure != nil {
			command.PrintErrln("pdp:", failure)
		}
		return err
	}
	return command
}
