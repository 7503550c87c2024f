package mask

import (
	"slices"
	"strings"
)

// literals knows the quoted strings that no shell will read again. There are some only if
// the whole text is simple commands of known clients. It reads the text when first asked.
type literals struct {
	text  string
	read  bool
	spans []span
}

// literalSecret hides the rest of the literal that value opens or is in, blanks and operators too.
func (s *scanner) literalSecret(value int) bool {
	if quote.has(at(s.text, value)) {
		value++
	}
	literal, ok := s.literals.around(value)
	if !ok {
		return false
	}
	// Only a user's name may come first. Anything else may be a script that the value is part of.
	before, secret := s.text[literal.start:value], s.text[value:literal.end]
	afterUser := s.option.withUser && len(before) < maxReread && strings.HasSuffix(before, ":") && inert.skipBack(before, len(before)) == 0
	if before != "" && !afterUser || isPlaceholder(secret) || isReference(secret) {
		return false
	}
	s.hide(value, literal.end)
	return true
}

func (l *literals) around(i int) (span, bool) {
	if !l.read {
		l.read, l.spans = true, readLiterals(l.text)
	}
	n, _ := slices.BinarySearchFunc(l.spans, i, func(literal span, i int) int { return literal.end - 1 - i })
	if n == len(l.spans) || l.spans[n].start > i {
		return span{}, false
	}
	return l.spans[n], true
}

func readLiterals(text string) (found []span) {
	// These fetch an earlier argument, or start a shell from within a client.
	if strings.Contains(text, "$_") || strings.Contains(text, `\!`) || strings.Contains(text, "system ") {
		return nil
	}
	var program, previous, earlier string
	for i, arguments := 0, 0; i < len(text); {
		switch c := text[i]; {
		case blank.has(c):
			i++
			continue
		case strings.HasPrefix(text[i:], "\\\n") && blank.has(at(text, i-1)):
			i += len("\\\n")
			continue
		case operator.has(c) || c == '\n':
			program, previous, earlier, arguments = "", "", "", 0
			i++
			continue
		}
		end, quoted := simpleWord(text, i)
		if end == i || text[i] == '#' {
			return nil
		}
		word, head := text[i:end], text[i:inert.skip(text, i)]
		name, _, assigns := strings.Cut(head, "=")
		assigns = assigns && (alphanumeric|underscore).count(name) == len(name) && (program == "" || program == "export")
		var isValue bool
		switch {
		case assigns:
			isValue = head == name+"="
		case program == "":
			next := blank.skip(text, end)
			// What sshpass runs could read a variable set before it.
			if !isClient(word, text[next:inert.skip(text, next)]) || word == "sshpass" && i > 0 {
				return nil
			}
			program = word
		case program == "sshpass" && arguments >= 2: // The rest is another command.
		case head == "":
			isValue = !takesScript(previous) && !takesScript(earlier) && inert.count(previous) == len(previous)
		default:
			isValue = !takesScript(previous) && (head[0] == '-' && len(head) == len("-p") || strings.HasPrefix(head, "--") && head == name+"=" && !takesScript(name))
		}
		if isValue && quoted.start == i+len(head)+1 {
			found = append(found, quoted)
		}
		if program != "" && word != program || arguments > 0 {
			arguments++
		}
		i, previous, earlier = end, word, previous
	}
	return found
}

// simpleWord returns the end of a word with no escape or substitution in it, or else start,
// and the last quoted part of it if that is all literal.
func simpleWord(text string, start int) (end int, literal span) {
	for end = start; ; {
		end = variableEnd(text, inert.skip(text, end))
		switch c := at(text, end); {
		case inert.has(c):
		case quote.has(c):
			length := strings.IndexByte(text[end+1:], c)
			if length < 0 {
				return start, span{}
			}
			content := text[end+1 : end+1+length]
			if c == '"' && (strings.ContainsAny(content, "\\`") || strings.Contains(content, "$(") || strings.Contains(content, "${") || strings.Contains(content, "$[")) ||
				strings.ContainsFunc(content, func(r rune) bool { return r < ' ' || r > '~' }) {
				return start, span{}
			}
			if literal = (span{end + 1, end + 1 + length}); c == '"' && strings.Contains(content, "$") {
				literal = span{}
			}
			end += length + len("''")
		case end == len(text) || (blank | operator).has(c) || c == '\n':
			return end, literal
		default:
			return start, span{}
		}
	}
}
