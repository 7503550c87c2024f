package document

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"

	"pdp/internal/text/mistake"
)

// maxLooseBrackets protects hujson, which recurses without a limit.
const maxLooseBrackets = 20_000

func parseJSON(source []byte) (*node, error) {
	// Duplicates are let through here so that they are reported with the other mistakes.
	duplicates := jsontext.AllowDuplicateNames(true)
	standard := source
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
		// Comments become as many spaces as they have bytes, so offsets stay those of the source.
		if standard, err = hujson.Standardize(slices.Concat(source, []byte("\n"))); err != nil {
			var at mistake.Position
			why := strings.TrimPrefix(err.Error(), "hujson: ")
			_, _ = fmt.Sscanf(why, "line %d, column %d", &at.Line, &at.Column) // The library gives them only as text.
			return nil, slip(at, "the body starts as JSON but is not valid JSON: %.300s", why)
		}
	}
	reader := jsonReader{
		decoder: jsontext.NewDecoder(bytes.NewReader(standard), duplicates), standard: standard,
		cursor: cursor{source: source},
	}
	root, err := reader.read(0)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		at := positionAt(source, int(syntax.ByteOffset))
		return nil, slip(at, "the body is not valid JSON: %s: %v", at, syntax.Err)
	}
	return root, err
}

type jsonReader struct {
	decoder *jsontext.Decoder
	// standard is the text that the decoder reads.
	standard []byte
	cursor
	budget
}

// next returns where the next token starts.
func (r *jsonReader) next() mistake.Position {
	rest := bytes.TrimLeft(r.standard[r.decoder.InputOffset():], " \t\n,:")
	return r.moveTo(len(r.standard) - len(rest))
}

// jsonKinds gives the kind of value that each token starts.
var jsonKinds = map[jsontext.Kind]kind{
	'n': null, 't': boolean, 'f': boolean, '0': number, '"': text, '[': list, '{': object,
}

func (r *jsonReader) read(depth int) (*node, error) {
	at := r.next()
	token, err := r.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	n := &node{kind: jsonKinds[token.Kind()], text: token.String(), at: at}
	if err := r.spend(depth, n.text); err != nil || !n.isContainer() {
		return n, err
	}
	for r.decoder.PeekKind() != ']' && r.decoder.PeekKind() != '}' {
		var key string
		keyAt := r.next()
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
		n.children = append(n.children, child.named(key, keyAt))
	}
	_, err = r.decoder.ReadToken()
	return n, err
}
