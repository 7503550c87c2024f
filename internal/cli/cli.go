// Package cli defines the commands of pdp.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"pdp/internal/agent/client"
	"pdp/internal/agent/runtimes"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A Process is the world that a command runs in.
type Process struct {
	Args []string
	Env  client.Environment
	// Executable is the path of this program, if it is known.
	Executable     string
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	coloured bool
}

// Run carries out a command line and returns its exit code.
func Run(ctx context.Context, process Process) int {
	root := &cobra.Command{
		Use:           "pdp",
		Short:         "pdp decides whether an AI agent's tool call may run",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	process.coloured = process.isTerminal(process.Stdout) && process.Env.Get("NO_COLOR") == "" && process.Env.Get("TERM") != "dumb"
	for _, group := range []struct {
		title    string
		commands []func(Process) *cobra.Command
	}{
		{"The service and its agents:", []func(Process) *cobra.Command{serveCommand, installCommand, doctorCommand, hookCommand}},
		{"Writing policy:", []func(Process) *cobra.Command{presetCommand, importCommand, checkCommand, testCommand, lintCommand, replayCommand, suggestCommand}},
		{"Publishing it:", []func(Process) *cobra.Command{diffCommand, applyCommand, exportCommand, historyCommand}},
		{"Daily work:", []func(Process) *cobra.Command{approvalsCommand, auditCommand, tokenCommand}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, build := range group.commands {
			command := build(process)
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.SetArgs(addVersion(root, process))
	root.SetIn(process.Stdin)
	root.SetOut(process.Stdout)
	root.SetErr(process.Stderr)
	err := root.ExecuteContext(ctx)
	if code, isResult := errors.AsType[exitCode](err); isResult || err == nil {
		return int(code)
	}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		fmt.Fprintln(process.Stderr, "pdp:", plain(line))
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
