// Package mistake collects what is wrong with an input, so that its author can
// fix everything in one pass.
package mistake

import (
	"fmt"
	"strings"
)

// A Mistake is one mistake and the place where it stands.
type Mistake struct {
	// Place is a path into the input, such as "permissions.deny[3]". It is
	// empty for a mistake of the input as a whole.
	Place   string `json:"place,omitempty"`
	Message string `json:"message"`
	// Position is set if the input is a document's text.
	Position `json:",embed"`
}

// A Position counts lines and characters from 1. The zero value is an unknown one.
type Position struct {
	Line   int `json:"line,omitzero"`
	Column int `json:"column,omitzero"`
}

func (p Position) String() string { return fmt.Sprintf("line %d, column %d", p.Line, p.Column) }

func (f Mistake) String() string {
	switch {
	case f.Place == "":
		return f.Message
	case f.Line == 0:
		return f.Place + ": " + f.Message
	}
	return fmt.Sprintf("%s: %s (%s)", f.Place, f.Message, f.Position)
}

// List is the error for bad input. Its mistakes keep the order of the input.
type List []Mistake

// Add records a mistake at a place.
func (l *List) Add(place, format string, args ...any) {
	*l = append(*l, Mistake{Place: place, Message: fmt.Sprintf(format, args...)})
}

// Err returns the list as an error, or nil when it is empty.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l
}

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, f := range l {
		lines[i] = f.String()
	}
	return strings.Join(lines, "; ")
}
