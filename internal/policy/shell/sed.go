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
	w.stdin, w.times = stream{}, 0 // It runs for each line.
	run := func(text string) {
		var script wordBuilder
		script.addForeign(text)
		w.childScript(script.take())
	}
	for s := (sedScript{cursor: cursor{join(scripts, "\n").Text}}); s.rest != "" && !w.stopped(); {
		switch text, runsLine := s.command(); {
		case runsLine:
			w.unknownScript(computedWord("the lines that sed edits", One))
			w.guess(Guessed, func() { run(text) })
		case text != "":
			run(text)
		}
	}
}

// readSed finds the files that a sed script opens, as s/a/b/w changes.txt does.
func readSed(script string) scriptUse {
	s := sedScript{cursor: cursor{script}}
	for s.rest != "" {
		s.command()
	}
	return s.scriptUse
}

// A sedScript is read one command at a time.
type sedScript struct {
	cursor
	// scriptUse is what the commands so far do.
	scriptUse
}

// sedPlain holds the commands that take no text and touch no file, and all that may stand around a command.
const sedPlain = "=dDFgGhHlnNpPqQxz{}" + "0123456789$,~+!IM; \t\r\n" + hole

// command takes one command, or a piece of an address. It returns any text that the command runs or puts into the
// line, and whether it runs the line.
func (s *sedScript) command() (text string, runsLine bool) {
	switch letter := s.next(); letter {
	case '/':
		s.delimited('/', true)
	case '\\':
		s.delimited(s.next(), true)
	case '#':
		s.until("\n")
	case 'r', 'R':
		s.reads = append(s.reads, s.fileName())
	case 'w', 'W':
		s.writes = append(s.writes, s.fileName())
	case ':', 'b', 't', 'T', 'v':
		s.skip(" \t")
		s.until(" \t\n;}#")
	case 'a', 'i', 'c':
		s.delimited('\n', false)
	case 'e':
		s.opaque = true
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
		// The flag w is left to be read as the command w.
		flags := s.until("w#;}\n" + hole)
		s.opaque = s.opaque || strings.Trim(flags, "0123456789gpiImM \t\r") != ""
		if strings.Contains(flags, "e") {
			return sedEscapes.Replace(replacement), true
		}
	default:
		s.opaque = s.opaque || strings.IndexByte(sedPlain, letter) < 0
	}
	return "", false
}

// fileName takes the rest of the line, even past a semicolon.
func (s *sedScript) fileName() string {
	s.skip(" \t")
	return s.until("\n")
}

// sedEscapes removes backslashes. A character given by its code, such as \x41, becomes unknown.
var sedEscapes = strings.NewReplacer(
	`\\`, `\`, `\n`, "\n", `\t`, "\t", `\x`, hole, `\d`, hole, `\o`, hole, `\c`, hole, `\`, "")

// delimited takes the text up to a delimiter, which a backslash escapes, and so do brackets in an expression.
func (s *sedScript) delimited(delimiter byte, expression bool) string {
	start := s.rest
	s.opaque = s.opaque || delimiter == Hole
	for s.rest != "" {
		switch c := s.next(); {
		case c == delimiter:
			return start[:len(start)-len(s.rest)-1]
		case c == Hole && strings.IndexByte("0123456789.:_-", delimiter) >= 0:
			// Even a number or a date may hold such a delimiter.
			s.opaque = true
		case c == '\\':
			s.next()
		case c == '[' && expression:
			s.brackets()
		}
	}
	s.opaque = s.opaque || delimiter != '\n'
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
