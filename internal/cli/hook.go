package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"pdp/internal/runtimes"
)

// takesRuntime makes a command's one argument the name of a runtime.
func takesRuntime(command *cobra.Command) *cobra.Command {
	command.Use += " " + strings.Join(runtimes.Names(), "|")
	command.ValidArgs = runtimes.Names()
	command.Args = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("name one runtime: %s", strings.Join(runtimes.Names(), ", "))
		}
		return nil
	}
	return command
}

func hookCommand(process Process) *cobra.Command {
	hook := runtimes.Hook{Connect: process.connectHook, Timeout: runtimes.DefaultTimeout, StateDir: process.userFolder("XDG_CACHE_HOME", ".cache")}
	command := takesRuntime(&cobra.Command{
		Use:   "hook",
		Short: "Answer an agent runtime's hook event",
		Long: `Read a runtime's event on standard input, have the service judge it, and answer in that
runtime's own format. If anything fails, the answer is a deny. pdp install sets this up.

PDP_URL, PDP_TOKEN, PDP_AGENT and PDP_RUN_MODE come before ~/.config/pdp/config.json.`,
		Example: `  echo '{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}' | pdp hook claude`,
	})
	flags := command.Flags()
	flags.StringVar(&hook.Event, "event", "", "the runtime's `name` for the event, if it sends none")
	flags.Var((*days)(&hook.Timeout), "timeout", "how long to wait for a verdict or an approval; keep it below the runtime's own")
	flags.BoolVar(&hook.AskLater, "ask-later", false, "for Cursor's preToolUse: leave asks and MCP tools to its shell and MCP events")

	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if hook.Runtime, err = runtimes.Find(args[0]); err != nil {
			return err
		}
		failure, err := hook.Run(command.Context(), process.Stdin, process.Stdout)
		if failure != nil {
			fmt.Fprintln(process.Stderr, "pdp:", failure)
		}
		return err
	}
	return command
}
