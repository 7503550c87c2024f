package shell

import (
	"slices"
	"strings"
)

// This file finds the flags that a command may get without showing them, as in find . $(cat opts).

// asFlag says who could turn a word in the given part, or a piece split from it, into a flag.
func (s *argSorter) asFlag(word Word, part Part) (source Source) {
	if word.Known() || s.flagsEnded && !s.endUnsure {
		return 0
	}
	if word.Splits() {
		source = word.Source() &^ Arithmetic
	}
	if part != Value || s.endUnsure {
		source |= word.start()
		dashFollows := strings.HasPrefix(strings.TrimLeft(word.Text, hole), "-")
		if dashFollows && word.start().Has(Names|Identifiers|Spelled|Digits) {
			// A command that prints nothing does what an unset variable would: $(true)-rf is a flag.
			source |= Environment
		}
	}
	return source & MayBeFlag
}

// noteHiddenFlags looks at the argument just taken for flags that it may turn out to be.
func (s *argSorter) noteHiddenFlags(arg *Arg) {
	if arg.AsFlag.Has(Computed) {
		s.hiddenTraits |= s.entry.reachableTraits()
	}
	// With X empty, ${X}-delete is a flag. So is -delete after a "--" or an -exec that may not hold.
	emptied := !arg.Known() && (arg.Part != Value || s.endUnsure) && !arg.start().Has(FileNames)
	if (emptied || s.endUnsure) && (!s.flagsEnded || s.endUnsure) && s.entry != nil {
		s.hiddenTraits |= s.traitsOf(strings.ReplaceAll(arg.Text, hole, ""))
	}
}

// traitsOf returns the traits of the flags that a text would be, if it stood as an argument of its own.
func (s *argSorter) traitsOf(text string) (traits trait) {
	if !strings.HasPrefix(text, "-") {
		return 0
	}
	alone := Invocation{program: s.program, entry: s.entry}
	sorter := argSorter{Invocation: &alone, words: []Word{Literal(text)}}
	sorter.sort()
	for _, use := range alone.Flags {
		if use.listed != nil {
			traits |= use.listed.traits
		}
	}
	return traits
}

// noteUnknownNames treats a flag such as --$(cat name) like a computed word.
func (s *argSorter) noteUnknownNames(word Word, uses []FlagUse) {
	if !word.Known() && !word.Source().Only(Environment|Arithmetic|Digits) &&
		slices.ContainsFunc(uses, func(use FlagUse) bool { return strings.Contains(use.Name, hole) }) {
		s.hiddenTraits |= s.entry.reachableTraits()
	}
}

// reachableTraits returns the traits of all flags that are valid here, or after a subcommand that may yet come.
func (e *entry) reachableTraits() (traits trait) {
	if e != nil {
		traits = e.traitsBelow
		for above := e.inherited(); above != nil; above = above.inherited() {
			traits |= above.traits
		}
	}
	return traits
}

// MayHideRiskyFlag reports whether an argument may turn out to be a flag that writes or runs something.
func (inv *Invocation) MayHideRiskyFlag() bool { return inv.hiddenTraits&(risky|writes) != 0 }

// withoutValues returns a command's words as they are if its unquoted values expand to nothing, or nil if
// that changes little. With X unset, kubectl -n $X get delete pod a takes "get" for the namespace, and deletes.
// Where the other reading does more than the command seems to, the command counts as hiding a risky flag.
func (w *walker) withoutValues(c *Command, words []Word) []Word {
	mayVanish := func(arg Arg) bool {
		return arg.Part == Value && arg.Splits() && arg.isAllUnknown() && arg.Source() != Arithmetic
	}
	if !slices.ContainsFunc(c.Args, mayVanish) || c.entry == nil {
		return nil
	}
	rest, swallowed := []Word{c.Program}, 0
	for i, arg := range c.Args {
		if !mayVanish(arg) {
			rest = append(rest, words[i+1])
		} else if i+1 < len(c.Args) && c.Args[i+1].Part == Operand {
			swallowed++
		}
	}
	other := w.table.Describe(rest)
	w.spend(len(other.Flags) * len(c.Flags))
	for _, use := range other.Flags {
		isSame := func(own FlagUse) bool { return own.listed == use.listed }
		if use.listed != nil && !w.stopped() && !slices.ContainsFunc(c.Flags, isSame) {
			c.hiddenTraits |= use.listed.traits
		}
	}
	if swallowed > 0 && (c.Role() == Transparent || other.mayDoMoreThan(&c.Invocation, swallowed)) {
		c.hiddenTraits |= risky
	}
	if swallowed == 0 && len(other.Flags) <= len(c.Flags) && !c.MayHideRiskyFlag() {
		return nil
	}
	return rest
}

// mayDoMoreThan compares a command whose flags have swallowed some operands with the command as it is written.
func (inv *Invocation) mayDoMoreThan(written *Invocation, swallowed int) bool {
	sameEntry := inv.entry == written.entry
	if inv.isRead() || sameEntry && !written.isRead() {
		return false
	}
	verbs := inv.program.Verbs
	writes := func(operand Word) bool { return verbs != nil && verbs.Writes.has(operand.Text) }
	otherSubcommand := inv.entry.parent != nil && !inv.entry.isAtOrAbove(written.entry)
	return swallowed > 1 || otherSubcommand || slices.ContainsFunc(inv.Operands(), writes)
}

func (e *entry) isAtOrAbove(other *entry) bool {
	for other != nil && other != e {
		other = other.parent
	}
	return other != nil
}
