package runtimes

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// Cursor also runs the hooks in Claude Code's settings, and sends them its own events.

// sender returns the runtime that an event comes from, given the one that the hook was installed for.
func (r Runtime) sender(p *payload) Runtime {
	if r.Name == claude().Name && (p.CursorVersion != "" || p.WorkspaceRoots != nil) {
		return cursor()
	}
	return r
}

// checkBorrowed returns the reason not to judge an event that Cursor has sent to Claude Code's hook, if there is one.
func (e *event) checkBorrowed() error {
	switch {
	case e.sender.Name == e.hook.Runtime.Name:
	case cursorHasOwnHook(e.hook.Env.CallHome(), e.name):
		return errSkip
	case e.stage == Before && strings.HasPrefix(e.ToolName, "MCP:"):
		//nolint:staticcheck // The capital is that of a name.
		return errors.New("Cursor does not tell this hook an MCP tool's server: run pdp install cursor")
	}
	return nil
}

// cursorHasOwnHook reports whether the user's own settings have Cursor send this event to pdp anyway.
// Two hooks would each want an approval. A project's file does not count, since anyone may have written it.
func cursorHasOwnHook(home, eventName string) bool {
	type handler struct {
		Command string `json:"command"`
		Matcher string `json:"matcher"`
	}
	var settings struct {
		Hooks map[string][]handler `json:"hooks"`
	}
	data, err := os.ReadFile(filepath.Join(home, ".cursor", "hooks.json"))
	if home == "" || err != nil || json.Unmarshal(data, &settings) != nil {
		return false
	}
	for name, handlers := range settings.Hooks {
		if strings.EqualFold(name, eventName) && slices.ContainsFunc(handlers, func(h handler) bool {
			return h.Matcher == "" && strings.Contains(h.Command, " hook cursor --event "+name)
		}) {
			return true
		}
	}
	return false
}
