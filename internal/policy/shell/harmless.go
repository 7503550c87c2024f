package shell

import (
	"slices"
	"strings"
)

// This file decides which commands are harmless: those that need no rule, and those that only read.

// trusted reports whether the table's entry surely describes what will run.
func (inv *Invocation) trusted() bool {
	if inv.entry == nil || inv.Bare != inv.Name || inv.MayHideRiskyFlag() {
		return false
	}
	if slices.ContainsFunc(inv.Args[:inv.operandsAt], func(arg Arg) bool { return arg.Part == ValueOrOperand }) {
		return false
	}
	for _, use := range inv.Flags {
		// To echo, a word such as "--- $name" is only text.
		unknownFlag := strings.Contains(use.Name, hole) && inv.Name != "echo"
		if use.listed.is(risky|writes) || unknownFlag {
			return false
		}
	}
	for name, readValues := range inv.entry.ReadsWith {
		for _, value := range inv.Values(name) {
			if !slices.Contains(readValues, strings.ToLower(value.Text)) {
				return false
			}
		}
	}
	return inv.codeIsSafe()
}

// codeIsSafe checks the little programs of jq, sed and awk.
func (inv *Invocation) codeIsSafe() bool {
	language := inv.entry.language()
	if inv.entry.UnsafeCode == nil && language == 0 {
		return true
	}
	programs := inv.valuesOf(code)
	if len(programs) == 0 {
		programs = inv.firstOperand()
	}
	if language != 0 {
		return readCode(language, programs).onlyPrints()
	}
	return all(programs, func(w Word) bool { return w.Known() && !inv.entry.UnsafeCode.MatchString(w.Text) })
}

// AllFlagsListed reports whether the table knows each flag in use.
func (inv *Invocation) AllFlagsListed() bool {
	return !slices.ContainsFunc(inv.Flags, func(use FlagUse) bool { return use.listed == nil })
}

// atMost reports whether words surely expand to no more arguments than the limit.
func atMost(limit int, words []Word) bool { return len(words) <= limit && all(words, Word.isSingle) }

// isFree reports whether a trusted command is a harmless builtin or filter.
func (c *Command) isFree() bool {
	if c.entry.Builtin {
		// Text that the script made up could be the flag that sets a variable.
		madeUp := len(c.Args) > 0 && c.Args[0].obtained && c.Args[0].Text[0] == Hole
		return !madeUp || !c.entry.flag("-v").is(assigns)
	}
	if c.entry.Filter == nil {
		return false
	}
	limit := *c.entry.Filter
	if c.has(code) {
		limit--
	}
	operands := c.ownOperands()
	for len(operands) > limit && len(operands) > 0 && operands[len(operands)-1].Text == "-" {
		operands = operands[:len(operands)-1]
	}
	mayReadFile := c.readsFile || c.valueMaySpread || c.has(readsFile) || c.hiddenTraits&readsFile != 0
	return !mayReadFile && c.AllFlagsListed() && atMost(limit, operands)
}

// passesThrough reports whether a transparent wrapper adds nothing of its own.
func (inv *Invocation) passesThrough() bool {
	return inv.Role() == Transparent && inv.trusted() && inv.AllFlagsListed() && !inv.has(readsFile)
}

// isRead reports whether a trusted program and its arguments change nothing.
func (inv *Invocation) isRead() bool {
	if inv.valueMaySpread && inv.entry.Filter != nil {
		return false
	}
	at := slices.IndexFunc(inv.Flags, func(use FlagUse) bool { return use.listed.is(inert | reads) })
	if at >= 0 && !inv.Cancels(&inv.Flags[at]) {
		return true
	}
	if limit := inv.entry.MaxOperands; limit != nil && !atMost(*limit, inv.ownOperands()) {
		return false
	}
	switch {
	case len(inv.entry.Commands) > 0 && inv.program.Verbs == nil && !all(inv.firstOperand(), Word.Known):
		return false // The unknown word may be any subcommand.
	case inv.entry.Reads != nil:
		return *inv.entry.Reads
	case inv.entry.Filter != nil, len(inv.entry.ReadsWith) > 0 && inv.runs() == nil:
		return true
	}
	return inv.program.Verbs.read(inv.Args)
}

// read reports whether the verb among the arguments is one that reads.
func (v *verbs) read(args []Arg) bool {
	if v == nil {
		return false
	}
	position, found := 0, false
	for _, arg := range args {
		if arg.Part == Flag || arg.Part == Value {
			continue
		}
		position++
		switch {
		case found && (v.At != "last" || !arg.Known()):
			return true
		case !arg.Known() || arg.Part == ValueOrOperand:
			return false
		case v.At == "second" && position == 1:
		case v.Writes.has(arg.Text):
			return false
		default:
			if found = v.Reads.has(arg.Text); !found && v.At == "second" {
				return false
			}
		}
	}
	return found
}

// printsNumber reports whether the output is safe in shell arithmetic.
func (c *Command) printsNumber() bool {
	if c.entry == nil || c.callsBody {
		return false
	}
	mayPrintSubscript := func(arg Arg) bool { return arg.obtained || strings.ContainsAny(arg.Text, `[\`) }
	return c.has(counts) || c.entry.Counts && !slices.ContainsFunc(c.Args, mayPrintSubscript)
}
