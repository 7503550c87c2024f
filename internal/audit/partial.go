package audit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// PartialNames lists the fields that hold people's own text, which Query.Holding takes.
func PartialNames() []string {
	return []string{"toolName", "agentName", "threadId", "caller", "hook", "rule", "shadowRule"}
}

// Loosen moves the conditions on PartialNames from Equal to Holding, apart from some that stay exact.
func (q *Query) Loosen(exact ...string) {
	q.Holding = map[string]string{}
	for _, name := range PartialNames() {
		if value, given := q.Equal[name]; given && !slices.Contains(exact, name) {
			q.Holding[name] = value
			delete(q.Equal, name)
		}
	}
}

// partialTexts returns what stands in the JSON of each record that matches, once that is in lower case.
func (q *Query) partialTexts() (texts [][]byte) {
	add := func(text string) {
		if quoted, _ := jsontext.AppendQuote(nil, strings.ToLower(text)); text != "" {
			texts = append(texts, quoted[1:len(quoted)-1])
		}
	}
	add(q.Command)
	for _, text := range q.Holding {
		add(text)
	}
	return texts
}

// mayHold is the test that needs no decoding.
func (s *search) mayHold(e entry) bool {
	if len(s.partial) == 0 {
		return true
	}
	lower := bytes.ToLower(e.json())
	return !slices.ContainsFunc(s.partial, func(text []byte) bool { return !bytes.Contains(lower, text) })
}

func (q *Query) holds(r *Record) bool {
	for name, part := range q.Holding {
		if !hasPart(fieldNamed(name).of(r), part) {
			return false
		}
	}
	return hasPart(r.Command, q.Command) || valuesHold(r.Input, q.Command) || valuesHold(r.UpdatedInput, q.Command)
}

func hasPart(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// valuesHold looks at the texts of an input, and not at the names of its fields.
func valuesHold(input jsontext.Value, part string) bool {
	decoder := jsontext.NewDecoder(bytes.NewReader(input), jsontext.AllowDuplicateNames(true))
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return false
		}
		within, count := decoder.StackIndex(decoder.StackDepth())
		if isName := within == '{' && count%2 == 1; token.Kind() == '"' && !isName && hasPart(token.String(), part) {
			return true
		}
	}
}
