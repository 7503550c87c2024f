package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// arithmetic walks an expression. Bash evaluates the text of a variable as an
// expression too, and runs the substitutions in its subscripts: with
// x='a[$(reboot)]', $((x)) reboots.
func (w *walker) arithmetic(expr syntax.ArithmExpr) {
	if expr == nil {
		return
	}
	// A long sum is not nesting, so it gets a stack of its own.
	for pending := []syntax.ArithmExpr{expr}; len(pending) > 0 && w.spend(1); {
		expr, pending = pending[len(pending)-1], pending[:len(pending)-1]
		switch expr := expr.(type) {
		case *syntax.Word:
			w.partEffects(expr.Parts, quoted)
			for e := range w.expansions() {
				w.evaluate(e.text(expr, quoted), 0)
			}
		case *syntax.ParenArithm:
			pending = append(pending, expr.X)
		case *syntax.UnaryArithm:
			pending = append(pending, expr.X)
			if expr.Op == syntax.Inc || expr.Op == syntax.Dec {
				w.assignNumber(arithmeticName(expr.X))
			}
		case *syntax.BinaryArithm:
			pending = append(pending, expr.Y, expr.X)
			if isAssigning(expr.Op.String()) {
				w.assignNumber(arithmeticName(expr.X))
			}
		}
	}
}

// isAssigning reports whether an operator, or a text, may assign.
func isAssigning(text string) bool {
	return !isOneOf(text, "==", "!=", "<=", ">=") && containsAny(text, "=", "++", "--")
}

// arithmeticName returns the variable that an operand names, or "" if it is not spelled.
func arithmeticName(expr syntax.ArithmExpr) string {
	word, ok := expr.(*syntax.Word)
	if !ok || len(word.Parts) != 1 {
		return ""
	}
	if element, ok := word.Parts[0].(*syntax.ParamExp); ok && element.Param != nil && !element.Dollar.IsValid() {
		return element.Param.Value
	}
	return word.Lit()
}

func (w *walker) assignNumber(name string) {
	if name == "" {
		w.assignTo(computedWord("$((…))", One))
		return
	}
	w.vars.maybe(func() { w.assignInPassing(name, scalar(unknownWord("$"+name, One).comingFrom(Arithmetic))) })
}

// evaluate follows a word that bash evaluates as arithmetic.
func (w *walker) evaluate(word Word, depth int) {
	const maxDepth = 4
	if !w.spend(wordCost + len(word.Text)) {
		return
	}
	if word.obtained || depth > maxDepth {
		w.dataMayRun(word, "is evaluated as arithmetic")
		return
	}
	w.hiddenSubstitutions(word.Text)
	assigning := isAssigning(word.Text)
	for name := range strings.FieldsFuncSeq(word.Text, func(r rune) bool { return !isNameRune(r) }) {
		if !syntax.ValidName(name) {
			continue
		}
		for _, v := range w.vars.get(name) {
			for _, element := range v.words {
				w.evaluate(element, depth+1)
			}
		}
		if assigning && !w.table.variables.Numeric.has(name) && depth < maxDepth {
			w.assignNumber(name)
		}
	}
}

// subscript follows a word that bash takes as a variable's name, perhaps with a subscript.
func (w *walker) subscript(name Word) {
	at := strings.IndexByte(name.Text, '[')
	switch {
	case name.obtained:
		w.dataMayRun(name, "names a variable")
	case at >= 0:
		w.evaluate(Literal(name.Text[at:]), 0)
	}
}

// dataMayRun records that data which the script obtains could run commands. If
// the script itself spells such data, the danger is not remote.
func (w *walker) dataMayRun(word Word, use string) {
	w.spend(len(w.original) / wordCost)
	w.unresolved(word.Shown(), Unresolved{
		Reason: "`" + Shorten(word.Shown()) + "` " + use + ", where its text could run commands",
		Remedy: "put it in double quotes inside [ ... ], or spell the value out",
		Remote: !containsAny(w.original, "[$(", "[`", `[\$(`),
	})
}

func isNameRune(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}
