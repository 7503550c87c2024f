package gate

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/agent/mcp/protocol"
	"pdp/internal/wire"
)

// subjectOf returns the tool that a request is judged as, and its input. It refuses parameters that a server might
// read otherwise than the service does.
func subjectOf(r protocol.Request) (tool string, input jsontext.Value, _ error) {
	if r.Fields == nil || !jsontext.Value(r.Params).IsValid() {
		return "", nil, errors.New("params must be an object in UTF-8, with no key twice")
	}
	if err := checkSpelling(r.Fields, "name", "arguments", "uri"); err != nil {
		return "", nil, err
	}
	if r.Method == protocol.ReadResource {
		if r.Fields.Text("uri") == "" {
			return "", nil, errors.New("params.uri must be a text")
		}
		return protocol.ReadResource, protocol.Object{"uri": r.Fields["uri"]}.JSON(), nil
	}
	tool, input = r.Fields.Text("name"), wire.FirstGiven(r.Fields["arguments"], jsontext.Value("{}"))
	switch {
	case tool == "" || tool != strings.TrimSpace(tool) || strings.ContainsFunc(tool, isInvisible):
		return "", nil, errors.New("params.name must be a text, with no blanks around it and no invisible characters")
	case strings.HasSuffix(strings.ToLower(tool), protocol.ReadResource):
		// It would be judged as a read.
		return "", nil, fmt.Errorf("a tool cannot be named %s", protocol.ReadResource)
	case input.Kind() != '{':
		return "", nil, errors.New("params.arguments must be an object")
	}
	return tool, input, checkDistinct(protocol.ReadObject(input))
}

func isInvisible(r rune) bool { return !unicode.IsGraphic(r) }

// checkSpelling refuses a key that is one of these in other letter case. Go's and .NET's decoders take it for that.
func checkSpelling(object protocol.Object, keys ...string) error {
	for sent := range object {
		for _, key := range keys {
			if sent != key && fold(sent) == fold(key) {
				return fmt.Errorf("the key %.40q must be written %q", sent, key)
			}
		}
	}
	return nil
}

// checkDistinct refuses arguments that such a decoder would take for one, or for another.
func checkDistinct(arguments protocol.Object) error {
	seen := make(map[string]string, len(arguments))
	for key := range arguments {
		if strings.Contains(key, "\x00") {
			return fmt.Errorf("the argument %.40q has a NUL in its name", key)
		}
		if other, isTwice := seen[fold(key)]; isTwice {
			return fmt.Errorf("the arguments %.40q and %.40q differ only in case", min(key, other), max(key, other))
		}
		seen[fold(key)] = key
	}
	return nil
}

// fold also drops what follows a NUL, as a server in C would.
func fold(key string) string {
	key, _, _ = strings.Cut(key, "\x00")
	return strings.ToUpper(strings.ToLower(key))
}
