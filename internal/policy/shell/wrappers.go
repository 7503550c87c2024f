package shell

import (
	"slices"
	"strings"
)

// unwrap walks whatever a command runs in its turn.
func (w *walker) unwrap(c *Command, words []Word) {
	if c.entry == nil {
		w.suspectArguments(words)
		return
	}
	runs := c.runs()
	switch {
	case runs != nil && runs.As != asFlags:
	case c.has(direct):
		w.suspectArguments(words)
	default:
		w.suspectAfterDashes(c, words)
	}
	if runs == nil {
		return
	}
	first := len(w.commands)
	if !c.has(inert) {
		w.nested(func() {
			w.wrapper, w.external = c, !runs.SameShell || runs.As == asArgv
			w.certainty, w.dialect = min(w.certainty, Guessed), inBash
			if runs.Input || runs.Later || runs.Repeats || c.has(execs) {
				w.times = 0
			}
			if runs.Role != Transparent {
				w.leaveToOuter()
			}
			switch {
			case runs.Later:
				w.later(func() { w.inner(c, words[1:]) })
			case runs.SameShell:
				w.inner(c, words[1:])
			default:
				w.vars.subshell(func() {
					w.startInFolder(c)
					w.inner(c, words[1:])
				})
			}
		})
	}
	// The inner commands answer for the wrapper's assignments and redirections.
	answers := func(inner *Command) bool {
		carriesAll := len(inner.Assignments) >= len(c.Assignments) && len(inner.Redirections) >= len(c.Redirections)
		return inner.Certainty <= w.certainty && (carriesAll || runs.Role != Transparent)
	}
	if slices.ContainsFunc(w.commands[first:], answers) {
		c.Free = c.passesThrough()
		c.delegates = c.Free
		c.Reads = c.Reads && runs.Role == Both
	} else {
		c.Free = c.Free && !c.readsFile
	}
}

func (w *walker) inner(c *Command, args []Word) {
	runs, operands := c.runs(), args[c.InnerAt:]
	ranByFlag := w.innerByFlags(c)
	switch runs.As {
	case asFlags:
		if own := c.ownOperands(); runs.Interactive && len(own) > 1 {
			// su hands what follows the user to the shell.
			w.guess(Guessed, func() { w.run(append([]Word{Literal("sh")}, own[1:]...)) })
		}
		w.otherShell(c)
		operands = nil
	case asShell:
		w.shell(c, operands)
		return
	case asSource:
		w.sourceFile(operands)
		return
	case asFirst:
		if len(operands) > 1 && operands[0].Text != "-" || len(operands) == 1 && operands[0].Spread != One {
			w.external = false
			w.runScript(operands[0].single())
		}
		return
	case asArgv, asJoined:
		if first := splitFlags(c); first != nil {
			operands = slices.Concat(first, args[c.afterSkipped():])
		}
	}
	if runs.Assignments {
		w.exportOperands(c)
	}
	w.guessOtherStarts(c, args)
	switch {
	case len(operands) > 0:
		w.innerCommand(c, operands)
	case runs.Input && runs.As == asJoined:
		// parallel with no command runs its input.
		w.unknownScript(computedWord("its input", One))
	case runs.Input:
		w.innerCommand(c, []Word{Literal("echo")})
	case !ranByFlag && (runs.Interactive || c.has(scriptOnStdin)):
		w.childShell(nil, w.stdinScript)
	}
}

// innerByFlags walks the commands that flags carry, and reports whether there were any.
func (w *walker) innerByFlags(c *Command) bool {
	ran := false
	for _, use := range c.Flags {
		switch {
		case use.listed.is(runsScript):
			ran = true
			if len(use.Values) > 0 {
				w.childScript(join(use.Values, "\n"))
			}
		case use.listed.is(execs):
			ran = true
			w.exec(c, &use)
		}
	}
	return ran
}

// exec walks the command of find -exec.
func (w *walker) exec(c *Command, use *FlagUse) {
	words, found := use.Values, computedWord("{}", One).comingFrom(Names)
	if endsExec(words) {
		if words[len(words)-1].Text == "+" {
			found.Spread = Each
		}
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return
	}
	if !c.program.WordFlags {
		words = withFdPlaceholders(words)
	}
	if c.chooseSynopsis() != nil && c.AllFlagsListed() && !c.MayHideRiskyFlag() {
		found.shape = w.listingOf(c)
	}
	w.vars.subshell(func() {
		if strings.HasSuffix(use.Name, "dir") {
			// -execdir runs in each file's own folder.
			found.shape = c.folderShape() + ThenFrom + found.spelledShape()
			w.vars.set(workingFolder, scalar(unknownWord("$PWD", One).shaped(found.shape+"/..")))
		}
		w.run(replaceAll(words, "{}", found))
	})
}

// withFdPlaceholders follows fd, which has placeholders for parts of the path, and appends the path if there is none.
func withFdPlaceholders(words []Word) []Word {
	isPlaced := false
	for _, placeholder := range [...]string{"{}", "{.}", "{/}", "{//}", "{/.}"} {
		holdsIt := func(word Word) bool { return strings.Contains(word.Text, placeholder) }
		isPlaced = isPlaced || slices.ContainsFunc(words, holdsIt)
		if placeholder != "{}" {
			words = replaceAll(words, placeholder, computedWord(placeholder, One).comingFrom(Names))
		}
	}
	if !isPlaced {
		words = append(words, Literal("{}"))
	}
	return words
}

func replaceAll(words []Word, placeholder string, item Word) []Word {
	replaced := make([]Word, len(words))
	for i, word := range words {
		replaced[i] = word.replace(placeholder, item)
	}
	return replaced
}

// splitFlags returns the words that flags such as env -S put before the operands.
func splitFlags(c *Command) (words []Word) {
	for _, value := range c.valuesOf(splits) {
		fields, balanced := splitQuoted(value.Text)
		if !balanced || !value.Known() || strings.ContainsAny(value.Text, `\$#`) {
			return []Word{computedWord(value.Shown(), Any)}
		}
		words = append(words, fields...)
	}
	if len(words) > 0 && c.runs().Assignments {
		// They may be further flags and assignments.
		words = append([]Word{c.Program}, words...)
	}
	return words
}

// afterSkipped is where the inner command's arguments start when a flag gives
// its program: they may then begin with a flag of their own.
func (inv *Invocation) afterSkipped() int {
	at := inv.InnerAt
	for inv.runs().Skip > 0 && at > 0 && inv.Args[at-1].Part != Operand {
		at--
	}
	return at
}

// splitQuoted splits text at white space outside quotes, as xargs and env -S do.
func splitQuoted(text string) (words []Word, balanced bool) {
	var word wordBuilder
	quote, open := rune(0), false
	for _, r := range text + " " {
		switch {
		case quote == 0 && (r == '\'' || r == '"'):
			quote, open = r, true
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0 || !strings.ContainsRune(" \t\n\r\v\f", r):
			word.addText(string(r))
			open = true
		case open:
			words, open = append(words, word.take()), false
		}
	}
	return words, quote == 0
}

// exportOperands applies the NAME=value operands of env and sudo.
func (w *walker) exportOperands(c *Command) {
	w.assignments = slices.Clip(w.assignments)
	for _, arg := range c.Args[:c.InnerAt] {
		if arg.Part == Operand && isAssignment(arg.Text) {
			name, to, _ := arg.cutAssignment()
			w.vars.set(name, scalar(to))
			w.assignments = append(w.assignments, w.assignment(name, to, true))
		}
	}
}

func (w *walker) innerCommand(c *Command, words []Word) {
	switch runs := c.runs(); {
	case runs.Input:
		w.withInput(c, words)
	case runs.As == asArgv || c.has(direct):
		w.run(words)
	case runs.SameShell:
		w.runScript(join(words, " "))
	default:
		w.childScript(join(words, " "))
	}
}

// guessOtherStarts tries the other places where the inner command may begin,
// when an unlisted flag or an unknown word makes that uncertain.
func (w *walker) guessOtherStarts(c *Command, args []Word) {
	if c.runs().As == asFlags || w.certainty > Implied {
		return
	}
	doubt := false
	for i := c.operandsAt; i < min(c.InnerAt+2, len(args)) && !w.stopped(); i++ {
		arg := c.Args[i]
		afterDashes := i > 0 && args[i-1].Text == "--" && i < c.InnerAt
		doubt = doubt || arg.Part == ValueOrOperand || arg.Part == Operand && arg.Spread != One && i < c.InnerAt
		if (doubt || afterDashes) && arg.MayBeOperand() && i != c.InnerAt && arg.Known() {
			w.guess(Guessed, func() { w.innerCommand(c, args[i:]) })
		}
	}
}

// suspectArguments treats an unknown program as a wrapper of each CLI or
// wrapper that its arguments name.
func (w *walker) suspectArguments(words []Word) {
	if w.certainty == Suspected {
		return
	}
	for i := 1; i < len(words)-1 && !w.stopped(); i++ {
		name := BaseName(words[i].Text)
		p := w.table.program(name)
		// Wrappers have everyday names, such as time and watch, so they count only after "--".
		if p != nil && (p.CLI || p.Runs != nil && (p.Runs.As == asShell || words[i-1].Text == "--")) ||
			w.table.names.leadsElsewhere(name) {
			w.guess(Suspected, func() {
				w.external = true
				first, repeats := len(w.commands), slices.Contains(w.table.names.Repeaters, BaseName(words[0].Text))
				if repeats {
					w.times = 0
				}
				if w.run(words[i:]); first < len(w.commands) {
					w.commands[first].IsAnnounced = repeats || words[i-1].Text == "--"
				}
			})
		}
	}
}

// suspectAfterDashes serves a program whose files the table knows, but which may also run what follows "--",
// as tox exec does. To a CLI such as git those words are files, unless it has a risky flag.
func (w *walker) suspectAfterDashes(c *Command, words []Word) {
	at := slices.IndexFunc(words, func(word Word) bool { return word.Text == "--" })
	if at < 0 || c.TakesData() || c.IsBuiltin() || c.entry.Complete {
		return
	}
	if !c.IsCLI() || slices.ContainsFunc(c.Flags, func(use FlagUse) bool { return use.Risky() }) {
		w.suspectArguments(words[at:])
	}
}

// hiddenByFlags finds flags whose value can make a program run anything.
func (w *walker) hiddenByFlags(c *Command) {
	for e := c.entry; e != nil; e = e.parent {
		for _, use := range c.Flags {
			for name, hides := range e.Hides {
				if e.flag(name) == use.listed && slices.ContainsFunc(textsOf(use.Values), hides.MatchString) {
					w.unknownScript(use.Values[0])
				}
			}
		}
	}
}
