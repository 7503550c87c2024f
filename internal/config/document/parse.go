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

// A kind is a type of value, spelled as messages name it.
type kind string

const (
	null    kind = "null"
	boolean kind = "true or false"
	number  kind = "a number"
	text    kind = "text"
	list    kind = "a list"
	object  kind = "an object"
)

// A node is a value of either syntax.
type node struct {
	kind kind
	// text is a scalar; booleans and numbers are spelled as in JSON.
	text string
	// children are the items of a list or the members of an object.
	children []*node
	// key is the name of a member.
	key string
	// at is where a value starts, and keyAt its key. A member that is a list, an object or null is at its key.
	at, keyAt mistake.Position
	// misread, if set, says how YAML has probably changed the text that its author meant.
	// For example, it takes the unquoted bash(echo a: b) for an object.
	misread string
	// folded marks text that is written after ">", whose lines YAML joins.
	folded bool
	// gluedComment follows unquoted text and has no space after its #, as in: tell #security.
	gluedComment string
}

func (n *node) isContainer() bool { return n.kind == list || n.kind == object }

// named makes n a member of an object.
func (n *node) named(key string, at mistake.Position) *node {
	if n.key, n.keyAt = key, at; n.isContainer() || n.kind == null {
		n.at = at
	}
	return n
}

// Parse reads the syntax of a body. If that is broken, the value is absent and its Err gives only the syntax error.
func Parse(body []byte) Value {
	root, err := parse(body)
	if err != nil {
		syntax := mistake.List{{Message: err.Error()}}
		errors.As(err, &syntax)
		return Value{found: &findings{syntax: syntax}}
	}
	return Value{node: root, at: root.at, found: new(findings)}
}

// Normalize returns a body as UTF-8 with Unix line ends.
func Normalize(body []byte) ([]byte, error) {
	source, err := wire.UTF8(body)
	switch {
	case err != nil:
		return nil, err
	case !utf8.Valid(source) || bytes.IndexByte(source, 0) >= 0:
		return nil, errors.New("the body is not text in a known encoding: save it as UTF-8, " +
			"or as UTF-16 with a byte-order mark")
	}
	source = bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(source, []byte("\r"), []byte("\n")), nil
}

func parse(body []byte) (*node, error) {
	source, err := Normalize(body)
	if err != nil {
		return nil, err
	}
	root, err := parseSyntax(source)
	// A fence may be part of a prompt, so it is blamed only where no document was found.
	if at := fence.FindIndex(source); at != nil && (err != nil || root.kind == text) {
		start := positionAt(source, at[0])
		return nil, slip(start, "line %d is a Markdown code fence: keep only the JSON or YAML between the fences",
			start.Line)
	}
	return root, err
}

func parseSyntax(source []byte) (*node, error) {
	switch {
	case len(bytes.TrimSpace(source)) == 0:
		return nil, errEmpty
	case IsJSON(source):
		return parseJSON(source)
	default:
		return parseYAML(source)
	}
}

// IsJSON reports whether a text is read as JSON. Its start settles that: trying one syntax after the other would
// read some broken JSON as YAML that means something else.
func IsJSON(source []byte) bool {
	start := bytes.TrimSpace(source)
	if len(start) == 0 || flowMapping.Match(start) && !slashComment.Match(start) {
		return false
	}
	return start[0] == '{' || start[0] == '[' || start[0] == '/'
}

var (
	// flowMapping finds YAML that starts with a brace, such as {allow: [Read]}.
	flowMapping = regexp.MustCompile(`^\{\s*(?:'|[A-Za-z_]+:\s)`)
	// slashComment finds a comment of JSON, which YAML would take for text.
	slashComment = regexp.MustCompile(`[\s,{\[\]]/[/*]`)
	// fence finds a Markdown code fence, but not an indented one further down, which may be part of a YAML text.
	fence = regexp.MustCompile("(?m)^(?:```|~~~)|\\A[ \\t]+```")
)

var errEmpty = errors.New("the document is empty: it must hold JSON or YAML")

// maxMarks bounds the characters that can start a value. The libraries for YAML and for JSON with comments
// build their whole tree before a budget could stop them.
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
