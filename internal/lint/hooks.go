package lint

import (
	"slices"
	"strings"

	"pdp/internal/hooks"
	"pdp/internal/lazy"
)

var (
	plainName    = lazy.Regexp(`^[\w-]+$`)
	notName      = lazy.Regexp(`[^\w|]+`)
	alternatives = lazy.Regexp(`^\^?\(?([\w|-]+)\)?\$?$`)
)

// Hooks checks the hooks that are switched on.
func (l Linter) Hooks(set *hooks.Set) (findings []Finding) {
	for _, h := range set.All() {
		add := func(check, message, fix string) {
			findings = append(findings, Finding{Place: "hook " + h.Name, Check: check, Message: message, Fix: fix})
		}
		profile, guards := l.View.Settings.Profile, h.Event() == hooks.PreToolUse
		if guards && h.Overrides(profile) {
			add("hook-overrides", "may override a deny or confirm rule", "set overridePolicy to false unless that is its job")
		}
		if guards && !h.BlocksOnFailure(profile) {
			add("hook-fails-open", "fails open: a call passes if the hook crashes or times out", "set failMode to block if it is a gate")
		}
		if name, missed := l.missedName(h); missed {
			add("unknown-tool", "the matcher's "+name+" matches no known tool, of which the nearest is "+nearest(name, l.knownTools()),
				"a matcher is case-sensitive and is for the whole name: correct it, or add the tool to the catalog")
		}
	}
	return findings
}

// missedName returns a name in a matcher that no tool has.
func (l Linter) missedName(h *hooks.Hook) (name string, missed bool) {
	if !h.Event().HasTool() || h.Matcher == "" || isMCP(h.Matcher) && !strings.Contains(h.Matcher, "|") {
		return "", false
	}
	known := l.knownTools()
	if list := alternatives().FindStringSubmatch(h.Matcher); list != nil {
		for name := range strings.SplitSeq(list[1], "|") {
			if plainName().MatchString(name) && !slices.Contains(known, name) && !isMCP(name) && !l.seen(name) {
				return name, true
			}
		}
		return "", false
	}
	matches := func(tool string) bool {
		matched, err := h.Matches(tool)
		return matched || err != nil
	}
	return strings.Trim(notName().ReplaceAllString(h.Matcher, ""), "|"), !isMCP(h.Matcher) && !slices.ContainsFunc(known, matches)
}
