package pattern

import (
	"cmp"
	"math/bits"
	"path"
	"slices"
	"strings"

	"pdp/internal/policy/shell"
)

// maxWrappers bounds how many wrappers of a pattern are looked through.
const maxWrappers = 3

func shapesOf(table *shell.Table, c clause, depth int) (shapes []*shape) {
	if len(c.words) == 0 {
		if c.empty() {
			return nil
		}
		return []*shape{conditionsOf(c)}
	}
	for _, c.words = range table.OtherNames(c.words) {
		shapes = append(shapes, shapesUnderOneName(table, c, depth)...)
	}
	return shapes
}

func shapesUnderOneName(table *shell.Table, c clause, depth int) (shapes []*shape) {
	if cmdlet, ok := table.DescribeCmdlet(c.words); ok {
		shapes = readingsOf(c, cmdlet)
	}
	inv := c.describe(table)
	for _, words := range withSynonyms(c.words, &inv) {
		variant := c
		variant.words = words
		shapes = append(shapes, readingsOf(variant, variant.describe(table))...)
	}
	if outer, inner, ok := c.split(&inv); ok && len(inner) == 1 && depth < maxWrappers {
		outer.words = append(slices.Clip(outer.words), star)
		under := shapesOf(table, outer, maxWrappers)
		for _, s := range shapesOf(table, inner[0], depth+1) {
			s.under = append(s.under, under)
			shapes = append(shapes, s)
		}
	}
	return shapes
}

// withSynonyms returns the words, and the same with each synonym of their subcommand.
func withSynonyms(words []string, inv *shell.Invocation) [][]string {
	all := [][]string{words}
	at := slices.IndexFunc(inv.Args, func(arg shell.Arg) bool { return arg.Part == shell.Operand && arg.Text != star }) + 1
	for _, group := range inv.Synonyms() {
		for _, name := range group {
			end := at + strings.Count(name, " ") + 1
			if at == 0 || end > len(words) || !strings.EqualFold(strings.Join(words[at:end], " "), name) {
				continue
			}
			for _, other := range group {
				if other != name {
					all = append(all, slices.Concat(words[:at], strings.Fields(other), words[end:]))
				}
			}
		}
	}
	return all
}

// readingsOf tries each doubtful flag with and without a value, and a *text*
// of several words both as flags and as text.
func readingsOf(c clause, inv shell.Invocation) []*shape {
	const maxDoubts = 4
	doubts := 0
	for i := range inv.Flags {
		if inDoubt(&inv, &inv.Flags[i]) {
			doubts++
		}
	}
	_, spanning := looseWords(c.words)
	var shapes []*shape
	for choice := range uint(1) << min(doubts, maxDoubts) {
		if doubts > maxDoubts && bits.OnesCount(choice) == maxDoubts {
			choice = ^uint(0)
		}
		shapes = append(shapes, newShape(c, &inv, choice, make([]bool, len(c.words))))
	}
	for i, arg := range inv.Args {
		if spanning[i+1] && arg.Part != shell.Operand {
			return append(shapes, newShape(c, &inv, 0, spanning))
		}
	}
	return shapes
}

// inDoubt reports whether the word after a pattern's flag may be more than its value.
func inDoubt(inv *shell.Invocation, use *shell.FlagUse) bool {
	return use.End > use.At+1 && use.Values != nil && (use.Unsure || use.CarriesContent() && !inv.IsCLI())
}

// newShape takes the doubtful flags whose bit is set in valueless to have no
// value, and leaves the words marked asText to the automaton.
func newShape(c clause, inv *shell.Invocation, valueless uint, asText []bool) *shape {
	s := conditionsOf(c)
	inWords := slices.Clone(asText)
	for i, arg := range inv.Args {
		inWords[i+1] = inWords[i+1] || arg.MayBeOperand()
	}
	floats := make([]bool, len(c.words))
	for i := range inv.Flags {
		use := &inv.Flags[i]
		values := use.Values
		inWords[use.End] = asText[use.End]
		if inDoubt(inv, use) {
			if valueless&1 != 0 {
				values, inWords[use.End], floats[use.End] = nil, true, !use.Unsure
			}
			valueless >>= 1
		} else if use.Unsure {
			values = nil
		}
		if asText[use.End] {
			values, floats[use.End] = nil, !asText[use.At+1]
		}
		// In -rf*, the star is no flag of its own.
		if !asText[use.At+1] && (use.Name != "-"+star || use.Spelled == use.Name) {
			s.flags = append(s.flags, newFlagCondition(use, values))
		}
	}
	s.setWords(c.words, inv, inWords, floats)
	return s
}

func (s *shape) setWords(words []string, inv *shell.Invocation, inWords, floats []bool) {
	loose, _ := looseWords(words)
	anyWords := piece{text: star, anyWords: true}
	program := piece{text: strings.ToLower(words[0]), loose: loose[0], anyWords: words[0] == star}
	if inv.Name != "" && !strings.Contains(words[0], star) {
		program.text, s.needsPath = inv.Name, inv.Bare == ""
	}
	var operands []piece
	for i := 1; i < len(words); i++ {
		if floats[i] {
			operands = append(operands, anyWords)
		}
		switch {
		case !inWords[i]:
		case words[i] == star:
			operands = append(operands, anyWords)
		default:
			s.namesOperand = true
			word := cmp.Or(inv.Args[i-1].AliasOf, words[i])
			if !inv.IsCLI() {
				word = s.paths.add(fold(word))
				s.paths.addRelative(word, inv.ActsOnEachOperand())
			}
			operands = append(operands, operandPieces(inv, word, loose[i])...)
		}
	}
	// A star at the very end crosses spaces, also where it ends a flag or its value.
	if last := len(words) - 1; last > 0 && !inWords[last] && strings.HasSuffix(words[last], star) {
		operands = append(operands, anyWords)
	}
	if !strings.Contains(words[0], star) {
		s.key, s.action = keyOf(inv, operands), actionOf(inv)
	}
	s.words = newAutomaton(append([]piece{program}, operands...), true)
}

func operandPieces(inv *shell.Invocation, word string, loose bool) []piece {
	word = fold(word)
	pieces := []piece{{text: word, loose: loose}}
	switch {
	case loose:
	case inv.ActsOnEachOperand() && strings.Contains(word, "/") && !strings.Contains(word, star):
		pieces[0].text = path.Clean(word)
	case !strings.ContainsAny(word, ",."):
		nounForms(inv, word, func(noun, name string) {
			if pieces[0].text = noun; name != "" {
				pieces = append(pieces, piece{text: name})
			}
		})
	}
	return pieces
}

func newFlagCondition(use *shell.FlagUse, values []shell.Word) flagCondition {
	condition := flagCondition{name: strings.TrimSuffix(use.Name, star), spelled: use.Spelled, takesValue: use.TakesValue()}
	condition.synonyms = use.Names()
	if strings.Contains(use.Name, star) {
		condition.nameGlob = newGlob(strings.ToLower(use.Name))
	}
	for _, value := range values {
		if value.Text != star {
			condition.values = append(condition.values, newGlob(fold(value.Text)))
		}
	}
	return condition
}

func conditionsOf(c clause) *shape {
	s := &shape{}
	for _, a := range c.assignments {
		s.assignments = append(s.assignments, assignmentGlob{newGlob(fold(a.name)), newGlob(fold(a.value))})
	}
	for _, r := range c.redirections {
		target := s.paths.add(fold(cleanTarget(r.target)))
		s.redirections = append(s.redirections, redirectionGlob{r.direction, newGlob(target)})
	}
	return s
}

// cleanTarget cleans a redirection's path, but keeps the "./" that stops a
// leading wildcard from matching every path.
func cleanTarget(target string) string {
	if cleaned := path.Clean(target); !strings.HasPrefix(cleaned, star) {
		return cleaned
	}
	return target
}
