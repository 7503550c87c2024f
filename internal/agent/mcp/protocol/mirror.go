package protocol

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/http/httpguts"
)

// A Mirror holds the values that a stateless request repeats in HTTP headers, by the header's name.
// A nil value says that the header must be missing.
type Mirror map[string]jsontext.Value

// MirrorOf finds those values. A tool's schema may ask for some of its arguments; for other requests it is nil.
func MirrorOf(r Request, inputSchema jsontext.Value) Mirror {
	mirror := Mirror{VersionHeader: Encode(r.Version()), "Mcp-Method": Encode(r.Method)}
	key := map[string]string{
		CallTool: "name", GetPrompt: "name", ReadResource: "uri",
		GetTask: "taskId", "tasks/update": "taskId", "tasks/cancel": "taskId",
	}[r.Method]
	if key != "" && r.Fields[key].Kind() == '"' {
		mirror["Mcp-Name"] = r.Fields[key]
	}
	var root property
	if json.Unmarshal(inputSchema, &root) == nil {
		mirror.addArguments(root, r.Fields["arguments"])
	}
	return mirror
}

// A property is a schema, as far as it says which arguments are repeated.
type property struct {
	Header     string              `json:"x-mcp-header"`
	Properties map[string]property `json:"properties"`
}

// UnmarshalJSONFrom passes over the schemas true and false.
func (p *property) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '{' {
		return decoder.SkipValue()
	}
	type plain property
	return json.UnmarshalDecode(decoder, (*plain)(p))
}

func (m Mirror) addArguments(schema property, value jsontext.Value) {
	if name := "Mcp-Param-" + schema.Header; schema.Header != "" && httpguts.ValidHeaderFieldName(name) {
		if m[name] = nil; strings.ContainsRune(`"0tf`, rune(value.Kind())) {
			m[name] = value
		}
	}
	if len(schema.Properties) > 0 {
		members := ReadObject(value)
		for key, inner := range schema.Properties {
			m.addArguments(inner, members[key])
		}
	}
}

// A header's value stands between these, in Base64, unless it is plain ASCII.
const encodedStart, encodedEnd = "=?base64?", "?="

// Header spells the values for sending.
func (m Mirror) Header() http.Header {
	header := http.Header{}
	isUnsafe := func(r rune) bool { return r < ' ' || r > '~' }
	for name, value := range m {
		text := TextOf(value)
		isPadded := text != strings.TrimSpace(text)
		if strings.ContainsFunc(text, isUnsafe) || isPadded || strings.HasPrefix(text, encodedStart) {
			text = encodedStart + base64.StdEncoding.EncodeToString([]byte(text)) + encodedEnd
		}
		if value != nil {
			header.Set(name, text)
		}
	}
	return header
}

// Check reports a header that says something other than the body.
func (m Mirror) Check(header http.Header) error {
	for name, value := range m {
		switch sent := header.Values(name); {
		case value == nil && len(sent) == 0, value != nil && len(sent) == 1 && says(sent[0], value):
		case len(sent) == 0:
			return fmt.Errorf("the header %s is missing", name)
		default:
			return fmt.Errorf("the header %s does not match the body", name)
		}
	}
	return nil
}

func says(text string, value jsontext.Value) bool {
	if inner, starts := strings.CutPrefix(text, encodedStart); starts && strings.HasSuffix(inner, encodedEnd) {
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(inner, encodedEnd))
		if err != nil {
			return false
		}
		text = string(decoded)
	}
	if value.Kind() == '0' {
		sent, err := strconv.ParseFloat(text, 64)
		number, _ := strconv.ParseFloat(string(value), 64)
		return err == nil && sent == number
	}
	return text == TextOf(value)
}
