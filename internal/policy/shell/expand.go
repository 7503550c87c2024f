package shell

import (
	"iter"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// An expander expands words under one choice of value for each variable.
type expander struct {
	w       *walker
	choices []choice
	// out collects finished fields, and word is the one being built.
	out  []Word
	word wordBuilder
	// open is set once the word exists, even if empty.
	open bool
	// bracket is one more than the place of an unquoted "[" in the word, or 0; bracketInShape likewise.
	bracket, bracketInShape int
	startedBeforeBracket    bool
	// whole is set where neither fields are split nor globs expanded.
	whole bool
}

// A choice picks one of several possibilities for a variable or an expansion.
type choice struct {
	name          string
	expansion     syntax.WordPart
	picked, count int
}

// A quoting is the kind of text that a part stands in.
type quoting uint8

const (
	unquoted quoting = iota
	quoted
	hereDocument
)

// expansions yields an expander once for each combination of the values that
// the variables it is asked for may have.
func (w *walker) expansions() iter.Seq[*expander] {
	return func(yield func(*expander) bool) {
		e := &expander{w: w}
		for yield(e) && w.spend(wordCost) {
			last := len(e.choices) - 1
			for last >= 0 && e.choices[last].picked == e.choices[last].count-1 {
				last--
			}
			if last < 0 {
				return
			}
			e.choices = e.choices[:last+1]
			e.choices[last].picked++
		}
	}
}

// texts returns each text that a word may expand to, where it is not split into fields.
func (w *walker) texts(word *syntax.Word, q quoting) (texts []Word) {
	for e := range w.expansions() {
		texts = append(texts, e.text(word, q))
	}
	return texts
}

func (e *expander) choose(c choice) int {
	e.w.spend(len(e.choices))
	for _, made := range e.choices {
		if made.name == c.name && made.expansion == c.expansion {
			return min(made.picked, c.count-1)
		}
	}
	e.choices = append(e.choices, c)
	return 0
}

func (e *expander) variable(name string) value {
	values := e.w.vars.get(name)
	if len(values) <= 1 {
		return append(values, value{})[0]
	}
	return values[e.choose(choice{name: name, count: len(values)})]
}

// fields expands words into arguments.
func (e *expander) fields(words []*syntax.Word) []Word {
	if len(words) > MaxWords {
		e.w.stop(tooManyWords)
		return nil
	}
	e.out, e.whole = make([]Word, 0, len(words)), false
	for _, word := range words {
		if e.w.stopped() {
			break
		}
		if text := word.Lit(); text != "" && !strings.ContainsAny(text, `*?[\{~`) {
			e.w.spend(wordCost + len(text))
			e.out = append(e.out, Literal(text))
			continue
		}
		for parts := range e.braces(word) {
			e.parts(e.tilde(parts), unquoted)
			e.endField()
		}
	}
	return e.out
}

// text expands a word into one text, as for an assignment.
func (e *expander) text(word *syntax.Word, q quoting) Word {
	if word == nil {
		return Word{}
	}
	e.whole = true
	parts := word.Parts
	if q == unquoted {
		parts = e.tilde(parts)
	}
	e.parts(parts, q)
	e.open = false
	return e.word.take().single()
}

// braces yields the parts of each word that brace expansion makes.
func (e *expander) braces(word *syntax.Word) iter.Seq[[]syntax.WordPart] {
	return func(yield func([]syntax.WordPart) bool) {
		count, expands := 0, false
		for _, part := range word.Parts {
			if lit, ok := part.(*syntax.Lit); ok {
				count += strings.Count(lit.Value, "{")
				expands = expands || containsAny(lit.Value, ",", "..")
			}
		}
		if count == 0 || !expands {
			yield(word.Parts)
			return
		}
		if count > MaxNesting {
			e.w.stop("a word has more than 64 braces")
			return
		}
		// SplitBraces changes its word, which a loop may need again.
		split := *word
		syntax.SplitBraces(&split)
		for result, err := range expand.BracesSeq(nil, &split) {
			if err != nil {
				e.w.stop("its braces expand to too many words")
			}
			if err != nil || !e.w.spend(8*wordCost+count*len(result.Parts)) || !yield(result.Parts) {
				return
			}
		}
	}
}

// tilde expands a leading tilde where the script decides its value, and
// returns the parts that are left. Otherwise "~" stays, as patterns spell it.
func (e *expander) tilde(parts []syntax.WordPart) []syntax.WordPart {
	text := leadingText(parts)
	if !strings.HasPrefix(text, "~") {
		return parts
	}
	prefix, _, _ := strings.Cut(text, "/")
	switch {
	case prefix == "~" && e.w.vars.isSet("HOME"):
		home, _ := splitFirst(e.variable("HOME").words)
		e.add(home)
	case prefix != "~" && strings.Trim(prefix[1:], "+-0123456789") == "":
		folder := computedWord(prefix, One).comingFrom(Names)
		if prefix == "~+" {
			folder.shape = e.w.folderShape()
		}
		e.add(folder)
	default:
		return parts
	}
	return append([]syntax.WordPart{&syntax.Lit{Value: text[len(prefix):]}}, parts[1:]...)
}

func (e *expander) parts(parts []syntax.WordPart, q quoting) {
	for i, part := range parts {
		if e.w.stopped() {
			return
		}
		switch part := part.(type) {
		case *syntax.Lit:
			e.literal(part.Value, q)
		case *syntax.SglQuoted:
			e.add(singleQuoted(part))
		case *syntax.DblQuoted:
			e.open = e.open || len(part.Parts) == 0
			e.parts(part.Parts, quoted)
		case *syntax.ParamExp:
			next := leadingText(parts[i+1:])
			if part.Short && q == unquoted && next != "" && isNameRune(rune(next[0])) {
				// Braces have lengthened the name, as in $a{b,c}.
				e.splice(computedWord("$"+part.Param.Value+"…", One), q)
			} else {
				e.parameter(part, q)
			}
		case *syntax.CmdSubst:
			e.substitution(part, q)
		case *syntax.ArithmExp:
			e.add(unknownWord("$((…))", One).comingFrom(Arithmetic))
		case *syntax.ProcSubst:
			e.add(Word{Text: processPath + hole, shown: processPath + "…", source: Digits})
		case *syntax.ExtGlob:
			// Unlike !(a), the others may spell out a name with a leading dot.
			shape := hole
			if part.Op == syntax.GlobExcept {
				shape = AnyText
			}
			e.add(globWord(part.Op.String()+part.Pattern.Value+")", shape))
		default:
			e.add(computedWord("…", Any))
		}
	}
}

// substitution gives an unknown word. Output that the script spells is tried too
// where it would be a flag or several words, so that a deny matches it for certain.
func (e *expander) substitution(subst *syntax.CmdSubst, q quoting) {
	out := e.w.outputs[subst]
	word := Word{Text: hole, shown: "$(…)", obtained: !out.numeric, source: out.source, shape: out.shape}
	if len(subst.Stmts) == 1 {
		if call, ok := subst.Stmts[0].Cmd.(*syntax.CallExpr); ok && len(call.Args) == 1 && call.Args[0].Lit() == "pwd" {
			word.shown = "$(pwd)"
		}
	}
	for _, text := range out.texts {
		spelled := strings.TrimRight(text.Text, "\n")
		matters := strings.HasPrefix(spelled, "-") || q == unquoted && strings.ContainsAny(spelled, " \t\n")
		if text.Known() && matters && e.mayChoose(subst) && e.choose(choice{expansion: subst, count: 2}) == 1 {
			word = Literal(spelled)
			break
		}
	}
	e.splice(word, q)
}

// mayChoose limits the choices between readings of an expansion, since each doubles the commands.
func (e *expander) mayChoose(expansion syntax.WordPart) bool {
	const maxChoices = 6
	isThis := func(made choice) bool { return made.expansion == expansion }
	return len(e.choices) < maxChoices || slices.ContainsFunc(e.choices, isThis)
}

// processPath starts the file name that a process substitution gives.
const processPath = "/dev/fd/"

// leadingText returns the unquoted text that some parts start with, if any.
func leadingText(parts []syntax.WordPart) string {
	first := syntax.Word{Parts: parts[:min(1, len(parts))]}
	return first.Lit()
}

func singleQuoted(part *syntax.SglQuoted) Word {
	if !part.Dollar {
		return Literal(part.Value)
	}
	text, ok := unescape(part.Value)
	if !ok {
		return computedWord("$'"+part.Value+"'", One)
	}
	text, _, _ = strings.Cut(text, hole)
	return Literal(text)
}

// unescape reads backslash escapes such as \n and \x41, unless it meets one
// that the library reads differently from bash.
func unescape(text string) (string, bool) {
	for i := 0; i+1 < len(text); i++ {
		if text[i] != '\\' {
			continue
		}
		i++
		digits := text[i:min(i+3, len(text))]
		digits = digits[:len(digits)-len(strings.TrimLeft(digits, "0123456789"))]
		isBadOctal := strings.ContainsAny(digits, "89") || len(digits) == 3 && digits[0] > '3'
		if isBadOctal || text[i] == 'c' || strings.HasPrefix(text[i:], "x{") {
			return "", false
		}
	}
	// With no arguments, Format leaves percent signs alone.
	text, _, err := expand.Format(&expand.Config{}, text, nil)
	return strings.ToValidUTF8(text, "\uFFFD"), err == nil
}
