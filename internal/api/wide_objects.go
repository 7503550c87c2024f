package api

import (
	"bytes"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"
)

// maxKeys bounds the keys of a JSON object and of those around it. Finding duplicates keeps them all in memory.
// A key counts once more for each keyBytes of its length.
const maxKeys, keyBytes = 50_000, 64

var errTooManyKeys = &statusError{
	http.StatusRequestEntityTooLarge,
	fmt.Sprintf("the body has an object with more than %d keys, or very long ones: send rows as a list", maxKeys),
}

// checkKeys refuses a body with too many keys before it is decoded. It leaves other faults to the decoding.
func checkKeys(body []byte) error {
	if bytes.Count(body, []byte(":"))+len(body)/keyBytes <= maxKeys {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(body), jsontext.AllowDuplicateNames(true))
	// outside holds, for each open object, the keys of those around it.
	var outside []int
	for keys := 0; keys <= maxKeys; {
		container, length := decoder.StackIndex(decoder.StackDepth())
		token, err := decoder.ReadToken()
		switch {
		case err != nil:
			return nil //nolint:nilerr // The end of the body, or a fault that decoding will name.
		case token.Kind() == '{':
			outside = append(outside, keys)
		case token.Kind() == '}':
			keys, outside = outside[len(outside)-1], outside[:len(outside)-1]
		case container == '{' && length%2 == 0:
			keys += 1 + len(token.String())/keyBytes
		}
	}
	return errTooManyKeys
}
