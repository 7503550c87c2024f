package shell

import (
	"slices"
	"strings"
)

// A language is the way in which a program's arguments hold commands.
type language string

const (
	inSed               language = "sed"
	inCmd               language = "cmd"
	inPwsh              language = "pwsh"
	inWindowsPowerShell language = "windows-powershell"
	inInvokeExpression  language = "invoke-expression"
	inStartProcess      language = "start-process"
	inSetAlias          language = "set-alias"
)

func languages() []language {
	return []language{inSed, inCmd, inPwsh, inWindowsPowerShell, inInvokeExpression, inStartProcess, inSetAlias}
}

// implied walks what a command is under other names, and what it runs where an allow does not look.
func (w *walker) implied(c *Command, words []Word) {
	first := len(w.commands)
	var readings []reading
	if names := w.table.names.byProgram[c.Name]; names != nil {
		readings = names.readings(w.table, &c.Invocation, words)
		if names.scripts != nil || names.language != "" {
			w.inside(c, func() { w.embedded(c, names, words[1:]) })
		}
	}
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
	w.nested(func() {
		w.guess(r.certainty, func() {
			w.external, w.renames = true, origin
			w.run(r.words)
		})
	})
}

func (c *Command) spells(words []Word) bool {
	return c.Program.Text == words[0].Text &&
		slices.EqualFunc(c.Args, words[1:], func(arg Arg, word Word) bool { return arg.Text == word.Text })
}

// inside walks commands that c runs, and that a pattern for c answers for in an allow.
func (w *walker) inside(c *Command, walk func()) {
	w.nested(func() {
		w.guess(Implied, func() {
			w.wrapper, w.external = c, true
			walk()
		})
	})
}

func (w *walker) embedded(c *Command, names *programNames, args []Word) {
	for _, p := range names.scripts {
		if _, found := p.find(&c.Invocation); found {
			for script := range c.Values(p.flags...) {
				w.stdin = stream{}
				w.childShell(nil, func() { w.code(script) })
			}
		}
	}
	switch names.language {
	case inSed:
		w.sed(c)
	case inCmd:
		w.cmdArguments(args)
	case inPwsh, inWindowsPowerShell:
		w.pwshArguments(args, names.language)
	case inInvokeExpression:
		w.invokeExpression(c)
	case inStartProcess:
		w.startProcess(c)
	case inSetAlias:
		w.setAlias(c)
	}
}

// otherShell walks the program that "su -s" runs in the place of a shell.
func (w *walker) otherShell(c *Command) {
	for program := range c.Values(c.runs().ShellFlag) {
		if p := w.table.programs[BaseName(program.Text)]; p != nil && p.Runs != nil && p.Runs.As == asShell {
			continue
		}
		words, operands := []Word{program}, c.ownOperands()
		for script := range c.valuesOf(runsScript) {
			words = append(words, Literal("-c"), script)
		}
		w.guess(Implied, func() { w.run(append(words, operands[min(1, len(operands)):]...)) })
	}
}

// foreignCode walks a word that is run as a script in another language than bash.
func (w *walker) foreignCode(script Word, read func(source string)) {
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

// addForeign adds text from a script that foreignCode was given, which may have holes.
func (b *wordBuilder) addForeign(text string) {
	for more := true; more; {
		var known string
		known, text, more = strings.Cut(text, hole)
		if b.addText(known); more {
			b.addWord(computedWord("…", One))
		}
	}
}
