package document

import (
	"bytes"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// jsonComment finds the comments of JSON, and its strings so that it does not look inside them.
var jsonComment = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|//(.*)|/\*((?s:.*?))\*/`)

// Comments returns the lines of a body's comments, without their marks. A body that cannot be read has none.
func Comments(body []byte) (lines []string) {
	source, _ := Normalize(body)
	if !bytes.ContainsAny(source, "#/") || Parse(source).Err() != nil {
		return nil
	}
	add := func(comment string) {
		for line := range strings.Lines(comment) {
			if line = strings.TrimSpace(strings.TrimLeft(line, "# \t")); line != "" {
				lines = append(lines, line)
			}
		}
	}
	if IsJSON(source) {
		for _, found := range jsonComment.FindAllSubmatch(source, -1) {
			add(string(found[1]) + string(found[2]))
		}
		return lines
	}
	var walk func(n *yaml.Node)
	walk = func(n *yaml.Node) {
		add(n.HeadComment + "\n" + n.LineComment)
		for _, child := range n.Content {
			walk(child)
		}
		add(n.FootComment)
	}
	for decoder, tree := yaml.NewDecoder(bytes.NewReader(source)), new(yaml.Node); decoder.Decode(tree) == nil; {
		walk(tree)
	}
	return lines
}
