package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// statement outlines one statement, but not those inside it.
func (l *layer) statement(stmt *syntax.Stmt) {
	input := l.redirections(stmt)
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		l.inputs[cmd.X] = input
		if isPipe(cmd) {
			l.inputs[cmd.Y] = l.printed(cmd.X)
		}
	case *syntax.DeclClause:
		l.assignments(cmd.Args, true)
	case *syntax.CallExpr:
		inert := len(cmd.Args) > 0 && l.command(l.arguments(cmd), input)
		l.assignments(cmd.Assigns, inert)
	}
}

// redirections returns the words that reach the statement's input.
func (l *layer) redirections(stmt *syntax.Stmt) []Excerpt {
	input := l.inputs[stmt]
	for _, r := range stmt.Redirs {
		switch word := l.text(r.Word, l.certain); {
		case r.Hdoc != nil:
			input = []Excerpt{l.hereDocument(r)}
			l.argument(input[0])
		case r.Op == syntax.WordHdoc:
			input = []Excerpt{word}
			l.argument(word)
		default:
			from, _ := l.source.bounds(r)
			// In ['password' => 'x'], the arrow only parses as a redirection.
			isEntry := strings.HasSuffix(l.source.Text[:from], " =") && strings.TrimRight(word.Text, ",]}") != word.Text
			if !isEntry {
				l.mark(word, Target)
			}
			l.pending = append(l.pending, variablesIn(word)...)
		}
	}
	return input
}

func (l *layer) hereDocument(r *syntax.Redirect) Excerpt {
	var b excerptBuilder
	if isQuoted(r.Word) {
		b.add(l.source.slice(l.source.bounds(r.Hdoc)))
	} else {
		l.addParts(&b, r.Hdoc.Parts, "$`\\\n", l.certain)
	}
	// The parser counts the closing line as part of the body.
	body := b.excerpt()
	return body.slice(0, max(0, strings.LastIndexByte(body.Text, '\n')))
}

func (l *layer) arguments(call *syntax.CallExpr) (words []Excerpt) {
	expands := l.certain
	for i, word := range call.Args {
		words = append(words, l.text(word, expands))
		// A line of YAML or JSON parses as a command too.
		expands = expands && (i > 0 || !strings.HasSuffix(words[0].Text, ":"))
	}
	return words
}

// printed returns the words that a pipeline spells out and passes on, as "echo a | base64 -d" does.
func (l *layer) printed(stmt *syntax.Stmt) []Excerpt {
	for l.spend(1) {
		last, before := stmt, (*syntax.Stmt)(nil)
		if pipe, ok := stmt.Cmd.(*syntax.BinaryCmd); ok {
			last, before = pipe.Y, pipe.X
		}
		if group, ok := last.Cmd.(*syntax.Subshell); ok && len(group.Stmts) == 1 {
			last = group.Stmts[0]
		}
		call, ok := last.Cmd.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			break
		}
		words := l.arguments(call)
		switch name := BaseName(words[0].Text); {
		case name == "echo" || name == "printf":
			return slices.DeleteFunc(words[1:], func(word Excerpt) bool {
				return isOneOf(word.Text, "-n", "-e", "--", "%s", `%s\n`)
			})
		case !isOneOf(name, "cat", "base64", "tr"):
			return nil
		case before == nil:
			return l.redirections(last)
		}
		stmt = before
	}
	return nil
}

func (l *layer) assignments(assigns []*syntax.Assign, inert bool) {
	for _, assign := range assigns {
		value := l.text(assign.Value, l.certain)
		l.argument(value)
		if assign.Name != nil {
			l.assignment(assign.Name.Value, value, inert)
		}
	}
}

func (o *outliner) assignment(name string, value Excerpt, inert bool) {
	o.copies[name] = append(o.copies[name], variablesIn(value)...)
	if o.clues.Names(name) {
		o.Secrets = append(o.Secrets, Secret{value, name, inert})
	} else {
		o.values[name] = append(o.values[name], value)
	}
}

// argument reads a word as a script if it may hold a secret, since any program may hand it to a shell.
func (o *outliner) argument(word Excerpt) {
	if strings.ContainsAny(word.Text, " \t\n;&|<>(`") && o.clues.Within(word.Text) {
		o.script(word, false, nil)
	}
}

// program marks the word that names a program, unless no program has such a name.
func (o *outliner) program(word Excerpt) {
	o.pending = append(o.pending, variablesIn(word)...)
	for _, name := range [...]Excerpt{word, word.From(max(0, strings.LastIndexByte(word.Text, '/')))} {
		if !strings.ContainsAny(name.Text, "=:@,") && !strings.HasPrefix(word.Text, "https://") {
			o.mark(name, Target)
		}
	}
}

// command outlines a command and those that it runs. It reports whether it is known to hand no secret to a shell.
func (o *outliner) command(words, input []Excerpt) (inert bool) {
	if !o.spend(len(words)) {
		return false
	}
	o.depth++
	defer func() { o.depth-- }()
	plain := make([]Word, len(words))
	for i, word := range words {
		plain[i] = word.word()
	}
	o.program(words[0])
	o.argument(words[0])
	if len(words) > 1 && !plain[0].Known() && plain[0].isAllUnknown() {
		return o.command(words[1:], input) // The first word may be empty, or a wrapper.
	}
	inv := o.table.Describe(plain)
	own, inner := words[1:], []Excerpt(nil)
	if inv.InnerIsCommand() {
		own, inner = own[:inv.InnerAt], own[inv.InnerAt:]
	}
	inert = o.secrets(&inv, own, input)
	o.ownArguments(&inv, own)
	switch {
	case inner == nil && inv.runs() != nil:
		o.script(joinExcerpts(input), true, nil)
	case inner == nil:
	case !inv.InnerIsScript():
		o.command(inner, input)
	case inv.runs().As == asJoined:
		o.script(joinExcerpts(inner), true, input)
	default:
		o.script(inner[0], true, input)
		for _, word := range inner[1:] {
			o.program(word) // The script may run its arguments.
		}
	}
	return inert && inv.runs() == nil
}

func (o *outliner) ownArguments(inv *Invocation, args []Excerpt) {
	changesOperands := inv.ActsOnEachOperand() && !inv.isRead()
	for i, word := range args {
		o.argument(word)
		if changesOperands {
			o.pending = append(o.pending, variablesIn(word)...)
		}
		switch part := inv.Args[i].Part; {
		case part == Operand && inv.TakesAssignments() && isAssignment(word.Text):
			name, _, _ := strings.Cut(word.Text, "=")
			o.assignment(name, word.From(len(name)+1), false)
		case part == ValueOrOperand && inv.runs() != nil && inv.runs().As != asFlags && !inv.IsCLI():
			o.program(word)
		case part != Operand || inv.entry == nil || inv.IsBuiltin():
		case len(word.Places) > 0 && word.Places[0].Start > 0:
			at := word.Places[0].Start - 1
			for at > 0 && o.Uses[at] == Quoting {
				at--
			}
			o.Uses[at] = BeforeOperand
		}
	}
	for i := range inv.Flags {
		switch use := &inv.Flags[i]; {
		case len(use.Values) == 0 || use.End > len(args):
		case use.listed.is(runsScript | splits):
			o.script(valueOf(use, args), true, nil)
		case use.listed.is(execs):
			o.command(args[use.At+1:use.End], nil)
		}
	}
}

// valueOf returns a flag's last value, which ends its last word.
func valueOf(use *FlagUse, args []Excerpt) Excerpt {
	word := args[use.End-1]
	return word.From(len(word.Text) - len(use.Values[len(use.Values)-1].Text))
}
