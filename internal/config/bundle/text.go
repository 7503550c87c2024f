package bundle

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v3"

	"pdp/internal/config"
	"pdp/internal/config/document"
	"pdp/internal/wire"
)

// YAML spells a document for people, as close to its author's text as the body allows.
// Only the body is enforced, so no text is given out before it has been read again and found to say the same.
func (r Reader) YAML(d Document) []byte {
	text := []byte(d.Text)
	if d.Text != "" && r.saysAll(d, text) {
		return text
	}
	var tree, authored yaml.Node
	if yaml.Unmarshal(d.Body, &tree) != nil || len(tree.Content) == 0 {
		return d.indented()
	}
	unstyle(&tree)
	// The document has changed without its text, as in a PATCH.
	if document.Parse(text).Err() == nil && !document.IsJSON(text) && yaml.Unmarshal(text, &authored) == nil {
		if merged := encode(carryOver(&authored, &tree, true)); r.readsAs(d, merged) {
			return merged
		}
	}
	// Comments that cannot stay in their places go to the top.
	var top strings.Builder
	for _, line := range document.Comments(text) {
		top.WriteString("# " + line + "\n")
	}
	if plain := append([]byte(top.String()), encode(&tree)...); r.readsAs(d, plain) {
		return plain
	}
	return d.indented()
}

// saysAll is readsAs for anyone's text, which must not hold what reading passes over: another name, or grants.
func (r Reader) saysAll(d Document, text []byte) bool {
	name := document.NameIn(text)
	return (name == "" || config.Key{Kind: d.Kind, Name: name}.Folded() == d.Key()) &&
		!document.Parse(text).OpenObject("grants")["grants"].Given() && r.readsAs(d, text)
}

// readsAs reports whether writing a text would store the document's body.
func (r Reader) readsAs(d Document, text []byte) bool {
	next := config.Document{Key: d.Key()}
	if d.Kind == config.KindThread {
		next = d.stored() // A text can keep a grant, but not make one.
	}
	// With no clock, a ttl is never taken for the time that it once stood for.
	edit, err := config.Reader{Engine: r.Engine}.Read(spelledIn(text, d.Key()), text)
	if err == nil {
		_, err = edit(&next)
	}
	return err == nil && wire.SameJSON(next.Body, d.Body)
}

// carryOver returns the fresh tree with the comments, order and spelling of those parts that the authored one has too.
func carryOver(authored, fresh *yaml.Node, isTop bool) *yaml.Node {
	if !isTop && meaning(authored) == meaning(fresh) {
		return authored
	}
	merged := *fresh
	merged.HeadComment, merged.LineComment, merged.FootComment =
		authored.HeadComment, authored.LineComment, authored.FootComment
	switch {
	case authored.Kind != fresh.Kind:
	case fresh.Kind == yaml.DocumentNode:
		merged.Content = []*yaml.Node{carryOver(authored.Content[0], fresh.Content[0], true)}
	case fresh.Kind == yaml.MappingNode:
		merged.Content = carryMembers(authored, fresh, isTop)
	case fresh.Kind == yaml.SequenceNode:
		merged.Content = carryItems(authored.Content, fresh.Content)
		if len(authored.Content) > 0 {
			merged.Style = authored.Style
		}
	}
	return &merged
}

type member struct{ key, value *yaml.Node }

// membersOf lists a mapping's members. Those inside a wrapper such as "permissions" stand in for it.
func membersOf(mapping *yaml.Node) (members []member) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if isWrapper(pair[0].Value) && pair[1].Kind == yaml.MappingNode && len(pair[1].Content) > 0 {
			inner := membersOf(pair[1])
			key := *inner[0].key
			key.HeadComment = strings.TrimSpace(pair[0].HeadComment + "\n" + key.HeadComment)
			inner[0].key = &key
			members = append(members, inner...)
		} else {
			members = append(members, member{pair[0], pair[1]})
		}
	}
	return members
}

func isWrapper(key string) bool {
	return slices.Contains([]string{"permissions", "properties", "spec"}, strings.ToLower(key))
}

func carryMembers(authored, fresh *yaml.Node, isTop bool) (content []*yaml.Node) {
	old := map[string]member{}
	for _, m := range membersOf(authored) {
		old[strings.ToLower(m.key.Value)] = m
	}
	var members []member
	for pair := range slices.Chunk(fresh.Content, 2) {
		key, value := *pair[0], pair[1]
		key.Line = math.MaxInt
		if was, found := old[strings.ToLower(key.Value)]; found {
			key, value = *was.key, carryOver(was.value, value, false)
			key.Value = pair[0].Value
		} else if isWrapper(key.Value) {
			value = carryOver(authored, value, false)
		}
		members = append(members, member{&key, value})
	}
	if tests, found := old["tests"]; found && isTop {
		members = append(members, tests)
	}
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(a.key.Line, b.key.Line) })
	for _, m := range members {
		content = append(content, m.key, m.value)
	}
	return content
}

// carryItems pairs items that are the same, or that are rules which start with the same pattern.
func carryItems(authored, fresh []*yaml.Node) (items []*yaml.Node) {
	unpaired := map[string][]*yaml.Node{}
	for _, item := range authored {
		unpaired[identity(item)] = append(unpaired[identity(item)], item)
	}
	for _, item := range fresh {
		if id := identity(item); len(unpaired[id]) > 0 {
			item, unpaired[id] = carryOver(unpaired[id][0], item, false), unpaired[id][1:]
		}
		items = append(items, item)
	}
	return items
}

func identity(item *yaml.Node) string {
	for i := 0; item.Kind == yaml.MappingNode && i < len(item.Content); i += 2 {
		if pattern := item.Content[i+1]; strings.EqualFold(item.Content[i].Value, "pattern") {
			if pattern = cmp.Or(pattern.Alias, pattern); len(pattern.Content) > 0 {
				pattern = pattern.Content[0]
			}
			return meaning(pattern)
		}
	}
	return meaning(item)
}

// meaning spells a value whatever its layout. It only guides carryOver, whose result is checked.
func meaning(n *yaml.Node) string {
	var value any
	_ = n.Decode(&value)
	spelled, _ := json.Marshal(value, json.Deterministic(true))
	return string(spelled)
}

// encode gives nothing for a tree that cannot be written.
func encode(tree *yaml.Node) []byte {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if encoder.Encode(tree) != nil {
		return nil
	}
	return text.Bytes()
}

func (d Document) indented() []byte {
	body := d.Body.Clone()
	_ = body.Indent() // One that is damaged stays as it is.
	return append(body, '\n')
}

// unstyle drops JSON's braces and quotes, which the encoder would otherwise keep.
func unstyle(n *yaml.Node) {
	n.Style = 0
	for _, child := range n.Content {
		unstyle(child)
	}
}
