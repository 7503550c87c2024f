// Package install puts pdp's hook into an agent runtime's settings, and takes it out again.
package install

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"pdp/internal/agent/runtimes"
	"pdp/internal/policy/shell"
)

// grace is how much longer the runtime waits than the hook takes at most.
const grace = 10 * time.Second

// A Target is how one runtime keeps its hooks.
type Target struct {
	runtimes.Runtime
	// folder is under the home folder, unless folderVariable names another.
	folder, folderVariable string
	// file is in that folder. A project has a folder of the same name, unless projectFolder is set.
	file, projectFolder string
	// grouped says that handlers stand in groups with a matcher. The other runtimes' files have a version.
	grouped bool
	events  []event
	// fill sets a handler's command and time-out, and makes it fail closed if it guards.
	fill func(h *handler, command string, timeout time.Duration, guards bool)
	// Todo is what only the user can do.
	Todo string
}

type event struct {
	name string
	// flags follow pdp hook's own.
	flags string
	// stops marks the event that must fail open, since refusing it would only bring it again.
	stops bool
}

// A handler is one entry of a runtime's settings.
type handler struct {
	Type       string `json:"type,omitzero"`
	Command    string `json:"command,omitzero"`
	Bash       string `json:"bash,omitzero"`
	PowerShell string `json:"powershell,omitzero"`
	Timeout    int64  `json:"timeout,omitzero"`
	TimeoutSec int64  `json:"timeoutSec,omitzero"`
	OnFailure  string `json:"onFailure,omitzero"`
	FailClosed bool   `json:"failClosed,omitzero"`
	Async      bool   `json:"async,omitzero"`
}

func seconds(d time.Duration) int64 { return int64(d.Round(time.Second) / time.Second) }

func fillStandard(h *handler, command string, timeout time.Duration, guards bool) {
	h.Type, h.Command, h.Timeout = "command", command, seconds(timeout)
	if guards {
		h.OnFailure = "block"
	}
}

// For returns the target of a runtime.
func For(r runtimes.Runtime) Target {
	standard := []event{{name: "PreToolUse"}, {name: "PostToolUse"}, {name: "Stop", stops: true}}
	t := map[string]Target{
		"claude": {
			folder: ".claude", folderVariable: "CLAUDE_CONFIG_DIR", file: "settings.json",
			grouped: true, events: append(standard, event{name: "PostToolUseFailure"}), fill: fillStandard,
			Todo: "Restart Claude Code, and check with /hooks. " +
				"Before version 2.1.295 it lets a call through if the hook is killed.",
		},
		"codex": {
			folder: ".codex", folderVariable: "CODEX_HOME", file: "hooks.json",
			grouped: true, events: standard, fill: fillStandard,
			Todo: "Start Codex and trust the hooks with /hooks, again after each change. " +
				"Until then it skips them without a word.",
		},
		"gemini": {
			folder: ".gemini", folderVariable: "GEMINI_CLI_HOME", file: "settings.json", grouped: true,
			events: []event{{name: "BeforeTool"}, {name: "AfterTool"}, {name: "AfterAgent", stops: true}},
			fill: func(h *handler, command string, timeout time.Duration, _ bool) {
				h.Type, h.Command, h.Timeout = "command", command, timeout.Milliseconds()
			},
			Todo: "Restart Gemini CLI, trust the folder that you work in, and check with /hooks.",
		},
		"copilot": {
			folder: ".copilot", folderVariable: "COPILOT_HOME", projectFolder: ".github", file: "hooks/pdp.json",
			events: []event{
				{name: "preToolUse"}, {name: "postToolUse"}, {name: "postToolUseFailure"},
				{name: "agentStop", stops: true},
			},
			fill: func(h *handler, command string, timeout time.Duration, _ bool) {
				h.Type, h.Bash, h.TimeoutSec = "command", command, seconds(timeout)
			},
			Todo: "Restart Copilot CLI.",
		},
		"cursor": {
			folder: ".cursor", file: "hooks.json",
			events: []event{
				{name: "preToolUse", flags: " --ask-later"}, {name: "beforeShellExecution"},
				{name: "beforeMCPExecution"}, {name: "postToolUse"}, {name: "stop", stops: true},
			},
			fill: func(h *handler, command string, timeout time.Duration, guards bool) {
				h.Command, h.Timeout, h.FailClosed = command, seconds(timeout), guards
			},
			Todo: "Restart Cursor, and check the Hooks tab of its settings.",
		},
	}[r.Name]
	t.Runtime = r
	return t
}

// UserFile is where the runtime keeps a user's own settings.
func (t Target) UserFile(home string, env func(string) string) (string, error) {
	moved := ""
	if t.folderVariable != "" {
		moved = env(t.folderVariable)
	}
	switch {
	case moved != "" && t.Name == "gemini":
		// This variable stands for the home folder, not the runtime's own.
		return filepath.Join(moved, t.folder, t.file), nil
	case moved != "":
		return filepath.Join(moved, t.file), nil
	case home == "":
		return "", fmt.Errorf("there is no home folder to find the settings of %s in", t.Title)
	}
	return filepath.Join(home, t.folder, t.file), nil
}

// ProjectFile is where it keeps a project's, from the project's folder.
func (t Target) ProjectFile() string { return filepath.Join(cmp.Or(t.projectFolder, t.folder), t.file) }

// A Setup is how the hook is to be started.
type Setup struct {
	// Program is the path of pdp, or its name on the PATH.
	Program string
	Timeout time.Duration
	// Windows says that the runtime's shell may not be a POSIX one.
	Windows bool
}

func (t Target) handler(e event, s Setup) (h handler) {
	program := shell.Quote(s.Program)
	if s.Windows {
		program = shell.Quote(filepath.ToSlash(s.Program))
	}
	command := fmt.Sprintf("%s hook %s --event %s --timeout %s%s", program, t.Name, e.name, s.Timeout, e.flags)
	switch {
	case s.Windows:
	case e.stops:
		// Gemini CLI takes a missing program for a rejection, and tries again without end.
		command += " || true"
	default:
		// All runtimes block on status 2 with a message, and most let a missing or crashed program pass.
		command += ` || { echo 'Denied, because the pdp hook could not run.' >&2; exit 2; }`
	}
	t.fill(&h, command, s.Timeout+grace, !e.stops)
	if s.Windows && h.Bash != "" {
		h.PowerShell = "& " + command
	}
	return h
}

// hookCommand is a program, its hook command with flags, and nothing else but what handler puts after it.
var hookCommand = regexp.MustCompile(`^((?:'[^']*'|\\')+|"[^"]*"|[^\s'"|&;]+) hook (\w+)(?: [\w.=-]+)*` +
	`(?: \|\| (?:true|\{ echo '[^']*' >&2; exit 2; \}))?$`)

// owns reports whether a handler is just pdp's hook for this runtime, whoever wrote it.
func (t Target) owns(h handler, s Setup) bool {
	program, found := h.program(t)
	name := strings.TrimSuffix(path.Base(strings.ReplaceAll(program, `\`, "/")), ".exe")
	return found && (program == s.Program || name == "pdp" || name == "pdp-lite")
}

func (h handler) program(t Target) (_ string, found bool) {
	parts := hookCommand.FindStringSubmatch(strings.TrimSpace(h.Command + h.Bash))
	if parts == nil || parts[2] != t.Name {
		return "", false
	}
	return strings.ReplaceAll(strings.Trim(parts[1], `'"`), `'\''`, "'"), true
}
