package api

import (
	"bytes"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"
)

// maxKeys bounds the keys of a JSON object and of those around it. Finding duplicates keeps them all in memory.
const maxKeys = 50_000

var errTooManyKeys = &statusError{
	http.StatusRequestEntityTooLarge, fmt.Sprintf("the body has an object with more than %d keys: send rows as a list", maxKeys),
}

// checkKeys refuses a body with too many keys before it is decoded. It leaves other faults to the decoding.
func checkKeys(body []byte) error {
	if bytes.Count(body, []byte(":")) <= maxKeys {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(body), jsontext.AllowDuplicateNames(true))
	for keys := int64(0); keys <= maxKeys; {
		container, length := decoder.StackIndex(decoder.StackDepth())
		token, err := decoder.ReadToken()
		switch {
		case err != nil:
			return nil //nolint:nilerr // The end of the body, or a fault that decoding will name.
		case token.Kind() == '}':
			keys -= length / 2
		case container == '{' && length%2 == 0:
			keys++
		}
	}
	return errTooManyKeys
}
