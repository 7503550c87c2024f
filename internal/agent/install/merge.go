package install

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"

	"pdp/internal/wire"
)

// A settings file is edited as a syntax tree, which keeps its comments and the order of its keys.
type settings struct {
	tree     hujson.Value
	original []byte
}

func parseSettings(content []byte) (*settings, error) {
	text, err := wire.UTF8(content)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	// The line end closes a comment on the last line.
	tree, err := hujson.Parse(append(bytes.TrimRight(bytes.Clone(text), "\r\n"), '\n'))
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %w", err)
	}
	if value := standard(tree); value.Kind() != '{' || !value.IsValid() {
		return nil, errors.New("it is not one JSON object, or has a key twice")
	}
	return &settings{tree: tree, original: text}, nil
}

func standard(v hujson.Value) jsontext.Value {
	v = v.Clone()
	v.Minimize()
	return v.Pack()
}

// member returns an object's member of a kind, after adding it as empty if it is missing and add is set.
func member[T hujson.ValueTrimmed](object *hujson.Object, name string, empty T, add bool) (found T, _ error) {
	at := indexOf(object, name)
	if at < 0 && add {
		added := hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(name)}, Value: hujson.Value{Value: empty}}
		object.Members = append(object.Members, added)
	}
	if at < 0 {
		return empty, nil
	}
	found, ok := object.Members[at].Value.Value.(T)
	if !ok {
		return found, fmt.Errorf("its %q is not of the kind that the runtime documents", name)
	}
	return found, nil
}

func indexOf(object *hujson.Object, name string) int {
	return slices.IndexFunc(object.Members, func(m hujson.ObjectMember) bool {
		literal, _ := m.Name.Value.(hujson.Literal)
		return literal.String() == name
	})
}

func treeOf(value any) hujson.Value {
	// Handlers are text and numbers, which always encode and parse.
	encoded, _ := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	tree, _ := hujson.Parse(encoded)
	return tree
}

func handlerOf(v hujson.Value) (h handler) {
	_ = json.Unmarshal(standard(v), &h) // What is not shaped like ours is someone else's.
	return h
}

type group struct {
	Hooks []handler `json:"hooks"`
}

// entry is what stands in an event's list for our handler.
func (t Target) entry(e event, s Setup) hujson.Value {
	if t.grouped {
		// A group with no matcher is for every tool.
		return treeOf(group{[]handler{t.handler(e, s)}})
	}
	return treeOf(t.handler(e, s))
}

// strip takes our handlers out of an event's list, and the groups that held nothing else.
func (t Target) strip(list *hujson.Array, s Setup) (removed []handler) {
	var kept []hujson.Value
	var comments hujson.Extra
	for _, element := range list.Elements {
		found, gone := t.stripFrom(element, s)
		if removed = append(removed, found...); gone {
			comments = append(comments, commentsIn(element)...)
		} else {
			element.BeforeExtra, comments = append(comments, element.BeforeExtra...), nil
			kept = append(kept, element)
		}
	}
	list.Elements, list.AfterExtra = kept, append(comments, list.AfterExtra...)
	return removed
}

func (t Target) stripFrom(element hujson.Value, s Setup) (removed []handler, gone bool) {
	if h := handlerOf(element); t.owns(h, s) {
		return []handler{h}, true
	}
	object, isObject := element.Value.(*hujson.Object)
	if !isObject {
		return nil, false
	}
	inner, err := member(object, "hooks", new(hujson.Array), false)
	if err != nil {
		return nil, false
	}
	removed = t.strip(inner, s)
	return removed, len(removed) > 0 && len(inner.Elements) == 0
}

// commentsIn gathers the comments in and around values that are about to go.
func commentsIn(values ...hujson.Value) (comments hujson.Extra) {
	keep := func(extra hujson.Extra) {
		if !extra.IsStandard() {
			comments = append(comments, extra...)
		}
	}
	for _, value := range values {
		for v := range value.All() {
			keep(v.BeforeExtra)
			switch composite := v.Value.(type) {
			case *hujson.Object:
				keep(composite.AfterExtra)
			case *hujson.Array:
				keep(composite.AfterExtra)
			}
			keep(v.AfterExtra)
		}
	}
	return comments
}

// Merge returns a settings file's content with the hook in it or, if remove is
// set, without. If that is already so, it returns the content as it is.
func (t Target) Merge(content []byte, s Setup, remove bool) ([]byte, error) {
	file, err := parseSettings(content)
	if err != nil {
		return nil, err
	}
	before := standard(file.tree)
	root, _ := file.tree.Value.(*hujson.Object)
	if !t.grouped && !remove {
		if _, err := member(root, "version", hujson.Int(1), true); err != nil {
			return nil, err
		}
	}
	hooks, err := member(root, "hooks", new(hujson.Object), !remove)
	if err != nil {
		return nil, err
	}
	if remove {
		t.removeFrom(root, hooks, s)
	} else if err := t.addTo(hooks, s); err != nil {
		return nil, err
	}
	if bytes.Equal(before, standard(file.tree)) {
		return content, nil
	}
	return file.text(), nil
}

func (t Target) addTo(hooks *hujson.Object, s Setup) error {
	for _, e := range t.events {
		list, err := member(hooks, e.name, new(hujson.Array), true)
		if err != nil {
			return err
		}
		entry := t.entry(e, s)
		isEntry := func(v hujson.Value) bool { return bytes.Equal(standard(v), standard(entry)) }
		if !slices.ContainsFunc(list.Elements, isEntry) {
			t.strip(list, s)
			list.Elements = append(list.Elements, entry)
		}
	}
	return nil
}

func (t Target) removeFrom(root, hooks *hujson.Object, s Setup) {
	count := len(hooks.Members)
	hooks.Members = slices.DeleteFunc(hooks.Members, func(m hujson.ObjectMember) bool {
		list, isList := m.Value.Value.(*hujson.Array)
		return isList && len(t.strip(list, s)) > 0 && len(list.Elements) == 0 && commentsIn(m.Name, m.Value) == nil
	})
	// The files that have a version need their hooks too.
	if at := indexOf(root, "hooks"); count > 0 && len(hooks.Members) == 0 && t.grouped &&
		commentsIn(root.Members[at].Name, root.Members[at].Value) == nil {
		root.Members = slices.Delete(root.Members, at, at+1)
	}
}

var firstIndent = regexp.MustCompile(`\n([ \t]+)"`)

// text lays the file out with its own indentation and line ends. One with
// comments is left as it stands, with the new entries on single lines.
func (s *settings) text() []byte {
	text := s.tree.Pack()
	if jsontext.Value(s.original).IsValid() {
		indent := "  "
		if found := firstIndent.FindSubmatch(s.original); found != nil {
			indent = string(found[1])
		}
		value := standard(s.tree)
		_ = value.Indent(jsontext.WithIndent(indent)) // It is valid, as parseSettings has checked.
		text = slices.Concat(value, []byte("\n"))
	}
	if bytes.Contains(s.original, []byte("\r\n")) {
		return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\n"), []byte("\r\n"))
	}
	return text
}
