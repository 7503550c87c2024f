package shell

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Analyze finds the commands of a script. What it cannot see becomes an Unresolved command.
func (t *Table) Analyze(source string) *Script { return t.analyze(source, Place{}) }

func (t *Table) analyze(source string, place Place) *Script {
	w := t.newWalker(source, place)
	switch {
	case len(source) > MaxScriptBytes:
		w.stop("it is larger than 1 MiB")
	case strings.Contains(source, hole):
		w.unreadable(source, "it holds a NUL character")
		w.script(strings.ReplaceAll(source, hole, ""))
	default:
		w.script(source)
	}
	return w.result()
}

// AnalyzeArgv finds the commands of an argument list that is run with no shell.
func (t *Table) AnalyzeArgv(argv []string, place Place) *Script {
	source := strings.Join(argv, " ")
	// Runtimes hand a lone string to a shell, and the other two are refused there.
	if len(argv) < 2 || len(source) > MaxScriptBytes || strings.Contains(source, hole) {
		return t.analyze(source, place)
	}
	words := make([]Word, len(argv))
	for i, text := range argv {
		words[i] = Literal(text)
	}
	w := t.newWalker(source, place)
	w.run(words)
	return w.result()
}

// A walker follows a script as bash would, down every branch at once.
type walker struct {
	context
	table    *Table
	parser   *syntax.Parser
	original string
	place    Place
	commands []*Command
	vars     variables
	// functions lists the definitions met, so that those never called are judged too.
	functions []*function
	aliases   map[string]Word
	// outputs holds what is known of the output of each substitution walked.
	outputs map[syntax.WordPart]output
	// printedSoFar collects the output of the substitution or the pipeline stage being walked, if any.
	printedSoFar *Source
	// inputCut is set once a command may have taken part of a line from input that others read too.
	inputCut bool
	latest   latest
	// stdinReplaced is set once exec has redirected the shell's own input.
	stdinReplaced bool
	pipelines     int
	// words counts those of the commands so far.
	words int
	depth int
	// budget is the work left, in about bytes. It keeps the time spent linear
	// in the script, however its expansions multiply.
	budget int
	// stopped is set once the script has passed the limit named.
	stopped bool
	limit   string
}

// A context is what a command takes from the constructs around it.
type context struct {
	// source is the text that syntax positions refer to.
	source  string
	dialect dialect
	wrapper *Command
	// renames is the command that the next one is another name for.
	renames      *Command
	stage        *Stage
	certainty    Certainty
	assignments  []Assignment
	redirections []Redirection
	stdin        stream
	// external is set below a wrapper that cannot call functions.
	external bool
	// strictLines is set while CRLF is read as bash on Linux reads it.
	strictLines    bool
	inSubstitution bool
	afterTime      bool
	function       *function
}

// wordCost is the budget that a word takes beyond its text.
const wordCost = 16

func costOf(words []Word) (cost int) {
	for _, word := range words {
		cost += wordCost + len(word.Shown())
	}
	return cost
}

func (t *Table) newWalker(source string, place Place) *walker {
	w := &walker{table: t, original: source, place: place, budget: budgetFor(source)}
	w.vars = variables{names: &t.variables, budget: &w.budget}
	return w
}

func budgetFor(source string) int { return 4<<20 + 16*len(source) }

// script parses a text and walks it in the current shell.
func (w *walker) script(source string) {
	if hasTooManyOperators(source) {
		// The tree would take hundreds of bytes for each.
		w.stop("it has more than 100,000 of the characters | & ; ( < > $ ` and line ends")
	}
	if !w.spend(len(source)) {
		return
	}
	if !strings.Contains(source, "\r") {
		w.parseAndWalk(source)
		return
	}
	w.parseAndWalk(strings.ReplaceAll(strings.ReplaceAll(source, "\r\n", "\n"), "\r", carriageReturn))
	// To bash on Linux the CR is an ordinary character, so a backslash before
	// it continues no line, and a here-document may end elsewhere.
	if strings.Contains(source, "\\\r\n") || strings.Contains(source, "<<") {
		outer := w.strictLines
		w.strictLines = true
		w.parseAndWalk(strings.ReplaceAll(source, "\r", carriageReturn))
		w.strictLines = outer
	}
}

func (w *walker) walk(stmts []*syntax.Stmt, source string) {
	outer, defined := w.source, len(w.functions)
	w.source = source
	w.stmts(stmts)
	w.uncalledFunctions(defined)
	w.source = outer
}

func (w *walker) parseAndWalk(source string) {
	if w.parser == nil {
		w.parser = syntax.NewParser(syntax.Variant(syntax.LangBash))
	}
	stmts, source, err := parse(w.parser, source)
	if err != nil {
		// Only a parser that has run to the end is trusted with another script.
		w.parser = nil
	}
	w.walk(stmts, source)
	switch {
	case errors.Is(err, errTooDeep):
		w.stop(err.Error())
	case splitsExpansion(source):
		w.unreadable(source, "a line is continued right after a dollar sign")
	case err != nil && !w.strictLines:
		w.unreadable(source, fmt.Sprintf("it does not parse as bash (%s)", Shorten(err.Error())))
	}
}

// emit adds a command in the current context, and reports whether there was room.
func (w *walker) emit(c *Command) bool {
	if len(w.commands) >= MaxCommands {
		w.stop("it has more than 10,000 commands after expansion")
	}
	// Rules read what a command inherits once more for each command.
	for i := 0; i < len(w.assignments) && !w.stopped; i++ {
		w.spend(wordCost + len(w.assignments[i].Name) + len(w.assignments[i].Value.Shown()))
	}
	for i := 0; i < len(w.redirections) && !w.stopped; i++ {
		w.spend(wordCost + len(w.redirections[i].Target.Shown()))
	}
	c.folders = w.folders()
	w.spendOnPaths(c)
	if w.stopped {
		return false
	}
	c.Wrapper, c.Stage, c.Certainty = w.wrapper, w.stage, w.certainty
	c.origin, w.renames = w.renames, nil
	c.Assignments = append(slices.Clip(w.assignments), c.Assignments...)
	c.Redirections = w.redirections
	w.add(c)
	return true
}

func (w *walker) add(c *Command) {
	c.Index, c.Place = len(w.commands), &w.place
	c.start, c.end = c.Index, c.Index+1
	w.commands = append(w.commands, c)
}

// unresolved records that something unseen may run here. Guesses leave none: they
// would turn a doubt about a doubt into a refusal.
func (w *walker) unresolved(what string, code Unresolved) {
	if w.certainty <= Implied {
		w.emit(&Command{Unresolved: &code, Spelling: what})
	}
}

func (w *walker) unreadable(source, why string) {
	w.unresolved(source, Unresolved{Reason: "the script cannot be read: " + why, Remedy: "fix the script", Unread: source})
}

const tooManyWords = "it has more than 100,000 words after expansion"

// stop ends the analysis at a limit.
func (w *walker) stop(why string) {
	if !w.stopped {
		w.stopped, w.limit = true, why
	}
}

func (w *walker) result() *Script {
	if !w.stopped {
		return &Script{Commands: w.commands, Work: budgetFor(w.original) - w.budget}
	}
	// The first commands are cheap to judge, and may be denied for certain.
	// They stay as guesses, since their walk may have been cut short.
	found, room := w.commands, 4096
	w.commands = nil
	for _, c := range found {
		if room -= 1 + len(c.Args) + len(c.Redirections); room < 0 {
			break
		}
		if c.Unresolved == nil {
			c.Certainty, c.Spelling, c.Previous = max(c.Certainty, Guessed), "", nil
			w.add(c)
		}
	}
	code := &Unresolved{Reason: "the script passes a limit: " + w.limit, Remedy: "split it into smaller, simpler calls", Unread: w.original}
	w.add(&Command{Unresolved: code, Spelling: w.original})
	return &Script{Commands: w.commands, Work: budgetFor(w.original) - w.budget}
}

// spend charges work, and reports whether the analysis may go on.
func (w *walker) spend(cost int) bool {
	if w.budget -= cost; w.budget < 0 {
		w.stop("it expands to too much text")
	}
	return !w.stopped
}

// nested runs walk one level deeper, and puts the context back afterwards.
func (w *walker) nested(walk func()) {
	if w.depth >= MaxNesting {
		w.stop("it is nested more than 64 levels deep")
	}
	if w.stopped {
		return
	}
	outer := w.context
	w.depth++
	walk()
	w.depth--
	w.context = outer
}

// guess walks another reading of something, which leaves no trace but its commands.
func (w *walker) guess(certainty Certainty, walk func()) {
	outer := w.context
	w.certainty = max(w.certainty, certainty)
	w.vars.subshell(walk)
	w.context = outer
}
