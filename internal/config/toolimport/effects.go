package toolimport

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy"
	"pdp/internal/policy/effect"
)

// This file proposes a tool's effects. They say that it does nothing else, so an allow may cover it. Therefore
// every word of its name and every field of its input must be understood, or else nothing is proposed.

// A schema is the part of a JSON Schema that is looked at.
type schema struct {
	Type       jsontext.Value    `json:"type"`
	Items      *schema           `json:"items"`
	Properties map[string]schema `json:"properties"`
	Required   []string          `json:"required"`
	// Other has the remaining keywords.
	Other map[string]jsontext.Value `json:",embed"`
}

func (s schema) is(kind string) bool { return string(s.Type) == `"`+kind+`"` }

func (s schema) holdsTexts() bool {
	return s.is("string") || s.is("array") && s.Items != nil && s.Items.is("string")
}

// hasOtherFields reports whether the properties may not be all that the tool takes.
func (s schema) hasOtherFields() bool {
	keywords := []string{"$ref", "allOf", "anyOf", "oneOf", "if", "patternProperties", "additionalProperties"}
	return slices.ContainsFunc(keywords, func(key string) bool {
		return s.Other[key] != nil && s.Other[key].Kind() != 'f'
	})
}

func isAmong(word, words string) bool { return slices.Contains(strings.Fields(words), word) }

// kindsOfName returns what a tool's name says that it does with its source and with its destination.
// They are the same for a tool with one path. Editing is left out, since it both reads and writes a file.
func kindsOfName(name string) (source, destination effect.Kind) {
	verb, rest, _ := strings.Cut(policy.WordsOf(name), " ")
	nouns := "file files directory directories dir folder text media binary multiple content contents info " +
		"with sizes url page"
	if slices.ContainsFunc(strings.Fields(rest), func(word string) bool { return !isAmong(word, nouns) }) {
		return 0, 0
	}
	switch {
	case verb == "fetch":
		return effect.Connects, effect.Connects
	case rest == "":
	case isAmong(verb, "read get list"):
		return effect.Reads, effect.Reads
	case isAmong(verb, "write create append"):
		return effect.Writes, effect.Writes
	case isAmong(verb, "delete remove"):
		return effect.Deletes, effect.Deletes
	case isAmong(verb, "move rename"):
		return effect.Deletes, effect.Writes
	}
	return 0, 0
}

// onlyShapes reports whether a field says how much or in what form, and cannot change what is touched.
func onlyShapes(field string, value schema) bool {
	const fields = "content contents text encoding head tail offset limit length max_length start_index sort_by raw"
	return isAmong(strings.ReplaceAll(policy.WordsOf(field), " ", "_"), fields) &&
		slices.ContainsFunc([]string{"string", "number", "integer", "boolean"}, value.is)
}

func proposeEffects(tool Tool, isRemote bool) map[string]string {
	var input schema
	source, destination := kindsOfName(tool.Name)
	if source == 0 || isRemote && source != effect.Connects ||
		json.Unmarshal(tool.InputSchema, &input) != nil || input.hasOtherFields() {
		return nil
	}
	var fields []string
	for field, value := range input.Properties {
		switch {
		case onlyShapes(field, value):
		// A field that is left out has a default, which pdp would not see.
		case policy.KindsOfField(field)&source != 0 && value.holdsTexts() && slices.Contains(input.Required, field) &&
			!strings.Contains(field, "."):
			fields = append(fields, field)
		default:
			return nil
		}
	}
	if len(fields) == 1 && source == destination {
		return map[string]string{fields[0]: source.String()}
	}
	startsWith := func(words string) int {
		return slices.IndexFunc(fields, func(field string) bool {
			first, _, _ := strings.Cut(policy.WordsOf(field), " ")
			return isAmong(first, words)
		})
	}
	from, to := startsWith("source src old"), startsWith("destination dest new")
	if len(fields) != 2 || source == destination || from < 0 || to < 0 {
		return nil
	}
	return map[string]string{fields[from]: source.String(), fields[to]: destination.String()}
}
