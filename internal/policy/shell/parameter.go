package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// variableFor returns the variable that holds a parameter.
func variableFor(name string) string {
	if name == "*" || isNumber(name) && name != "0" {
		return positional
	}
	return name
}

func indexText(index syntax.ArithmExpr) string {
	if word, ok := index.(*syntax.Word); ok {
		return word.Lit()
	}
	return ""
}

func isWholeArray(index syntax.ArithmExpr) bool { return isOneOf(indexText(index), "@", "*") }

func (e *expander) parameter(param *syntax.ParamExp, q quoting) {
	if param.Param == nil {
		e.add(computedWord("${…}", Any))
		return
	}
	name := param.Param.Value
	if param.Length || len(name) == 1 && strings.ContainsAny(name, "#?$!") {
		e.add(unknownWord("$"+name, One).comingFrom(Digits))
		return
	}
	words, separate := e.selection(param)
	if param.Exp != nil && !param.Excl && e.fallback(param.Exp, param, words, q) {
		return
	}
	editsValue := param.Slice != nil || param.Repl != nil || param.Exp != nil && !keepsValue(param.Exp.Op)
	if param.Excl || editsValue {
		source, shape := Computed, ""
		if !param.Excl && param.Exp != nil && keepsStart(param.Exp.Op) {
			source = sourceOfText(words...)
			if len(words) == 1 && param.Exp.Op == syntax.RemSmallSuffix && param.Exp.Word != nil && !separate {
				shape = withoutEnd(words[0], cmp.Or(param.Exp.Word.Lit(), hole))
			}
		}
		words = []Word{computedWord("${"+name+"…}", One).comingFrom(source).shaped(shape)}
		if separate || param.Names != 0 {
			words[0].Spread = Any
		}
	}
	if e.whole || !separate && q != unquoted {
		if len(words) > 1 && e.w.vars.isSet("IFS") {
			words = []Word{computedWord("$"+name, One)}
		}
		e.splice(join(words, " "), q)
		return
	}
	for i, word := range words {
		if i > 0 {
			e.endField()
		}
		if q == unquoted {
			e.splice(word, q)
		} else {
			e.add(word)
		}
	}
}

// selection returns the words that a parameter names, and whether they stay
// separate in double quotes.
func (e *expander) selection(param *syntax.ParamExp) (words []Word, separate bool) {
	name := param.Param.Value
	words = e.variable(variableFor(name)).words
	index := indexText(param.Index)
	if name == "@" || name == "*" || isWholeArray(param.Index) {
		if index == "@" && !e.w.vars.isSet(name) && len(words) == 1 && !words[0].Known() {
			// An array from an earlier call may have any number of items.
			words = slices.Clone(words)
			words[0].Spread = Any
		}
		return words, name == "@" || index == "@"
	}
	at, err := 0, error(nil)
	if variableFor(name) == positional {
		at, err = strconv.Atoi(name)
		at--
	} else if param.Index != nil {
		at, err = strconv.Atoi(index)
	}
	e.w.spend(min(max(at, 0), len(words)))
	// A leading zero makes an index octal.
	sure := err == nil && at >= 0 && (len(index) < 2 || index[0] != '0') &&
		all(words[:min(at, len(words)-1)+1], Word.isSingle)
	switch {
	case !sure:
		e.w.spend(len(words))
		obtained := slices.ContainsFunc(words, Word.mayBeExpression)
		return []Word{{Text: hole, shown: "$" + name, obtained: obtained, source: sourceOfText(words...)}}, false
	case at >= len(words):
		return []Word{{}}, false
	}
	word := words[at]
	if word.Text == hole {
		word.shown = "$" + name
	}
	if name == "PWD" && word.source == Names && !e.w.vars.isSet(name) {
		word.shape = e.w.folderShape()
	}
	return []Word{word}, false
}

// keepsValue reports whether an operator leaves a value that is set as it is.
func keepsValue(op syntax.ParExpOperator) bool {
	return usesDefault(op) || op == syntax.ErrorUnset || op == syntax.ErrorUnsetOrNull
}

// keepsStart reports whether an operator only removes text from the end, as in ${file%.txt}.
func keepsStart(op syntax.ParExpOperator) bool {
	return op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix
}

func usesDefault(op syntax.ParExpOperator) bool {
	return isOneOf(op, syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull)
}

// fallback expands the word of ${name:-word} or ${name:+word} where that may
// be the result, and reports whether it has settled the expansion.
func (e *expander) fallback(exp *syntax.Expansion, param *syntax.ParamExp, words []Word, q quoting) bool {
	alternate := exp.Op == syntax.AlternateUnset || exp.Op == syntax.AlternateUnsetOrNull
	if !alternate && !usesDefault(exp.Op) {
		return false
	}
	surelySet := !all(words, Word.isAllUnknown)
	useWord := alternate
	if !surelySet {
		if !e.mayChoose(param) {
			e.splice(computedWord("${"+param.Param.Value+"…}", One), q)
			return true
		}
		useWord = e.choose(choice{expansion: param, count: 2}) == 1
	}
	if !useWord && !alternate {
		return false
	}
	e.open = e.open || q != unquoted
	if useWord && exp.Word != nil {
		for _, part := range exp.Word.Parts {
			if lit, ok := part.(*syntax.Lit); ok && q == unquoted && !strings.Contains(lit.Value, `\`) {
				e.splice(Literal(lit.Value), q)
			} else {
				e.parts([]syntax.WordPart{part}, q)
			}
		}
	}
	return true
}
