package document

import (
	"fmt"
	"slices"

	"pdp/internal/policy"
)

// A Patch adds rules to a scope and removes rules from it, by their patterns.
type Patch struct {
	Add    Rules
	Remove policy.Permissions
}

// ReadPatch reads {"add": {lists}, "remove": {lists}}. Its error is a fault.List.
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
			remove[listKeys[i]].Fault("has %d patterns, and a scope holds at most %d", len(items), policy.MaxPatterns)
		}
		for _, item := range items {
			*target = append(*target, readRule(item))
		}
	}
	if !anyGiven(add, listKeys) && !anyGiven(remove, listKeys) && root.Err() == nil {
		root.Fault(`the body has no list of rules: send, for example, {"add": {"allow": ["ReadFile"]}}`)
	}
	return patch, root.Err()
}

// Apply removes, then adds. An added rule takes the place of one with the same pattern.
func (p Patch) Apply(permissions *policy.Permissions) (warnings []string) {
	added, removed := lists(&p.Add.Permissions), lists(&p.Remove)
	for i, target := range lists(permissions) {
		for j, rule := range *removed[i] {
			before := len(*target)
			if *target = slices.DeleteFunc(*target, samePattern(rule)); len(*target) == before {
				warnings = append(warnings, fmt.Sprintf("remove.%s[%d]: no rule has the pattern %.80q", listKeys[i], j, rule.Pattern))
			}
		}
		for _, rule := range *added[i] {
			if at := slices.IndexFunc(*target, samePattern(rule)); at >= 0 {
				(*target)[at] = rule
			} else {
				*target = append(*target, rule)
			}
		}
	}
	return warnings
}

func samePattern(rule policy.Rule) func(policy.Rule) bool {
	return func(other policy.Rule) bool { return other.Pattern == rule.Pattern }
}
