package document

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
)

// maxLooseBrackets protects hujson, which recurses without a limit.
const maxLooseBrackets = 20_000

func parseJSON(source []byte) (*node, error) {
	// Duplicates are let through here so that they are reported with the other mistakes.
	duplicates := jsontext.AllowDuplicateNames(true)
	if !jsontext.Value(source).IsValid(duplicates) {
		if bytes.Count(source, []byte("["))+bytes.Count(source, []byte("{")) > maxLooseBrackets {
			return nil, fmt.Errorf("a body with over %d brackets must be valid JSON without comments or trailing "+
				"commas, and not nest deeply", maxLooseBrackets)
		}
		err := checkMarks(source, "JSON with comments, trailing commas or mistakes")
		if err != nil {
			return nil, err
		}
		// The added line end closes a comment on the last line.
		if source, err = hujson.Standardize(append(source, '\n')); err != nil {
			return nil, fmt.Errorf("the body starts as JSON but is not valid JSON: %.300s",
				strings.TrimPrefix(err.Error(), "hujson: "))
		}
	}
	reader := jsonReader{decoder: jsontext.NewDecoder(bytes.NewReader(source), duplicates)}
	root, err := reader.read(0)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line := lineAt(source, int(syntax.ByteOffset))
		return nil, fmt.Errorf("the body is not valid JSON: line %d: %w", line, syntax.Err)
	}
	return root, err
}

type jsonReader struct {
	decoder *jsontext.Decoder
	budget
}

func (r *jsonReader) read(depth int) (*node, error) {
	token, err := r.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	n := &node{text: token.String()}
	if err := r.spend(depth, n.text); err != nil {
		return nil, err
	}
	switch token.Kind() {
	case 't', 'f':
		n.kind = boolean
	case '0':
		n.kind = number
	case '"':
		n.kind = text
	case '[':
		n.kind = list
		err = r.readChildren(n, ']', depth+1)
	case '{':
		n.kind = object
		err = r.readChildren(n, '}', depth+1)
	default:
		n.kind = null
	}
	return n, err
}

func (r *jsonReader) readChildren(parent *node, end jsontext.Kind, depth int) error {
	for r.decoder.PeekKind() != end {
		var key string
		if parent.kind == object {
			token, err := r.decoder.ReadToken()
			if err != nil {
				return err
			}
			key = token.String()
		}
		child, err := r.read(depth)
		if err != nil {
			return err
		}
		child.key = key
		parent.children = append(parent.children, child)
	}
	_, err := r.decoder.ReadToken()
	return err
}
