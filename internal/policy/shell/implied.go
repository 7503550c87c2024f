package shell

import (
	"slices"
	"strings"
)

// readerOf returns what finds the commands in the arguments of a program with this language, or nil.
func readerOf(language string) func(w *walker, c *Command, args []Word) {
	switch language {
	case "sed":
		return (*walker).sed
	case "cmd":
		return (*walker).cmdArguments
	case "pwsh", windowsPowerShell:
		return (*walker).pwshArguments
	case "invoke-expression":
		return (*walker).invokeExpression
	case "start-process":
		return (*walker).startProcess
	case "set-alias":
		return (*walker).setAlias
	}
	return nil
}

// windowsPowerShell is the language of powershell.exe, which reads its arguments a little differently from pwsh.
const windowsPowerShell = "windows-powershell"

// implied walks what a command is under other names, and what it runs where an allow does not look.
func (w *walker) implied(c *Command, words []Word) {
	first := len(w.commands)
	w.embedded(c, words[1:])
	readings := w.table.readings(&c.Invocation, words)
	if program := w.table.names.unversioned(&c.Invocation); program != "" && !strings.Contains(program, hole) {
		readings = append(readings, reading{words: withProgram(program, words), certainty: Implied})
	}
	if w.dialect != inBash {
		readings = append(readings, w.table.powerShell.commandReadings(words)...)
	}
	for _, r := range readings {
		w.rename(c, r)
	}
	if len(w.commands) > first {
		c.end = len(w.commands)
	}
}

func withProgram(program string, words []Word) []Word {
	return append([]Word{Literal(program)}, words[1:]...)
}

// rename walks a reading, unless another way has led to it already.
func (w *walker) rename(c *Command, r reading) {
	origin, certainty := c.Origin(), max(r.certainty, w.certainty)
	for _, other := range w.commands[origin.Index:] {
		if !w.spend(1) || other.Origin() == origin && other.Certainty <= certainty && other.spells(r.words) {
			return
		}
	}
	w.nestedGuess(r.certainty, func() {
		w.external, w.renames = true, origin
		w.run(r.words)
	})
}

func (c *Command) spells(words []Word) bool {
	return c.Program.Text == words[0].Text &&
		slices.EqualFunc(c.Args, words[1:], func(arg Arg, word Word) bool { return arg.Text == word.Text })
}

// embedded walks the commands inside arguments, as in "rsync -e ssh" or "cmd /c dir".
// An allow for the outer command covers them.
func (w *walker) embedded(c *Command, args []Word) {
	scripts, read := w.table.names.scripts[c.Name], readerOf(w.table.names.Languages[c.Name])
	if scripts == nil && read == nil {
		return
	}
	w.nestedGuess(Implied, func() {
		w.wrapper, w.external = c, true
		for _, p := range scripts {
			if _, found := p.find(&c.Invocation); found {
				for _, script := range c.Values(p.flags...) {
					w.stdin = stream{}
					w.childScript(script)
				}
			}
		}
		if read != nil {
			read(w, c, args)
		}
	})
}

// otherShell walks the program that "su -s" runs in the place of a shell.
func (w *walker) otherShell(c *Command) {
	for _, program := range c.Values(c.runs().ShellFlag) {
		if p := w.table.program(BaseName(program.Text)); p != nil && p.Runs != nil && p.Runs.As == asShell {
			continue
		}
		words, operands := []Word{program}, c.ownOperands()
		for _, script := range c.valuesOf(runsScript) {
			words = append(words, Literal("-c"), script)
		}
		w.guess(Implied, func() { w.run(append(words, operands[min(1, len(operands)):]...)) })
	}
}

// foreignScript walks a word that is run as a script in another language than bash.
func (w *walker) foreignScript(script Word, read func(source string)) {
	w.nested(func() {
		if !script.Known() {
			w.unknownScript(script)
			// The known parts can still show a denied command for certain.
			w.certainty = max(w.certainty, Guessed)
		}
		if w.spend(len(script.Text)) {
			read(script.Text)
		}
	})
}

// addForeign adds text from a script that foreignScript was given, which may have holes.
func (b *wordBuilder) addForeign(text string) {
	for more := true; more; {
		var known string
		known, text, more = strings.Cut(text, hole)
		if b.addText(known); more {
			b.addWord(computedWord("…", One))
		}
	}
}
