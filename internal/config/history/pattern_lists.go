package history

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A listRule is a rule in its object form, split into its patterns and its other keys.
type listRule struct {
	Patterns jsontext.Value `json:"pattern"`
	Others   jsontext.Value `json:",embed"`
}

// patternsOf returns no rule and no patterns for an item that has no list of them.
func patternsOf(item jsontext.Value) (rule listRule, patterns []jsontext.Value) {
	if json.Unmarshal(item, &rule) != nil || json.Unmarshal(rule.Patterns, &patterns) != nil {
		return listRule{}, nil
	}
	return rule, patterns
}

// with spells the rule with other patterns. With none, it is nil.
func (r listRule) with(patterns []jsontext.Value) (item jsontext.Value) {
	if len(patterns) > 0 {
		// All of it has just been read as JSON.
		r.Patterns, _ = json.Marshal(patterns)
		item, _ = json.Marshal(r)
	}
	return item
}

// narrowPatternLists takes two versions of a rule that differ only in their lists of patterns, and leaves in them
// only the patterns that went and came. Otherwise one new pattern would have to be found among a hundred.
func narrowPatternLists(removed, added []jsontext.Value) (_, _ []jsontext.Value) {
	// unpaired has the places of the added rules, by their other keys.
	unpaired := map[string][]int{}
	for at, item := range added {
		if rule, patterns := patternsOf(item); patterns != nil {
			unpaired[string(rule.Others)] = append(unpaired[string(rule.Others)], at)
		}
	}
	for i, item := range removed {
		rule, before := patternsOf(item)
		if places := unpaired[string(rule.Others)]; before != nil && len(places) > 0 {
			_, after := patternsOf(added[places[0]])
			removed[i], added[places[0]] = rule.with(missing(before, after)), rule.with(missing(after, before))
			unpaired[string(rule.Others)] = places[1:]
		}
	}
	isEmpty := func(item jsontext.Value) bool { return item == nil }
	return slices.DeleteFunc(removed, isEmpty), slices.DeleteFunc(added, isEmpty)
}
