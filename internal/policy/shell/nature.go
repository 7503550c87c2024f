package shell

import (
	"slices"
	"strings"
)

// trusted reports whether the table's entry surely describes what will run.
func (inv *Invocation) trusted() bool {
	if inv.entry == nil || inv.Bare != inv.Name || inv.MayHideRiskyFlag() {
		return false
	}
	for _, arg := range inv.Args[:inv.operandsAt] {
		if arg.Part == ValueOrOperand {
			return false
		}
	}
	for _, use := range inv.Flags {
		// To echo, a word such as "--- $name" is only text.
		unknownFlag := strings.Contains(use.Name, hole) && inv.Name != "echo"
		if use.listed.is(risky|writes) || unknownFlag {
			return false
		}
	}
	for name, readValues := range inv.entry.ReadsWith {
		for value := range inv.Values(name) {
			if !slices.Contains(readValues, strings.ToLower(value.Text)) {
				return false
			}
		}
	}
	return inv.codeIsSafe()
}

// codeIsSafe checks the little programs of jq, sed and awk.
func (inv *Invocation) codeIsSafe() bool {
	if inv.entry.UnsafeCode == nil {
		return true
	}
	programs := slices.Collect(inv.valuesOf(code))
	if first := inv.firstOperand(); len(programs) == 0 && first != nil {
		programs = []Word{*first}
	}
	return !slices.ContainsFunc(programs, func(w Word) bool { return !w.Known() || inv.entry.UnsafeCode.MatchString(w.Text) })
}

func (inv *Invocation) allFlagsListed() bool {
	return !slices.ContainsFunc(inv.Flags, func(use FlagUse) bool { return use.listed == nil })
}

func atMost(limit int, operands []Word) bool {
	return len(operands) <= limit && !slices.ContainsFunc(operands, func(w Word) bool { return w.Spread != One })
}

// isFree reports whether a trusted command is a harmless builtin or filter.
func (c *Command) isFree() bool {
	if !c.entry.Builtin && c.entry.Filter == nil {
		return false
	}
	if c.entry.Builtin {
		// Text that the script made up could be the flag that sets a variable.
		madeUp := len(c.Args) > 0 && c.Args[0].computed && c.Args[0].Text[0] == Hole
		return !madeUp || !c.entry.flag("-v").is(assigns)
	}
	limit := *c.entry.Filter
	if c.has(code) {
		limit--
	}
	operands := c.ownOperands()
	for len(operands) > limit && len(operands) > 0 && operands[len(operands)-1].Text == "-" {
		operands = operands[:len(operands)-1]
	}
	return !c.readsFile && !c.valueMaySpread && !c.has(readsFile) && c.hiddenTraits&readsFile == 0 &&
		c.allFlagsListed() && atMost(limit, operands)
}

// passesThrough reports whether a transparent wrapper adds nothing of its own.
func (inv *Invocation) passesThrough() bool {
	return inv.Role() == Transparent && inv.trusted() && inv.allFlagsListed() && !inv.has(readsFile)
}

// isRead reports whether a trusted program and its arguments change nothing.
func (inv *Invocation) isRead() bool {
	if inv.valueMaySpread && inv.entry.Filter != nil {
		return false
	}
	if at := slices.IndexFunc(inv.Flags, func(use FlagUse) bool { return use.listed.is(inert | reads) }); at >= 0 && !inv.Cancels(&inv.Flags[at]) {
		return true
	}
	if limit := inv.entry.MaxOperands; limit != nil && !atMost(*limit, inv.ownOperands()) {
		return false
	}
	switch {
	case len(inv.entry.Commands) > 0 && inv.program.Verbs == nil && inv.firstOperand() != nil && !inv.firstOperand().Known():
		return false
	case inv.entry.Reads != nil:
		return *inv.entry.Reads
	}
	return inv.entry.Filter != nil || len(inv.entry.ReadsWith) > 0 && inv.runs() == nil || inv.program.Verbs.read(inv.Args)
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
	return c.entry != nil && !c.callsBody && (c.entry.Counts || c.has(counts)) &&
		!slices.ContainsFunc(c.Args, func(arg Arg) bool { return !c.has(counts) && (arg.computed || strings.ContainsAny(arg.Text, "[\\")) })
}
