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

// jsonKinds gives the kind of value that each token starts.
var jsonKinds = map[jsontext.Kind]kind{
	'n': null, 't': boolean, 'f': boolean, '0': number, '"': text, '[': list, '{': object,
}

func (r *jsonReader) read(depth int) (*node, error) {
	token, err := r.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	n := &node{kind: jsonKinds[token.Kind()], text: token.String()}
	if err := r.spend(depth, n.text); err != nil || !n.isContainer() {
		return n, err
	}
	for r.decoder.PeekKind() != ']' && r.decoder.PeekKind() != '}' {
		var key string
		if n.kind == object {
			if token, err = r.decoder.ReadToken(); err != nil {
				return nil, err
			}
			key = token.String()
		}
		child, err := r.read(depth + 1)
		if err != nil {
			return nil, err
		}
		child.key = key
		n.children = append(n.children, child)
	}
	_, err = r.decoder.ReadToken()
	return n, err
}
