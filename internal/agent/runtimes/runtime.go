// Package runtimes stands between an agent runtime's hook events and /decide.
// Every runtime lets a call through when its hook fails in some way, so here a
// failure is always answered, as a deny.
package runtimes

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Stage is when an event comes.
type Stage string

// The stages, spelled as /decide has them.
const (
	Before Stage = "PreToolUse"
	After  Stage = "PostToolUse"
	Stop   Stage = "Stop"
)

// A Runtime declares one agent's wire format.
type Runtime struct {
	// Name is the argument of pdp hook, and Title is what people call it.
	Name, Title string
	// stages maps its events' names, in lower case, to their stages. Other events are not judged.
	stages map[string]Stage
	// adapt, if set, corrects an event where this runtime differs from the common reading in event.read.
	adapt func(*event) error
	// render returns the JSON value to print, or nil to print nothing.
	render func(*event, answer) any
}

// All lists the runtimes.
func All() []Runtime { return []Runtime{claude(), codex(), gemini(), copilot(), cursor()} }

// Names lists the runtimes' names.
func Names() (names []string) {
	for _, r := range All() {
		names = append(names, r.Name)
	}
	return names
}

// Find returns the runtime of a name.
func Find(name string) (Runtime, error) {
	for _, r := range All() {
		if strings.EqualFold(r.Name, name) {
			return r, nil
		}
	}
	return Runtime{}, fmt.Errorf("%.40q is not a runtime: use %s", name, strings.Join(Names(), ", "))
}

// A verdict is what the runtime is told. The zero value denies.
type verdict int

const (
	deny verdict = iota
	ask
	// noOpinion leaves the call to the runtime's own rules and prompts.
	noOpinion
	allow
)

// permission spells a verdict as all runtimes do; no opinion is the empty word.
func (v verdict) permission() string { return [...]string{"deny", "ask", "", "allow"}[v] }

// An answer is for one event. A deny has a reason and no input.
type answer struct {
	verdict verdict
	reason  string
	// input is set if the call must run with another one.
	input   jsontext.Value
	context string
	// kept is what is left of a search's result without the lines from protected files. It has the result's shape.
	kept jsontext.Value
}

// replacement is the text that takes the place of a tool's result that is denied.
func (a answer) replacement() string {
	if a.kept == nil {
		return a.reason
	}
	text := string(a.kept)
	if a.kept.Kind() == '"' {
		unquoted, _ := jsontext.AppendUnquote(nil, a.kept) // It fails only on invalid UTF-8, which it replaces.
		// The service ends a text with the reason. Here it comes first, where no runtime cuts it off.
		text = strings.TrimSuffix(string(unquoted), "["+a.reason+"]\n")
	}
	return a.reason + " The tool ran, and this is the rest of its result:\n" + text
}

// objection is the reason, if the verdict is a deny.
func (a answer) objection() string {
	if a.verdict == deny {
		return a.reason
	}
	return ""
}

// grounds is the reason, if there is a verdict for it to go with.
func (a answer) grounds() string {
	if a.verdict == noOpinion {
		return ""
	}
	return a.reason
}
