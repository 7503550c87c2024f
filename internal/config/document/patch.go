package document

import (
	"fmt"
	"slices"
	"time"

	"pdp/internal/policy"
)

// A Patch adds rules to a scope and removes rules from it, by their patterns.
type Patch struct {
	Add    Rules
	Remove policy.Permissions
}

// ReadPatch reads {"add": {lists}, "remove": {lists}}. Its error is a mistake.List.
func (r RuleReader) ReadPatch(body []byte) (Patch, error) {
	root := Parse(body)
	fields := root.Object("add", "remove")
	add, remove := fields["add"].Object(listKeys...), fields["remove"].Object(listKeys...)
	patch := Patch{Add: r.readLists(fields["add"], add)}
	// These are not compiled, so that a rule that no longer compiles can be removed.
	for i, target := range lists(&patch.Remove) {
		items := remove[listKeys[i]].List()
		if len(items) > policy.MaxPatterns {
			remove[listKeys[i]].Mistake("has %d patterns, and a scope holds at most %d", len(items), policy.MaxPatterns)
		}
		for _, item := range items {
			*target = append(*target, readRule(item)...)
		}
	}
	if !anyGiven(add, listKeys) && !anyGiven(remove, listKeys) && root.Err() == nil {
		root.Mistake(`the body has no list of rules: send, for example, {"add": {"allow": ["ReadFile"]}}`)
	}
	return patch, root.Err()
}

// Apply removes, then adds. Adding never weakens or shortens a rule that is there.
func (p Patch) Apply(permissions *policy.Permissions, now time.Time) (warnings []string) {
	extendExpiry(permissions, p.Add.Allow)
	added, removed := lists(&p.Add.Permissions), lists(&p.Remove)
	for i, target := range lists(permissions) {
		rules := *target
		for j, place := range removed[i].Places(policy.Effect(listKeys[i])) {
			rule, before := (*removed[i])[j], len(rules)
			rules = slices.DeleteFunc(rules, func(other policy.Rule) bool { return other.Pattern == rule.Pattern })
			if len(rules) == before {
				warnings = append(warnings,
					fmt.Sprintf("remove.%s: no rule has the pattern %.80q", place.Pattern, rule.Pattern))
			}
		}
		// Expired rules go too, or a scope that collects temporary ones would fill up.
		rules = slices.DeleteFunc(rules, func(rule policy.Rule) bool { return outlasts(now, rule.ExpiresAt) })
		for _, rule := range *added[i] {
			at := slices.IndexFunc(rules, func(other policy.Rule) bool {
				return other.Pattern == rule.Pattern && other.HasSameLimits(&rule)
			})
			if at < 0 {
				rules = append(rules, rule)
			} else if !outlasts(rules[at].ExpiresAt, rule.ExpiresAt) {
				rules[at] = rule
			}
		}
		*target = rules
	}
	return warnings
}

// extendExpiry lets an added rule outlast its document. If a thread ends at 14:00 and the new rule at 16:00,
// the thread now ends at 16:00, and each of its earlier rules gets 14:00 as its own expiry.
func extendExpiry(permissions *policy.Permissions, added []policy.Rule) {
	end := permissions.ExpiresAt
	for _, rule := range added {
		if !rule.ExpiresAt.IsZero() && outlasts(rule.ExpiresAt, permissions.ExpiresAt) {
			permissions.ExpiresAt = rule.ExpiresAt
		}
	}
	if end.Equal(permissions.ExpiresAt) {
		return
	}
	for i, rule := range permissions.Allow {
		if outlasts(rule.ExpiresAt, end) {
			permissions.Allow[i].ExpiresAt = end
		}
	}
}

// outlasts reports whether the expiry a is later than b. The zero time means never.
func outlasts(a, b time.Time) bool { return !b.IsZero() && (a.IsZero() || a.After(b)) }
