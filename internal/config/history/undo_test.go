package history_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/config/history"
)

func TestUndo(t *testing.T) {
	const list = `{"d":[{"pattern":[%],"reason":"r"}]}`
	rule := func(patterns string) string { return strings.Replace(list, "%", patterns, 1) }
	for name, c := range map[string]struct{ before, after, present, want, conflict string }{
		"the latest change":    {`{"a":1}`, `{"a":2}`, `{"a":2}`, `{"a":1}`, ""},
		"a first change":       {``, `{"a":1}`, `{"a":1}`, ``, ""},
		"a deletion":           {`{"a":1}`, ``, ``, `{"a":1}`, ""},
		"another field":        {`{"a":1}`, `{"a":2}`, `{"a":2,"b":3}`, `{"a":1,"b":3}`, ""},
		"the same field":       {`{"a":{"b":1}}`, `{"a":{"b":2}}`, `{"a":{"b":3}}`, ``, "a.b"},
		"an item's place":      {`{"d":[1,2,3]}`, `{"d":[1,3,4]}`, `{"d":[0,1,3,4,5]}`, `{"d":[0,1,2,3,5]}`, ""},
		"an item that is back": {`{"d":[1]}`, `{"d":[]}`, `{"d":[2,1]}`, `{"d":[2,1]}`, ""},
		"an edited item":       {`{"d":[]}`, `{"d":[1]}`, `{"d":[2]}`, ``, "d"},
		"a changed order":      {`{"d":[1,2]}`, `{"d":[2,1]}`, `{"d":[2,1,3]}`, ``, "d"},
		"first, then more":     {``, `{"a":[],"d":[1]}`, `{"a":[3],"d":[1,2]}`, `{"a":[3],"d":[2]}`, ""},
		"one of many patterns": {rule(`"a","b"`), rule(`"a","c"`), rule(`"a","c","d"`), rule(`"a","b","d"`), ""},
	} {
		value := func(text string) jsontext.Value { return append(jsontext.Value(nil), text...) }
		got, conflicts := history.Undo(value(c.before), value(c.after), value(c.present))
		if strings.Join(conflicts, " ") != c.conflict || c.conflict == "" && string(got) != c.want {
			t.Errorf("%s: %s with the conflicts %q", name, []byte(got), conflicts)
		}
	}
}
