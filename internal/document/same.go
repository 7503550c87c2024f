package document

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// SameJSON reports whether two values differ only in layout and in the order of keys.
func SameJSON(a, b jsontext.Value) bool {
	a, b = a.Clone(), b.Clone()
	reorder := jsontext.ReorderRawObjects(true)
	return a.Format(reorder) == nil && b.Format(reorder) == nil && bytes.Equal(a, b)
}
