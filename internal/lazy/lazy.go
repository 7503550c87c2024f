// Package lazy puts off work that every start of the program would otherwise
// do. The program starts once for each tool call of a runtime.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles an expression on first use.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
