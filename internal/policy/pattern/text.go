package pattern

import (
	"regexp"
	"slices"
	"strings"
)

// A Text pattern matches code, SQL, or the fields of a tool with no argument kind.
type Text struct {
	// Field is set by the form field=glob, for ForFields.
	Field         string
	exact, folded globs
}

// NewText compiles an argument glob for a text.
func NewText(argument string) *Text {
	return &Text{exact: textGlobs(argument), folded: textGlobs(fold(argument))}
}

var fieldForm = regexp.MustCompile(`(?s)^([\pL\pN_$@.-]+)\s*=\s*(.*)$`)

// ForFields compiles an argument glob for a tool with no argument kind.
func ForFields(argument string) *Text {
	field, glob := CutField(argument)
	t := NewText(glob)
	t.Field = field
	return t
}

// CutField splits the form field=glob. Any other argument has no field, and is all glob.
func CutField(argument string) (field, glob string) {
	if strings.Contains(argument, "=") {
		if parts := fieldForm.FindStringSubmatch(argument); parts != nil {
			return parts[1], parts[2]
		}
	}
	return "", argument
}

// NamesField reports whether an argument has the form field=glob.
func NamesField(argument string) bool {
	field, _ := CutField(argument)
	return field != ""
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

// Values are many folded texts in one buffer, each on a line of its own. A folded text has no line end in it.
type Values struct {
	lines strings.Builder
	count int
}

// Add folds a text and keeps it.
func (v *Values) Add(text string) {
	v.lines.WriteString(fold(text))
	v.lines.WriteByte('\n')
	v.count++
}

// AddAll keeps the texts of other too.
func (v *Values) AddAll(other *Values) {
	v.lines.WriteString(other.lines.String())
	v.count += other.count
}

// Count is the number of texts.
func (v *Values) Count() int { return v.count }

// Size is the length of all texts together.
func (v *Values) Size() int { return v.lines.Len() }

// MayMatchSome is a quick test. It is false if the pattern's longest piece of text is in none of the values.
func (t *Text) MayMatchSome(values *Values) bool {
	return slices.ContainsFunc(t.folded, func(g textGlob) bool {
		longest := slices.MaxFunc(g, func(a, b string) int { return len(a) - len(b) })
		return strings.Contains(values.lines.String(), longest)
	})
}

// MatchesSome is the generous reading of each value.
func (t *Text) MatchesSome(values *Values) bool {
	for line := range strings.Lines(values.lines.String()) {
		if t.folded.match(line[:len(line)-1]) {
			return true
		}
	}
	return false
}
