package lint

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"pdp/internal/config/hookdef"
)

// The checks that find a hook that does not work at all.
const (
	HookNeverRuns = "hook-never-runs"
	HookCannotRun = "hook-cannot-run"
)

// notName finds the syntax around a tool's name in a matcher.
var notName = regexp.MustCompile(`\(\?\w*[:)]|\\.|[^\w*-]`)

// Hooks checks the hooks that are switched on.
func (l Linter) Hooks(set hookdef.Set) (findings []Finding) {
	for _, h := range set {
		add := func(check, message, fix string) {
			findings = append(findings, Finding{Place: "hook " + h.Name, Check: check, Message: message, Fix: fix})
		}
		if h.Event().HasTool() && h.Matcher == "" {
			add(HookNeverRuns, "has no matcher, so it never runs", `give it one: "*" matches every tool`)
		}
		if l.HooksUnavailable != nil {
			if err := l.HooksUnavailable(h.Type); err != nil {
				fixes := map[hookdef.Type]string{
					hookdef.Prompt:  "set PDP_LLM_BASE_URL on the server",
					hookdef.Command: "see the manual on the sandbox",
				}
				add(HookCannotRun, "every run will fail: "+err.Error(), fixes[h.Type])
			}
		}
		profile := l.View.Settings.Profile
		isGate := h.Event() == hookdef.PreToolUse
		if isGate && h.Overrides(profile) {
			add("hook-overrides", "may override a deny or confirm rule",
				"set overridePolicy to false unless that is its job")
		}
		if isGate && !h.BlocksOnFailure(profile) {
			add("hook-fails-open", "fails open: a call passes if the hook crashes or times out",
				"set failMode to block if it is a gate")
		}
		var missed []string
		for _, alternative := range l.deadAlternatives(h) {
			missed = append(missed,
				alternative+" matches no known tool"+nearest(notName.ReplaceAllString(alternative, ""), l.knownTools()))
		}
		if missed != nil {
			add("unknown-tool", "the matcher's "+strings.Join(missed, ", and its "),
				"a matcher is case-sensitive and is for the whole name: correct it, or add the tool to the catalog")
		}
	}
	return findings
}

// deadAlternatives returns the choices in a matcher that no tool meets: for (Raed|Write)File, that is RaedFile.
func (l Linter) deadAlternatives(h *hookdef.Hook) (dead []string) {
	if !h.Event().HasTool() || h.Matcher == "" || h.Matcher == "*" {
		return nil
	}
	// Lint runs on writes, so a matcher must not be able to hold it up.
	const maxTries = 64
	tools := l.knownTools()
	tries, flags := 0, ""
	matcher, ignoresCase := strings.CutPrefix(h.Matcher, "(?i)")
	if ignoresCase {
		flags = "(?i)"
	}
	var visit func(before, choice, after string)
	visit = func(before, choice, after string) {
		for _, branch := range branchesOf(choice) {
			if tries++; tries > maxTries {
				return
			}
			whole := before + branch.text + after
			name := strings.TrimSuffix(strings.TrimPrefix(whole, "^"), "$")
			alive := isMCP(whole) || l.seen(name) || matchesAny(flags+whole, tools)
			if !alive && len(branch.groups) == 0 && !slices.Contains(dead, name) {
				dead = append(dead, name)
			}
			for _, g := range branch.groups {
				visit(before+branch.text[:g.start], g.choice, branch.text[g.end:]+after)
				if !alive {
					break // The first group leads to the others, which would otherwise be reported twice.
				}
			}
		}
	}
	visit("", matcher, "")
	return dead
}

// matchesAny gives a matcher that fails the benefit of the doubt.
func matchesAny(matcher string, tools []string) bool {
	compiled, err := hookdef.CompileMatcher(matcher, 10*time.Millisecond)
	if err != nil {
		return true
	}
	return slices.ContainsFunc(tools, func(tool string) bool {
		matched, err := compiled.MatchString(tool)
		return matched || err != nil
	})
}

// A branch is one side of a | in a regular expression.
type branch struct {
	text string
	// groups are its outermost parentheses, without lookarounds and those that repeat or are optional.
	groups []group
}

// A group holds a choice, such as Read|Write, and stands from start to end in the text of its branch.
type group struct {
	start, end int
	choice     string
}

// branchesOf splits a regular expression at each | that is outside parentheses and brackets.
func branchesOf(choice string) (branches []branch) {
	var groups []group
	start, opened, depth, inClass := 0, 0, 0, false
	for i := 0; i < len(choice); i++ {
		switch c := choice[i]; {
		case c == '\\':
			i++
		case inClass || c == '[':
			inClass = c != ']'
		case c == '(':
			if depth++; depth == 1 {
				opened = i
			}
		case c == ')' && depth > 0:
			inner := strings.TrimPrefix(choice[opened+1:i], "?:")
			repeated := strings.IndexAny(choice[i+1:], "?*+{") == 0
			if depth--; depth == 0 && !repeated && !strings.HasPrefix(inner, "?") {
				groups = append(groups, group{opened - start, i + 1 - start, inner})
			}
		case c == '|' && depth == 0:
			branches = append(branches, branch{choice[start:i], groups})
			start, groups = i+1, nil
		}
	}
	return append(branches, branch{choice[start:], groups})
}
