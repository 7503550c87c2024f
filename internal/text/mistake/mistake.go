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
}

func (f Mistake) String() string {
	if f.Place == "" {
		return f.Message
	}
	return f.Place + ": " + f.Message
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
