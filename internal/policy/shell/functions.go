package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A function is a definition in the script. Its body is walked at each call,
// with the arguments and variables of that call.
type function struct {
	body   *syntax.Stmt
	source string
	called bool
	// active counts the calls in progress.
	active int
	// leavesEarly is set where the body returns or declares locals, so that
	// its last assignment to a variable need not be the one that holds.
	leavesEarly bool
}

func (w *walker) define(decl *syntax.FuncDecl) {
	if decl.Name == nil {
		w.unreadable(w.source, "a function has no name")
		return
	}
	w.spend(len(w.functions))
	at := slices.IndexFunc(w.functions, func(f *function) bool { return f.body == decl.Body })
	if at < 0 {
		at, w.functions = len(w.functions), append(w.functions, &function{body: decl.Body, source: w.source})
	}
	w.vars.set(functionPrefix+decl.Name.Value, value{function: w.functions[at]})
}

// callFunctions walks each function that a command may name, and reports
// whether it surely names one.
func (w *walker) callFunctions(c *Command, words []Word) bool {
	if w.external || len(w.functions) == 0 && w.vars.loops == 0 || !w.vars.isSet(functionPrefix+c.Program.Text) {
		return false
	}
	sure, recursive := true, false
	var calls []func()
	for _, candidate := range w.vars.get(functionPrefix + c.Program.Text) {
		f := candidate.function
		if f == nil {
			sure = false
			calls = append(calls, func() {})
			continue
		}
		recursive = recursive || f.active > 0
		calls = append(calls, func() { w.call(f, words[1:]) })
	}
	w.vars.oneOf(calls...)
	c.callsBody = true
	// Recursion is how a script made of harmless commands exhausts a machine.
	c.Free = sure && !recursive
	return sure
}

func (w *walker) call(f *function, args []Word) {
	switch f.active {
	case 0:
	case 1:
		// One more pass with nothing known stands for every deeper one.
		w.vars.doubt()
		args = []Word{computedWord("$@", Any)}
	default:
		return
	}
	f.called = true
	f.active++
	outer, params, mark := w.context, w.vars.bindings[positional], len(w.vars.changes)
	w.function, w.source, w.stdin = f, f.source, w.stdin.shared()
	if f.active > 1 {
		w.times = 0
	}
	// The call itself carries these.
	w.leaveToOuter()
	w.vars.set(positional, value{words: args})
	w.stmts([]*syntax.Stmt{f.body})
	if f.leavesEarly {
		w.vars.keepEarlier(mark)
	}
	w.vars.bind(positional, params)
	w.context = outer
	f.active--
}

// uncalledFunctions walks the bodies, from an index on, that no command
// called. A trap, a child shell or a later tool call may still run them.
func (w *walker) uncalledFunctions(from int) {
	for i := from; i < len(w.functions); i++ {
		if f := w.functions[i]; !f.called {
			w.vars.subshell(func() {
				w.vars.doubt()
				w.call(f, []Word{unknownWord("$@", Any)})
			})
		}
	}
}

func (w *walker) defineAliases(c *Command) {
	for _, operand := range c.Operands() {
		name, _, found := strings.Cut(operand.Text, "=")
		switch {
		case strings.Contains(name, hole):
			w.unknownScript(operand)
		case found:
			w.aliases[name] = operand.from(len(name) + 1)
		}
	}
}

// expandAlias reads a command once more as the alias that it may name.
func (w *walker) expandAlias(words []Word) {
	name := words[0].Text
	text, found := w.aliases[name]
	if !found || w.external {
		return
	}
	if !text.Known() {
		w.unknownScript(text)
		return
	}
	delete(w.aliases, name)
	w.nestedGuess(Guessed, func() {
		w.vars.set(positional, value{words: words[1:]})
		w.script(text.Text + ` "$@"`)
	})
	w.aliases[name] = text
}
