// Package history works out what a revision changed. It is pure.
package history

import (
	"bytes"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Change is one difference between two documents.
type Change struct {
	// Path leads to a field or a list, such as "deny" or "guards.azDelete".
	Path    string         `json:"path"`
	Removed jsontext.Value `json:"removed,omitzero"`
	Added   jsontext.Value `json:"added,omitzero"`
}

// Diff lists the differences between two JSON documents, either of which may be
// absent. A list gives one change for each item that came or went.
func Diff(before, after jsontext.Value) []Change { return diff([]Change{}, "", before, after) }

func diff(changes []Change, path string, before, after jsontext.Value) []Change {
	if bytes.Equal(before, after) {
		return changes
	}
	if from, to, ok := both[map[string]jsontext.Value](before, after, '{'); ok {
		keys := slices.AppendSeq(slices.Collect(maps.Keys(from)), maps.Keys(to))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			changes = diff(changes, below(path, key), from[key], to[key])
		}
		return changes
	}
	if from, to, ok := both[[]jsontext.Value](before, after, '['); ok {
		count := len(changes)
		removed, added := narrowPatternLists(missing(from, to), missing(to, from))
		for _, item := range removed {
			changes = append(changes, Change{Path: path, Removed: item})
		}
		for _, item := range added {
			changes = append(changes, Change{Path: path, Added: item})
		}
		// If no item came or went, the order has changed. That matters for hooks, so the whole list is shown.
		if len(changes) > count || len(from) == 0 {
			return changes
		}
	}
	return append(changes, Change{Path: path, Removed: before, Added: after})
}

func below(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

// both decodes two values of one kind; an absent one counts as empty.
func both[T any](before, after jsontext.Value, kind jsontext.Kind) (from, to T, ok bool) {
	decode := func(value jsontext.Value, into *T) bool {
		return len(value) == 0 || value.Kind() == kind && json.Unmarshal(value, into) == nil
	}
	ok = decode(before, &from) && decode(after, &to)
	return from, to, ok
}

// missing returns the items that the other list lacks, counting repeats.
func missing(items, other []jsontext.Value) (lacking []jsontext.Value) {
	counts := map[string]int{}
	for _, item := range other {
		counts[string(item)]++
	}
	for _, item := range items {
		if counts[string(item)]--; counts[string(item)] < 0 {
			lacking = append(lacking, item)
		}
	}
	return lacking
}
