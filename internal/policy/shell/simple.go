package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// simple walks a simple command: its substitutions, then each way in which it can expand.
func (w *walker) simple(stmt *syntax.Stmt) {
	previous, outer, start, ownValueReads := w.latest, w.context, len(w.commands), w.vars.ownValueReads
	var found []*Command
	switch cmd := stmt.Cmd.(type) {
	case *syntax.DeclClause:
		w.redirect(stmt.Redirs)
		found = w.declare(cmd)
	case *syntax.CallExpr:
		w.sideEffects(cmd.Args...)
		found = w.callExpr(cmd, stmt.Redirs)
	default:
		found = w.callExpr(&syntax.CallExpr{}, stmt.Redirs)
	}
	w.context = outer
	isLoneExec := len(found) == 1 && found[0].Name == "exec" && len(found[0].Args) == 0
	if isLoneExec && slices.ContainsFunc(stmt.Redirs, isInput) {
		w.stdinReplaced = true
	}
	w.latest = latest{commands: found}
	if len(found) != 1 || w.stopped() {
		return
	}
	c := found[0]
	c.start = start
	if w.vars.ownValueReads == ownValueReads && len(w.assignments)+len(w.redirections) == 0 {
		c.Spelling = w.spelling(stmt)
	}
	c.Operator = previous.operator
	if len(previous.commands) == 1 && !stmt.Negated {
		c.Previous = previous.commands[0]
	}
}

func (w *walker) spelling(stmt *syntax.Stmt) string {
	if slices.ContainsFunc(stmt.Redirs, isHereDocument) {
		return ""
	}
	end := stmt.End()
	if stmt.Semicolon.IsValid() {
		end = stmt.Semicolon
	}
	return strings.TrimRight(w.between(stmt.Pos(), end), " \t")
}

// between returns a stretch of the text being walked.
func (w *walker) between(from, to syntax.Pos) string {
	end := min(to.Offset(), uint(len(w.source)))
	return w.source[min(from.Offset(), end):end]
}

func (w *walker) callExpr(call *syntax.CallExpr, redirs []*syntax.Redirect) []*Command {
	// Bash expands the words before it makes the assignments in front of them.
	argvs := make([][]Word, 0, 1)
	for e := range w.expansions() {
		if argvs = append(argvs, e.fields(call.Args)); len(argvs) > MaxCommands {
			w.stop(tooManyCommands)
		}
	}
	w.redirect(redirs)
	mark := len(w.vars.changes)
	var own []Assignment
	for _, assign := range call.Assigns {
		own = append(own, w.assign(assign, len(call.Args) > 0)...)
	}
	if len(call.Args) > 0 && call.Args[0].Lit() == "read" && !w.vars.isSet(functionPrefix+"read") {
		// IFS in front of read only says how to split the line.
		own = slices.DeleteFunc(own, func(a Assignment) bool { return a.Name == "IFS" })
	}
	leading := w.vars.historySince(mark)
	if len(own) > 0 {
		w.assignments = slices.Concat(w.assignments, own)
	}
	found := w.runOneOf(argvs)
	switch {
	case len(call.Args) == 0:
	case len(redirs) > 0 || slices.ContainsFunc(found, keepsAssignments):
		w.vars.keepEarlier(mark)
	default:
		// An assignment in front of a command ends with it, unless the command sets the variable again.
		for _, name := range leading.names {
			if before := leading.before[name][0]; name != "IFS" && slices.ContainsFunc(found, setsVariables) {
				w.vars.add(name, w.vars.resolve(name, before)...)
			} else {
				w.vars.bind(name, before)
			}
		}
	}
	return found
}

func (w *walker) runOneOf(argvs [][]Word) (found []*Command) {
	runs := make([]func(), len(argvs))
	firstSite := w.sites
	for i, argv := range argvs {
		runs[i] = func() {
			lastSite := w.sites
			w.sites = firstSite
			if c := w.run(argv); c != nil {
				found = append(found, c)
			}
			w.sites = max(w.sites, lastSite)
		}
	}
	if len(runs) == 1 {
		runs[0]()
	} else {
		w.vars.oneOf(runs...)
	}
	return found
}

func setsVariables(c *Command) bool { return c.entry != nil && (c.entry.Assigns || c.has(assigns)) }

// keepsAssignments reports whether leading assignments may outlast the
// command, as they do before a special builtin in a POSIX shell.
func keepsAssignments(c *Command) bool {
	special := isOneOf(c.Name, "", ":", "set", "shift", "unset", "trap", "exec")
	return special || c.callsBody || c.runs() != nil && c.runs().SameShell
}

// run records one expanded command and all that it runs. It returns nil past a limit.
func (w *walker) run(words []Word) *Command {
	if w.strictLines {
		words = trimLineEnds(words)
	}
	if w.afterTime && len(words) > 0 && strings.HasPrefix(words[0].Text, "-") {
		words = append([]Word{Literal("time")}, words...)
	}
	if w.words += len(words); w.words > MaxWords {
		w.stop(tooManyWords)
	}
	if w.stopped() || !w.spend(costOf(words)+costOf(w.stdin.texts)) {
		return nil
	}
	c := &Command{Input: w.stdin.texts, inputSource: w.inputSource(), readsFile: w.stdin.origin == fromFile}
	c.inputShape = w.inputShape()
	if len(words) > 0 {
		c.Invocation = w.table.describe(words, w.dialect)
	}
	if !w.emit(c) {
		return nil
	}
	if len(words) == 0 {
		// $(<file) prints the file.
		c.Free, c.Reads = !c.readsFile, true
		return c
	}
	w.expandAlias(words)
	shortened := w.withoutValues(c, words)
	if !w.callFunctions(c, words) {
		// The rest of a continued line, read as a line of its own, finds no program.
		trusted := c.trusted()
		c.Free = trusted && c.isFree() || w.strictLines && strings.HasPrefix(c.Bare, "-")
		c.Reads = trusted && c.isRead()
		w.builtin(c, words)
		w.unwrap(c, words)
		w.implied(c, words)
	}
	if c.runs() != nil && !c.callsBody {
		c.end = len(w.commands)
	}
	w.hiddenByFlags(c)
	if shortened != nil {
		w.nestedGuess(Guessed, func() { w.run(shortened) })
	}
	return c
}

// trimLineEnds drops the CRs that a strict reading of CRLF leaves on words.
func trimLineEnds(words []Word) []Word {
	var trimmed []Word
	for _, word := range words {
		if word.Text != carriageReturn {
			trimmed = append(trimmed, word.trimSuffix(carriageReturn))
		}
	}
	return trimmed
}
