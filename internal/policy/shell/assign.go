package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// assign applies NAME=value and returns what it may assign. exported is set
// where commands will see the variable in their environment.
func (w *walker) assign(assign *syntax.Assign, exported bool) []Assignment {
	name := assign.Name.Value
	w.arithmetic(assign.Index)
	values := w.assignedValues(assign)
	var made []Assignment
	for _, v := range values {
		a := w.assignment(name, v.text(), exported)
		a.appends = assign.Append
		made = append(made, a)
	}
	if assign.Index != nil {
		w.vars.add(name, scalar(computedWord("$"+name, Any)))
		return made
	}
	if assign.Append || assign.Array == nil && w.vars.bindings[name].values != nil {
		values = w.combine(assign, values)
	}
	w.vars.set(name, values...)
	return made
}

// assignment describes one assignment, and looks for commands in its value.
func (w *walker) assignment(name string, to Word, exported bool) Assignment {
	names := &w.table.variables
	steering := names.Steering.has(name) && !names.Harmless.has(name)
	if w.vars.attributes[name]&integer != 0 || w.vars.hasReferences || names.Numeric.has(name) {
		w.evaluate(to, 0)
	}
	if steering && to.Known() && strings.ContainsAny(to.Text, " $`") {
		// PAGER, GIT_SSH_COMMAND, PS4 and their like hold commands.
		w.nestedGuess(Guessed, func() { w.script(to.Text) })
	}
	if name == "BASH_ENV" || name == "ENV" {
		w.nested(func() { w.scriptFile(to) })
	}
	return Assignment{Name: name, Value: to, Free: names.Harmless.has(name) || !exported && !steering}
}

func (w *walker) assignedValues(assign *syntax.Assign) (values []value) {
	if assign.Array == nil {
		w.sideEffects(assign.Value)
		return scalars(w.texts(assign.Value, unquoted))
	}
	var elements []*syntax.Word
	indexed := false
	for _, element := range assign.Array.Elems {
		w.arithmetic(element.Index)
		indexed = indexed || element.Index != nil
		if element.Value != nil {
			elements = append(elements, element.Value)
		}
	}
	w.sideEffects(elements...)
	for e := range w.expansions() {
		values = append(values, value{words: e.fields(elements)})
	}
	if indexed {
		values = append(values, scalar(computedWord("$"+assign.Name.Value, Any)))
	}
	return values
}

// combine lays new values over the present ones: += appends, and a plain
// assignment to an array replaces only its first element.
func (w *walker) combine(assign *syntax.Assign, values []value) []value {
	name := assign.Name.Value
	olds := w.vars.resolve(name, w.vars.bindings[name])
	if assign.Append {
		olds = w.vars.get(name)
	} else if !slices.ContainsFunc(olds, isArray) {
		return values
	}
	var combined []value
	for _, old := range olds {
		for _, v := range values {
			var words []Word
			first, rest := splitFirst(old.words)
			switch {
			case assign.Array != nil:
				words = slices.Concat(old.words, v.words)
			case assign.Append:
				words = append([]Word{join([]Word{first, v.words[0]}, "")}, rest...)
			default:
				words = append([]Word{v.words[0]}, rest...)
			}
			if !w.spend(wordCost*len(words) + len(first.Text)) {
				return values
			}
			combined = append(combined, value{words: words})
		}
	}
	return combined
}

func isArray(v value) bool { return len(v.words) != 1 || v.words[0].Spread != One }

// splitFirst returns an array's first element and the words that may follow it.
func splitFirst(words []Word) (Word, []Word) {
	switch {
	case len(words) == 0:
		return Word{}, nil
	case words[0].Spread == One:
		return words[0], words[1:]
	}
	return Word{Text: hole, shown: words[0].shown, obtained: words[0].obtained, source: words[0].source}, words
}

// assignInPassing sets a variable from a loop, an expansion or a builtin. One
// that steers commands is recorded, so that it needs a rule like NAME=value.
func (w *walker) assignInPassing(name string, values ...value) {
	w.vars.set(name, values...)
	for _, v := range values {
		if made := w.assignment(name, v.text(), false); !made.Free {
			w.emit(&Command{Free: true, Assignments: []Assignment{made}})
		}
	}
}

// assignTo gives an unknown value to the variable that a word names.
func (w *walker) assignTo(target Word) {
	w.subscript(target)
	name, _, _ := strings.Cut(target.Text, "[")
	switch {
	case strings.Contains(name, hole):
		w.vars.doubtAll()
		w.dataMayRun(target, "names a variable")
	case syntax.ValidName(name):
		// The old value stays possible: the builtin may fail, or run in another process.
		w.vars.maybe(func() { w.assignInPassing(name, scalar(computedWord("$"+name, Any))) })
	}
}

// assignWord handles NAME=value where it is the result of an expansion.
func (w *walker) assignWord(word Word) {
	name, to, ok := word.cutAssignment()
	if !ok {
		w.assignTo(word)
		return
	}
	w.assignTo(Literal(strings.TrimSuffix(name, "+")))
	w.vars.add(name, scalar(to))
	if strings.HasPrefix(to.Text, "(") {
		w.hiddenSubstitutions(to.Text)
	}
}

// declare walks declare, export, local, readonly and typeset.
func (w *walker) declare(decl *syntax.DeclClause) []*Command {
	variant := decl.Variant.Value
	words := []Word{Literal(variant)}
	options, free := "", true
	mark := len(w.vars.changes)
	for _, arg := range decl.Args {
		if arg.Name != nil {
			for _, made := range w.declareOne(arg, variant, options) {
				free = free && made.Free
				word := Literal(made.Name)
				if !arg.Naked {
					word = join([]Word{word, made.Value}, "=")
				}
				words = append(words, word)
			}
			continue
		}
		// The parser could not tell what this is: options, or an assignment such as "$name=a".
		w.sideEffects(arg.Value)
		for e := range w.expansions() {
			for _, word := range e.fields([]*syntax.Word{arg.Value}) {
				words = append(words, word)
				if word.Known() && strings.HasPrefix(word.Text, "-") {
					options += word.Text[1:]
					w.spend(len(options))
				} else {
					free = false
					w.assignWord(word)
				}
			}
		}
	}
	if w.function != nil {
		w.function.leavesEarly = true
	} else if variant == "local" {
		// Outside a function it fails.
		w.vars.keepEarlier(mark)
	}
	c := &Command{Invocation: w.table.Describe(words)}
	c.Free = free && len(c.Operands()) > 0 && strings.Trim(options, "aAgilrux-") == ""
	if !w.emit(c) {
		return nil
	}
	w.callFunctions(c, words)
	return []*Command{c}
}

func (w *walker) declareOne(arg *syntax.Assign, variant, options string) []Assignment {
	name := arg.Name.Value
	exported := variant == "export" || strings.Contains(options, "x")
	if strings.Contains(options, "n") && variant != "export" {
		w.vars.hasReferences = true
	}
	if strings.Contains(options, "i") {
		w.vars.attributes[name] |= integer
	}
	if strings.ContainsAny(options, "Alucfp") {
		w.vars.attributes[name] |= unstable
	}
	var made []Assignment
	if arg.Naked {
		w.arithmetic(arg.Index)
		made = []Assignment{w.assignment(name, unknownWord("$"+name, One), exported)}
		if w.function != nil && variant != "export" && variant != "readonly" {
			w.vars.add(name, scalar(Literal("")))
		}
	} else {
		made = w.assign(arg, exported)
	}
	for _, a := range made {
		// With -a or -A, bash parses a quoted value as an array and expands it again.
		mayBeArray := strings.ContainsAny(options, "aA") || strings.HasPrefix(a.Value.Text, "(")
		if mayBeArray && arg.Array == nil && !arg.Naked {
			w.evaluate(a.Value, 0)
			w.vars.add(name, scalar(computedWord("$"+name, Any)))
		}
	}
	if variant == "readonly" || strings.Contains(options, "r") {
		w.vars.attributes[name] |= readOnly
	}
	return made
}
