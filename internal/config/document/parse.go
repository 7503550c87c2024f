// Package document reads JSON and YAML as people write them, and reports every
// mistake with its place. It does no I/O.
package document

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"unicode/utf8"

	"pdp/internal/text/mistake"
	"pdp/internal/wire"
)

const (
	maxDepth = 32
	// maxSize bounds a document once YAML aliases are expanded. Each value
	// counts as its text and valueOverhead more.
	maxSize       = 16 << 20
	valueOverhead = 128
)

type kind uint8

const (
	null kind = iota
	boolean
	number
	text
	list
	object
)

func (k kind) String() string {
	return [...]string{"null", "true or false", "a number", "text", "a list", "an object"}[k]
}

// A node is a value of either syntax.
type node struct {
	kind kind
	// text is a scalar; booleans and numbers are spelled as in JSON.
	text string
	// children are the items of a list or the members of an object.
	children []*node
	// key is the name of a member.
	key string
	// slip, if set, says why the node is probably not the text that its author meant.
	slip string
	// folded says that YAML joins this text's lines. comment is one that follows it
	// unquoted with no space after the #, as a channel's name would.
	folded  bool
	comment string
}

// Parse reads the syntax of a body. Its error is a mistake.List.
func Parse(body []byte) (Value, error) {
	root, err := parse(body)
	if err != nil {
		return Value{}, mistake.List{{Message: err.Error()}}
	}
	return Value{node: root, mistakes: new(mistake.List)}, nil
}

func parse(body []byte) (*node, error) {
	source, err := wire.UTF8(body)
	switch {
	case err != nil:
		return nil, err
	case !utf8.Valid(source) || bytes.IndexByte(source, 0) >= 0:
		return nil, errors.New("the body is not text in a known encoding: save it as UTF-8, " +
			"or as UTF-16 with a byte-order mark")
	}
	source = bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n"))
	source = bytes.ReplaceAll(source, []byte("\r"), []byte("\n"))

	root, err := parseSyntax(source)
	// A fence may be part of a prompt, so it is blamed only where no document was found.
	if err != nil || root.kind == text {
		if at := fence.FindIndex(source); at != nil {
			line := 1 + bytes.Count(source[:at[0]], []byte("\n"))
			return nil, fmt.Errorf("line %d is a Markdown code fence: keep only the JSON or YAML between the fences",
				line)
		}
	}
	return root, err
}

func parseSyntax(source []byte) (*node, error) {
	// The first character settles the syntax. Trying one after the other would
	// read some broken JSON as YAML that means something else.
	switch start := bytes.TrimSpace(source); {
	case len(start) == 0:
		return nil, errEmpty
	case flowMapping.Match(start) && !slashComment.Match(start):
		return parseYAML(source)
	case start[0] == '{', start[0] == '[', start[0] == '/':
		return parseJSON(source)
	default:
		return parseYAML(source)
	}
}

var (
	// flowMapping starts YAML that cannot be a slip in JSON, unless it has a comment that YAML would take for text.
	flowMapping  = regexp.MustCompile(`^\{\s*(?:'|[A-Za-z_]+:\s)`)
	slashComment = regexp.MustCompile(`[\s,{\[\]]/[/*]`)
)

// fence passes over an indented one further down, which may stand inside a YAML text.
var fence = regexp.MustCompile("(?m)^(?:```|~~~)|\\A[ \\t]+```")

var errEmpty = errors.New("the document is empty: it must hold JSON or YAML")

// maxMarks bounds the characters that can start a value, in a syntax whose library builds its whole tree first.
const maxMarks = 100_000

func checkMarks(source []byte, syntax string) error {
	marks := 0
	for _, mark := range [...]string{"\n", ",", "[", "{", "- ", "? ", ":", "/*"} {
		marks += bytes.Count(source, []byte(mark))
	}
	if marks > maxMarks {
		return fmt.Errorf("%s may have at most %d lines, items and keys together, and this has %d", syntax, maxMarks,
			marks)
	}
	return nil
}

// A budget stops a document that is too deep or grows too large.
type budget struct{ size int }

func (b *budget) spend(depth int, text string) error {
	b.size += valueOverhead + len(text)
	switch {
	case depth > maxDepth:
		return fmt.Errorf("the body nests more than %d levels deep", maxDepth)
	case b.size > maxSize:
		return errors.New("the body holds too many values, counting each use of a YAML alias")
	}
	return nil
}
