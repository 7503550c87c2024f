package policy

import (
	"bytes"
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A node is a value in a tool's input, whose shape only the tool knows. Lists and objects stay as
// JSON and are read when a rule looks inside, so megabytes of rows take no memory of their own.
type node struct {
	kind jsontext.Kind
	// name is the node's key in its object, and text its value if it is a scalar.
	name, text string
	// raw is the JSON of a list or an object.
	raw jsontext.Value
}

// A toolInput is the members of a call's input, in order.
type toolInput struct {
	members []node
	work    *work
}

var errNotAnObject = errors.New("it is not a JSON object")

func readInput(raw jsontext.Value, work *work) (input toolInput, err error) {
	if input.work = work; len(raw) == 0 {
		return input, nil
	}
	if raw.Kind() != '{' {
		return input, errNotAnObject
	}
	// The decoder reads a bytes.Buffer in place.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(raw))
	err = eachChild(decoder, raw, func(member node) bool {
		input.members = append(input.members, member)
		return true
	})
	if err == nil && len(bytes.TrimSpace(raw[decoder.InputOffset():])) > 0 {
		err = errNotAnObject
	}
	return input, err
}

// eachChild reads the list or the object in raw, until yield returns false.
func eachChild(decoder *jsontext.Decoder, raw jsontext.Value, yield func(node) bool) error {
	opening, err := decoder.ReadToken()
	isObject := opening.Kind() == '{'
	for err == nil && decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		var child node
		if isObject {
			name, err := decoder.ReadToken()
			if err != nil {
				return err
			}
			child.name = name.String()
		}
		if err = child.read(decoder, raw); err == nil && !yield(child) {
			return nil
		}
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}

// read takes the next value from a decoder of raw.
func (n *node) read(decoder *jsontext.Decoder, raw jsontext.Value) error {
	if n.kind = decoder.PeekKind(); n.isScalar() {
		token, err := decoder.ReadToken()
		n.text = token.String()
		return err
	}
	value, err := decoder.ReadValue()
	end := int(decoder.InputOffset())
	n.raw = raw[end-len(value) : end]
	return err
}

func (n node) isScalar() bool { return n.kind != '{' && n.kind != '[' }

// decoder reads a list or an object, which was checked when the input was read.
func (n node) decoder() *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(n.raw), jsontext.AllowDuplicateNames(true))
}

// children yields the elements of a list or the members of an object, as long as there is work left.
func (in *toolInput) children(n node) iter.Seq[node] {
	return func(yield func(node) bool) {
		if !n.isScalar() && in.work.Spend(costOfDecoder+costOfJSONByte*len(n.raw)) {
			_ = eachChild(n.decoder(), n.raw, yield) // It was checked when the input was read.
		}
	}
}

// visit calls found with each value at a dotted path, looking into each element of a list on the way.
// Keys match in any case, as they do for many tools. complete is false if some object on the way lacks the key.
func (in *toolInput) visit(path string, found func(node)) (complete bool) {
	in.work.Spend(costOfStep * len(in.members))
	return in.visitMembers(slices.Values(in.members), path, found)
}

func (in *toolInput) visitMembers(members iter.Seq[node], path string, found func(node)) (complete bool) {
	partial := false
	for member := range members {
		rest, leads := cutKey(path, member.name)
		switch {
		case !leads:
			continue
		case rest == "":
			found(member)
		case !in.visitBelow(member, rest[1:], found):
			partial = true
		}
		complete = true
	}
	return complete && !partial
}

func (in *toolInput) visitBelow(n node, path string, found func(node)) (complete bool) {
	if n.kind == '{' {
		return in.visitMembers(in.children(n), path, found)
	}
	partial := false
	for element := range in.children(n) {
		complete, partial = true, !in.visitBelow(element, path, found) || partial
	}
	return complete && !partial
}

// cutKey returns what is left of a dotted path after a key, which may have dots of its own.
func cutKey(path, key string) (rest string, leads bool) {
	if strings.EqualFold(path, key) {
		return "", true
	}
	if len(path) > len(key) && path[len(key)] == '.' && strings.EqualFold(path[:len(key)], key) {
		return path[len(key):], true
	}
	return "", false
}

// find appends the values at a dotted path. Past the limit on arguments, it uses up the work.
func (in *toolInput) find(found []node, path string) []node {
	in.visit(path, func(value node) {
		if in.work.Admit(len(found) + 1) {
			found = append(found, value)
		}
	})
	return found
}

// member returns the string under exactly this key.
func (in *toolInput) member(key string) (text string, found bool) {
	for _, member := range in.members {
		if member.name == key && member.kind == '"' {
			return member.text, true
		}
	}
	return "", false
}

// eachScalar calls found with the scalars in a value, at any depth.
func (in *toolInput) eachScalar(n node, found func(kind jsontext.Kind, text string)) {
	if n.isScalar() {
		found(n.kind, n.text)
		return
	}
	for decoder := n.decoder(); in.work.Spend(costOfToken); {
		token, err := decoder.ReadToken()
		if err != nil {
			return
		}
		container, length := decoder.StackIndex(decoder.StackDepth())
		isKey := container != '[' && length%2 != 0
		if kind := token.Kind(); !isKey && !strings.ContainsRune("{}[]", rune(kind)) {
			found(kind, token.String())
		}
	}
}

// strings returns the texts in some values, each a string or a list of strings. It returns none if one is neither.
func (in *toolInput) strings(values ...node) (texts []string, wellTyped bool) {
	for _, value := range values {
		if value.kind == '"' {
			texts = append(texts, value.text)
		} else if value.kind != '[' {
			return nil, false
		}
		for element := range in.children(value) {
			if element.kind != '"' || !in.work.Admit(len(texts)+1) {
				return nil, false
			}
			texts = append(texts, element.text)
		}
	}
	return texts, true
}

// lockParameters forces values into an input. It also drops their keys in
// other letter case, which a tool might prefer.
func lockParameters(raw jsontext.Value, locked map[string]jsontext.Value) (jsontext.Value, error) {
	var fields map[string]jsontext.Value
	if len(bytes.TrimSpace(raw)) > 0 {
		if err := json.Unmarshal(raw, &fields); err != nil {
			return nil, err
		}
	}
	names := slices.Collect(maps.Keys(locked))
	updated := maps.Clone(locked)
	for key, value := range fields {
		if !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, key) }) {
			updated[key] = value
		}
	}
	// Duplicates were refused above, and a second search would copy every key again.
	return json.Marshal(updated, json.Deterministic(true), jsontext.AllowDuplicateNames(true))
}
