package shell

import (
	"bytes"
	"strings"
)

// add appends text that is neither split nor a glob.
func (e *expander) add(word Word) {
	if e.w.spend(len(word.Shown()) + len(word.shape)) {
		e.word.addWord(word)
		e.open = true
	}
}

// literal appends text from the script, less its backslashes.
func (e *expander) literal(text string, q quoting) {
	for text != "" {
		plain, rest, escaped := strings.Cut(text, `\`)
		if q == unquoted {
			e.pattern(plain)
		} else {
			e.add(Literal(plain))
		}
		switch {
		case !escaped:
		case rest == "":
			e.add(Literal(`\`))
		case rest[0] == '\n':
			rest = rest[1:]
		case q == unquoted || strings.IndexByte("$`\\", rest[0]) >= 0 || q == quoted && rest[0] == '"':
			e.add(Literal(rest[:1]))
			rest = rest[1:]
		default:
			e.add(Literal(`\`))
		}
		text = rest
	}
}

// pattern appends unquoted text, in which a glob stands for unknown file names.
func (e *expander) pattern(text string) {
	for text != "" {
		at := strings.IndexAny(text, "*?[]")
		if at < 0 || e.whole {
			e.add(Literal(text))
			return
		}
		e.add(Literal(text[:at]))
		special := text[at : at+1]
		switch {
		case special == "*":
			e.add(globWord(special, AnyText))
		case special == "?":
			e.add(globWord(special, AnyChar))
		case special == "]" && e.bracket > 0 && len(e.word.text) > e.bracket:
			e.word.becomeUnknown()
			e.word.shape, e.word.text = e.word.shapeSoFar(), e.word.text[:e.bracket-1]
			e.word.started = e.startedBeforeBracket
			e.closeBracket(AnyChar)
			e.bracket = 0
		case special == "]" && e.word.spread == Each:
			// The real end of an expression such as [[:alpha:]].
			e.closeBracket(AnyText)
		default:
			if special == "[" && e.bracket == 0 {
				e.bracket, e.startedBeforeBracket = len(e.word.text)+1, e.word.started
				e.bracketInShape = len(e.word.shapeSoFar()) + 1
			}
			e.add(Literal(special))
		}
		text = text[at+1:]
	}
}

// closeBracket adds a "]", and lets one wildcard stand for all since the "[".
func (e *expander) closeBracket(wildcard string) {
	shape := e.word.shapeSoFar()
	e.add(globWord("]", wildcard))
	switch start := e.bracketInShape - 1; {
	case start < 0:
		wildcard = "]"
	case start > len(shape) || bytes.ContainsAny(shape[start:], "/"+hole+closeChoice+mayBreak):
		wildcard = hole
	default:
		shape = shape[:start]
	}
	shape = append(shape, wildcard...)
	e.word.shape = shape
}

func globWord(shown, shape string) Word {
	return computedWord(shown, Each).comingFrom(FileNames).shaped(shape)
}

// splice appends the result of an expansion, split into fields unless it is quoted.
func (e *expander) splice(word Word, q quoting) {
	if q != unquoted || e.whole {
		e.add(word.single())
		return
	}
	separators, _ := splitFirst(e.variable("IFS").words)
	if !separators.Known() || !word.Known() && strings.ContainsAny(word.Text, separators.Text+"*?[") {
		// Too much depends on the unknown parts to keep any of the known ones.
		word = computedWord(word.Shown()+"…", One).comingFrom(sourceOfText(word))
	}
	if !word.Known() {
		if !isWhiteSpace(separators) {
			// Cut at another character, any text may start with a dash.
			word = word.comingFrom(Computed)
		}
		if word.Spread = Any; holdsSeveral(word.shape) {
			word.shape = mayBreak + strings.ReplaceAll(word.shape, mayBreak, "") + mayBreak
		}
		e.add(word)
		return
	}
	for text := word.Text; text != "" && !e.w.stopped(); {
		at := strings.IndexAny(text, separators.Text)
		if at < 0 {
			e.pattern(text)
			return
		}
		e.pattern(text[:at])
		// Unlike white space, any other separator can end an empty field.
		e.open = e.open || !strings.ContainsAny(text[at:at+1], " \t\n")
		e.endField()
		text = text[at+1:]
	}
}

func (e *expander) endField() {
	if !e.open {
		return
	}
	word := e.word.take()
	// $DIR/file is nearly always meant as one path.
	_, last, isPath := cutLast(word.Text, '/')
	if word.Spread == Any && isPath && last != "" && !strings.Contains(last, hole) {
		word.Spread, word.split = One, true
	}
	e.w.spend(wordCost)
	if len(e.out) > MaxWords {
		e.w.stop(tooManyWords)
	}
	e.out = append(e.out, word)
	e.open, e.bracket, e.bracketInShape = false, 0, 0
}

func isWhiteSpace(word Word) bool { return strings.Trim(word.Text, " \t\n") == "" }
