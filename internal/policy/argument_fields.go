package policy

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
)

// A fieldsArgument is the whole input of a tool, for patterns such as to=*@example.com.
type fieldsArgument struct {
	input *toolInput
	// values caches those of each field asked for; "" is every string in the input.
	values map[string]*pattern.Values
	// columns is read once rules have asked for a few fields.
	columns *column
}

func (*fieldsArgument) String() string { return "" }

func (*fieldsArgument) cost() int { return 0 }

func (*fieldsArgument) mayWrite() bool { return false }

// effects leaves the fields to the catalog.
func (*fieldsArgument) effects(*effect.Finder) effect.Set { return effect.Set{} }

// doubt is never asked for, since a field matches or does not.
func (*fieldsArgument) doubt(string) (reason, remedy string) { return "", "" }

func (a *fieldsArgument) match(patterns argumentPatterns) pattern.Outcome {
	values := a.valuesOf(patterns.fields.Field)
	if !a.input.work.Spend(values.Size()/2) || !patterns.fields.MayMatchSome(values) {
		return pattern.No
	}
	if a.input.work.Spend(costOfMatch*values.Count()+values.Size()) && patterns.fields.MatchesSome(values) {
		return pattern.Yes
	}
	return pattern.No
}

func (a *fieldsArgument) valuesOf(field string) *pattern.Values {
	if values := a.values[field]; values != nil {
		return values
	}
	values := new(pattern.Values)
	add := func(value node) {
		a.input.eachScalar(value, func(kind jsontext.Kind, text string) {
			if (field != "" || kind == '"') && a.input.work.Spend(costOfJSONByte*len(text)) {
				values.Add(text)
			}
		})
	}
	// Past a few fields, one pass that sorts the whole input into columns costs less than a pass for each.
	const fewFields = 2
	if len(a.values) == fewFields {
		a.columns = a.input.columns()
	}
	switch {
	case field != "" && a.columns != nil:
		a.columns.collect(field, values, a.input.work)
	case field != "":
		a.input.visit(field, add)
	default:
		for _, member := range a.input.members {
			add(member)
		}
	}
	if a.values == nil {
		a.values = map[string]*pattern.Values{}
	}
	a.values[field] = values
	return values
}

// covered asks that the field is there, and that each of its values, or of the elements of a list, fits.
func (a *fieldsArgument) covered(patterns argumentPatterns) bool {
	if patterns.fields.Field == "" {
		return false
	}
	fits := func(value node) bool {
		return !strings.ContainsRune("{[n", rune(value.kind)) &&
			a.input.work.Spend(costOfMatch+len(value.text)) && patterns.fields.Covers(value.text)
	}
	all := true
	complete := a.input.visit(patterns.fields.Field, func(value node) {
		if value.kind != '[' || !all {
			all = all && fits(value)
			return
		}
		all = false
		for element := range a.input.children(value) {
			if all = fits(element); !all {
				break
			}
		}
	})
	return complete && all
}
