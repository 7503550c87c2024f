package shell

import (
	"regexp"

	"mvdan.cc/sh/v3/syntax"
)

// builtin applies what a command does to the shell that runs it.
func (w *walker) builtin(c *Command, words []Word) {
	if c.ProgramUnknown() {
		w.vars.doubtAll()
	}
	for _, name := range c.valuesOf(assigns) {
		w.assignTo(name)
	}
	if w.stdin.source != 0 && w.stdin.isShared && !w.inputCut {
		isFilter := c.Free && c.entry != nil && c.entry.Filter != nil
		w.inputCut = isFilter || c.Name == "read" && !w.readsLines(c)
	}
	if c.Program.Text == "read" && w.readsLines(c) {
		for _, name := range c.Operands() {
			line := computedWord("$"+name.Text, One).comingFrom(c.inputSource).shaped(c.inputShape)
			w.assignInPassing(name.Text, scalar(line))
		}
	} else if c.entry != nil && c.entry.Assigns {
		for _, name := range c.ownOperands() {
			w.assignTo(name)
		}
	}
	switch c.Program.Text {
	case "break", "continue":
		c.Free = true
	case "return":
		c.Free = true
		if w.function != nil {
			w.function.leavesEarly = true
		}
	case "cd", "pushd", "popd":
		w.changeFolder(c)
	case "shift":
		c.Free = true
		w.shift(words[1:])
	case "set":
		w.setPositional(c)
	case "unset":
		for _, name := range c.Operands() {
			w.vars.add(functionPrefix+name.Text, value{})
		}
	case "test", "[":
		w.testOperands(words)
	case "printf":
		operands := c.Operands()
		if len(operands) > 0 && (operands[0].obtained || countDirective.MatchString(operands[0].Text)) {
			for _, name := range operands[1:] {
				w.assignTo(name)
			}
		}
	case "let":
		for _, word := range words[1:] {
			w.evaluate(word, 0)
		}
	case "declare", "typeset", "export", "local", "readonly":
		// Reached only through a wrapper or quotes, where the parser sees plain words.
		for _, operand := range c.Operands() {
			w.assignWord(operand)
		}
		w.vars.hasReferences = w.vars.hasReferences || len(c.Flags) > 0 || c.Name == "readonly"
	case "alias":
		w.defineAliases(c)
	case "hash", "enable", "mapfile", "readarray":
		// -p and -f give a name another program, and -C runs a callback.
		if c.hasFlag("-p", "-f", "-C") {
			w.unresolved(c.String(), Unresolved{
				Reason: "`" + c.String() + "` changes what runs",
				Remedy: "call the program directly",
			})
		}
	}
}

// readsLines reports whether a call of read takes a whole line, cuts it only at white space, and surely assigns it.
func (w *walker) readsLines(c *Command) bool {
	plainFlag := func(use FlagUse) bool {
		return use.Is("-r") || use.Is("-d") && len(use.Values) == 1 && use.Values[0].Text == ""
	}
	isBlank := func(separators value) bool { return isWhiteSpace(separators.text()) }
	isName := func(operand Word) bool { return syntax.ValidName(operand.Text) }
	return !w.external && all(c.Flags, plainFlag) && all(c.Operands(), isName) &&
		all(w.vars.resolve("IFS", w.vars.bindings["IFS"]), isBlank)
}

// countDirective is printf's %n, which sets the variable that its argument names.
var countDirective = regexp.MustCompile(`%[^a-zA-Z%]*[hjlLtz]*n`)

// testOperands follows the operand of test -v, whose subscript is evaluated.
// Text that the script obtains may bring its own -v.
func (w *walker) testOperands(words []Word) {
	for i, word := range words[1:] {
		switch before := words[i]; {
		case word.obtained && word.Spread == Any:
			w.dataMayRun(word, "is not quoted in a test")
		case before.Text == "-v" || before.obtained && before.Text[0] == Hole:
			w.subscript(word)
		}
	}
}

func (w *walker) shift(args []Word) {
	var shifted []value
	for _, params := range w.vars.get(positional) {
		switch {
		case len(args) == 0 && len(params.words) > 0 && params.words[0].Spread == One:
			params.words = params.words[1:]
		case len(params.words) > 0:
			params = scalar(Word{Text: hole, shown: "$@", Spread: Any, obtained: join(params.words, "").obtained,
				source: sourceOfText(params.words...)})
		}
		shifted = append(shifted, params)
	}
	w.vars.set(positional, shifted...)
}

func (w *walker) setPositional(c *Command) {
	switch operands := c.Operands(); {
	case len(c.Args) > 0 && c.Args[0].Text == "--":
		w.vars.set(positional, value{words: operands})
	case len(operands) > 0 || c.hasFlag("--"):
		w.vars.add(positional, value{words: operands}, scalar(computedWord("$@", Any)))
	}
}
