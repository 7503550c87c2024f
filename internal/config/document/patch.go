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
	root, err := Parse(body)
	if err != nil {
		return Patch{}, err
	}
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
			*target = append(*target, readRule(item))
		}
	}
	if !anyGiven(add, listKeys) && !anyGiven(remove, listKeys) && root.Err() == nil {
		root.Mistake(`the body has no list of rules: send, for example, {"add": {"allow": ["ReadFile"]}}`)
	}
	return patch, root.Err()
}

// Apply removes, then adds. Adding never weakens or shortens a rule that is there.
func (p Patch) Apply(permissions *policy.Permissions, now time.Time) (warnings []string) {
	p.makeRoomInTime(permissions)
	added, removed := lists(&p.Add.Permissions), lists(&p.Remove)
	for i, target := range lists(permissions) {
		for j, rule := range *removed[i] {
			before := len(*target)
			if *target = slices.DeleteFunc(*target, samePattern(rule)); len(*target) == before {
				warnings = append(warnings,
					fmt.Sprintf("remove.%s[%d]: no rule has the pattern %.80q", listKeys[i], j, rule.Pattern))
			}
		}
		// A scope that collects temporary rules would otherwise fill up.
		*target = slices.DeleteFunc(*target, func(rule policy.Rule) bool { return outlasts(now, rule.ExpiresAt) })
		for _, rule := range *added[i] {
			at := slices.IndexFunc(*target, func(other policy.Rule) bool {
				return other.Pattern == rule.Pattern && slices.Equal(other.Except, rule.Except)
			})
			if at < 0 {
				*target = append(*target, rule)
			} else if !outlasts((*target)[at].ExpiresAt, rule.ExpiresAt) {
				(*target)[at] = rule
			}
		}
	}
	return warnings
}

// makeRoomInTime moves a document's expiry to its rules if an added rule is meant to last longer.
func (p Patch) makeRoomInTime(permissions *policy.Permissions) {
	end := permissions.ExpiresAt
	for _, rule := range p.Add.Allow {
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

// outlasts compares two expiries, of which the zero time is never.
func outlasts(a, b time.Time) bool { return !b.IsZero() && (a.IsZero() || a.After(b)) }

func samePattern(rule policy.Rule) func(policy.Rule) bool {
	return func(other policy.Rule) bool { return other.Pattern == rule.Pattern }
}
