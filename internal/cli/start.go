package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"pdp/internal/config/bundle"
	"pdp/internal/config/convert"
	"pdp/internal/config/document"
	"pdp/internal/config/presets"
	"pdp/internal/policy"
)

// This file has the commands that print a policy to start from.

func presetCommand(process Process) *cobra.Command {
	command := &cobra.Command{
		Use:   "preset [NAME]",
		Short: "Print a policy to start from",
		Long: `Print a policy with its tests, ready for pdp apply or a PUT. With no name, list them.

  read-only   reads with kubectl, az, aws, helm, git, gh and file tools, but not of secrets
  sre         those reads and routine repairs; destructive commands are denied
  coding      editing, building, testing and committing inside a project`,
		Example:   "  pdp preset read-only > policy.yaml",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: presets.Names(),
	}
	out := process.output(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return out.show(presets.Names(), func(w io.Writer) { fmt.Fprintln(w, strings.Join(presets.Names(), "\n")) })
		}
		text, err := presets.Text(args[0])
		if err != nil {
			return err
		}
		root, err := document.Parse(text)
		if err != nil {
			return err
		}
		return out.show(root.RawObject(), func(w io.Writer) { fmt.Fprintf(w, "%s", text) })
	}
	return command
}

func importCommand(process Process) *cobra.Command {
	command := &cobra.Command{
		Use:   "import claude FILE",
		Short: "Convert Claude Code's permission settings to a policy",
		Long: `Print a policy that says what a settings.json of Claude Code does. Its ask rules become
confirm rules, since there they beat allows. Whatever is not carried over, or means something
else now, is reported on standard error, and with --json also under "warnings".`,
		Example: "  pdp import claude .claude/settings.json > policy.json",
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return []string{"claude"}, cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveDefault
		},
	}
	out := process.output(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) != 2 || args[0] != "claude" {
			return errors.New("write pdp import claude FILE: no other format is known")
		}
		converted, err := importClaude(args[1], process.Env.Home())
		if err != nil {
			return bundle.InFile(args[1], err)
		}
		var result struct {
			Permissions policy.Permissions `json:"permissions"`
			Warnings    []string           `json:"warnings,omitempty"`
		}
		for _, note := range converted.Notes {
			if fmt.Fprintln(process.Stderr, plain(note.String())); out.asJSON {
				result.Warnings = append(result.Warnings, note.String())
			}
		}
		result.Permissions, out.asJSON = converted.Permissions, true
		return out.show(result, nil)
	}
	return command
}

func importClaude(path, home string) (convert.Result, error) {
	settings, err := os.ReadFile(path)
	if err != nil {
		return convert.Result{}, errors.Unwrap(err)
	}
	reader, err := newReader()
	if err != nil {
		return convert.Result{}, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return convert.Result{}, err
	}
	converted, err := convert.Claude(settings, convert.ClaudeRoot(absolute, home))
	if err == nil {
		_, err = reader.Engine.Compile(policy.ScopeGlobal, converted.Permissions)
	}
	return converted, err
}
