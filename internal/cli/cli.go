// Package cli defines the commands of pdp.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pdp/internal/agent/client"
	"pdp/internal/agent/runtimes"
	"pdp/internal/text/visible"
)

// A Process is the world that a command runs in.
type Process struct {
	Args []string
	Env  client.Environment
	// Variables are all those of Env, as NAME=VALUE, for the programs that it starts.
	Variables []string
	// Executable is the path of this program, if it is known.
	Executable     string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run carries out a command line and returns its exit code.
func Run(ctx context.Context, process Process) int {
	root := &cobra.Command{
		Use:           "pdp",
		Short:         "pdp decides whether an AI agent's tool call may run",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	group := func(title string, builders ...func(Process) *cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, build := range builders {
			command := build(process)
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("The service and its agents:", serveCommand, installCommand, doctorCommand, hookCommand, mcpCommand)
	group("Writing policy:",
		presetCommand, importCommand, checkCommand, testCommand, lintCommand, replayCommand, suggestCommand)
	group("Publishing it:", diffCommand, applyCommand, exportCommand, historyCommand)
	group("Daily work:", approvalsCommand, countsCommand, auditCommand, tokenCommand)
	root.SetArgs(addVersion(root, process))
	root.SetIn(process.Stdin)
	root.SetOut(process.Stdout)
	root.SetErr(process.Stderr)
	err := root.ExecuteContext(ctx)
	if code, isResult := errors.AsType[exitCode](err); isResult || err == nil {
		return int(code)
	}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		fmt.Fprintln(process.Stderr, "pdp:", visible.Text(line))
	}
	return int(exitError)
}

func hookCommand(process Process) *cobra.Command { return runtimes.Command(process.Env) }

// An exitCode ends a command that has already printed its result.
type exitCode int

const (
	exitFindings exitCode = 1
	exitError    exitCode = 2
	exitAsk      exitCode = 3
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// findings ends a command with exitFindings if it has found something and has not failed.
func findings(found bool, err error) error {
	if err == nil && found {
		return exitFindings
	}
	return err
}

// withList gives a command that lists its subcommands, and makes it also answer to "list".
func withList(command *cobra.Command, others ...*cobra.Command) *cobra.Command {
	list := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "The same as with no subcommand",
		Long: command.Long, Example: command.Example, Args: command.Args, RunE: command.RunE,
	}
	list.Flags().AddFlagSet(command.Flags())
	command.AddCommand(append(others, list)...)
	return command
}

func completeWith(command *cobra.Command, flag string, values ...string) {
	// It fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func envName(flag string) string {
	return "PDP_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// documentEnv names each flag's variable in its help.
func documentEnv(flags *pflag.FlagSet) {
	flags.VisitAll(func(flag *pflag.Flag) { flag.Usage += " [" + envName(flag.Name) + "]" })
}

// applyEnv fills in the flags that were not given. Making the variables the
// flags' defaults instead would show secrets in the help.
func (p Process) applyEnv(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		value := p.Env.Get(envName(flag.Name))
		if flag.Changed || value == "" || err != nil {
			return
		}
		if invalid := flags.Set(flag.Name, value); invalid != nil {
			err = fmt.Errorf("%s: %w", envName(flag.Name), invalid)
		}
	})
	return err
}
