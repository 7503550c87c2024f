package servers

import (
	"bytes"
	"slices"

	"github.com/tailscale/hujson"
)

// This file edits a syntax tree. Each removal undoes an insertion byte for byte, and loses no comment.

// standard is plain JSON with the same lines.
func standard(v hujson.Value) []byte {
	v = v.Clone()
	v.Standardize()
	return v.Pack()
}

func textOf(v hujson.Value) string {
	literal, _ := v.Value.(hujson.Literal)
	return literal.String()
}

func indexOf(object *hujson.Object, key string) int {
	if object == nil {
		return -1
	}
	return slices.IndexFunc(object.Members, func(m hujson.ObjectMember) bool { return textOf(m.Name) == key })
}

// find returns nil if there is no such member. The result is good until the object gains or loses one.
func find(object *hujson.Object, key string) *hujson.ObjectMember {
	if at := indexOf(object, key); at >= 0 {
		return &object.Members[at]
	}
	return nil
}

// objectAt returns an empty object if the member is missing or of another kind.
func objectAt(object *hujson.Object, key string) *hujson.Object {
	if member := find(object, key); member != nil {
		if found, isObject := member.Value.Value.(*hujson.Object); isObject {
			return found
		}
	}
	return new(hujson.Object)
}

// gapLike is the space before a neighbour: a new line with its indentation if it starts one.
func gapLike(before hujson.Extra) hujson.Extra {
	start := bytes.LastIndexByte(before, '\n')
	if start < 0 || len(bytes.TrimSpace(before[start:])) > 0 {
		return hujson.Extra(" ")
	} else if start > 0 && before[start-1] == '\r' {
		start--
	}
	return slices.Clone(before[start:])
}

func commentsIn(extras ...hujson.Extra) (comments hujson.Extra) {
	for _, extra := range extras {
		if !extra.IsStandard() {
			comments = append(comments, extra...)
		}
	}
	return comments
}

// insert puts a member at an index, laid out like the one before it.
func insert(object *hujson.Object, at int, key string, value hujson.ValueTrimmed) {
	added := hujson.ObjectMember{
		Name:  hujson.Value{Value: hujson.String(key)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: value},
	}
	if at > 0 {
		// What follows the last value says whether it has a comma.
		previous := &object.Members[at-1]
		added.Name.BeforeExtra = gapLike(previous.Name.BeforeExtra)
		added.Value.AfterExtra, previous.Value.AfterExtra = previous.Value.AfterExtra, nil
	}
	object.Members = slices.Insert(object.Members, at, added)
}

func remove(object *hujson.Object, key string) {
	at := indexOf(object, key)
	if at < 0 {
		return
	}
	gone := object.Members[at]
	object.Members = slices.Delete(object.Members, at, at+1)
	if at > 0 && object.Members[at-1].Value.AfterExtra == nil {
		object.Members[at-1].Value.AfterExtra, gone.Value.AfterExtra = gone.Value.AfterExtra, nil
	}
	next := &object.AfterExtra
	if at < len(object.Members) {
		next = &object.Members[at].Name.BeforeExtra
	}
	*next = append(commentsWithin(gone.Name, gone.Value), *next...)
}

func commentsWithin(values ...hujson.Value) (comments hujson.Extra) {
	for _, value := range values {
		for v := range value.All() {
			var last hujson.Extra
			switch composite := v.Value.(type) {
			case *hujson.Object:
				last = composite.AfterExtra
			case *hujson.Array:
				last = composite.AfterExtra
			}
			comments = append(comments, commentsIn(v.BeforeExtra, last, v.AfterExtra)...)
		}
	}
	return comments
}

// prepend puts words at the start of an array, on one line.
func prepend(array *hujson.Array, words ...hujson.ValueTrimmed) *hujson.Array {
	added := make([]hujson.Value, len(words))
	for i, word := range words {
		added[i] = hujson.Value{BeforeExtra: hujson.Extra(" "), Value: word}
	}
	if added[0].BeforeExtra = nil; len(array.Elements) > 0 {
		first := &array.Elements[0]
		added[0].BeforeExtra, first.BeforeExtra = first.BeforeExtra, gapLike(first.BeforeExtra)
	}
	array.Elements = append(added, array.Elements...)
	return array
}

func dropFirst(array *hujson.Array, count int) {
	gone := array.Elements[:count]
	array.Elements = array.Elements[count:]
	if len(array.Elements) == 0 {
		array.AfterExtra = append(commentsWithin(gone...), array.AfterExtra...)
		return
	}
	first, start := &array.Elements[0], gone[0].BeforeExtra
	gone[0].BeforeExtra = nil
	first.BeforeExtra = slices.Concat(start, commentsWithin(gone...), commentsIn(first.BeforeExtra))
}

func literals(words ...string) (values []hujson.ValueTrimmed) {
	for _, word := range words {
		values = append(values, hujson.String(word))
	}
	return values
}

// arrayAt returns nil if the member is missing or of another kind.
func arrayAt(object *hujson.Object, key string) (array *hujson.Array) {
	if member := find(object, key); member != nil {
		array, _ = member.Value.Value.(*hujson.Array)
	}
	return array
}
