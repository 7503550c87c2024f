package pattern

import (
	"strings"

	"pdp/internal/policy/shell"
)

// wildcards are the symbols that overlap takes for more than themselves.
const wildcards = star + shell.AnyText + shell.AnyChar + shell.AnyName + shell.AnyNumber

// A symbol is one character of a glob.
type symbol struct {
	text string
	// noDot is set all through the start of a name that a shell's glob does not let begin with a dot.
	noDot bool
}

func (s symbol) isWild() bool {
	return s.text == star || shell.HasMarks(s.text) && strings.Contains(wildcards, s.text)
}
func (s symbol) repeats() bool { return s.isWild() && s.text != shell.AnyChar }

func (s symbol) takes(character string) bool {
	switch {
	case s.text == star:
		return true
	case s.text == shell.AnyNumber:
		return strings.ContainsAny(character, "0123456789-_:.t")
	case s.isWild():
		return character != "/"
	}
	return s.text == character
}

func symbolsOf(glob string) []symbol {
	symbols, noDot := make([]symbol, 0, len(glob)), false
	for text := range strings.SplitSeq(glob, "") {
		if len(symbols) == 0 || symbols[len(symbols)-1].text == "/" {
			noDot = text == shell.AnyText || text == shell.AnyChar
		}
		symbols = append(symbols, symbol{text, noDot})
	}
	return symbols
}

// overlap reports whether some path fits two globs, as .env fits both */.env and /app/.e*.
// It walks both at once, and visits each pair of positions at most twice.
func overlap(a, b string) bool {
	a, b, agree := trimShared(a, b)
	if !agree {
		return false
	}
	type position struct {
		a, b int
		// inName is 1 once the current name has a first character.
		inName int
	}
	left, right := symbolsOf(a), symbolsOf(b)
	seen := make([]bool, 2*(len(left)+1)*(len(right)+1))
	pending := []position{{}}
	visit := func(p position) {
		if at := 2*(p.a*(len(right)+1)+p.b) + p.inName; !seen[at] {
			seen[at], pending = true, append(pending, p)
		}
	}
	for len(pending) > 0 {
		p := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if p.a == len(left) && p.b == len(right) {
			return true
		}
		// A wildcard that repeats may end at any time, and stays where it is when it takes a character.
		next := position{p.a + 1, p.b + 1, 1}
		if p.a < len(left) && left[p.a].repeats() {
			visit(position{p.a + 1, p.b, p.inName})
			next.a--
		}
		if p.b < len(right) && right[p.b].repeats() {
			visit(position{p.a, p.b + 1, p.inName})
			next.b--
		}
		if p.a == len(left) || p.b == len(right) {
			continue
		}
		switch character := sharedCharacter(left[p.a], right[p.b]); {
		case character == "", character == "." && p.inName == 0 && right[p.b].noDot:
		case character == "/":
			visit(position{next.a, next.b, 0})
		default:
			visit(next)
		}
	}
	return false
}

// sharedCharacter returns one that both symbols take, or "" if there is none.
func sharedCharacter(a, b symbol) string {
	character := "0"
	if !a.isWild() {
		character = a.text
	} else if !b.isWild() {
		character = b.text
	}
	if a.takes(character) && b.takes(character) {
		return character
	}
	return ""
}

// trimShared drops the folders with which two globs both start. It also reports whether their literal starts
// and ends agree, which settles nearly every case.
func trimShared(a, b string) (_, _ string, agree bool) {
	startA, startB, endA, endB := literalStart(a), literalStart(b), literalEnd(a), literalEnd(b)
	shared := min(len(startA), len(startB))
	if startA[:shared] != startB[:shared] || !strings.HasSuffix(endA, endB) && !strings.HasSuffix(endB, endA) {
		return a, b, false
	}
	folders := strings.LastIndexByte(startA[:shared], '/') + 1
	return a[folders:], b[folders:], true
}

func isWildcard(r rune) bool {
	return r == shell.Hole || r > 0xffff && strings.ContainsRune(wildcards, r)
}

func literalStart(glob string) string {
	if at := strings.IndexFunc(glob, isWildcard); at >= 0 {
		return glob[:at]
	}
	return glob
}

func literalEnd(glob string) string {
	return glob[len(strings.TrimRightFunc(glob, func(r rune) bool { return !isWildcard(r) })):]
}
