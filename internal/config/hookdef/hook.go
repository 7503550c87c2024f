package hookdef

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"pdp/internal/policy"
	"pdp/internal/policy/pattern"
	"pdp/internal/text/mistake"
)

// Limits and defaults of a Spec.
const (
	MaxTimeout        = 300
	MaxRejections     = 25
	defaultTimeout    = 30
	defaultRejections = 3

	maxScriptBytes  = 64 << 10
	maxMatcherBytes = 4 << 10
	// matchTimeout stops a matcher that backtracks without end.
	matchTimeout = 100 * time.Millisecond

	bashLine   = "#!/bin/bash"
	pythonLine = "#!/usr/bin/env python3"
)

// A Hook is a compiled Spec. It is immutable.
type Hook struct {
	Spec
	event Event
	// AgentLevel is false for a custom agent's hook.
	AgentLevel bool
	onDemand   bool
	// matcher is nil if the Spec's is empty or "*".
	matcher *regexp2.Regexp
	// Program is the script to run, with a plain first line.
	Program string
}

// Compile checks a Spec. Its error is a mistake.List with the Spec's fields as places.
func Compile(name string, event Event, spec Spec) (*Hook, error) {
	var mistakes mistake.List
	h := &Hook{Spec: spec, event: event}
	h.Name = name
	if !slices.Contains(Events(), event) {
		mistakes.Add("", "%.40q is not an event", event)
	}
	switch spec.Type {
	case Prompt:
		h.checkPrompt(&mistakes)
	case Command:
		h.compileProgram(&mistakes)
	default:
		mistakes.Add("type", "%.40q is not a type: use prompt or command", spec.Type)
	}
	h.compileMatcher(&mistakes)
	if len(mistakes) > 0 {
		return nil, mistakes
	}
	return h, nil
}

func (h *Hook) checkPrompt(mistakes *mistake.List) {
	switch {
	case h.Script != "" || h.Command != "":
		mistakes.Add("type", `a prompt hook, which is the default, has no script or command: set "type": "command"`)
	case strings.TrimSpace(h.Prompt) == "":
		mistakes.Add("prompt", "is required for a prompt hook")
	case len(h.Prompt) > maxScriptBytes:
		mistakes.Add("prompt", "is longer than 64 KB")
	}
}

var shellOptions = regexp.MustCompile(`^(?:[ \t]+[-+]?[A-Za-z]+)+$`)

func (h *Hook) compileProgram(mistakes *mistake.List) {
	if h.Prompt != "" {
		mistakes.Add("prompt", "belongs to a prompt hook, and this is a command hook")
	}
	command := strings.TrimSpace(h.Command)
	// bash would take a CR for part of a word.
	script := strings.ReplaceAll(strings.TrimLeft(h.Script, "\ufeff \t\r\n"), "\r\n", "\n")
	first, rest, _ := strings.Cut(script, "\n")
	first = strings.TrimSpace(first)
	options, isBash := strings.CutPrefix(first, bashLine)
	switch {
	case script != "" && command != "":
		mistakes.Add("command", "give script or command, not both")
	case script == "" && command == "":
		mistakes.Add("script", "a command hook needs a script or a command")
	case len(h.Script) > maxScriptBytes:
		mistakes.Add("script", "is longer than 64 KB")
	case len(h.Command) > maxScriptBytes || strings.ContainsAny(command, "\r\n"):
		mistakes.Add("command", "must be one line of at most 64 KB: use script for more")
	case command != "":
		h.Program = bashLine + "\n" + command + "\n"
	case strings.TrimSpace(rest) == "" && (isBash || strings.HasPrefix(first, pythonLine)):
		mistakes.Add("script",
			`has nothing after its first line (in YAML, write "script: |", since ">" joins the lines)`)
	case first == bashLine || first == pythonLine:
		h.Program = first + "\n" + rest
	case isBash && shellOptions.MatchString(options):
		// The runner starts bash itself, so the -eu of "#!/bin/bash -eu" would be lost without a set command.
		h.Program = bashLine + "\nset" + options + " || exit 1; " + rest
	default:
		mistakes.Add("script", "must start with the line %s or %s", bashLine, pythonLine)
	}
}

func (h *Hook) compileMatcher(mistakes *mistake.List) {
	if h.Matcher == "" || h.Matcher == "*" {
		return
	}
	if len(h.Matcher) > maxMatcherBytes {
		mistakes.Add("matcher", "is longer than %d bytes", maxMatcherBytes)
		return
	}
	var err error
	if h.matcher, err = CompileMatcher(h.Matcher, matchTimeout); err != nil {
		mistakes.Add("matcher", "is not a regular expression such as Bash|Write or Run.*: %.200v", err)
	}
}

// CompileMatcher makes a regular expression match only a tool's whole name, and give up after a time.
func CompileMatcher(matcher string, timeout time.Duration) (*regexp2.Regexp, error) {
	// Compiled alone first, so that "a)|(b" cannot step out of the anchors.
	if _, err := regexp2.Compile(matcher); err != nil {
		return nil, err
	}
	whole, err := regexp2.Compile(`\A(?:` + matcher + `)\z`)
	if err == nil {
		whole.MatchTimeout = timeout
	}
	return whole, err
}

// ErrSlowMatcher means that it is not known whether a hook is meant for a tool.
var ErrSlowMatcher = errors.New("its matcher took too long")

// Matches reports whether the hook is meant for a tool.
func (h *Hook) Matches(tool string) (bool, error) {
	if !h.event.HasTool() {
		return true, nil
	}
	if h.matcher == nil {
		return h.Matcher == "*", nil
	}
	matched, err := h.matcher.MatchString(strings.TrimSpace(tool))
	// A matcher in Azure's spelling, such as github/.*, is meant for mcp__github__search too.
	if err == nil && !matched && strings.Contains(h.Matcher, "/") {
		if other := pattern.AzureName(strings.TrimSpace(tool)); other != "" {
			matched, err = h.matcher.MatchString(other)
		}
	}
	if err != nil {
		return false, ErrSlowMatcher
	}
	return matched, nil
}

// Event returns the event that the hook runs on.
func (h *Hook) Event() Event { return h.event }

// Limit is the longest that a run may take, waiting for a worker included.
func (h *Hook) Limit() time.Duration {
	return time.Duration(cmp.Or(h.Timeout, defaultTimeout)) * time.Second
}

// Overrides reports whether the hook's allow or ask beats a global deny.
func (h *Hook) Overrides(profile policy.Profile) bool {
	if h.OverridePolicy != nil {
		return *h.OverridePolicy
	}
	// A model reads text that the agent controls, so no profile lets it loosen a verdict.
	return profile == policy.ProfileAzure && h.Type != Prompt
}

// BlocksOnFailure reports whether the hook fails closed.
func (h *Hook) BlocksOnFailure(profile policy.Profile) bool {
	if h.FailMode != "" {
		return h.FailMode != FailAllow
	}
	return h.event == PreToolUse && profile != policy.ProfileAzure
}
