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

// readingsOf reads a clause under each name of its program, such as k and kubectl.
func readingsOf(table *shell.Table, c clause, depth int) (readings []*reading) {
	if len(c.words) == 0 {
		if c.empty() {
			return nil
		}
		return []*reading{conditionsOf(c)}
	}
	for _, c.words = range table.OtherNames(c.words) {
		readings = append(readings, readingsUnderOneName(table, c, depth)...)
	}
	return readings
}

func readingsUnderOneName(table *shell.Table, c clause, depth int) (readings []*reading) {
	if cmdlet, ok := table.DescribeCmdlet(c.words); ok {
		readings = flagReadings(c, cmdlet)
	}
	inv := c.describe(table)
	for _, words := range withSynonyms(c.words, &inv) {
		variant := c
		variant.words = words
		readings = append(readings, flagReadings(variant, variant.describe(table))...)
	}
	// "sudo rm *" also means an rm that runs anywhere under a sudo.
	if outer, inner, ok := c.split(&inv); ok && len(inner) == 1 && depth < maxWrappers {
		outer.words = append(slices.Clip(outer.words), star)
		under := readingsOf(table, outer, maxWrappers)
		for _, s := range readingsOf(table, inner[0], depth+1) {
			s.under = append(s.under, under)
			readings = append(readings, s)
		}
	}
	return readings
}

// withSynonyms returns the words, and the same with each synonym of their subcommand.
func withSynonyms(words []string, inv *shell.Invocation) [][]string {
	all := [][]string{words}
	isSubcommand := func(arg shell.Arg) bool { return arg.Part == shell.Operand && arg.Text != star }
	at := slices.IndexFunc(inv.Args, isSubcommand) + 1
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

// flagReadings reads the ambiguous flags of a clause in each way. In "tool --x y", y may be the value of --x or an
// operand. In "psql *x -c y*", -c may be a flag or a part of the text to look for.
func flagReadings(c clause, inv shell.Invocation) []*reading {
	const maxAmbiguous = 4
	ambiguous := 0
	for i := range inv.Flags {
		if isAmbiguous(&inv, &inv.Flags[i]) {
			ambiguous++
		}
	}
	_, spanning := looseWords(c.words)
	var readings []*reading
	// Each bit of a choice is one flag. Flags past the limit have a value, except in the last choice.
	for choice := range uint(1) << min(ambiguous, maxAmbiguous) {
		if ambiguous > maxAmbiguous && bits.OnesCount(choice) == maxAmbiguous {
			choice = ^uint(0)
		}
		readings = append(readings, newReading(c, &inv, choice, make([]bool, len(c.words))))
	}
	for i, arg := range inv.Args {
		if spanning[i+1] && arg.Part != shell.Operand {
			return append(readings, newReading(c, &inv, 0, spanning))
		}
	}
	return readings
}

// isAmbiguous reports whether the word after a pattern's flag may be more than its value.
func isAmbiguous(inv *shell.Invocation, use *shell.FlagUse) bool {
	return use.End > use.At+1 && use.Values != nil && (use.Unsure || use.CarriesContent() && !inv.IsCLI())
}

// newReading sorts a clause's words into flag conditions and words for the automaton. The ambiguous flags whose bit
// is set in valueless have no value, and the words marked asText are text even if they look like flags.
func newReading(c clause, inv *shell.Invocation, valueless uint, asText []bool) *reading {
	s := conditionsOf(c)
	ordered := slices.Clone(asText)
	for i, arg := range inv.Args {
		ordered[i+1] = ordered[i+1] || arg.MayBeOperand()
	}
	// anywhere marks a word that any number of other operands may come before.
	anywhere := make([]bool, len(c.words))
	for i := range inv.Flags {
		use := &inv.Flags[i]
		values := use.Values
		ordered[use.End] = asText[use.End]
		if isAmbiguous(inv, use) {
			if valueless&1 != 0 {
				values, ordered[use.End], anywhere[use.End] = nil, true, !use.Unsure
			}
			valueless >>= 1
		} else if use.Unsure {
			values = nil
		}
		if asText[use.End] {
			values, anywhere[use.End] = nil, !asText[use.At+1]
		}
		// In -rf*, the star is no flag of its own.
		if !asText[use.At+1] && (use.Name != "-"+star || use.Spelled == use.Name) {
			s.flags = append(s.flags, newFlagCondition(use, values))
		}
	}
	s.setWords(c.words, inv, ordered, anywhere)
	return s
}

// setWords builds the automaton from the program and the words that are marked as ordered.
func (s *reading) setWords(words []string, inv *shell.Invocation, ordered, anywhere []bool) {
	loose, _ := looseWords(words)
	anyWords := piece{text: star, anyWords: true}
	program := piece{text: strings.ToLower(words[0]), loose: loose[0], anyWords: words[0] == star}
	if inv.Name != "" && !strings.Contains(words[0], star) {
		program.text, s.needsPath = inv.Name, inv.Bare == ""
	}
	var operands []piece
	for i := 1; i < len(words); i++ {
		if anywhere[i] {
			operands = append(operands, anyWords)
		}
		switch {
		case !ordered[i]:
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
	if last := len(words) - 1; last > 0 && !ordered[last] && strings.HasSuffix(words[last], star) {
		operands = append(operands, anyWords)
	}
	pieces := append([]piece{program}, operands...)
	s.words = newAutomaton(pieces, true)
	if strings.Contains(words[0], star) {
		s.key = textKeyOf(pieces)
	} else {
		s.key, s.action = keyOf(inv, operands), actionOf(inv)
	}
	if s.paths.any {
		// Operands are then also read as paths from the root, which is text that the command need not hold.
		s.key = Key{program: s.key.program}
	}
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
	condition := flagCondition{
		name: strings.TrimSuffix(use.Name, star), spelled: use.Spelled,
		synonyms: use.Names(), takesValue: use.TakesValue(),
	}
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

func conditionsOf(c clause) *reading {
	s := &reading{}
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
