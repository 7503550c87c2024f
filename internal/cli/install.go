package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"pdp/internal/agent/install"
	"pdp/internal/agent/runtimes"
)

// An installation is what pdp install has done, or would do.
type installation struct {
	File    string   `json:"file"`
	Changed bool     `json:"changed"`
	Backup  string   `json:"backup,omitzero"`
	Content string   `json:"content,omitzero"`
	Notes   []string `json:"notes"`
	Todo    []string `json:"todo"`
}

func installCommand(process Process) *cobra.Command {
	setup := process.setup()
	var project, dryRun, remove bool
	var file string
	command := runtimes.TakesRuntime(&cobra.Command{
		Use:   "install",
		Short: "Put pdp's hook into an agent runtime's settings",
		Long: `Put pdp's hook into a runtime's settings, keeping all else there and a backup of the file.

PDP_URL, PDP_TOKEN, PDP_AGENT and PDP_RUN_MODE are saved in ~/.config/pdp/config.json, never
in the runtime's settings. An agent can read that file, so in place of an admin token
a new runtime token is saved.`,
		Example: `  PDP_URL=https://pdp.example.com PDP_TOKEN=pdp_… pdp install claude
  pdp install codex --project --dry-run
  pdp install gemini --remove`,
	})
	flags := command.Flags()
	flags.BoolVar(&project, "project", false, "change the settings of the project in this folder, not the user's")
	flags.StringVar(&file, "settings", "", "change this `file`, such as one that is managed centrally")
	flags.BoolVar(&dryRun, "dry-run", false, "print the file as it would be, and change nothing")
	flags.BoolVar(&remove, "remove", false, "take the hook out")
	flags.Var((*days)(&setup.Timeout), "timeout", "how long the hook waits for a verdict or an approval")
	command.MarkFlagsMutuallyExclusive("project", "settings")

	return reports(process, command, func(ctx context.Context, args []string) (done installation, _ error) {
		r, err := runtimes.Find(args[0])
		if err != nil {
			return done, err
		}
		target := install.For(r)
		if done.File = file; project {
			// Others will use the file, on machines where pdp lies elsewhere.
			done.File, setup.Program = target.ProjectFile(), "pdp"
			done.Todo = []string{"Everyone who uses this project needs pdp on the PATH, and a token."}
		} else if file == "" {
			if done.File, err = target.UserFile(process.Env.Home(), process.Env.Get); err != nil {
				return done, err
			}
		}
		before, err := install.Read(done.File)
		if err != nil {
			return done, err
		}
		after, err := target.Merge(before, setup, remove)
		if err != nil {
			return done, fmt.Errorf("%s is left as it is, because %w", done.File, err)
		}
		done.Changed = !bytes.Equal(before, after)
		switch {
		case dryRun:
			done.Content = string(after)
			return done, nil
		case remove:
			done.Todo = nil
		default:
			if err := process.saveConnection(ctx, &done); err != nil {
				return done, err
			}
			done.Todo = append(done.Todo, target.Todo, "Run pdp doctor.")
		}
		backupAs := done.File
		if project {
			// The file may hold secrets, and what keeps it out of git would not cover a copy.
			backupAs = filepath.Join(filepath.Dir(process.Env.ConfigPath()), "backups", r.Name)
		}
		err = done.write(before, after, backupAs)
		return done, err
	}, func(out *printer, done installation) {
		if dryRun {
			fmt.Fprintf(out, "%s would be:\n%s", done.File, done.Content)
		} else {
			done.print(out)
		}
	})
}

// program is the path to write into settings.
func (p Process) program() string {
	program := cmp.Or(p.Executable, "pdp")
	// A package manager's link outlasts an upgrade, and the file behind it may not.
	if onPath, err := exec.LookPath("pdp"); err == nil {
		linked, _ := os.Stat(onPath)
		if own, err := os.Stat(program); err == nil && os.SameFile(own, linked) {
			program = onPath
		}
	}
	return program
}

func (p Process) setup() install.Setup {
	program := p.program()
	lite, err := exec.LookPath(filepath.Join(filepath.Dir(program), "pdp-lite"))
	if err == nil && filepath.IsAbs(lite) && sameOwner(program, lite) {
		program = lite
	}
	return install.Setup{Program: program, Timeout: runtimes.DefaultTimeout, Windows: runtime.GOOS == "windows"}
}

func (i *installation) write(before, after []byte, backupAs string) (err error) {
	if !i.Changed {
		return nil
	}
	if len(before) > 0 {
		if i.Backup, err = install.Backup(backupAs, before); err != nil {
			return err
		}
	}
	return install.Replace(i.File, after, 0)
}

func (i *installation) print(w io.Writer) {
	if i.Changed {
		fmt.Fprintln(w, "Changed", i.File)
	} else {
		fmt.Fprintln(w, "Nothing to change in", i.File)
	}
	if i.Backup != "" {
		fmt.Fprintln(w, "The file as it was is in", i.Backup)
	}
	for _, note := range i.Notes {
		fmt.Fprintln(w, note)
	}
	for _, todo := range i.Todo {
		fmt.Fprintln(w, "To do:", todo)
	}
}
