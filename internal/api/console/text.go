package console

import (
	"bytes"
	"fmt"
	"html/template"
	"net/url"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/auth"
	"pdp/internal/service/replay"
	"pdp/internal/text/visible"
)

func functions(now func() time.Time) template.FuncMap {
	return template.FuncMap{
		"runs": runs, "link": link, "fields": fieldsOf, "describe": replay.Argument, "strictestFirst": strictestFirst,
		"number":  func(n int) string { return humanize.Comma(int64(n)) },
		"json":    func(v jsontext.Value) string { return string(v) },
		"iso":     func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
		"utc":     func(t time.Time) string { return t.UTC().Format("2 Jan 15:04:05 UTC") },
		"seconds": func(t time.Time) int { return int(max(t.Sub(now()), 0).Seconds()) },
		"admin":   func(c auth.Caller) bool { return c.Role.Includes(auth.Admin) },
		"list":    func(items ...string) []string { return items },
	}
}

// A run is a stretch of someone's text, or one character that would not have shown.
type run struct {
	Text   string
	Hidden bool
}

// runs splits a text so that the page can mark its invisible characters.
func runs(value any) (all []run) {
	text, start := fmt.Sprint(value), 0
	for at, r := range text {
		if r != '\n' && r != '\t' && visible.Hidden(r) {
			all = append(all, run{Text: text[start:at]}, run{fmt.Sprintf("U+%04X", r), true})
			start = at + len(string(r))
		}
	}
	return append(all, run{Text: text[start:]})
}

// link takes a path below the console, and then names and values, of which it leaves out the empty.
// Where a name comes twice, the later value counts.
func link(path string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	return strings.TrimSuffix(root+path+"?"+query.Encode(), "?")
}

// A field is one member of a tool's input, with a text as it reads and anything else as JSON.
type field struct{ Name, Value string }

func fieldsOf(input jsontext.Value) (fields []field) {
	decoder := jsontext.NewDecoder(bytes.NewReader(input), jsontext.AllowDuplicateNames(true))
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return nil
	}
	for decoder.PeekKind() == '"' {
		var f field
		var value jsontext.Value
		if json.UnmarshalDecode(decoder, &f.Name) != nil || json.UnmarshalDecode(decoder, &value) != nil {
			return []field{{"input", string(input)}}
		}
		if value.Kind() != '"' || json.Unmarshal(value, &f.Value) != nil {
			f.Value = string(value)
		}
		fields = append(fields, f)
	}
	return fields
}
