package shell

import "strings"

// sed walks the commands that GNU sed's e command and e flag hand to a shell.
func (w *walker) sed(c *Command, _ []Word) {
	scripts := c.Values("--expression")
	if first := c.firstOperand(); len(first) > 0 && !c.has(code) {
		scripts = first
	}
	if len(scripts) == 0 || c.use("--sandbox") != nil {
		return
	}
	w.stdin = stream{}
	run := func(text string) {
		var script wordBuilder
		script.addForeign(text)
		w.childScript(script.take())
	}
	for s := (sedScript{cursor{join(scripts, "\n").Text}}); s.rest != "" && !w.stopped(); {
		switch text, runsLine := s.command(); {
		case runsLine:
			w.unknownScript(computedWord("the lines that sed edits", One))
			w.guess(Guessed, func() { run(text) })
		case text != "":
			run(text)
		}
	}
}

// A sedScript is read one command at a time.
type sedScript struct{ cursor }

// command takes one command, or a piece of an address. It returns any text that the command runs or puts into the
// line, and whether it runs the line.
func (s *sedScript) command() (text string, runsLine bool) {
	switch s.next() {
	case '/':
		s.delimited('/', true)
	case '\\':
		s.delimited(s.next(), true)
	case '#', 'r', 'R', 'w', 'W':
		s.until("\n")
	case ':', 'b', 't', 'T', 'v':
		s.skip(" \t")
		s.until(" \t\n;}#")
	case 'a', 'i', 'c':
		s.delimited('\n', false)
	case 'e':
		text = strings.TrimSpace(sedEscapes.Replace(s.delimited('\n', false)))
		return text, text == ""
	case 'y':
		delimiter := s.next()
		s.delimited(delimiter, false)
		s.delimited(delimiter, false)
	case 's':
		delimiter := s.next()
		s.delimited(delimiter, true)
		replacement := s.delimited(delimiter, false)
		if strings.Contains(s.until("w#;}\n"+hole), "e") {
			return sedEscapes.Replace(replacement), true
		}
	}
	return "", false
}

// sedEscapes removes backslashes. A character given by its code, such as \x41, becomes unknown.
var sedEscapes = strings.NewReplacer(
	`\\`, `\`, `\n`, "\n", `\t`, "\t", `\x`, hole, `\d`, hole, `\o`, hole, `\c`, hole, `\`, "")

// delimited takes the text up to a delimiter, which a backslash escapes, and so do brackets in an expression.
func (s *sedScript) delimited(delimiter byte, expression bool) string {
	start := s.rest
	for s.rest != "" {
		switch c := s.next(); {
		case c == delimiter:
			return start[:len(start)-len(s.rest)-1]
		case c == '\\':
			s.next()
		case c == '[' && expression:
			s.brackets()
		}
	}
	return start
}

func (s *sedScript) brackets() {
	s.take("^")
	s.take("]")
	for c := s.next(); c != ']' && s.rest != ""; c = s.next() {
		if kind := s.rest[:1]; c == '[' && strings.ContainsAny(kind, ":.=") {
			_, s.rest, _ = strings.Cut(s.rest[1:], kind+"]")
		}
	}
}

// readSed takes every script for one that is not understood.
func readSed(string) scriptUse { return scriptUse{opaque: true} }
