package shell

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// plainPunctuation replaces the typographic quotes, dashes and spaces that PowerShell reads as plain ones.
func plainPunctuation(source string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune("‘’‚‛", r):
			return '\''
		case strings.ContainsRune("“”„", r):
			return '"'
		case strings.ContainsRune("–—―", r):
			return '-'
		case r == '\r' || r == '\n':
			return '\n'
		case unicode.IsSpace(r):
			return ' '
		}
		return r
	}, strings.ReplaceAll(source, "\r\n", "\n"))
}

// skipSpace steps over spaces, comments and continued lines, but not over the end of a line.
func (r *powerShellReader) skipSpace() {
	for {
		switch {
		case r.take(" ") || r.take("`\n") || r.take("` "):
		case r.take("#"):
			r.until("\n")
		case r.take("<#"):
			var closed bool
			if _, r.rest, closed = strings.Cut(r.rest, "#>"); !closed {
				r.mistake = "a comment does not end"
			}
		default:
			return
		}
	}
}

// group walks a subexpression, a script block or a hash table, if one comes next.
func (r *powerShellReader) group() bool {
	switch {
	case r.take("(") || r.take("$(") || r.take("@("):
		r.block(')', false)
	case r.take("{"):
		r.block('}', false)
	case r.take("@{"):
		r.block('}', true)
	default:
		return false
	}
	return true
}

var powerShellVariable = regexp.MustCompile(`^(?:\$\{(?:[^\x60}]|\x60(?s:.))*\}?|\$[$^?]|\$:[:\w]*|` +
	`[$@][\pL\d_][\pL\d_?]*(?::[\pL\d_?]+)?)`)

func (r *powerShellReader) variable() bool { return r.at("$@") && r.takeMatch(powerShellVariable) }

// since is the unknown word for what has been taken since rest was start.
func (r *powerShellReader) since(start string, spread Spread) Word {
	text := Shorten(start[:len(start)-len(r.rest)])
	if text[0] == '$' && !strings.Contains(text, "(") {
		return unknownWord(text, spread)
	}
	return computedWord(text, spread)
}

// argument takes one argument of a command. A comma ends it, except for a native program, which sees "a,b".
func (r *powerShellReader) argument(commaEnds bool) Word {
	start := r.rest
	switch {
	case strings.HasPrefix(start, "{") && r.group():
		// Its commands have been walked, so whoever runs the block runs nothing new.
		return Literal("{}")
	case r.startsString():
		word := r.quoted()
		if r.members() {
			return r.since(start, Any)
		}
		return word
	case r.group():
		r.members()
		if !strings.HasPrefix(start, "$(") || !r.at(`\/`) {
			return r.since(start, Any)
		}
		return join([]Word{r.since(start, One), r.bareWord(commaEnds)}, "")
	case r.variable():
		if r.members() || r.rest == "" || r.at(argumentEnds+",") {
			return r.since(start, Any)
		}
		r.rest = start
	}
	return r.bareWord(commaEnds)
}

const argumentEnds = " \n;|&(){}"

// members takes the members, calls and indexes that follow a value, and reports whether there were any.
func (r *powerShellReader) members() (found bool) {
	for ; !r.stopped(); found = true {
		r.noteTextRun()
		switch {
		case r.takeMatch(powerShellMember):
			if r.take("(") {
				r.block(')', false)
			}
		case r.take("["):
			r.block(']', false)
		default:
			return found
		}
	}
	return found
}

// oddWord finds a parameter's name with an escaped end, and a label with a quote or an escape. Neither counts there.
var oddWord = regexp.MustCompile("^(?:-[^\\s,;|&(){}'\"]*`[ ;|&(){}'\"]|:\\w+['\"`#<])")

func (r *powerShellReader) bareWord(commaEnds bool) Word {
	var word wordBuilder
	if r.at("-:") && oddWord.MatchString(r.rest) {
		r.mistake = "it is unclear where an argument ends"
	}
	for first := true; r.rest != "" && !r.stopped(); first = false {
		switch c := r.rest[0]; {
		case r.at(argumentEnds), c == ',' && commaEnds && !first:
			return word.take()
		case strings.HasPrefix(r.rest, "`\n"):
			r.mistake = "a line is continued with no space before the backtick"
			return word.take()
		case c == '\'' || c == '"':
			word.addWord(r.quoted())
		case r.take(","):
			word.addText(",")
			// Each element of a list starts afresh, so it may be a comment, a block or a here-string.
			if r.skip(" \n"); r.at("#<@") {
				return word.take()
			}
		default:
			r.expandable(&word)
		}
	}
	return word.take()
}

var unicodeEscape = regexp.MustCompile("^`u\\{([0-9a-fA-F]{1,6})\\}")

// expandable takes one character, escape, variable or subexpression of a text in which they count.
func (r *powerShellReader) expandable(word *wordBuilder) {
	start := r.rest
	switch {
	case start[0] == '$' && (r.group() || r.variable()):
		word.addWord(r.since(start, One))
	case start[0] == '`' && r.takeMatch(unicodeEscape):
		point, _ := strconv.ParseInt(unicodeEscape.FindStringSubmatch(start)[1], 16, 32)
		word.addForeign(string(rune(point)))
	case start[0] == '`' && len(start) > 1:
		text := start[1:2]
		// To Windows PowerShell, `e is the letter.
		if at := strings.Index("0abfnrtv", text); at >= 0 {
			text = "\x00\a\b\f\n\r\t\v"[at : at+1]
		}
		word.addForeign(text)
		r.rest = start[2:]
	default:
		word.addForeign(start[:1])
		r.rest = start[1:]
	}
}

var hereStringStart = regexp.MustCompile(`^@['"] *\n`)

func (r *powerShellReader) startsString() bool {
	return r.at(`'"`) || r.at("@") && hereStringStart.MatchString(r.rest)
}

// quoted takes a string or a here-string.
func (r *powerShellReader) quoted() Word {
	var word wordBuilder
	quote := strings.TrimPrefix(r.rest, "@")[:1]
	end, here := quote, r.rest[0] == '@'
	if here {
		r.takeMatch(hereStringStart)
		if end = "\n" + quote + "@"; r.take(end[1:]) {
			return Word{}
		}
	} else {
		r.take(quote)
	}
	for r.rest != "" && !r.stopped() {
		switch {
		case !here && r.take(quote+quote):
			word.addText(quote)
		case r.take(end):
			return word.take()
		case quote == `"` && (!here || !strings.HasPrefix(r.rest, "`"+end)):
			r.expandable(&word)
		default:
			word.addForeign(r.rest[:1])
			r.rest = r.rest[1:]
		}
	}
	r.mistake = "a string does not end"
	return word.take()
}
