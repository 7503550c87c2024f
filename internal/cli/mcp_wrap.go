package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"pdp/internal/agent/install"
	"pdp/internal/agent/mcp/servers"
)

// A wrapping is what pdp mcp wrap has done, or would do. It has no part of an entry, which may hold secrets.
type wrapping struct {
	installation
	Servers []servers.Outcome `json:"servers"`

	dryRun, remove bool
}

func mcpWrapCommand(process Process) *cobra.Command {
	command := &cobra.Command{
		Use:   "wrap FILE",
		Short: "Make the servers in an MCP client's settings run through pdp",
		Long: `Rewrite each server under mcpServers or servers to start with pdp mcp run, keeping all else
in the file. The status is 1 if one had to be left as it is.

Desktop apps have no PDP_ variables, so PDP_URL and PDP_TOKEN are saved as pdp install saves them.`,
		Example: `  pdp mcp wrap ~/.config/Claude/claude_desktop_config.json
  pdp mcp wrap .vscode/mcp.json --dry-run
  pdp mcp wrap ~/.cursor/mcp.json --remove`,
		Args: cobra.ExactArgs(1),
	}
	var done wrapping
	var wrapper servers.Wrapper
	flags := command.Flags()
	flags.BoolVar(&done.dryRun, "dry-run", false, "say what would become of each server, and change nothing")
	flags.BoolVar(&done.remove, "remove", false, "put the servers back as they were")
	flags.StringArrayVar(&wrapper.NoSignIn, "no-sign-in", nil,
		"`name` of a remote server that needs neither a token nor OAuth; repeatable")

	return reports(process, command, func(ctx context.Context, args []string) (_ *wrapping, err error) {
		if wrapper.Program, err = filepath.Abs(process.program()); err != nil {
			return nil, err
		}
		done.File = args[0]
		return &done, done.rewrite(ctx, process, wrapper)
	}, func(out *printer, done *wrapping) { done.report(out) })
}

func (w *wrapping) rewrite(ctx context.Context, process Process, wrapper servers.Wrapper) error {
	edit := wrapper.Wrap
	if w.remove {
		edit = wrapper.Unwrap
	}
	before, err := os.ReadFile(w.File)
	if err != nil {
		return err
	}
	after, outcomes, err := edit(before)
	if err != nil {
		return fmt.Errorf("%s is left as it is, because %w", w.File, err)
	}
	w.Servers, w.Changed = outcomes, !bytes.Equal(before, after)
	if slices.ContainsFunc(outcomes, func(o servers.Outcome) bool { return o.Name != "" }) {
		if err := w.connect(ctx, process); err != nil {
			return err
		}
	}
	if w.Changed && !w.dryRun {
		// Reaching the service can take seconds, and a running client writes to its settings.
		if now, err := os.ReadFile(w.File); err != nil || !bytes.Equal(now, before) {
			return fmt.Errorf("%s is left as it is, because it has just changed: close the client first", w.File)
		}
		if err := install.Replace(w.File, after, 0); err != nil {
			return err
		}
		w.Todo = append(w.Todo, "Restart the client.")
	}
	if slices.ContainsFunc(outcomes, func(o servers.Outcome) bool { return o.Problem != "" }) {
		return exitCode(1)
	}
	return nil
}

// connect sees to it that the proxy finds the service with no variables.
func (w *wrapping) connect(ctx context.Context, process Process) error {
	if !w.dryRun {
		if err := process.saveConnection(ctx, &w.installation); err != nil {
			return err
		}
	}
	saved, err := process.Env.SavedConfig()
	if err == nil && saved.Token == "" {
		w.Notes = append(w.Notes, "There is no token in "+process.Env.ConfigPath()+
			" yet. A client that has no PDP_ variables needs the url and the token there.")
	}
	return err
}

func (w *wrapping) report(out *printer) {
	for _, o := range w.Servers {
		server, tense := o.Server, "runs"
		if o.Project != "" {
			server += " in " + o.Project
		}
		if o.Changed && w.dryRun {
			tense = "would run"
		} else if o.Changed {
			tense = "now runs"
		}
		switch {
		case o.Problem != "" && w.remove:
			out.line("%s is left as it is, because %s", server, o.Problem)
		case o.Problem != "":
			out.line("%s is %s, because %s", server, out.paint(red, "NOT GOVERNED"), o.Problem)
		case w.remove:
			out.line("%s %s without pdp", server, tense)
		default:
			out.line("%s %s through pdp, as mcp__%s__*", server, tense, o.Name)
		}
	}
	if !w.dryRun {
		w.print(out)
		return
	}
	for _, note := range append(w.Notes, "This was a dry run, so "+w.File+" is as it was.") {
		out.line("%s", note)
	}
}
