// Package sqltext splits PostgreSQL text into statements, and tells the ones
// that plainly only read. It errs toward "may write".
package sqltext

import (
	"strings"

	"pdp/internal/lazy"
)

// A Statement is one statement, with its comments turned into spaces.
type Statement struct {
	Text  string
	Reads bool
}

// Split returns the statements of a text. It fails where servers or clients
// could disagree on them: an open quote, or a backslash that is not plainly text.
func Split(text string) (statements []Statement, ok bool) {
	var current strings.Builder
	var tokens []string
	end := func() {
		if len(tokens) > 0 {
			statements = append(statements, Statement{Text: strings.TrimSpace(current.String()), Reads: onlyReads(tokens)})
		}
		current.Reset()
		tokens = tokens[:0]
	}
	for text != "" {
		size := tokenSize(text)
		if size == 0 {
			return nil, false
		}
		switch token := text[:size]; {
		case token == ";":
			end()
		case strings.HasPrefix(token, "--") || strings.HasPrefix(token, "/*"):
			current.WriteByte(' ')
		default:
			current.WriteString(token)
			if token[0] > ' ' {
				tokens = append(tokens, strings.ToLower(token))
			}
		}
		text = text[size:]
	}
	end()
	return statements, true
}

var dollarQuote = lazy.Regexp(`^\$(?:[A-Za-z_[:^ascii:]][\w[:^ascii:]]*)?\$`)

// tokenSize returns the length of the token that text starts with, or 0 if it has no sure end.
func tokenSize(text string) int {
	switch c := text[0]; {
	case c == '\\' || c == 0:
		return 0
	case strings.HasPrefix(text, "--"):
		if end := strings.IndexAny(text, "\r\n"); end >= 0 {
			return end
		}
		return len(text)
	case strings.HasPrefix(text, "/*"):
		return commentSize(text)
	case c == '\'' || c == '"':
		// A doubled quote reads as two strings in a row, which splits the same.
		end := strings.IndexByte(text[1:], c) + 1
		if end == 0 || c == '\'' && text[end-1] == '\\' {
			return 0
		}
		return end + 1
	case c == '$':
		tag := dollarQuote().FindString(text)
		if tag == "" {
			return 1
		}
		if end := strings.Index(text[len(tag):], tag); end >= 0 {
			return end + 2*len(tag)
		}
		return 0
	case startsName(c):
		size := 1
		for size < len(text) && (startsName(text[size]) || text[size] == '$' || '0' <= text[size] && text[size] <= '9') {
			size++
		}
		return size
	}
	return 1
}

func commentSize(text string) int {
	for i, depth := 0, 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			i, depth = i+1, depth+1
		case "*/":
			if i, depth = i+1, depth-1; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

func startsName(c byte) bool {
	return c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c >= 0x80
}
