package mask

import "strings"

// secretAfter hides a value that is a word of its own, after the label text[start:end].
// In "sudo -p password: reboot" and "X=--token reboot" that word is the command.
func (s *scanner) secretAfter(start, end, value int, sure certainty) {
	start = (wordPart | dot).skipBack(s.text, start)
	before := s.wordBefore(start)
	launched := s.launching && (strings.HasPrefix(before, "-") || isLauncher(before[strings.LastIndexByte(before, '/')+1:]))
	if launched && !s.quotedHeader(before, start, value) || !s.standsAlone(start, end, value) {
		sure = min(sure, unlessName)
	}
	s.secretAt(value, sure)
}

// quotedHeader knows -H "Name: value", which is one argument whoever takes it.
func (s *scanner) quotedHeader(before string, start, value int) bool {
	return (before == "-H" || before == "--header") && s.quotedTogether(start, value)
}

// standsAlone reports whether the label text[start:end] cannot be the end of an
// assignment or of a redirection, after which a command could follow.
func (s *scanner) standsAlone(start, end, value int) bool {
	if !s.prefixed && !s.launching {
		return true
	}
	text := s.text
	opening := (quote | backslash).skipBack(text, start)
	before := blank.skipBack(text, opening)
	if strings.ContainsAny(text[max(0, before-2):before], "<>") && !wordPart.has(at(text, before-1)) && !newline.has(at(text, before-1)) {
		return false
	}
	if at(text, before-1) == '\\' || before == opening && at(text, before-2) == '\\' {
		return false
	}
	opened := text[opening:start]
	closed := text[wordEnd(text, start, end):]
	closed = closed[:skipQuotes(closed, 0)]
	// A quote after the colon may end a string that began far back.
	if skipQuotes(text, end) > end && text[end-1] == ':' && skipQuotes(text, end) != skipQuotes(text, value) {
		return false
	}
	switch edge := at(text, opening-1); {
	case opened != closed:
		return closed == "" && s.quotedTogether(start, value)
	case edge == '{' || edge == '[' || edge == ',':
		// Compact JSON is one word; a blank in it is safe once the value is quoted too.
		return opened != "" && (value == end || strings.HasPrefix(text[value:], opened))
	default:
		return opening == 0 || (blank | newline).has(edge)
	}
}

// wordEnd returns where the label's name stops and its quotes and colon begin.
func wordEnd(text string, start, end int) int {
	return min(end, (wordPart|dot).skip(text, start))
}

// quotedTogether reports whether a quote before the label comes again right after
// the value. Were the second an opening one, the value would not be a whole word.
func (s *scanner) quotedTogether(start, value int) bool {
	text := s.text
	opening := at(text, start-1)
	if !quote.has(opening) || value < s.settled {
		return false
	}
	closing := backslash.skip(text, s.inertEnd(value, ""))
	after := at(text, closing+1)
	return at(text, closing) == opening && (closing+1 == len(text) || (blank | newline | operator).has(after) || after == ',' || after == ']' || after == ')')
}

// wordBefore returns the argument before the one at start, without its quotes.
func (s *scanner) wordBefore(start int) string {
	const between = blank | quote | backslash
	end := between.skipBack(s.text, start)
	for end > 0 && (s.text[end-1] == ',' || strings.HasSuffix(s.text[:end], "\\\n")) {
		end = between.skipBack(s.text, end-1)
	}
	return s.text[inert.skipBack(s.text, end):end]
}

// nextArgument returns the start of the argument after the one that ends at end,
// in a command or in a list of strings. It is the text's length if there is none.
func (s *scanner) nextArgument(end int) int {
	text := s.text
	closed := skipQuotes(text, end)
	if closed > end && at(text, closed) == ',' {
		return (blank | newline).skip(text, closed+1)
	}
	next := blank.skip(text, closed)
	if next == closed {
		return len(text)
	}
	for strings.HasPrefix(text[next:], "\\\n") {
		next = blank.skip(text, next+len("\\\n"))
	}
	if at(text, skipQuotes(text, next)) == '-' {
		return len(text)
	}
	return next
}
