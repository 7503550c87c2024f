package shell

import (
	"fmt"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// latest describes the statement just walked, for the one that follows it.
type latest struct {
	// commands are its expansions, if it was a simple command.
	commands []*Command
	operator Operator
}

func (w *walker) stmts(stmts []*syntax.Stmt) {
	w.latest = latest{}
	for _, stmt := range stmts {
		if stmt.Background {
			w.vars.subshell(func() { w.stmt(stmt) })
			w.latest.operator = Background
		} else {
			w.stmt(stmt)
			w.latest.operator = Then
		}
	}
}

func (w *walker) stmt(stmt *syntax.Stmt) {
	if !w.spend(wordCost) {
		return
	}
	switch cmd := stmt.Cmd.(type) {
	case nil, *syntax.CallExpr, *syntax.DeclClause:
		w.simple(stmt)
		w.notePrinted(stmt, w.latest.commands)
	case *syntax.BinaryCmd:
		if isPipe(cmd) {
			w.pipeline(stmt)
		} else {
			w.list(stmt)
		}
	default:
		w.nested(func() {
			w.redirect(stmt.Redirs)
			w.stdin = w.stdin.shared()
			if len(stmt.Redirs) == 0 {
				w.compound(cmd)
				return
			}
			// A failed redirection skips the body.
			before := len(w.commands)
			w.vars.maybe(func() { w.compound(cmd) })
			// The files are opened even if no command in the body carries them.
			carries := func(c *Command) bool {
				return c.Certainty == w.certainty && len(c.Redirections) >= len(w.redirections)
			}
			if !slices.ContainsFunc(w.commands[before:], carries) {
				w.emit(&Command{Free: true})
			}
		})
		w.notePrinted(stmt, nil)
		w.latest = latest{}
	}
	if stmt.Negated {
		// What follows runs on the opposite result, so no operator joins the two.
		w.latest = latest{}
	}
}

func (w *walker) compound(cmd syntax.Command) {
	switch cmd := cmd.(type) {
	case *syntax.Block:
		w.stmts(cmd.Stmts)
	case *syntax.Subshell:
		w.vars.subshell(func() { w.stmts(cmd.Stmts) })
	case *syntax.IfClause:
		w.ifClause(cmd)
	case *syntax.CaseClause:
		w.caseClause(cmd)
	case *syntax.WhileClause:
		w.times = 0
		w.loop(func() {
			w.stmts(cmd.Cond)
			w.stmts(cmd.Do)
		})
	case *syntax.ForClause:
		w.forClause(cmd)
	case *syntax.FuncDecl:
		w.define(cmd)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			w.timed(cmd.Stmt)
		}
	case *syntax.CoprocClause:
		w.coprocess(cmd)
	case *syntax.TestClause:
		w.test(cmd.X)
	case *syntax.ArithmCmd:
		w.arithmetic(cmd.X)
	case *syntax.LetClause:
		for _, expr := range cmd.Exprs {
			w.arithmetic(expr)
		}
	default:
		w.unreadable(w.source, fmt.Sprintf("it uses a construct that is not supported (%T)", cmd))
	}
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

// chain flattens a pipeline or an and-or list, which can be too long to recurse over.
func chain(stmt *syntax.Stmt, pipes bool) (first *syntax.Stmt, rest []*syntax.BinaryCmd) {
	for {
		cmd, ok := stmt.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(cmd) != pipes {
			slices.Reverse(rest)
			return stmt, rest
		}
		rest, stmt = append(rest, cmd), cmd.X
	}
}

func (w *walker) list(stmt *syntax.Stmt) {
	first, rest := chain(stmt, false)
	w.stmt(first)
	mark, firstCommands := len(w.vars.changes), w.latest.commands
	for i, link := range rest {
		// While the operator stays the same, each command runs only after all before it.
		if i > 0 && link.Op != rest[i-1].Op {
			w.vars.keepEarlier(mark)
			mark = len(w.vars.changes)
		}
		w.latest.operator = And
		if link.Op == syntax.OrStmt {
			w.latest.operator = Or
		} else if i == 0 || rest[i-1].Op == syntax.AndStmt {
			w.succeeded(w.latest.commands)
		}
		w.stmt(link.Y)
	}
	w.vars.keepEarlier(mark)
	if last := w.latest.commands; len(rest) == 1 && rest[0].Op == syntax.OrStmt && !first.Negated &&
		len(last) == 1 && last[0].endsShell() {
		// What follows cd build || exit runs in build.
		w.succeeded(firstCommands)
	}
}

// stages numbers the pipelines of one block and their members, in any language.
type stages struct {
	w     *walker
	outer *Stage
	stdin stream
}

func (w *walker) newStages() stages {
	s := stages{w, w.stage, w.stdin}
	s.restart()
	return s
}

// restart begins another pipeline.
func (s stages) restart() {
	s.w.pipelines++
	s.w.stage, s.w.stdin = &Stage{Pipeline: s.w.pipelines, Outer: s.outer}, s.stdin
}

// pipe moves on to the next member, which reads the given input.
func (s stages) pipe(input stream) {
	s.w.stage = &Stage{Pipeline: s.w.stage.Pipeline, Position: s.w.stage.Position + 1, Outer: s.outer}
	s.w.stdin = input
}

func (w *walker) pipeline(stmt *syntax.Stmt) {
	member, rest := chain(stmt, true)
	outer := w.context
	stages := w.newStages()
	for _, link := range rest {
		source, shape := w.collect(func() { w.vars.subshell(func() { w.stmt(member) }) })
		if link.Op == syntax.PipeAll {
			source, shape = Computed, "" // An error message may quote anything.
		}
		output := w.printed(w.latest.commands)
		output.source, output.shape = source, shape
		stages.pipe(output)
		w.latest.operator, member = Pipe, link.Y
	}
	// zsh, and bash with lastpipe, run the last member in the shell itself.
	w.vars.maybe(func() { w.stmt(member) })
	w.context = outer
}

func (w *walker) ifClause(clause *syntax.IfClause) {
	w.stmts(clause.Cond)
	var tested []*Command
	if len(clause.Cond) == 1 && !clause.Cond[0].Background {
		if _, isSimple := clause.Cond[0].Cmd.(*syntax.CallExpr); isSimple {
			tested = w.latest.commands
		}
	}
	var branches []func()
	for ; clause != nil; clause = clause.Else {
		branch := clause
		if branch.Else != nil && len(branch.Else.Cond) > 0 {
			// An elif's condition has run before every later branch.
			w.vars.maybe(func() { w.stmts(branch.Else.Cond) })
		}
		succeeded := tested
		tested = nil
		branches = append(branches, func() {
			w.succeeded(succeeded)
			w.stmts(branch.Then)
		})
		if branch.Else == nil && len(branch.Cond) > 0 {
			branches = append(branches, func() {})
		}
	}
	w.vars.oneOf(branches...)
}

func (w *walker) caseClause(clause *syntax.CaseClause) {
	w.sideEffects(clause.Word)
	var branches []func()
	exhaustive, fallsThrough := false, false
	for _, item := range clause.Items {
		for _, pattern := range item.Patterns {
			w.sideEffects(pattern)
			exhaustive = exhaustive || pattern.Lit() == "*"
		}
		fallsThrough = fallsThrough || item.Op != syntax.Break
		branches = append(branches, func() { w.stmts(item.Stmts) })
	}
	if fallsThrough {
		for _, branch := range branches {
			w.vars.maybe(branch)
		}
		return
	}
	if !exhaustive {
		branches = append(branches, func() {})
	}
	w.vars.oneOf(branches...)
}

func (w *walker) forClause(clause *syntax.ForClause) {
	switch header := clause.Loop.(type) {
	case *syntax.CStyleLoop:
		w.times = 0
		w.arithmetic(header.Init)
		first, ok := header.Init.(*syntax.BinaryArithm)
		if ok && first.Op == syntax.Assgn && isNumber(indexText(first.Y)) && syntax.ValidName(indexText(first.X)) {
			// Unlike other arithmetic, i=0 cannot fail and leave the old value.
			w.vars.set(indexText(first.X), scalar(unknownWord("$"+indexText(first.X), One).comingFrom(Arithmetic)))
		}
		w.loop(func() {
			w.arithmetic(header.Cond)
			w.vars.maybe(func() { w.stmts(clause.Do) })
			w.arithmetic(header.Post)
		})
	case *syntax.WordIter:
		items, rounds := w.loopItems(header)
		if w.times *= rounds; clause.Select || w.times > MaxWords {
			w.times = 0
		}
		if clause.Select || len(items) == 0 {
			items = append(items, scalar(Literal("")))
		}
		w.loop(func() {
			w.assignInPassing(header.Name.Value, items...)
			w.stmts(clause.Do)
		})
	}
}

// loopItems returns the values of a loop's variable, and the most rounds that it makes, or 0 if that is not known.
func (w *walker) loopItems(header *syntax.WordIter) (items []value, rounds int) {
	rounds = 1
	seen, shown := map[Word]bool{}, "$"+header.Name.Value
	add := func(words []Word) {
		if rounds > 0 {
			rounds = max(rounds, len(words))
		}
		if slices.ContainsFunc(words, func(word Word) bool { return !word.isSingle() || word.Splits() }) {
			rounds = 0
		}
		for _, word := range words {
			if word.Spread == Any {
				shape := knownShape(word.Shapes())
				word = Word{Text: hole, shown: shown, shape: shape, obtained: word.obtained, source: sourceOfText(word)}
			}
			if word = word.single(); !seen[word] {
				seen[word], items = true, append(items, scalar(word))
			}
		}
	}
	if !header.InPos.IsValid() {
		for _, params := range w.vars.get(positional) {
			add(params.words)
		}
		return items, rounds
	}
	w.sideEffects(header.Items...)
	for e := range w.expansions() {
		add(e.fields(header.Items))
	}
	return items, rounds
}

func (w *walker) coprocess(clause *syntax.CoprocClause) {
	w.stdin = stream{origin: unknownPipe}
	inner := clause.Stmt
	if call, simple := inner.Cmd.(*syntax.CallExpr); simple && clause.Name != nil {
		// Only a compound command can be given a name: this is the program.
		withName, stmt := *call, *inner
		withName.Args = append([]*syntax.Word{clause.Name}, call.Args...)
		stmt.Cmd, inner = &withName, &stmt
	} else if clause.Name != nil {
		w.sideEffects(clause.Name)
		w.assignInPassing(clause.Name.Lit(), scalar(unknownWord("$COPROC", Any)))
	}
	w.vars.subshell(func() { w.stmts([]*syntax.Stmt{inner}) })
}
