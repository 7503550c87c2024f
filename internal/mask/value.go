package mask

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	minRandom = 16
	// maxReread bounds how much of a value that stays is searched for further names.
	maxReread = 128
)

func (s *scanner) secretAt(start int, sure certainty) {
	secret := s.valueAt(start, sure)
	s.hide(secret.start, secret.end)
}

// valueAt returns the part of the value at start that should be hidden, which may be empty.
func (s *scanner) valueAt(start int, sure certainty) span {
	start = skipQuotes(s.text, start)
	if start < max(s.settled, s.valuesFrom) {
		return span{}
	}
	end := s.inertEnd(start, "")
	if at(s.text, start) == '$' {
		// Few variables have both digits and small letters.
		end = inert.skip(s.text, start+1)
		if rest := s.text[start+1 : end]; at(s.text, start-1) != '\'' || at(s.text, end) != '\'' || digit.count(rest) == 0 || lower.count(rest) == 0 || s.variables.runsAny() {
			return span{}
		}
	}
	if quote.has(at(s.text, start-1)) && end > start {
		end = s.bracketedEnd(start, end)
	}
	if end-start > maxReread {
		s.valuesFrom = end
	}
	value := withoutPath(s.text[start:end])
	called := at(s.text, end) == '(' && looksLikeName(value)
	if !called && sure.accepts(value) {
		return span{start, start + len(value)}
	}
	return span{}
}

// bracketedEnd extends a quoted value over square brackets, if the quote closes right after.
func (s *scanner) bracketedEnd(start, end int) int {
	i := end
	for c := at(s.text, i); i-start < maxReread && (c == '[' || c == ']' || i > end && inert.has(c)); c = at(s.text, i) {
		i++
	}
	if at(s.text, backslash.skip(s.text, i)) == s.text[start-1] {
		return i
	}
	return end
}

func (c certainty) accepts(value string) bool {
	switch c {
	case always:
		return !isPlaceholder(value)
	case unlessName:
		return !isPlaceholder(value) && !looksLikeName(value)
	case ifRandom:
		return looksRandom(value)
	default:
		return false
	}
}

// inertEnd returns the end of the characters from start on that cannot make anything run.
func (s *scanner) inertEnd(start int, stops string) int {
	text := s.text
	// variable is where the first $name is. It is literal if single quotes enclose it.
	variable := -1
	i := start
scan:
	for i < len(text) {
		switch c := text[i]; {
		case inert.has(c) && strings.IndexByte(stops, c) < 0:
			if c == '/' && variable >= 0 {
				return variable
			}
			i++
		case c == '$' && at(text, i+1) == '$' && strings.IndexByte("({[", at(text, i+2)) < 0:
			i += len("$$")
		case c == '$' && i > start && (lower | upper).has(at(text, i+1)):
			if variable < 0 {
				variable = i
			}
			i++
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRuneInString(text[i:])
			if !unicode.IsLetter(r) {
				break scan
			}
			i += size
		default:
			break scan
		}
		if variable >= 0 && i-variable > maxReread {
			return variable
		}
	}
	if variable >= 0 && at(text, i) != '\'' {
		return variable
	}
	return i
}

// withoutPath drops the end of a value that may be a path or the rest of a sed script.
func withoutPath(value string) string {
	first, last := strings.IndexByte(value, '/'), strings.LastIndexByte(value, '/')
	switch {
	case first < 0:
		return value
	case looksRandom(value) && !strings.Contains(value, ".."):
		if name := value[last+1:]; len(name) > 1 && (upper|symbol|base64Sign).count(name) == 0 {
			return value[:last]
		}
		return value
	case value[0] == '.' || value[0] == '~' || at(value, first-1) == ':':
		return ""
	case first == last && looksLikePassword(value[last+1:]): // A sed script has two slashes.
		return value
	default:
		return value[:first]
	}
}

// looksLikePassword reports whether a word mixes its characters as few files do.
func looksLikePassword(word string) bool {
	return dot.count(word) == 0 && lower.count(word) > 0 && upper.count(word) > 0 && (digit|symbol).count(word) > 0
}

// looksRandom tells generated keys from names by how often the kind of character changes.
func looksRandom(value string) bool {
	if len(value) < minRandom {
		return false
	}
	changes := 0
	for i := 1; i < len(value); i++ {
		before, now := classes[value[i-1]]&alphanumeric, classes[value[i]]&alphanumeric
		// A capital that starts a word is no sign of chance.
		if before != 0 && now != 0 && before != now && (before != upper || now != lower) {
			changes++
		}
	}
	return changes*5 >= len(value)
}

// looksLikeName reports whether a value could well be a program, a function or a resource.
func looksLikeName(value string) bool {
	return !looksRandom(value) && !strings.ContainsAny(value, "!#%@^$")
}

func isPlaceholder(value string) bool {
	switch value {
	case "true", "false", "True", "False", "null", "None", "nil", "yes", "no", "-":
		return true
	}
	return strings.Trim(value, "*") == "" || strings.HasPrefix(value, "env:") || strings.HasPrefix(value, "secretref:") ||
		len(value) > 2 && value[0] == '%' && value[len(value)-1] == '%'
}
