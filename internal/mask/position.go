package mask

import "strings"

// secretAfter hides a value that is a word of its own, after the label text[start:end].
// In "sudo -p password: reboot" and "X=--token reboot" that word is the command.
func (s *scanner) secretAfter(start, end, value int, sure certainty) {
	if value == len(s.text) {
		return
	}
	start = (wordPart | dot).skipBack(s.text, start)
	if s.mayBeLaunchersArgument(start, end, value) || !s.standsAlone(start, end, value) {
		sure = min(sure, unlessName)
	}
	s.secretAt(value, sure)
}

func (s *scanner) mayBeLaunchersArgument(start, end, value int) bool {
	word := s.wordBefore(start)
	before := s.text[word.start:word.end]
	if len(before) > 1 && before[0] == '-' && s.text[end-1] == ':' {
		// No list of launchers is complete, and only in quotes is this a header.
		return !s.quotedTogether(start, value)
	}
	// An expansion or a redirection may leave no argument behind.
	mayVanish := before == "" && !newline.has(at(s.text, word.end-1)) ||
		strings.IndexByte("$<>&", at(s.text, blank.skipBack(s.text, word.start)-1)) >= 0
	return s.launching && (mayVanish || strings.HasPrefix(before, "-") || isLauncher(before[strings.LastIndexByte(before, '/')+1:]))
}

// standsAlone reports whether the label text[start:end] cannot be the end of a
// line, an assignment or a redirection, after which a command could follow.
func (s *scanner) standsAlone(start, end, value int) bool {
	text := s.text
	if gap := text[end:value]; strings.Count(gap, "\n") > strings.Count(gap, "\\\n") || s.commented && strings.Contains(gap, "\n") {
		return false
	}
	if !s.prefixed && !s.launching {
		return true
	}
	opening := (quote | backslash).skipBack(text, start)
	before := blank.skipBack(text, opening)
	if strings.ContainsAny(text[max(0, before-2):before], "<>") && !wordPart.has(at(text, before-1)) && !newline.has(at(text, before-1)) {
		return false
	}
	if at(text, before-1) == '\\' || before == opening && at(text, before-2) == '\\' {
		return false
	}
	opened := text[opening:start]
	closed := text[(wordPart|dot).skip(text, start):]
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
	return at(text, closing) == opening && (closing+1 == len(text) || (blank | newline | operator).has(after) || after == ',' || after == ']' || after == '}' || after == ')')
}

func startsArgument(text string, i int) bool {
	return i == 0 || (blank | newline | quote).has(text[i-1])
}

// wordBefore returns the argument before the one at start, without its quotes.
func (s *scanner) wordBefore(start int) span {
	const between = blank | quote | backslash
	end := between.skipBack(s.text, start)
	for end > 0 && (s.text[end-1] == ',' || strings.HasSuffix(s.text[:end], "\\\n")) {
		end = between.skipBack(s.text, end-1)
	}
	return span{inert.skipBack(s.text, end), end}
}

// nextArgument returns the start of the argument after the one that ends at end,
// in a command or in a list of strings. It is the text's length if there is none.
func (s *scanner) nextArgument(end int) int {
	text := s.text
	closed := skipQuotes(text, end)
	if closed > end && at(text, closed) == ',' {
		if next := (blank | newline).skip(text, closed+1); skipQuotes(text, next) > next {
			return next
		}
		return len(text)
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

// targetEnd returns the end of the file's name after the < or > at i.
func targetEnd(text string, i int) int {
	if strings.HasSuffix(text[:i+1], "<<<") {
		return 0
	}
	if i++; at(text, i) == '|' || at(text, i) == '&' {
		i++
	}
	i = blank.skip(text, i)
	if quote.has(at(text, i)) && (inert.has(at(text, i+1)) || at(text, i+1) == '$') {
		i += 1 + max(0, strings.IndexByte(text[i+1:min(len(text), i+1+maxReread)], text[i]))
	}
	for (inert | quote | backslash).has(at(text, i)) || strings.IndexByte("${}", at(text, i)) >= 0 || at(text, i) == ' ' && text[i-1] == '\\' {
		i++
	}
	if strings.HasPrefix(text[i:], "</") { // The content of an XML element.
		return 0
	}
	return i
}

// opensEntry reports whether the name at start begins a line or a member of an
// object. Elsewhere "name: value" may be two arguments of a command.
func (s *scanner) opensEntry(start int) bool {
	text := s.text
	i := (quote | backslash).skipBack(text, (wordPart|dot).skipBack(text, start))
	if strings.HasPrefix(text[i:], `\n`) {
		return true
	}
	// Pass over the marks of lists, comments, numbered lines and curl -v.
	for i > 0 && ((blank | digit).has(text[i-1]) || strings.IndexByte("-#:<>", text[i-1]) >= 0) {
		i--
	}
	switch at(text, i-1) {
	case 0, '{', '[', '(':
		return true
	case ',':
		return s.depth > 0 || quote.has(at(text, start-1))
	case '\n':
		return at(text, i-2) != '\\'
	}
	return strings.HasSuffix(text[:i], `\n`)
}

// opensQuote reports whether the label text[start:end] starts a string that goes on after it.
func opensQuote(text string, start, end int) bool {
	start = blank.skipBack(text, (wordPart|dot).skipBack(text, start))
	opening := at(text, start-1)
	return quote.has(opening) && at(text, start-2) != opening && !wordPart.has(at(text, start-2)) &&
		strings.IndexByte(text[start:skipQuotes(text, end)], opening) < 0
}
