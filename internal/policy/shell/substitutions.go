package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// sideEffects walks what expanding the words would run or assign. It comes before
// the expansion itself, which is then free of effects and can be repeated.
func (w *walker) sideEffects(words ...*syntax.Word) {
	for _, word := range words {
		if word != nil {
			w.partEffects(word.Parts, unquoted)
		}
	}
}

func (w *walker) partEffects(parts []syntax.WordPart, q quoting) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.SglQuoted:
			// Inside other quotes, single quotes do not stop expansion.
			if q != unquoted {
				w.hiddenSubstitutions(part.Value)
			}
		case *syntax.DblQuoted:
			w.partEffects(part.Parts, quoted)
		case *syntax.CmdSubst:
			w.commandSubstitution(part, q)
		case *syntax.ProcSubst:
			walk := func() { w.stmts(part.Stmts) }
			if part.Op == syntax.CmdOut {
				w.substitution(stream{origin: unknownPipe}, walk)
			} else {
				w.outputs[part] = w.outputOf(walk)
			}
		case *syntax.ArithmExp:
			w.nested(func() { w.arithmetic(part.X) })
		case *syntax.ParamExp:
			w.parameterEffects(part, q)
		case *syntax.ExtGlob:
			w.hiddenSubstitutions(part.Pattern.Value)
		}
	}
}

func (w *walker) substitution(stdin stream, walk func()) {
	w.nested(func() {
		w.stdin, w.external, w.inSubstitution = stdin, false, true
		w.vars.subshell(walk)
	})
}

// An output is what we know of the text that a substitution gives.
type output struct {
	numeric bool
	source  Source
	shape   string
	// texts are set where the script spells the output.
	texts []Word
}

func (w *walker) outputOf(walk func()) (out output) {
	out.source, out.shape = w.collect(func() { w.substitution(w.stdin.shared(), walk) })
	return out
}

// commandSubstitution walks $(...) or `...`, and notes what it may print.
func (w *walker) commandSubstitution(subst *syntax.CmdSubst, q quoting) {
	walk := func() { w.stmts(subst.Stmts) }
	if subst.Backquotes {
		walk = func() { w.backquoted(subst, q) }
	}
	out := w.outputOf(walk)
	if w.joinsNames(out.shape) {
		out.shape = ""
	}
	if commands := w.latest.commands; len(subst.Stmts) == 1 && len(commands) > 0 {
		if binary, ok := subst.Stmts[0].Cmd.(*syntax.BinaryCmd); !ok || isPipe(binary) {
			out.numeric = all(commands, (*Command).printsNumber)
			out.texts = w.printed(commands).texts
		}
	}
	w.outputs[subst] = out
}

func (w *walker) parameterEffects(param *syntax.ParamExp, q quoting) {
	if param.Short || param.Param == nil {
		return
	}
	name := param.Param.Value
	w.nested(func() {
		if !isWholeArray(param.Index) {
			w.arithmetic(param.Index)
		}
		if param.Slice != nil {
			w.arithmetic(param.Slice.Offset)
			w.arithmetic(param.Slice.Length)
		}
		if param.Repl != nil {
			w.sideEffects(param.Repl.Orig, param.Repl.With)
		}
		if param.Excl && param.Names == 0 && !isWholeArray(param.Index) {
			for _, v := range w.vars.get(variableFor(name)) {
				w.subscript(v.text())
			}
		}
		if param.Exp != nil && param.Exp.Word != nil {
			w.operatorEffects(name, param.Exp, q)
		}
	})
}

func (w *walker) operatorEffects(name string, exp *syntax.Expansion, q quoting) {
	w.vars.maybe(func() {
		w.partEffects(exp.Word.Parts, q)
		switch {
		case exp.Op == syntax.AssignUnset || exp.Op == syntax.AssignUnsetOrNull:
			w.assignInPassing(name, scalars(w.texts(exp.Word, unquoted))...)
		case exp.Op == syntax.OtherParamOps && exp.Word.Lit() == "P":
			w.unknownScript(unknownWord("${"+name+"@P}", One))
		}
	})
}

// hiddenSubstitutions walks the substitutions in a text that bash expands
// although the parser took it as literal.
func (w *walker) hiddenSubstitutions(text string) {
	if !containsAny(text, "$", "`", "<(", ">(") || !w.spend(len(text)) {
		return
	}
	text = strings.NewReplacer(hole, "${_}", "<(", "$(", ">(", "$(").Replace(text)
	word, err := parseText(text)
	if err != nil {
		w.unreadable(text, "text that bash would expand does not parse")
		return
	}
	w.nested(func() {
		w.source = text
		w.sideEffects(word)
	})
}

func (w *walker) test(expr syntax.TestExpr) {
	// Long chains of && and || are not nesting, so they get a stack of their own.
	for pending := []syntax.TestExpr{expr}; len(pending) > 0; {
		expr, pending = pending[len(pending)-1], pending[:len(pending)-1]
		switch expr := expr.(type) {
		case *syntax.Word:
			w.sideEffects(expr)
		case *syntax.ParenTest:
			pending = append(pending, expr.X)
		case *syntax.UnaryTest:
			if word, ok := expr.X.(*syntax.Word); ok && expr.Op == syntax.TsVarSet {
				w.sideEffects(word)
				for e := range w.expansions() {
					w.subscript(e.text(word, unquoted))
				}
			} else {
				pending = append(pending, expr.X)
			}
		case *syntax.BinaryTest:
			x, xIsWord := expr.X.(*syntax.Word)
			y, yIsWord := expr.Y.(*syntax.Word)
			comparesNumbers := isOneOf(expr.Op.String(), "-eq", "-ne", "-le", "-ge", "-lt", "-gt")
			if xIsWord && yIsWord && comparesNumbers {
				w.arithmetic(x)
				w.arithmetic(y)
			} else {
				pending = append(pending, expr.Y, expr.X)
			}
		}
	}
}
