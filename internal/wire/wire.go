// Package wire holds the little that the service and its clients both need.
package wire

import (
	"bytes"
	"net/url"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// DefaultListen is reachable only from this machine.
	DefaultListen = "127.0.0.1:8080"
	// TokenFile holds the first admin token, in the data folder.
	TokenFile = "admin-token"
	// MaxWait is how long one request may wait for an approval to be decided.
	MaxWait = 5 * time.Minute
)

// ApprovalPage is where the console shows an approval.
func ApprovalPage(thread, id string) string {
	return "/console/approval?" + url.Values{"thread": {thread}, "id": {id}}.Encode()
}

// ApprovalPath is where the API serves an approval.
func ApprovalPath(thread, id string) string {
	return "/api/v1/approvals/" + url.PathEscape(thread) + "/" + url.PathEscape(id)
}

// SameJSON reports whether two values differ only in layout and in the order of keys.
func SameJSON(a, b jsontext.Value) bool {
	a, b = a.Clone(), b.Clone()
	reorder := jsontext.ReorderRawObjects(true)
	return a.Format(reorder) == nil && b.Format(reorder) == nil && bytes.Equal(a, b)
}

// FirstGiven returns the first value that is neither absent nor null.
func FirstGiven(values ...jsontext.Value) jsontext.Value {
	for _, value := range values {
		if len(value) > 0 && value.Kind() != 'n' {
			return value
		}
	}
	return nil
}

// UTF8 decodes a body by its byte-order mark. One without a mark is returned as it is.
func UTF8(body []byte) ([]byte, error) {
	if len(body) == 0 || body[0] < utf8.RuneSelf {
		return body, nil
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), body)
	return decoded, err
}

// IsAbsolute reports whether a path starts at a root on any system, since the caller's need not be the service's.
func IsAbsolute(path string) bool {
	if len(path) > 2 && path[1] == ':' {
		path = path[2:]
	}
	return path != "" && (path[0] == '/' || path[0] == '\\')
}

// NoSession starts the thread_id that stands in for a runtime's missing session. Such a thread holds one call.
const NoSession = "no-session-"
