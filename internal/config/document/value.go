package document

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/text/mistake"
	"pdp/internal/text/visible"
)

// A Value is one place in a parsed body, where there may be nothing. Reading it
// as what it is not records a mistake and gives the zero value, so a reader can
// go on to the end and then call Err. An absent or null value reads as the zero
// value with no mistake.
type Value struct {
	node  *node
	place string
	// at is where the value stands, or else the object that lacks it.
	at    mistake.Position
	found *findings
}

// findings are shared by all values of one body.
type findings struct{ syntax, mistakes mistake.List }

// Fields are the members of an object, under the keys that its reader knows.
type Fields map[string]Value

// Err returns the mistakes found so far in the whole body as a mistake.List, or nil.
func (v Value) Err() error { return cmp.Or(v.found.syntax.Err(), v.found.mistakes.Err()) }

// Mistake records a mistake at this place.
func (v Value) Mistake(format string, args ...any) {
	v.found.mistakes = append(v.found.mistakes,
		mistake.Mistake{Place: v.place, Message: fmt.Sprintf(format, args...), Position: v.at})
}

// key returns a member as the place for a mistake in its key.
func (v Value) key() Value {
	v.at = v.node.keyAt
	return v
}

// Given reports whether there is a value other than null.
func (v Value) Given() bool { return v.node != nil && v.node.kind != null }

// Required returns v, recording a mistake if it is not given.
func (v Value) Required() Value {
	if !v.Given() {
		v.Mistake("is required")
	}
	return v
}

func (v Value) is(k kind) bool { return v.node != nil && v.node.kind == k }

// isWrittenAsObject is false for text that YAML has taken for an object.
func (v Value) isWrittenAsObject() bool { return v.is(object) && v.node.misread == "" }

// expect reports whether the value is given and of the wanted kind.
func (v Value) expect(want kind) bool {
	switch {
	case !v.Given():
		return false
	case v.is(want):
		return true
	case v.node.misread != "":
		v.Mistake("%s", v.node.misread)
	case v.place == "" && v.is(text) && !strings.ContainsAny(v.node.text, " \n"):
		v.Mistake("the body must be %s, not the text %.40q (with curl, a file is sent as --data-binary @file)",
			want, v.node.text)
	case v.place == "":
		v.Mistake("the body must be %s, not %s", want, v.node.kind)
	default:
		v.Mistake("must be %s, not %s", want, v.node.kind)
	}
	return false
}

// List reads a list.
func (v Value) List() []Value {
	if !v.expect(list) {
		return nil
	}
	items := make([]Value, len(v.node.children))
	for i, child := range v.node.children {
		items[i] = Value{node: child, place: v.place + "[" + strconv.Itoa(i) + "]", at: child.at, found: v.found}
	}
	return items
}

// Object reads an object that may have these keys, in any letter case, and no others.
func (v Value) Object(keys ...string) Fields {
	fields, unknown := v.fields(keys)
	for _, member := range unknown {
		member.key().Mistake("is not a known key: use %s", english.WordSeries(keys, "or"))
	}
	return fields
}

// OpenObject is Object for another program's output: it ignores other keys.
func (v Value) OpenObject(keys ...string) Fields {
	fields, _ := v.fields(keys)
	return fields
}

const duplicateKey = "is a duplicate key: merge the two"

// fields sorts an object's members into those under the keys and the others. A key left out gets an absent value.
func (v Value) fields(keys []string) (_ Fields, unknown []Value) {
	fields := make(Fields, len(keys))
	for _, key := range keys {
		fields[key] = v.member(key, nil)
	}
	for _, member := range v.members() {
		switch i := indexFold(keys, member.node.key); {
		case i < 0:
			unknown = append(unknown, member)
		case fields[keys[i]].node != nil:
			member.key().Mistake(duplicateKey)
		default:
			fields[keys[i]] = v.member(keys[i], member.node)
		}
	}
	return fields, unknown
}

// members lists an object's members, refusing keys that differ only in case.
func (v Value) members() []Value {
	return v.distinctMembers(func(key string) string {
		return strings.ToLower(strings.ToUpper(strings.TrimSpace(key)))
	})
}

func (v Value) distinctMembers(fold func(key string) string) []Value {
	if !v.expect(object) {
		return nil
	}
	var members []Value
	seen := map[string]bool{}
	for _, child := range v.node.children {
		member, folded := v.member(child.key, child), fold(child.key)
		if seen[folded] {
			member.key().Mistake(duplicateKey)
			continue
		}
		seen[folded] = true
		members = append(members, member)
	}
	return members
}

func (v Value) member(key string, n *node) Value {
	const longestKey = 80
	if n != nil {
		v.at = n.at
	}
	return Value{node: n, place: join(v.place, visible.Clip(key, longestKey)), at: v.at, found: v.found}
}

// RawObject reads an object whose members are free-form, as JSON.
func (v Value) RawObject() map[string]jsontext.Value { return rawMembers(v.members()) }

func rawMembers(members []Value) map[string]jsontext.Value {
	raw := map[string]jsontext.Value{}
	for _, member := range members {
		raw[member.node.key] = member.raw()
	}
	return raw
}

func (v Value) raw() jsontext.Value {
	switch v.node.kind {
	case boolean, number:
		return jsontext.Value(v.node.text)
	case text:
		return v.marshal(v.verbatim())
	case list:
		var items []jsontext.Value
		for _, item := range v.List() {
			items = append(items, item.raw())
		}
		return v.marshal(items)
	case object:
		return v.marshal(rawMembers(v.distinctMembers(func(key string) string { return key })))
	default:
		return jsontext.Value("null")
	}
}

func (v Value) marshal(value any) jsontext.Value {
	encoded, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		v.Mistake("cannot be written as JSON")
		return jsontext.Value("null")
	}
	return encoded
}

// join extends a place: "deny" and "[0]" make "deny[0]", and "hook" and "type" make "hook.type".
func join(place, inner string) string {
	if place == "" || inner == "" || inner[0] == '[' {
		return place + inner
	}
	return place + "." + inner
}

// indexFold finds a camelCase option in any letter case, also as snake_case or kebab-case.
func indexFold(options []string, word string) int {
	word = strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(word), "_", ""), "-", "")
	return slices.IndexFunc(options, func(option string) bool { return strings.EqualFold(option, word) })
}

func asStrings[T ~string](options []T) (names []string) {
	for _, option := range options {
		names = append(names, string(option))
	}
	return names
}

// Keys lists an object's keys as they are written.
func (v Value) Keys() (keys []string) {
	for _, member := range v.members() {
		keys = append(keys, member.node.key)
	}
	return keys
}
