package shell

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// cmdSwitch finds /c, /k or /r among the switches of cmd.exe. Git Bash doubles the slash.
	cmdSwitch   = regexp.MustCompile(`(?i)^(?:/[^/]*?)*?/[ckr]`)
	cmdVariable = regexp.MustCompile(`^(?:%[^%\s"&|<>]+%|![^!\s"&|<>]+!|%%?~?\w+|%\*)`)
	slashFlags  = regexp.MustCompile(`^(?://?[a-zA-Z?](?::[^/]*)?)+$`)
	// cmdCondition is what stands between "if" and its command.
	cmdCondition = regexp.MustCompile(`(?i)^(?:\s*(?:/i|not)\s)*\s*` +
		`(?:(?:exist|defined|errorlevel|cmdextversion)\s+` + cmdOperand +
		`|` + cmdOperand + `\s*(?:==|\s(?:equ|neq|lss|leq|gtr|geq)\s)\s*` + cmdOperand + `)`)
	// cmdLoop is what stands between "for" and its command. The group is a command whose output the loop reads.
	cmdLoop = regexp.MustCompile("(?is)^[^\n]*?\\sin\\s*\\(\\s*(?:['`](.*?)['`]\\s*|[^\n]*?)\\)\\s*do\\b")
)

const (
	cmdOperand    = `(?:"[^"]*"|[^\s"=&|])+`
	cmdSeparators = "&|)\r\n"
)

// withDashes turns "rd /S/q a" into "rd -s -q a", whose flags match in any order. It returns nil if there are none.
func withDashes(words []Word) []Word {
	isSwitch := func(word Word) bool { return word.Known() && slashFlags.MatchString(word.Text) }
	if !slices.ContainsFunc(words[1:], isSwitch) {
		return nil
	}
	dashed := []Word{words[0]}
	for _, word := range words[1:] {
		if !isSwitch(word) {
			dashed = append(dashed, word)
			continue
		}
		for name := range strings.FieldsFuncSeq(strings.ToLower(word.Text), func(r rune) bool { return r == '/' }) {
			dashed = append(dashed, Literal("-"+strings.Replace(name, ":", "=", 1)))
		}
	}
	return dashed
}

// cmdArguments walks what cmd.exe is told to run.
func (w *walker) cmdArguments(_ *Command, args []Word) {
	for i, arg := range args {
		if !arg.Known() && arg.Text[0] == Hole {
			w.unknownScript(arg)
			return
		}
		if name := cmdSwitch.FindString(arg.Text); name != "" && !strings.Contains(name, hole) {
			words := slices.Concat([]Word{arg.from(len(name))}, args[i+1:])
			words = slices.DeleteFunc(words, func(word Word) bool { return word.Text == "" })
			// The quotes around a lone word are removed. Whether others are kept depends on the caller.
			w.foreignScript(join(words, " "), w.cmd)
			if quoted := windowsCommandLine(words); len(words) > 1 && quoted.Text != join(words, " ").Text {
				w.foreignScript(quoted, w.cmd)
			}
			return
		}
	}
	w.foreignInput(w.cmd)
}

func windowsCommandLine(words []Word) Word {
	quoted := slices.Clone(words)
	for i, word := range words {
		if strings.ContainsAny(word.Text, " \t") {
			quoted[i] = join([]Word{Literal(`"`), word, Literal(`"`)}, "")
		}
	}
	return join(quoted, " ")
}

// foreignInput walks the script that an interpreter finds on standard input.
func (w *walker) foreignInput(read func(source string)) {
	stdin := w.stdin
	w.stdin = stream{}
	for _, text := range stdin.texts {
		w.foreignScript(text, read)
	}
	if stdin.origin == unknownPipe || stdin.origin == fromFile {
		w.unknownScript(computedWord("standard input", One))
	}
}

// cmd walks a command line of cmd.exe.
func (w *walker) cmd(source string) {
	w.dialect, w.external = inCmdLine, true
	if line, quoted := strings.CutPrefix(source, `"`); quoted && strings.Contains(line, `"`) {
		// cmd.exe may drop the first and the last quote.
		before, after, _ := cutLast(line, '"')
		w.guess(Guessed, func() { w.foreignScript(Literal(before+after), w.cmd) })
	}
	r := cmdReader{w, cursor{source}}
	for stages := w.newStages(); r.rest != "" && !w.stopped(); {
		r.command()
		piped := strings.HasPrefix(r.rest, "|") && !strings.HasPrefix(r.rest, "||")
		r.skip(cmdSeparators)
		if piped {
			stages.pipe(stream{origin: unknownPipe})
		} else {
			stages.restart()
		}
	}
}

type cmdReader struct {
	*walker
	cursor
}

// command walks one command, or steps over a keyword that leads up to one.
func (r *cmdReader) command() {
	var words []Word
	outer := r.redirections
	defer func() { r.redirections = outer }()
	for r.spend(1) {
		r.skip(" \t")
		if words == nil {
			r.skip(" \t@(,;=")
		}
		if r.rest == "" || r.at(cmdSeparators) {
			break
		}
		if operator := redirectionOperator.FindString(r.rest); r.take(operator) {
			r.redirectTo(operator, func() Word {
				r.skip(" \t")
				return r.word("")
			})
		} else if words != nil {
			words = append(words, r.word(""))
		} else if program := r.word("/(,;="); !r.keyword(program) {
			words = append(words, program)
		}
	}
	if words != nil {
		r.run(words)
	}
}

// keyword steps over the head of a statement such as "if exist a", and reports whether the word began one.
func (r *cmdReader) keyword(word Word) bool {
	switch strings.ToLower(word.Text) {
	case "", "call", "else":
		// A path may start with a slash, which otherwise ends a program's name.
		r.skip("/")
	case "rem":
		r.until("&|\n")
	case "if", "for":
		r.spend(len(r.rest))
		head := cmdCondition
		if strings.EqualFold(word.Text, "for") {
			head, r.times = cmdLoop, 0
		}
		found := head.FindStringSubmatch(r.rest)
		if found == nil || r.stopped() {
			r.unreadable(r.rest, "cmd's `"+word.Text+"` has an unknown form")
			r.rest = ""
			break
		}
		if r.rest = r.rest[len(found[0]):]; len(found) > 1 {
			r.foreignScript(Literal(strings.ReplaceAll(found[1], "^", "")), r.cmd)
		}
	default:
		return false
	}
	return true
}

// word takes one word, which also ends at any of some characters.
func (r *cmdReader) word(ends string) Word {
	var word wordBuilder
	// After a drive or a folder, a slash is part of the path.
	for quoted, inPath := false, false; r.rest != ""; {
		c, size := r.rest[0], 1
		switch {
		case c == '"':
			quoted = !quoted
		case c == '\n', !quoted && r.at(" \t\r&|<>)"+ends) && (c != '/' || !inPath):
			return word.take()
		case c == '^' && !quoted && len(r.rest) > 1:
			size = 2
			word.addForeign(strings.Trim(r.rest[1:2], "\n"))
		case (c == '%' || c == '!') && cmdVariable.MatchString(r.rest):
			size = len(cmdVariable.FindString(r.rest))
			word.addWord(computedWord(r.rest[:size], Any))
		default:
			inPath = inPath || strings.HasPrefix(r.rest, ":/") || strings.HasPrefix(r.rest, "./")
			word.addForeign(r.rest[:1])
		}
		r.rest = r.rest[size:]
	}
	return word.take()
}
