package shell

import (
	"regexp"
	"slices"
	"strings"
)

// A cursor takes a text apart from its start. The readers of PowerShell, cmd and sed are built on it.
type cursor struct{ rest string }

// at reports whether one of the characters comes next.
func (c *cursor) at(characters string) bool {
	return c.rest != "" && strings.IndexByte(characters, c.rest[0]) >= 0
}

// next takes one byte, or returns 0 at the end.
func (c *cursor) next() (b byte) {
	if c.rest != "" {
		b, c.rest = c.rest[0], c.rest[1:]
	}
	return b
}

func (c *cursor) take(prefix string) (found bool) {
	c.rest, found = strings.CutPrefix(c.rest, prefix)
	return found && prefix != ""
}

// takeMatch takes what an expression finds, which must be anchored at the start.
func (c *cursor) takeMatch(start *regexp.Regexp) bool { return c.take(start.FindString(c.rest)) }

func (c *cursor) skip(characters string) { c.rest = strings.TrimLeft(c.rest, characters) }

// until takes the text before the first of the characters, or all of it.
func (c *cursor) until(characters string) string {
	text := c.rest
	if at := strings.IndexAny(text, characters); at >= 0 {
		text = text[:at]
	}
	c.take(text)
	return text
}

func cutLast(text string, separator byte) (before, after string, found bool) {
	at := strings.LastIndexByte(text, separator)
	return text[:max(at, 0)], text[at+1:], at >= 0
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func isOneOf[T comparable](item T, list ...T) bool { return slices.Contains(list, item) }

func all[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return !holds(item) })
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
