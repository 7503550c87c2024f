package shell

import (
	"regexp"
	"slices"
	"strings"
)

// readAwk finds the files that an awk program opens: print > "a" writes one, while $1 > "a" only compares.
func readAwk(program string) (found scriptUse) {
	tokens, understood := awkTokens(program)
	found.opaque = !understood
	// These are the depths of the print and the getline whose redirection may still come, or -1.
	printing, getting := -1, -1
	for i, token := range tokens {
		if token.endsStatement() || token.depth < printing {
			printing = -1
		}
		if token.endsStatement() || token.depth < getting {
			getting = -1
		}
		switch {
		case token.is("print", "printf"):
			printing = token.depth
		case token.is("getline"):
			// With one getline in the subscript of another, the outer one counts too.
			found.opaque = found.opaque || getting >= 0 && getting < token.depth
			getting = token.depth
		case token.is(">", ">>") && token.depth == printing:
			found.writes, printing = append(found.writes, awkOutput(tokens[i+1:])), -1
		case token.is("<") && token.depth == getting:
			found.reads = append(found.reads, awkInput(tokens[i+1:]))
		case token.is("system", "|", "@", "ENVIRON", "ARGV", "SYMTAB", "extension"):
			found.opaque = true
		}
	}
	// To gawk, /inet/tcp/0/host/80 is a connection.
	isSocket := func(name string) bool { return strings.HasPrefix(name, "/inet") }
	found.opaque = found.opaque || slices.ContainsFunc(slices.Concat(found.reads, found.writes), isSocket)
	return found
}

// awkOutput returns the name of the file after a >, with a Hole for each part that is computed: "out/" $1 ".txt".
func awkOutput(tokens []awkToken) string {
	var name strings.Builder
	for i, token := range tokens {
		switch {
		case token.endsStatement():
			return name.String()
		case i > 0 && tokens[i-1].is("$") && token.kind != awkWord,
			i > 0 && tokens[i-1].kind == awkWord && token.is("("), token.is("print", "printf"):
			return hole
		case token.kind == awkString && !strings.Contains(token.text, `\`):
			name.WriteString(token.text)
		case token.kind == awkWord:
			name.WriteString(hole)
		case !token.is("(", ")", "$"):
			return hole
		}
	}
	return name.String()
}

// awkInput returns the name of the file after getline's <. Awks disagree on getline < "a" "b", so that is unknown.
func awkInput(tokens []awkToken) string {
	isAlone := len(tokens) > 1 && (tokens[1].endsStatement() || tokens[1].is(")", ">", "==", "!=", "&&", "||"))
	if isAlone && tokens[0].kind == awkString && !strings.Contains(tokens[0].text, `\`) {
		return tokens[0].text
	}
	return hole
}

type awkKind uint8

const (
	awkOperator awkKind = iota
	// awkWord is a keyword, a name or a number.
	awkWord
	awkString
	awkExpression
)

type awkToken struct {
	kind awkKind
	// text has no quotes.
	text string
	// depth counts the parentheses around the token.
	depth int
	// endsCondition marks the last parenthesis of if (...), while (...) and for (...).
	endsCondition bool
}

func (t awkToken) is(texts ...string) bool {
	return t.kind <= awkWord && slices.Contains(texts, t.text)
}

func (t awkToken) endsStatement() bool { return t.is(";", "\n", "{", "}") }

// endsValue reports whether a slash after the token may divide.
func (t awkToken) endsValue() bool {
	if t.kind == awkOperator {
		return t.is(")", "]", "++", "--")
	}
	return !t.is("print", "printf", "return", "exit", "do", "else", "case", "in")
}

var (
	awkWordStart = regexp.MustCompile(`^[\w.\x00]+`)
	// In any other word, such as 1e3system, awk sees several.
	awkOneWord   = regexp.MustCompile(`^(?:[A-Za-z_]\w*|[\d.\x00]+(?:[eE]\d*)?|0[xX][\da-fA-F]+)$`)
	awkOperators = regexp.MustCompile(`^(?:\|\||&&|>>|\+\+|--|[<>=!]=|[-+*/%^<>=!~?:,;$|@(){}\[\]\n])`)
	awkQuoted    = regexp.MustCompile(`^"(?:[^"\\\n]|\\.)*"`)
	// A slash in brackets does not end an expression. Only the brackets that all awks read alike are taken.
	awkSlashed = regexp.MustCompile(`^/(?:[^/\\\[\n]|\\.|` +
		`\[\^?(?:\[:\w+:\]|\\.|[^\]\[\\\n^])(?:\[:\w+:\]|\\.|[^\]\[\\\n])*\]|` +
		`\[\^?\]?[^\]/\\\n:^]*[^\]/\\\n:^]\])*/`)
)

// An awkScanner cuts a program into tokens.
type awkScanner struct {
	cursor
	tokens []awkToken
	// conditions says of each open parenthesis whether it follows if, while or for.
	conditions []bool
}

// awkTokens returns the tokens up to the first place that it does not understand.
func awkTokens(program string) (tokens []awkToken, understood bool) {
	s := awkScanner{cursor: cursor{program}}
	for s.skip(" \t"); s.rest != ""; s.skip(" \t") {
		if !s.scan() {
			return s.tokens, false
		}
	}
	return s.tokens, true
}

func (s *awkScanner) previous() awkToken {
	if len(s.tokens) == 0 {
		return awkToken{text: ";"}
	}
	return s.tokens[len(s.tokens)-1]
}

func (s *awkScanner) scan() (understood bool) {
	previous := s.previous()
	switch {
	case s.at("#"):
		s.until("\n")
		return true
	case s.take("\\\n"), previous.is(",", "&&", "||", "?", ":") && s.take("\n"):
		return true
	case s.at(`"`):
		return s.add(awkString, awkQuoted)
	case s.at("/") && !previous.endsValue():
		return s.add(awkExpression, awkSlashed)
	case s.at("/") && s.mayStartExpression():
		return false
	case s.add(awkWord, awkWordStart):
		return awkOneWord.MatchString(s.previous().text)
	case !s.add(awkOperator, awkOperators):
		return false
	}
	switch token, open := &s.tokens[len(s.tokens)-1], len(s.conditions); {
	case token.is("("):
		s.conditions = append(s.conditions, previous.is("if", "while", "for"))
	case token.is(")") && open > 0:
		token.depth, token.endsCondition, s.conditions = open-1, s.conditions[open-1], s.conditions[:open-1]
	}
	return true
}

// mayStartExpression reports whether a slash that divides to one awk may start a regular expression to another.
func (s *awkScanner) mayStartExpression() bool {
	previous := s.previous()
	isUnsure := previous.endsCondition || previous.kind == awkExpression || previous.is("length", "getline") ||
		strings.Contains(previous.text, hole) || strings.HasPrefix(s.rest, "/=")
	return isUnsure && strings.Contains(s.rest[1:], "/")
}

func (s *awkScanner) add(kind awkKind, shape *regexp.Regexp) bool {
	text := shape.FindString(s.rest)
	if !s.take(text) {
		return false
	}
	if kind == awkString {
		text = text[1 : len(text)-1]
	}
	s.tokens = append(s.tokens, awkToken{kind: kind, text: text, depth: len(s.conditions)})
	return true
}
