package shell

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Analyze finds the commands of a script. What it cannot see becomes an Unresolved command.
func (t *Table) Analyze(source string) *Script { return t.AnalyzeArgv([]string{source}, Place{}) }

// AnalyzeArgv finds the commands of an argument list that is run with no shell.
// A list of one string is a script, since runtimes hand that to a shell.
func (t *Table) AnalyzeArgv(argv []string, place Place) *Script {
	source := strings.Join(argv, " ")
	w := t.newWalker(source, place)
	switch {
	case w.stopped():
	case len(argv) < 2 || strings.Contains(source, hole):
		w.script(strings.ReplaceAll(source, hole, ""))
	default:
		w.run(literals(argv))
	}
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
	// looseTexts become Script.LooseTexts.
	looseTexts []Word
	vars       variables
	// functions lists the definitions met, so that those never called are judged too.
	functions []*function
	aliases   map[string]Word
	// outputs holds what is known of the output of each substitution walked.
	outputs map[syntax.WordPart]output
	// printedSoFar collects the output of the substitution or the pipeline stage being walked, if any.
	printedSoFar *printout
	// listers are the commands whose output is known to be file names.
	listers []*Command
	// inputCut is set once a command may have taken part of a line from input that others read too.
	inputCut bool
	latest   latest
	// stdinReplaced is set once exec has redirected the shell's own input.
	stdinReplaced    bool
	pipelines, sites int
	// foreign holds what PowerShell or cmd may set anywhere in the script, once that has been looked for.
	foreign *[]Assignment
	// pushes counts the folders that the script has put on the stack of pushd.
	pushes int
	// words counts those of the commands so far.
	words int
	depth int
	// budget is the work left, in about bytes. It keeps the time spent linear
	// in the script, however its expansions multiply.
	budget int
	// limit names the limit that the script has passed, which ends the walk.
	limit string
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
	// afterTime is set below the keyword time, where a command that starts with a dash is a flag of time.
	afterTime bool
	function  *function
	// times is how often the loops around may run the command, or 0 if that is not known.
	times int
	// inherited are assignments that hold here, although the call of a function or a wrapper answers for them.
	inherited *inheritance
}

// wordCost is the budget that a word takes beyond its text.
const wordCost = 16

func costOf(words []Word) (cost int) {
	for _, word := range words {
		cost += wordCost + len(word.Shown())
	}
	return cost
}

// newWalker also notes what is wrong with the source in any language.
func (t *Table) newWalker(source string, place Place) *walker {
	w := &walker{
		table: t, original: source, place: place, budget: budgetFor(source),
		parser: syntax.NewParser(), aliases: map[string]Word{}, outputs: map[syntax.WordPart]output{},
	}
	w.times = 1
	w.vars = variables{
		names: &t.variables, budget: &w.budget, bindings: map[string]binding{}, attributes: map[string]attribute{},
	}
	if len(source) > MaxScriptBytes {
		w.stop("it is larger than 1 MiB")
	} else if strings.Contains(source, hole) {
		w.unreadable(source, "it holds a NUL character")
	}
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
	if containsAny(source, "\\\r\n", "<<") {
		outer := w.strictLines
		w.strictLines = true
		w.parseAndWalk(strings.ReplaceAll(source, "\r", carriageReturn))
		w.strictLines = outer
	}
}

func (w *walker) parseAndWalk(source string) {
	stmts, source, err := parse(w.parser, source)
	if err != nil {
		// Only a parser that has run to the end is trusted with another script.
		w.parser = syntax.NewParser()
	}
	outer, defined := w.source, len(w.functions)
	w.source = source
	w.stmts(stmts)
	w.uncalledFunctions(defined)
	w.source = outer
	switch {
	case errors.Is(err, errTooDeep):
		w.stop(err.Error())
	case strings.Contains(source, "$\\\n"):
		// Bash joins the lines into one expansion, which the parser takes for plain text.
		w.unreadable(source, "a line is continued right after a dollar sign")
	case err != nil && !w.strictLines:
		w.unreadable(source, fmt.Sprintf("it does not parse as bash (%s)", Shorten(err.Error())))
	}
}

// emit adds a command in the current context, and reports whether the limits allowed it.
func (w *walker) emit(c *Command) bool {
	if len(w.commands) >= MaxCommands {
		w.stop(tooManyCommands)
	}
	// Rules read what a command inherits once more for each command.
	for i := 0; i < len(w.assignments) && !w.stopped(); i++ {
		w.spend(wordCost + len(w.assignments[i].Name) + len(w.assignments[i].Value.Shown()))
	}
	for i := 0; i < len(w.redirections) && !w.stopped(); i++ {
		w.spend(wordCost + len(w.redirections[i].Target.Shown()))
	}
	for from := w.inherited; from != nil; from = from.outer {
		w.spend(len(from.assignments))
	}
	c.folders = w.folders()
	w.spendOnPaths(c)
	if w.stopped() {
		return false
	}
	c.Wrapper, c.Stage, c.Certainty = w.wrapper, w.stage, w.certainty
	w.sites++
	c.Captured, c.Site, c.Times = w.inSubstitution, w.sites, w.times
	c.origin, w.renames = w.renames, nil
	if c.inherited = w.inherited; w.dialect != inBash {
		c.inherited = &inheritance{w.foreignAssignments(), c.inherited}
	}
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

// unresolved records that something unseen may run here. Inside a guess it records nothing,
// or a script would be refused for a reading that is probably not even the right one.
func (w *walker) unresolved(what string, code Unresolved) {
	if w.certainty <= Implied {
		w.emit(&Command{Unresolved: &code, Spelling: what})
	}
}

func (w *walker) unreadable(source, why string) {
	w.unresolved(source, Unresolved{
		Reason: "the script cannot be read: " + why,
		Remedy: "fix the script",
		Unread: source,
	})
}

const (
	tooManyCommands = "it has more than 10,000 commands after expansion"
	tooManyWords    = "it has more than 100,000 words after expansion"
)

// stop ends the analysis at a limit.
func (w *walker) stop(why string) { w.limit = cmp.Or(w.limit, why) }

func (w *walker) stopped() bool { return w.limit != "" }

func (w *walker) result() *Script {
	if w.stopped() {
		w.keepFirstCommands()
		w.add(&Command{Spelling: w.original, Unresolved: &Unresolved{
			Reason: "the script passes a limit: " + w.limit,
			Remedy: "split it into smaller, simpler calls",
			Unread: w.original,
		}})
	}
	return &Script{
		Commands: w.commands, LooseTexts: w.looseTexts, Work: budgetFor(w.original) - w.budget,
		listers: w.listers, trapValuesHold: w.vars.trapValuesHold(),
	}
}

// keepFirstCommands cuts down a script that has passed a limit. Its first commands are cheap to judge, and may be
// denied for certain. They stay as guesses, since their walk may have been cut short.
func (w *walker) keepFirstCommands() {
	found, wordsLeft := w.commands, 4096
	w.commands = nil
	for _, c := range found {
		if wordsLeft -= 1 + len(c.Args) + len(c.Redirections); wordsLeft < 0 {
			break
		}
		if c.Unresolved == nil {
			c.Certainty, c.Spelling, c.Previous = max(c.Certainty, Guessed), "", nil
			w.add(c)
		}
	}
}

// spend charges work, and reports whether the analysis may go on.
func (w *walker) spend(cost int) bool {
	if w.budget -= cost; w.budget < 0 {
		w.stop("it expands to too much text")
	}
	return !w.stopped()
}

// nested runs walk one level deeper, and puts the context back afterwards.
func (w *walker) nested(walk func()) {
	if w.depth >= MaxNesting {
		w.stop("it is nested more than 64 levels deep")
	}
	if w.stopped() {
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

// nestedGuess is a guess that may lead to further ones, and so counts toward the limit on nesting.
func (w *walker) nestedGuess(certainty Certainty, walk func()) {
	w.nested(func() { w.guess(certainty, walk) })
}
