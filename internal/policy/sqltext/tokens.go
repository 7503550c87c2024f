package sqltext

import (
	"regexp"
	"strings"
	"unicode"
)

// A dialect is one database's way to tell comments, strings and names from code.
type dialect uint8

const (
	postgres dialect = iota
	mysql
	sqlite
	sqlServer
)

// scan returns a text's tokens, and the text with its comments turned into spaces.
// starts has the place of each token in that text, and then its end.
func (d dialect) scan(text string) (tokens sequence, starts []int, plain string, ok bool) {
	var kept strings.Builder
	for text != "" {
		size, isComment := d.commentSize(text)
		if !isComment {
			size = d.tokenSize(text)
		}
		switch token := text[:size]; {
		case size == 0:
			return nil, nil, "", false
		case isComment:
			kept.WriteByte(' ')
		case token[0] > ' ':
			tokens, starts = append(tokens, strings.ToLower(token)), append(starts, kept.Len())
			fallthrough
		default:
			kept.WriteString(token)
		}
		text = text[size:]
	}
	return tokens, append(starts, kept.Len()), kept.String(), true
}

// commentSize returns the length of the comment that text starts with, or 0 if it has no sure end.
func (d dialect) commentSize(text string) (size int, isComment bool) {
	dashes := strings.HasPrefix(text, "--") && (d != mysql || len(text) == 2 || text[2] <= ' ' || text[2] == 0x7f)
	switch {
	case dashes, d == mysql && text[0] == '#':
		end := strings.IndexAny(text, "\r\n")
		if end < 0 {
			return len(text), true
		}
		// Only PostgreSQL is sure to end a line at a lone carriage return.
		if d != postgres && text[end] == '\r' && !strings.HasPrefix(text[end:], "\r\n") {
			return 0, true
		}
		return end, true
	case d == mysql && (strings.HasPrefix(text, "/*!") || strings.HasPrefix(text, "/*M!")):
		// The server runs what is inside, or not, by its version.
		return 0, true
	case strings.HasPrefix(text, "/*"):
		return blockSize(text, d == postgres || d == sqlServer), true
	}
	return 0, false
}

func blockSize(text string, nests bool) int {
	for i, depth := 2, 1; i+1 < len(text); i++ {
		switch pair := text[i : i+2]; {
		case pair == "/*" && nests:
			i, depth = i+1, depth+1
		case pair == "*/":
			if i, depth = i+1, depth-1; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

var (
	dollarQuote = regexp.MustCompile(`^\$(?:[A-Za-z_[:^ascii:]][\w[:^ascii:]]*)?\$`)
	number      = regexp.MustCompile(`^(?:0[xX][[:xdigit:]]+|\d+(?:\.\d*)?(?:[eE][+-]?\d+)?)`)
)

// tokenSize returns the length of the token that text starts with, or 0 if it has no sure end.
func (d dialect) tokenSize(text string) int {
	switch c := text[0]; {
	case c == '\\' || c == 0 || d != postgres && isForeign(text):
		return 0
	case c == '\'' || c == '"' || c == '`' && (d == mysql || d == sqlite):
		return d.quotedSize(text, c)
	case c == '[' && (d == sqlite || d == sqlServer):
		return d.quotedSize(text, ']')
	case c == '$' && d == postgres:
		return dollarQuotedSize(text)
	case isDigit(c):
		// Databases differ on where the number ends in "1into" or "1eexec".
		size := len(number.FindString(text))
		if size < len(text) && startsName(text[size]) {
			return 0
		}
		return size
	case startsName(c):
		size := 1
		for size < len(text) && (startsName(text[size]) || text[size] == '$' || isDigit(text[size])) {
			size++
		}
		if d != postgres && strings.ContainsFunc(text[:size], maySeparate) {
			return 0
		}
		return size
	}
	return 1
}

// isForeign reports whether a text starts with a comment or a string of another database:
// Snowflake's //, BigQuery's triple quotes, or Oracle's q'[...]'.
func isForeign(text string) bool {
	for _, start := range [...]string{"//", `"""`, "'''", "q'", "nq'"} {
		if len(text) >= len(start) && strings.EqualFold(text[:len(start)], start) {
			return true
		}
	}
	return false
}

// maySeparate reports whether a character, such as a no-break space, is white space to some database.
func maySeparate(r rune) bool {
	return r > unicode.MaxASCII && !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit)
}

func (d dialect) quotedSize(text string, closer byte) int {
	for end := 1; end < len(text); end++ {
		switch {
		case text[end] != closer:
		case text[end-1] == '\\' && (closer == '\'' || d == mysql):
			// A setting decides whether the backslash escapes the quote.
			return 0
		case end+1 < len(text) && text[end+1] == closer && (closer != ']' || d == sqlServer):
			end++
		default:
			return end + 1
		}
	}
	return 0
}

func dollarQuotedSize(text string) int {
	tag := dollarQuote.FindString(text)
	if tag == "" {
		return 1
	}
	if end := strings.Index(text[len(tag):], tag); end >= 0 {
		return end + 2*len(tag)
	}
	return 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func startsName(c byte) bool {
	return c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c >= 0x80
}

// isName reports whether a token is a keyword or a name, with or without quotes.
func isName(token string) bool {
	return token != "" && (startsName(token[0]) || len(token) > 1 && strings.ContainsAny(token[:1], "\"`["))
}
