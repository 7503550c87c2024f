package shell

import "strings"

// shell walks what sh, bash and their like are told to run.
func (w *walker) shell(c *Command, operands []Word) {
	switch {
	case c.has(commandString):
		if len(operands) > 0 {
			// The word after the script becomes $0.
			params := operands[min(2, len(operands)):]
			if len(operands) > 1 && operands[1].Spread != One {
				params = []Word{computedWord("$@", Any)}
			}
			w.childShell(params, func() {
				if len(operands) > 1 {
					w.vars.set("0", scalar(operands[1].single()))
				}
				w.runScript(operands[0].single())
			})
		}
	case c.has(scriptOnStdin) || len(operands) == 0:
		w.childShell(operands, w.stdinScript)
	case w.mayNameNoFile(operands):
		w.unknownScript(operands[0])
	default:
		w.childShell(operands[1:], func() { w.scriptFile(operands[0]) })
		if operands[0].Known() {
			// Some programs, az among them, are shell scripts.
			w.guess(Guessed, func() { w.run(operands) })
		}
	}
}

// mayNameNoFile reports whether a shell's first operand may turn out to be -c, as in sh "$(cat a)" reboot,
// or expand to nothing, so that the shell runs its input.
func (w *walker) mayNameNoFile(operands []Word) bool {
	first := operands[0]
	mayBeFlag := first.obtained && len(operands) > 1 && !strings.HasPrefix(operands[1].Text, "-")
	mayVanish := first.Spread == Any && w.stdin.origin != fromCaller
	return first.Text == hole && (mayBeFlag || mayVanish)
}

func (w *walker) sourceFile(operands []Word) {
	if len(operands) > 0 {
		w.scriptFile(operands[0])
	}
	w.vars.doubtAll()
}

// scriptFile follows a script's file name only where that is no file: a named
// file is an ordinary argument.
func (w *walker) scriptFile(name Word) {
	switch text := name.Text; {
	case text == "/dev/stdin" || strings.HasSuffix(text, "/fd/0"):
		w.stdinScript()
	case strings.Contains(text, "dev/") && strings.HasSuffix(text, "/stdin"),
		containsAny(text, "dev/", "proc/") && strings.Contains(text, "/fd/"):
		w.unknownScript(computedWord("another command's output", One))
	}
}

// childShell walks code in a new shell, which may lack any of our variables and functions.
func (w *walker) childShell(params []Word, walk func()) {
	w.vars.subshell(func() {
		w.vars.doubtAll()
		w.vars.set(positional, value{words: params})
		if w.vars.isSet("IFS") {
			w.vars.set("IFS", w.vars.outside("IFS"))
		}
		function := w.function
		w.function = nil
		walk()
		w.function = function
	})
}

// childScript walks a word that is run as a script by a new shell.
func (w *walker) childScript(script Word) { w.childShell(nil, func() { w.runScript(script) }) }

func (w *walker) stdinScript() {
	stdin := w.stdin
	// What runs no longer follows from the statement's own text.
	w.vars.ownValueReads++
	switch {
	case stdin.origin == fromText:
		w.stdin = stdin.shared()
		for _, text := range stdin.texts {
			w.vars.maybe(func() { w.runScript(text) })
		}
		w.stdin = stdin
	case stdin.origin != fromCaller || w.stdinReplaced:
		w.unknownScript(computedWord("standard input", One))
	}
}

// runScript walks a word that is run as a script.
func (w *walker) runScript(script Word) {
	outer := w.context
	w.external, w.dialect = false, inBash
	// A lone command, as in "ssh host bash", gets all of the input.
	if strings.ContainsAny(script.Text, ";&|(`\n") {
		w.stdin = w.stdin.shared()
	}
	if script.Known() {
		w.script(script.Text)
	} else {
		w.unknownScript(script)
		// The known parts can still show a denied command for certain.
		if text := strings.TrimSpace(script.Text); strings.Trim(text, hole) != "" {
			w.guess(Guessed, func() { w.script(strings.ReplaceAll(text, hole, "${_}")) })
		}
	}
	w.context = outer
}

func (w *walker) unknownScript(script Word) {
	w.unresolved(script.Shown(), Unresolved{
		Reason: "a script that is not known is run from `" + Shorten(script.Shown()) + "`",
		Remedy: "spell its commands out",
	})
	w.vars.doubtAll()
}
