package document

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"pdp/internal/text/mistake"
)

// A cursor turns offsets into positions. The offsets must not go down, so that it reads a text only once.
type cursor struct {
	source []byte
	// offset has been reached, after these many lines and characters of the last line.
	offset, lines, columns int
}

func (c *cursor) moveTo(offset int) mistake.Position {
	passed := c.source[c.offset:min(offset, len(c.source))]
	c.offset += len(passed)
	if end := bytes.LastIndexByte(passed, '\n'); end >= 0 {
		c.lines, c.columns, passed = c.lines+bytes.Count(passed, []byte("\n")), 0, passed[end+1:]
	}
	c.columns += utf8.RuneCount(passed)
	return mistake.Position{Line: c.lines + 1, Column: c.columns + 1}
}

func positionAt(source []byte, offset int) mistake.Position {
	return (&cursor{source: source}).moveTo(offset)
}

// slip is a mistake of syntax. It has no place, so its message must name its line.
func slip(at mistake.Position, format string, args ...any) error {
	return mistake.List{{Position: at, Message: fmt.Sprintf(format, args...)}}
}

// Locate finds a place of the stored form, such as deny[2], in the body as it was written.
// It returns the zero position if the body does not have even the start of that place.
func (v Value) Locate(place string) mistake.Position {
	for _, wrapper := range []string{"", "permissions", "properties", "spec"} {
		start, rest := v.node.descend(wrapper)
		if found, _ := start.descend(place); rest == "" && found != start {
			return found.patternOrSelf().at
		}
	}
	return mistake.Position{}
}

// Relocate gives mistakes that were found in another form of the body their positions in this one.
func (v Value) Relocate(mistakes mistake.List) mistake.List {
	for i := range mistakes {
		mistakes[i].Position = v.Locate(mistakes[i].Place)
	}
	return mistakes
}

// descend follows a place as far as the body has it, and returns the part that is left.
func (n *node) descend(place string) (_ *node, rest string) {
	if n == nil || place == "" {
		return n, place
	}
	if inner, isIndex := strings.CutPrefix(place, "["); isIndex {
		digits, after, _ := strings.Cut(inner, "]")
		if i, err := strconv.Atoi(digits); err == nil && n.kind == list && i >= 0 && i < len(n.children) {
			return n.children[i].descend(strings.TrimPrefix(after, "."))
		}
		return n, place
	}
	// No valid object has more keys, and searching a huge one for each mistake would be slow.
	const mostKeys = 32
	end := strings.IndexAny(place+".", ".[")
	for _, child := range n.children[:min(len(n.children), mostKeys)] {
		if len(child.key) <= maxName && indexFold([]string{place[:end]}, child.key) == 0 {
			return child.descend(strings.TrimPrefix(place[end:], "."))
		}
	}
	return n, place
}

// patternOrSelf returns the one pattern of a rule that is written as an object, and any other node as it is.
func (n *node) patternOrSelf() *node {
	if found, rest := n.descend("pattern[0]"); found.kind == text && rest != "pattern[0]" {
		return found
	}
	return n
}
