package pattern

import (
	"slices"
	"strings"

	"pdp/internal/policy/shell"
)

// A Strict pattern is how an allow rule or an exception matches shell commands. Where it is in doubt it does not
// match: "git log *" does not cover git log --output=x, and "rm /tmp/*" does not cover rm /tmp/a /etc.
type Strict struct {
	// exact is the pattern's text if it has no wildcard.
	exact string
	// forms has one entry for each command of the pattern. It is empty if only
	// the exact text can match.
	forms []*form
}

// A form is one clause of a strict pattern.
type form struct {
	key      Key
	operator shell.Operator
	// words are the orders in which the clause may be read.
	words        []*automaton
	pattern      shell.Invocation
	assignments  []assignmentGlob
	redirections []redirectionGlob
	// outer and inner are set where the clause names a wrapper's inner command.
	outer    *form
	inner    *Strict
	wildcard bool
	// action is a verb after a wildcard, which a resource of that name must not pass for.
	action string
	// programBound is set by a program such as ./scripts/*, and mentionsPath by one such as *scripts/*,
	// which may also stand for another program with such a path among its arguments.
	programBound bound
	mentionsPath bool
	// programStart is the text before the first star of such a program. The index cannot file these by name.
	programStart string
	// needsInput is set by a final <<*, which asks for standard input that the script spells out.
	needsInput bool
}

// NewStrict compiles an argument glob.
func NewStrict(table *shell.Table, argument string) *Strict {
	text := readStars(prefixForm(argument))
	clauses, opaque := tokenize(text)
	if strings.Contains(text, star) {
		return newStrict(table, clauses, 0)
	}
	if opaque {
		return &Strict{exact: text}
	}
	s := newStrict(table, clauses, 0)
	s.exact = text
	return s
}

func newStrict(table *shell.Table, clauses []clause, depth int) *Strict {
	s := &Strict{}
	for _, c := range clauses {
		s.forms = append(s.forms, newForm(table, c, depth))
	}
	return s
}

// Exact returns the text that the pattern spells out, or "" if it has a wildcard.
func (s *Strict) Exact() string { return s.exact }

// Keys returns the keys of the commands for which Cover can succeed, other
// than by the exact text.
func (s *Strict) Keys() []Key {
	if len(s.forms) == 0 {
		return nil
	}
	return []Key{s.forms[len(s.forms)-1].key}
}

func newForm(table *shell.Table, c clause, depth int) *form {
	f := &form{operator: c.operator}
	for _, a := range c.assignments {
		f.assignments = append(f.assignments, assignmentGlob{newGlob(a.name), newGlob(a.value)})
	}
	for _, r := range c.redirections {
		if r.target != "/dev/null" {
			f.redirections = append(f.redirections, redirectionGlob{r.direction, newGlob(cleanTarget(r.target))})
		}
	}
	if last := len(c.words) - 1; last > 0 && c.words[last] == "<<"+star {
		c.words, f.needsInput = c.words[:last], true
	}
	if len(c.words) == 0 {
		return f
	}
	inv := c.describe(table)
	if words := separateValues(c.words, &inv); len(words) > len(c.words) {
		c.words = words
		inv = c.describe(table)
	}
	pieces := strictPieces(c.words, &inv)
	f.pattern, f.programBound = inv, pieces[0].bound
	f.mentionsPath = strings.HasPrefix(c.words[0], star) && strings.HasSuffix(c.words[0], star)
	f.words = []*automaton{newAutomaton(pieces, false)}
	if order := moveFlags(&inv, endOfFlags(&inv)); order != nil {
		moved := []piece{pieces[0]}
		for _, i := range order {
			moved = append(moved, pieces[i+1])
		}
		f.words = append(f.words, newAutomaton(moved, false))
	}
	if start, _, hasStar := strings.Cut(c.words[0], star); hasStar {
		f.programStart = start
	} else {
		f.key, f.action = keyOf(&inv, pieces[1:inv.InnerAt+1]), actionOf(&inv)
	}
	f.wildcard = slices.ContainsFunc(c.words, func(word string) bool { return strings.Contains(word, star) })
	if outer, inner, ok := c.split(&inv); ok && depth < maxWrappers {
		f.outer, f.inner = newForm(table, outer, maxWrappers), newStrict(table, inner, depth+1)
	}
	return f
}

func strictPieces(words []string, inv *shell.Invocation) []piece {
	loose, spanning := looseWords(words)
	pieces := make([]piece, len(words))
	for i, word := range words {
		// What follows a flag in the pattern may be that flag's value in the command.
		followsFlag := i > 0 && (inv.Args[i-1].Part == shell.Value || inv.Args[i-1].Part == shell.ValueOrOperand)
		pieces[i] = piece{text: word, loose: loose[i] || word == star || followsFlag}
		if !spanning[i] {
			pieces[i].bound = boundOf(inv, i, word)
		}
	}
	for _, use := range inv.Flags {
		for i := use.At + 1; i <= use.End && use.Values != nil && !use.Unsure && !use.TakesList(); i++ {
			pieces[i].oneWord = true
		}
		// The word after a flag that the table lacks may be its value, so it stands for one word as well.
		if use.Unsure && use.End > use.At+1 && use.End < len(words)-1 {
			pieces[use.End].oneWord = true
		}
	}
	if last := &pieces[len(pieces)-1]; last.text == star && !last.oneWord {
		last.anyWords = true
	}
	return pieces
}

// endOfFlags returns the index of the "--" or the inner command at which a program's own flags end.
func endOfFlags(inv *shell.Invocation) int {
	if at := slices.IndexFunc(inv.Flags, func(use shell.FlagUse) bool { return use.Name == "--" }); at >= 0 {
		return min(inv.InnerAt, inv.Flags[at].At)
	}
	return inv.InnerAt
}

// moveFlags returns the indexes of a CLI's arguments, with the global flags before end moved there.
// It returns nil if none moves.
func moveFlags(inv *shell.Invocation, end int) []int {
	movesLater := func(use shell.FlagUse) bool { return movable(inv, &use) && use.End < end }
	if !inv.IsCLI() || !slices.ContainsFunc(inv.Flags, movesLater) {
		return nil
	}
	moves := make([]bool, len(inv.Args))
	for _, use := range inv.Flags {
		for i := use.At; i < use.End && use.End <= end && movable(inv, &use); i++ {
			moves[i] = true
		}
	}
	var before, moved, after []int
	for i := range inv.Args {
		switch {
		case i >= end:
			after = append(after, i)
		case moves[i]:
			moved = append(moved, i)
		default:
			before = append(before, i)
		}
	}
	return slices.Concat(before, moved, after)
}

// movable reports whether a flag means the same wherever it stands.
func movable(inv *shell.Invocation, use *shell.FlagUse) bool {
	// In a cluster, the letter that takes the next word answers for it.
	ownsItsWords := use.End == use.At+1 || use.Values != nil
	return !use.Unsure && ownsItsWords && (use.Global() || use.End <= inv.SubcommandEnd())
}
