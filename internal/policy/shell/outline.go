package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// An Outline says what each byte of a script is for, and where its commands take secrets.
// Unlike Analyze, it expands nothing, so that every finding has a place in the text.
type Outline struct {
	Uses    []Use
	Secrets []Secret
	// Run holds the variables whose values may be run or acted on, and "*" if that may be any.
	Run map[string]bool
	// Partial is set if the budget ran out, so that some Text may be more than that.
	Partial bool
}

// A Use is what a byte is for. In nested scripts, the highest of its uses counts.
type Use uint8

// The uses.
const (
	// Text is an argument, a comment, or something that does not parse.
	Text Use = iota
	// Quoting is a quote or a variable inside a word.
	Quoting
	// Target names a program or a redirection's file.
	Target
	// Syntax stands between words.
	Syntax
	// BeforeOperand is the blank before an operand of a listed program, which is thus no flag's value.
	BeforeOperand
)

// A Secret is a value that the table or its name gives away.
type Secret struct {
	Excerpt
	// Name is the variable or flag, if that is what gave the value away.
	Name string
	// Inert is set if the program is known to hand the value to no shell.
	Inert bool
}

// Clues are what the caller knows about secrets.
type Clues struct {
	// Names reports whether a variable or flag may hold a secret, and Within whether a text may.
	Names, Within func(string) bool
}

// Outline reads a script and those in its words. It takes the bytes that it parses from the budget.
func (t *Table) Outline(source string, clues Clues, budget *int) Outline {
	if len(source) > *budget {
		return Outline{Partial: true}
	}
	o := outliner{table: t, clues: clues, budget: budget, copies: map[string][]string{}}
	o.values = map[string][]Excerpt{}
	o.Uses, o.Run = make([]Use, len(source)), map[string]bool{}
	whole := Excerpt{source, make([]Range, len(source))}
	for i := range int32(len(source)) { //nolint:gosec // The budget is small.
		whole.Places[i] = Range{i, i + 1}
	}
	o.script(whole, true, nil)
	// In A=reboot; B=$A; $B, the value of A is run too.
	for len(o.pending) > 0 {
		name := o.pending[0]
		o.pending = o.pending[1:]
		if !o.Run[name] {
			o.Run[name] = true
			o.pending = append(o.pending, o.copies[name]...)
		}
	}
	// In P=x; echo $P | docker login --password-stdin, only its use shows that P holds a secret.
	for _, name := range o.secretVariables {
		if !o.Run[name] && !o.Run["*"] {
			o.add(o.values[name], "", false)
			delete(o.values, name)
		}
	}
	return o.Outline
}

type outliner struct {
	Outline
	table  *Table
	clues  Clues
	budget *int
	depth  int
	// pending are variables that are run, and copies gives those that each variable is set from.
	pending []string
	copies  map[string][]string
	// values are those of the variables with no telling name, and secretVariables stand where a secret does.
	values          map[string][]Excerpt
	secretVariables []string
}

// spend charges work, and reports whether it may be done.
func (o *outliner) spend(cost int) bool {
	if cost > *o.budget || o.depth > MaxNesting {
		o.Partial = true
		return false
	}
	*o.budget -= cost
	return true
}

func (o *outliner) mark(e Excerpt, use Use) {
	for _, place := range e.Places {
		for i := place.Start; i < place.End; i++ {
			o.Uses[i] = max(o.Uses[i], use)
		}
	}
}

// A layer outlines one script: the outermost, or one inside a word, as in ssh host 'ls'.
type layer struct {
	*outliner
	source Excerpt
	uses   []Use
	// certain is false for an argument that only might be a script.
	certain bool
	// inputs holds the words that reach each statement's standard input.
	inputs map[*syntax.Stmt][]Excerpt
	words  map[*syntax.Word]Excerpt
}

func (o *outliner) script(source Excerpt, certain bool, input []Excerpt) {
	if !o.spend(len(source.Text) + wordCost) {
		return
	}
	o.depth++
	defer func() { o.depth-- }()
	l := layer{
		outliner: o, source: source, uses: make([]Use, len(source.Text)), certain: certain,
		inputs: map[*syntax.Stmt][]Excerpt{}, words: map[*syntax.Word]Excerpt{},
	}
	// To bash a CR is part of a word, but the parser would take it for a space.
	stmts, _, _ := parse(syntax.NewParser(), strings.ReplaceAll(source.Text, "\r", "\x01"))
	var found []*syntax.Stmt
	for _, stmt := range stmts {
		l.set(stmt, Syntax)
		l.inputs[stmt] = input
		for node := range syntax.Preorder(stmt) {
			if stmt, ok := node.(*syntax.Stmt); ok {
				found = append(found, stmt)
			}
			l.classify(node)
		}
	}
	for _, stmt := range found {
		l.statement(stmt)
	}
	for i, use := range l.uses {
		if use != Text {
			o.mark(source.slice(i, i+1), use)
		}
	}
}

func (l *layer) set(node syntax.Node, use Use) {
	from, to := l.source.bounds(node)
	for i := from; i < to; i++ {
		l.uses[i] = use
	}
}

// classify gives a node's bytes their use. Its children come later, and overrule it.
func (l *layer) classify(node syntax.Node) {
	switch node := node.(type) {
	case *syntax.Lit, *syntax.ParamExp:
		l.set(node, Text)
	case *syntax.DblQuoted, *syntax.ArithmExp:
		l.set(node, Quoting)
	case *syntax.SglQuoted:
		l.set(node, Quoting)
		from, to := l.inQuotes(node)
		clear(l.uses[from:to])
	case *syntax.CmdSubst, *syntax.ProcSubst:
		l.set(node, Syntax)
	}
}

func (l *layer) inQuotes(node *syntax.SglQuoted) (from, to int) {
	from, to = l.source.bounds(node)
	from += strings.IndexByte(l.source.Text[from:to], '\'') + 1
	return from, max(from, to-1)
}

// text removes a word's quotes. If expands is false, a dollar sign before a name is only text.
func (l *layer) text(word *syntax.Word, expands bool) Excerpt {
	e, known := l.words[word]
	if !known && word != nil {
		var b excerptBuilder
		l.addParts(&b, word.Parts, "", expands)
		e = b.excerpt()
		l.words[word] = e
	}
	return e
}

func (l *layer) addParts(b *excerptBuilder, parts []syntax.WordPart, escapable string, expands bool) {
	for _, part := range parts {
		spelled := l.source.slice(l.source.bounds(part))
		switch part := part.(type) {
		case *syntax.Lit:
			b.addUnescaped(spelled, escapable)
		case *syntax.SglQuoted:
			b.add(l.source.slice(l.inQuotes(part)))
		case *syntax.DblQuoted:
			l.addParts(b, part.Parts, "$`\"\\\n", expands)
		case *syntax.ParamExp:
			if part.Short && (!expands || spelled.Text == "$$") {
				b.add(spelled)
				continue
			}
			l.mark(spelled.slice(0, min(2, len(spelled.Text))), Quoting)
			if part.Exp == nil {
				l.mark(spelled, Quoting)
			}
			b.addUnplaced(standIn(part, escapable == ""))
		default:
			b.addUnplaced(standIn(part, escapable == ""))
		}
	}
}

// splitting stands for an unquoted expansion, which may end its word. A quoted one is spelled ${0}.
const splitting = "${00}"

// Unsplit cuts the excerpt off where the shell may start another word.
func (e Excerpt) Unsplit() Excerpt {
	text, _, _ := strings.Cut(e.Text, splitting)
	return e.slice(0, len(text))
}

// standIn spells an expansion as the variables that it is made from, so that a nested script finds them.
func standIn(part syntax.WordPart, unquoted bool) string {
	text := []byte("${0}")
	if unquoted {
		text = []byte(splitting)
	}
	for node := range syntax.Preorder(part) {
		if exp, ok := node.(*syntax.ParamExp); ok && exp.Excl {
			text = append(text, "${*}"...)
		} else if ok && exp.Param != nil {
			text = append(text, "${"+exp.Param.Value+"}"...)
		}
	}
	return string(text)
}

// variablesIn lists the names that standIn has put into a word.
func variablesIn(e Excerpt) (names []string) {
	for _, rest := range strings.Split(e.Text, "${")[1:] {
		name, _, _ := strings.Cut(rest, "}")
		names = append(names, name)
	}
	return names
}
