package policy

import (
	"slices"
	"strings"

	"pdp/internal/pattern"
	"pdp/internal/sqltext"
)

// A missingArgument could have been anything.
type missingArgument struct{ tool *Tool }

func (missingArgument) String() string                   { return "" }
func (missingArgument) match(otherKinds) pattern.Outcome { return pattern.Possible }
func (missingArgument) covered(otherKinds) bool          { return false }

// A textArgument is a program, or one SQL statement.
type textArgument struct {
	text string
	// forms are the spellings that a deny is tried on, folded on first use.
	forms  []string
	folded []pattern.Folded
	// unclear marks SQL whose statements could not be told apart.
	unclear, mayWrite bool
}

func textArguments(text string, tool *Tool) []argument {
	if tool.Kind != KindSQL {
		return []argument{&textArgument{text: text, forms: []string{text}}}
	}
	split := sqltext.Split
	if tool.dialect == postgres {
		split = sqltext.SplitPostgres
	}
	statements, ok := split(text)
	whole := &textArgument{text: text, forms: []string{text}, unclear: !ok, mayWrite: !ok}
	if !ok || len(statements) == 0 {
		whole.forms = append(whole.forms, strings.Split(text, ";")...)
		return []argument{whole}
	}
	items := make([]argument, len(statements))
	for i, statement := range statements {
		item := &textArgument{text: statement.Text, forms: []string{statement.Text}, mayWrite: !statement.Reads}
		if i == 0 {
			item.forms = append(item.forms, text)
		}
		items[i] = item
	}
	return items
}

func (a *textArgument) String() string { return a.text }

func (a *textArgument) match(patterns otherKinds) pattern.Outcome {
	for _, form := range a.forms[len(a.folded):] {
		a.folded = append(a.folded, pattern.Fold(form))
	}
	outcome := matchAny(a.folded, patterns.text)
	if outcome == pattern.No && a.unclear && patterns.text.MayHideIn(a.folded[0]) {
		return pattern.Possible
	}
	return outcome
}

func (a *textArgument) covered(patterns otherKinds) bool {
	return !a.unclear && patterns.text.Covers(a.text)
}

func matchAny(texts []pattern.Folded, p *pattern.Text) pattern.Outcome {
	if slices.ContainsFunc(texts, p.Match) {
		return pattern.Yes
	}
	return pattern.No
}

// A fieldsArgument is the whole input of a tool with no argument kind.
type fieldsArgument struct {
	input node
	// folded caches the folded values of each field asked for; "" is the whole input.
	folded map[string][]pattern.Folded
}

func (*fieldsArgument) String() string { return "" }

func (a *fieldsArgument) match(patterns otherKinds) pattern.Outcome {
	field := patterns.fields.Field
	texts, cached := a.folded[field]
	if !cached {
		values := []*node{&a.input}
		if field != "" {
			values, _ = a.input.find(nil, field)
		}
		for _, value := range values {
			for _, leaf := range value.leaves(nil) {
				if field != "" || leaf.kind == '"' {
					texts = append(texts, pattern.Fold(leaf.text))
				}
			}
		}
		if a.folded == nil {
			a.folded = map[string][]pattern.Folded{}
		}
		a.folded[field] = texts
	}
	return matchAny(texts, patterns.fields)
}

func (a *fieldsArgument) covered(patterns otherKinds) bool {
	if patterns.fields.Field == "" {
		return false
	}
	values, complete := a.input.find(nil, patterns.fields.Field)
	for _, value := range values {
		elements := []node{*value}
		if value.kind == '[' {
			elements = value.children
		}
		complete = complete && len(elements) > 0 && !slices.ContainsFunc(elements, func(element node) bool {
			return element.kind == '{' || element.kind == '[' || element.kind == 'n' || !patterns.fields.Covers(element.text)
		})
	}
	return complete
}
