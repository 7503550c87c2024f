package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"pdp/internal/config/bundle"
	"pdp/internal/config/convert"
	"pdp/internal/config/document"
	"pdp/internal/config/presets"
	"pdp/internal/text/visible"
)

// This file has the commands that print a policy to start from.

func presetCommand(process Process) *cobra.Command {
	long := "Print a policy with its tests, ready for pdp apply or a PUT. With no name, list them.\n"
	for _, preset := range presets.All() {
		long += fmt.Sprintf("\n  %-12s%s", preset.Name, preset.Summary)
	}
	command := &cobra.Command{
		Use:       "preset [NAME]",
		Short:     "Print a policy to start from",
		Long:      long,
		Example:   "  pdp preset read-only > policy.yaml",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: presets.Names(),
	}
	var text []byte
	return reports(process, command, func(_ context.Context, args []string) (_ any, err error) {
		if len(args) == 0 {
			text = []byte(strings.Join(presets.Names(), "\n") + "\n")
			return presets.Names(), nil
		}
		if text, err = presets.Text(args[0]); err != nil {
			return nil, err
		}
		root := document.Parse(text)
		return root.RawObject(), root.Err()
	}, func(out *printer, _ any) { fmt.Fprintf(out, "%s", text) })
}

func importCommand(process Process) *cobra.Command {
	command := &cobra.Command{
		Use:   "import claude FILE",
		Short: "Convert Claude Code's permission settings to a policy",
		Long: `Print a policy that says what a settings.json of Claude Code does. Its ask rules become
confirm rules, since there they beat allows. A deny or ask on a path or a domain becomes a rule
such as reads(.env), which holds for every tool. Whatever is not carried over, or means something
else now, is reported on standard error, and with --json also under "warnings".`,
		Example: "  pdp import claude .claude/settings.json > policy.json",
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return []string{"claude"}, cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveDefault
		},
	}
	return reports(process, command, func(_ context.Context, args []string) (convert.Result, error) {
		if len(args) != 2 || args[0] != "claude" {
			return convert.Result{}, errors.New("write pdp import claude FILE: no other format is known")
		}
		result, err := importClaude(args[1], process.Env.Home())
		if err != nil {
			return result, bundle.InFile(args[1], err)
		}
		for _, note := range result.Notes {
			fmt.Fprintln(process.Stderr, visible.Text(note))
		}
		return result, nil
	}, func(out *printer, result convert.Result) { out.json(convert.Result{Permissions: result.Permissions}) })
}

func importClaude(path, home string) (convert.Result, error) {
	settings, err := os.ReadFile(path)
	if err != nil {
		return convert.Result{}, errors.Unwrap(err)
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return convert.Result{}, err
	}
	return convert.Claude(settings, convert.ClaudeRoot(absolute, home))
}
