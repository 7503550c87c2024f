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
	sorter := argSorter{Invocation: &alone, room: s.room, words: []Word{Literal(text)}}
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

// MayHideRiskyFlag reports whether some argument may turn out to be a flag that makes the program write or run something.
func (inv *Invocation) MayHideRiskyFlag() bool { return inv.hiddenTraits&(risky|writes) != 0 }
