package history

import (
	"bytes"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Undo takes the change from before to after out of the present document, and keeps all later changes.
// Any of the three may be absent. If a later change has touched the same field or item, there is no such
// document, and Undo returns the paths of those.
func Undo(before, after, present jsontext.Value) (_ jsontext.Value, conflicts []string) {
	var u undoing
	undone := u.value("", before, after, present)
	return undone, u.conflicts
}

type undoing struct{ conflicts []string }

func (u *undoing) value(path string, before, after, present jsontext.Value) jsontext.Value {
	switch {
	case bytes.Equal(after, present):
		return before
	case bytes.Equal(before, after), bytes.Equal(before, present):
		return present
	}
	if from, to, ok := both[map[string]jsontext.Value](before, after, '{'); ok && present.Kind() == '{' {
		var members map[string]jsontext.Value
		_ = json.Unmarshal(present, &members) // It is an object of a stored document.
		keys := slices.AppendSeq(slices.Collect(maps.Keys(from)), maps.Keys(to))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			if members[key] = u.value(below(path, key), from[key], to[key], members[key]); members[key] == nil {
				delete(members, key)
			}
		}
		object, _ := json.Marshal(members, json.Deterministic(true)) // All of it has just been read as JSON.
		return object
	}
	if from, to, ok := both[[]jsontext.Value](before, after, '['); ok && present.Kind() == '[' {
		var items []jsontext.Value
		_ = json.Unmarshal(present, &items) // As above.
		if items, ok = undoList(from, to, items); ok {
			list, _ := json.Marshal(items)
			return list
		}
	}
	u.conflicts = append(u.conflicts, path)
	return present
}

// undoList takes out the items that came, and puts those that went back in their places. It fails if an item that
// came is no longer there: it may have been edited, and would then live on.
func undoList(before, after, present []jsontext.Value) (_ []jsontext.Value, ok bool) {
	went, came := missing(before, after), missing(after, before)
	if len(went)+len(came) == 0 {
		// Only the order has changed, unless an absent list has become an empty one.
		return present, len(before) == 0
	}
	present = slices.Clone(present)
	for _, item := range came {
		if at := indexOf(present, item); at >= 0 {
			present = slices.Delete(present, at, at+1)
			continue
		}
		// One rule may hold a hundred patterns, which are changed one by one.
		old, now := versionOf(went, item), versionOf(present, item)
		if old < 0 || now < 0 {
			return nil, false
		}
		rule, from := patternsOf(went[old])
		_, to := patternsOf(item)
		_, patterns := patternsOf(present[now])
		if patterns, ok = undoList(from, to, patterns); !ok || len(patterns) == 0 {
			return nil, false
		}
		present[now], went = rule.with(patterns), slices.Delete(went, old, old+1)
	}
	next := 0
	for _, item := range before {
		if at := indexOf(present, item); at >= 0 {
			next = at + 1
		} else if indexOf(went, item) >= 0 {
			present = slices.Insert(present, next, item)
			next++
		}
	}
	return present, true
}

func indexOf(items []jsontext.Value, item jsontext.Value) int {
	return slices.IndexFunc(items, func(other jsontext.Value) bool { return bytes.Equal(other, item) })
}

// versionOf finds the rule that differs from a rule only in some of its list of patterns.
func versionOf(items []jsontext.Value, item jsontext.Value) int {
	rule, patterns := patternsOf(item)
	return slices.IndexFunc(items, func(candidate jsontext.Value) bool {
		other, its := patternsOf(candidate)
		return bytes.Equal(rule.Others, other.Others) && len(missing(patterns, its)) < len(patterns)
	})
}
