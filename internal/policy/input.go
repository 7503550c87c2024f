package policy

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A node is a value in a tool's input, whose shape only the tool knows.
type node struct {
	kind jsontext.Kind
	// name is the node's key in its object, and text its value if it is a scalar.
	name, text string
	children   []node
}

var errNotAnObject = errors.New("it is not a JSON object")

// An inputReader keeps its decoder's memory from one input to the next.
type inputReader struct {
	decoder jsontext.Decoder
	text    bytes.Buffer
	// members is room for the top level of an ordinary input.
	members [4]node
}

func (r *inputReader) read(raw jsontext.Value) (node, error) {
	input := node{kind: '{', children: r.members[:0]}
	if len(raw) == 0 {
		return input, nil
	}
	// The decoder reads a bytes.Buffer in place.
	r.text = *bytes.NewBuffer(raw)
	r.decoder.Reset(&r.text)
	switch err := input.read(&r.decoder); {
	case err != nil:
		return input, err
	case input.kind != '{' || len(bytes.TrimSpace(raw[r.decoder.InputOffset():])) > 0:
		return input, errNotAnObject
	}
	return input, nil
}

// read takes any value, and keeps the order of its members. At the end of a list, the kind is ']'.
func (n *node) read(dec *jsontext.Decoder) error {
	token, err := dec.ReadToken()
	if n.kind = token.Kind(); err != nil || n.kind == ']' {
		return err
	}
	if n.kind != '{' && n.kind != '[' {
		n.text = token.String()
		return nil
	}
	for {
		var child node
		if n.kind == '{' {
			if token, err = dec.ReadToken(); err != nil || token.Kind() == '}' {
				return err
			}
			child.name = token.String()
		}
		// Read in place, a child stays off the heap.
		last := len(n.children)
		n.children = append(n.children, child)
		if err := n.children[last].read(dec); err != nil || n.children[last].kind == ']' {
			n.children = n.children[:last]
			return err
		}
	}
}

// find appends the values at a dotted path, looking into each element of a
// list on the way. Keys match in any case, as they do for many tools. complete
// is false if some object on the way lacks the key.
func (n *node) find(found []*node, path string) (_ []*node, complete bool) {
	complete = n.kind == '[' && len(n.children) > 0
	partial := false
	for i := range n.children {
		child, rest := &n.children[i], path
		if n.kind == '{' {
			if len(path) < len(child.name) || !strings.EqualFold(path[:len(child.name)], child.name) {
				if !strings.EqualFold(path, child.name) {
					continue
				}
				rest = ""
			} else if rest = path[len(child.name):]; rest != "" && rest[0] != '.' {
				continue
			}
			if complete = true; rest == "" {
				found = append(found, child)
				continue
			}
			rest = rest[1:]
		}
		below, whole := child.find(nil, rest)
		found, partial = append(found, below...), partial || !whole
	}
	return found, complete && !partial
}

// member returns the string under exactly this key of an object.
func (n *node) member(key string) (text string, found bool) {
	for _, child := range n.children {
		if child.name == key && child.kind == '"' {
			return child.text, true
		}
	}
	return "", false
}

// leaves appends the scalars in a value, at any depth.
func (n *node) leaves(found []*node) []*node {
	if n.kind != '{' && n.kind != '[' {
		return append(found, n)
	}
	for i := range n.children {
		found = n.children[i].leaves(found)
	}
	return found
}

// strings appends a string, or the elements of a list that holds only strings.
func (n *node) strings(texts []string) ([]string, bool) {
	if n.kind == '"' {
		return append(texts, n.text), true
	}
	for _, child := range n.children {
		if child.kind != '"' {
			return nil, false
		}
		texts = append(texts, child.text)
	}
	return texts, n.kind == '['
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
	return json.Marshal(updated, json.Deterministic(true))
}
