// Package fault collects what is wrong with an input, so that its author can
// fix everything in one pass.
package fault

import (
	"fmt"
	"strings"
)

// A Fault is one mistake and the place where it stands.
type Fault struct {
	// Place is a path into the input, such as "permissions.deny[3]". It is
	// empty for a fault of the input as a whole.
	Place   string `json:"place,omitempty"`
	Message string `json:"message"`
}

func (f Fault) String() string {
	if f.Place == "" {
		return f.Message
	}
	return f.Place + ": " + f.Message
}

// List is the error for bad input. Its faults keep the order of the input.
type List []Fault

// Add records a fault at a place.
func (l *List) Add(place, format string, args ...any) {
	*l = append(*l, Fault{Place: place, Message: fmt.Sprintf(format, args...)})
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
