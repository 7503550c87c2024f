package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"pdp/internal/text/mistake"
)

func parseYAML(source []byte) (*node, error) {
	if err := checkMarks(source, "YAML"); err != nil {
		return nil, err
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(source)); ; {
		var next yaml.Node
		err := decoder.Decode(&next)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errEmpty
		case errors.Is(err, io.EOF):
			reader := yamlReader{lines: strings.Split(string(source), "\n")}
			return reader.read(root, 0)
		case err != nil:
			return nil, yamlSlip(source, err)
		case len(next.Content) == 0 || next.Content[0].ShortTag() == "!!null":
			// A stray "---" starts a document with nothing in it.
		case root != nil:
			return nil, slip(startOf(&next), "line %d: a second YAML document starts here: send one at a time",
				next.Line)
		default:
			root = next.Content[0]
		}
	}
}

func startOf(y *yaml.Node) mistake.Position { return mistake.Position{Line: y.Line, Column: y.Column} }

type yamlReader struct {
	lines []string
	budget
}

func (r *yamlReader) read(y *yaml.Node, depth int) (*node, error) {
	if err := r.spend(depth, y.Value); err != nil {
		return nil, err
	}
	if y.Kind == yaml.AliasNode {
		return r.read(y.Alias, depth+1)
	}
	if y.Style&yaml.TaggedStyle != 0 && y.Tag != "!!str" {
		return nil, slip(startOf(y), "line %d: YAML reads %.40q as a tag: "+
			"put quotes around text that starts with an exclamation mark", y.Line, y.Tag)
	}
	if y.Kind == yaml.ScalarNode {
		n := r.scalar(y)
		n.at = startOf(y)
		return n, nil
	}

	n := &node{kind: list, at: startOf(y)}
	for _, content := range y.Content {
		child, err := r.read(content, depth+1)
		if err != nil {
			return nil, err
		}
		n.children = append(n.children, child)
	}
	if y.Kind == yaml.MappingNode {
		return asObject(n.children, n.at)
	}
	return n, nil
}

// asObject pairs keys with the values that follow them.
func asObject(content []*node, at mistake.Position) (*node, error) {
	n := &node{kind: object, at: at}
	for i := 0; i+1 < len(content); i += 2 {
		key, value := content[i], content[i+1]
		if key.isContainer() {
			return nil, slip(key.at, "line %d: a key must be text", key.at.Line)
		}
		n.children = append(n.children, value.named(key.text, key.at))
	}
	if len(n.children) == 1 && strings.ContainsAny(n.children[0].key, "( ") {
		n.misread = fmt.Sprintf(`YAML splits the text on line %d at ": ": put quotes around it`, at.Line)
	}
	return n, nil
}

func (r *yamlReader) scalar(y *yaml.Node) *node {
	switch y.ShortTag() {
	case "!!null":
		return &node{kind: null, text: y.Value}
	case "!!bool":
		return &node{kind: boolean, text: strings.ToLower(y.Value)}
	case "!!int", "!!float":
		// Forms that JSON lacks, such as 007 and +4930, stay as they were typed.
		if jsontext.Value(y.Value).IsValid() {
			return &node{kind: number, text: y.Value}
		}
	}
	n := &node{kind: text, text: y.Value, folded: y.Style&yaml.FoldedStyle != 0}
	if unquoted := y.Style == 0; unquoted {
		n.misread = r.misreading(y)
		if len(y.LineComment) > 1 && y.LineComment[1] != ' ' {
			n.gluedComment = y.LineComment
		}
	}
	return n
}

var numberSign = regexp.MustCompile(`^#\d`)

// misreading spots unquoted text that YAML has silently cut short or run together.
func (r *yamlReader) misreading(y *yaml.Node) string {
	unclosed := strings.Count(y.Value, "(") > strings.Count(y.Value, ")")
	if y.LineComment != "" && (unclosed || numberSign.MatchString(y.LineComment)) {
		return fmt.Sprintf("YAML takes %.40q on line %d for a comment: put quotes around the text",
			y.LineComment, y.Line)
	}
	if strings.Contains(y.Value, " - ") && y.Line <= len(r.lines) {
		first, _, _ := strings.Cut(y.Value, " - ")
		if strings.HasSuffix(strings.TrimSpace(r.lines[y.Line-1]), first) {
			return fmt.Sprintf("YAML joins line %d with the next: indent the items of a list alike", y.Line)
		}
	}
	return ""
}
