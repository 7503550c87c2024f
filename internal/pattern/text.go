package pattern

import (
	"strings"

	"pdp/internal/lazy"
)

// A Text pattern matches code, SQL, or the fields of a tool with no argument kind.
type Text struct {
	// Field is set by the form field=glob, for ForFields.
	Field         string
	exact, folded globs
}

// NewText compiles an argument glob for a text.
func NewText(argument string) *Text {
	return &Text{exact: readings(argument), folded: readings(fold(argument))}
}

var fieldForm = lazy.Regexp(`(?s)^([\pL\pN_$@.-]+)\s*=\s*(.*)$`)

// ForFields compiles an argument glob for a tool with no argument kind.
func ForFields(argument string) *Text {
	parts := fieldForm().FindStringSubmatch(argument)
	if parts == nil {
		return NewText(argument)
	}
	t := NewText(parts[2])
	t.Field = parts[1]
	return t
}

// A Folded text has lost its differences of case and white space.
type Folded struct{ text string }

// Fold prepares a text for generous matching, once for all rules.
func Fold(text string) Folded { return Folded{fold(text)} }

// Match is the generous reading.
func (t *Text) Match(text Folded) bool { return t.folded.match(text.text) }

// MayHideIn reports whether a text has each of the pattern's words, in order, whatever stands around them.
func (t *Text) MayHideIn(text Folded) bool {
	words := strings.ReplaceAll(strings.Join(t.folded[0], star), " ", star)
	return newGlob(star + words + star).match(text.text)
}

// Covers is the strict reading.
func (t *Text) Covers(text string) bool { return t.exact.match(strings.TrimSpace(text)) }
