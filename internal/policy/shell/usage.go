package shell

import (
	"math"
	"slices"
	"strings"
)

// A Usage is a command's words with the roles that the table gives them.
// For cp -r a b, that is a to read and b to write into, both with all that lies below.
type Usage struct {
	Uses []WordUse
	// Switches are the acts of the flags that have no value, such as Recursive.
	Switches Act
	// Complete is set if the command does nothing but what its uses say.
	Complete bool
	Listing  Listing
}

// A WordUse is one word and its role.
type WordUse struct {
	Word Word
	Role *WordRole
	// At is the word's index in Args, or AfterAll for one that the table supplies.
	At        int
	IsOperand bool
}

// AfterAll is the place of a word that is not among the arguments.
const AfterAll = math.MaxInt

// usageReader collects a Usage.
type usageReader struct {
	Usage
	*Invocation
	// synopsis is nil if the table has none for the command.
	synopsis *synopsis
	// guess is the role of the words that the table says nothing about.
	guess *WordRole
}

// HasRoles reports whether the table says what the program does with its operands or with a flag in use.
func (inv *Invocation) HasRoles() bool {
	return inv.entry != nil && (inv.entry.Effects != nil || inv.program.cmdletRoles[inv.Name] != nil) ||
		slices.ContainsFunc(inv.Flags, func(use FlagUse) bool { return use.listed != nil && use.listed.role != nil })
}

// Usage gives each of the command's words its role. A wrapper's inner command is left to that command.
func (c *Command) Usage() Usage {
	if c.callsBody {
		return Usage{}
	}
	setsNothing := all(c.Assignments, func(a Assignment) bool { return a.Free })
	if c.Free && !c.HasRoles() {
		return Usage{Complete: setsNothing}
	}
	if c.IsCmdlet() && c.HasRoles() {
		return c.cmdletUsage()
	}
	r := usageReader{Invocation: c.withDashes(), guess: &WordRole{Acts: MayUse}}
	r.synopsis = r.chooseSynopsis()
	isDescribed := r.synopsis != nil && r.entry.Complete && !r.synopsis.Opaque && r.isPlainUse()
	r.Complete = setsNothing && (c.Free || isDescribed)
	for i := range r.Flags {
		r.flag(&r.Flags[i])
	}
	r.operands()
	if s := r.synopsis; s != nil {
		r.Uses, r.Listing = append(r.Uses, s.also...), s.Lists
		for i := 0; s.input != nil && i < len(c.Input); i++ {
			r.add(WordUse{Word: c.Input[i], Role: s.input, At: AfterAll})
		}
	}
	r.readScript()
	return r.Usage
}

// cmdletUsage takes a cmdlet's first word, and those after -Path and its like, for its files. The rest are guessed at.
func (c *Command) cmdletUsage() (usage Usage) {
	found := false
	for i, arg := range c.Args {
		use := WordUse{Word: arg.Word, Role: &WordRole{Acts: MayUse}, At: i, IsOperand: true}
		followsFlag := i > 0 && c.Args[i-1].Part == Flag
		namesPath := followsFlag && containsAny(strings.ToLower(c.Args[i-1].Text), "path", "dest", "recurse", "force")
		if namesPath || !followsFlag && !found {
			use.Role = c.program.cmdletRoles[c.Name]
		}
		if arg.Part != Flag {
			usage.Uses, found = append(usage.Uses, use), found || use.Role.Acts != MayUse
		}
	}
	return usage
}

// withDashes reads tar czf a.tgz as tar -c -z -f a.tgz. A word such as @file names a file of arguments instead.
func (inv *Invocation) withDashes() *Invocation {
	if inv.program == nil || !inv.program.BundlesFlags || len(inv.Args) == 0 || inv.Args[0].Part != Operand ||
		!inv.Args[0].Known() || strings.HasPrefix(inv.Args[0].Text, "@") {
		return inv
	}
	var words []Word
	rest := inv.Args[1:]
	for _, letter := range inv.Args[0].Text {
		name := "-" + string(letter)
		if words = append(words, Literal(name)); inv.entry.flag(name).is(takesValue) && len(rest) > 0 {
			words, rest = append(words, rest[0].Word), rest[1:]
		}
	}
	for _, arg := range rest {
		words = append(words, arg.Word)
	}
	dashed := &Invocation{Program: inv.Program, Name: inv.Name, Bare: inv.Bare, program: inv.program, entry: inv.entry}
	(&argSorter{Invocation: dashed, words: words}).sort()
	return dashed
}

func (inv *Invocation) chooseSynopsis() *synopsis {
	if inv.entry == nil {
		return nil
	}
	for _, s := range inv.entry.Effects {
		fitsCount := s.MaxOperands == nil || atMost(*s.MaxOperands, inv.ownOperands())
		if fitsCount && (s.With == nil || inv.hasOneOf(s)) && !inv.hasFlag(s.Unless...) {
			return s
		}
	}
	return nil
}

// hasOneOf reports whether a flag that a synopsis needs is given, in a place where it counts.
func (inv *Invocation) hasOneOf(s *synopsis) bool {
	return slices.ContainsFunc(inv.Flags, func(use FlagUse) bool {
		return slices.ContainsFunc(s.With, use.Is) && (!s.Leading || operandsOf(inv.Args[:use.At]) == nil)
	})
}

// isPlainUse reports whether the program is surely the table's, and all its flags are in sight and understood.
func (inv *Invocation) isPlainUse() bool {
	understood := func(use FlagUse) bool {
		return use.listed != nil && (!use.listed.is(risky|runsScript|execs) || use.listed.role != nil)
	}
	mayBeAnyFlag := func(arg Arg) bool { return arg.AsFlag.Has(Computed) && arg.shape == "" }
	return inv.Bare == inv.Name && all(inv.Flags, understood) && !inv.MayHideRiskyFlag() &&
		!slices.ContainsFunc(inv.Args, mayBeAnyFlag)
}

func (r *usageReader) add(use WordUse) {
	if use.Role.Acts != 0 || use.Role.Forms != nil {
		r.Uses = append(r.Uses, use)
	}
}

func (r *usageReader) flag(use *FlagUse) {
	var role *WordRole
	if use.listed != nil {
		role = use.listed.role
	}
	if r.synopsis != nil && r.synopsis.values[use.listed] != nil {
		role = r.synopsis.values[use.listed]
	}
	if role != nil && role.Acts.Has(Opaque) {
		r.Complete = false
	}
	values := use.Values
	switch {
	case use.listed.is(runsScript|execs) && role == nil:
		return
	case role == nil && use.listed != nil && r.synopsis != nil:
		return
	case role == nil:
		role = r.guess
	case len(values) == 0:
		if r.Switches |= role.Acts; role.Forms != nil {
			// A form for the empty word says what the flag does by default.
			values = []Word{{}}
		}
	case role.Acts.Has(FirstOfPair):
		values = values[:1]
	case use.listed.is(takesPair):
		// In jq --rawfile name file, the first word is a name.
		values = values[len(values)-1:]
	}
	for _, value := range values {
		r.add(WordUse{Word: value.SplitLike(r.Args[use.End-1].Word), Role: role, At: use.At})
	}
}

func (r *usageReader) operands() {
	end := len(r.Args)
	if r.InnerIsCommand() {
		end = r.InnerAt
	}
	var possible, certain []int
	for i := r.operandsAt; i < end; i++ {
		if i > 0 && r.isEmptySuffix(i-1) && r.hasFlag("-n") {
			// To GNU sed the empty word is the script, so this is a file, which -n empties.
			r.add(WordUse{Word: r.Args[i].Word, Role: &WordRole{Acts: WritesFile}, At: i, IsOperand: true})
		}
		if r.IsOperator(r.Args[i].Word) || r.isEmptySuffix(i) {
			continue
		}
		// To find, an operand after its tests is a mistake.
		if r.Args[i].MayBeOperand() || r.Args[i].spills && r.entry.reachableTraits()&execs == 0 {
			possible = append(possible, i)
		}
		if r.Args[i].Part == Operand {
			certain = append(certain, i)
		}
	}
	if r.synopsis == nil {
		for _, at := range certain {
			r.add(WordUse{Word: r.Args[at].Word, Role: r.guess, At: at, IsOperand: true})
		}
		return
	}
	if r.assignRoles(possible); len(certain) < len(possible) {
		// A word after a flag that the table lacks may be that flag's value, which moves the others up.
		r.assignRoles(certain)
	}
}

// isEmptySuffix reports whether an argument is the empty word after -i, which BSD sed needs.
func (inv *Invocation) isEmptySuffix(at int) bool {
	if inv.Args[at].Text != "" || at == 0 || inv.entry.language() != sedCode {
		return false
	}
	inPlace := inv.use("-i")
	return inPlace != nil && inPlace.End == at && inPlace.Values == nil
}

// assignRoles gives the operands at some indexes the roles of the synopsis.
func (r *usageReader) assignRoles(operands []int) {
	roles, repeats := r.synopsis.roles, r.synopsis.repeats
	if r.has(code) && len(roles) > 0 && repeats != 0 {
		// A flag such as grep -e has given what the first operand would.
		roles, repeats = roles[1:], max(repeats-1, -1)
	}
	words := make([]WordUse, 0, len(operands)+1)
	for _, at := range operands {
		words = append(words, WordUse{Word: r.Args[at].Word, At: at, IsOperand: true})
	}
	namesOperands := func(use WordUse) bool { return use.Role.Acts.Has(NamesOperands) }
	if r.Switches.Has(NamesOperands) || slices.ContainsFunc(r.Uses, namesOperands) {
		words = append(words, WordUse{Word: computedWord("the names in a file", Any), At: AfterAll, IsOperand: true})
	}
	if r.synopsis.Default != "" && len(words) < len(roles) {
		words = append(words, WordUse{Word: Literal(r.synopsis.Default), At: AfterAll, IsOperand: true})
	}
	for i, use := range words {
		first, last := rolesAt(i, len(words), len(roles), repeats, use.Word.mayBeSeveral())
		if first >= len(roles) {
			use.Role, r.Complete = r.guess, false
			r.add(use)
		}
		for _, use.Role = range roles[min(first, len(roles)):min(last+1, len(roles))] {
			r.add(use)
		}
	}
}

// rolesAt returns the first and the last role of an operand. They differ for a word that may become
// several, as in cp *.txt, which both reads and writes files of that shape.
func rolesAt(operand, operands, roles, repeats int, several bool) (first, last int) {
	fromEnd := roles - (operands - operand)
	switch {
	case repeats < 0 || operand < repeats:
		if several {
			return operand, roles - 1
		}
		return operand, operand
	case operand > repeats && fromEnd > repeats:
		if several {
			return repeats, fromEnd
		}
		return fromEnd, fromEnd
	case several && operand == operands-1:
		return repeats, roles - 1
	}
	return repeats, repeats
}

// mayBeSeveral takes a variable from the environment for one word, as allows do.
func (w Word) mayBeSeveral() bool {
	return (w.Spread == Each || w.Splits()) && !w.Source().Only(Environment|Digits|Arithmetic)
}

// readScript adds the files that the command's script opens, if it has one for sed or awk.
func (r *usageReader) readScript() {
	var pieces []Word
	for _, use := range r.Uses {
		if use.Role.Acts.Has(sedCode | awkCode) {
			pieces = append(pieces, use.Word)
		}
	}
	if pieces == nil {
		r.Complete = r.Complete && r.codeIsSafe()
		return
	}
	found := readCode(r.entry.language(), pieces)
	if found.opaque {
		r.Complete = false
		r.add(WordUse{Word: join(pieces, "\n"), Role: &WordRole{Acts: RunsCode}, At: AfterAll})
	}
	r.addOpened(found.reads, ReadsFile)
	r.addOpened(found.writes, WritesFile)
}

func (r *usageReader) addOpened(names []string, act Act) {
	for _, name := range names {
		word := Literal(name)
		if strings.Contains(name, hole) {
			word = Word{Text: name, shown: strings.ReplaceAll(name, hole, "…")}
		}
		r.add(WordUse{Word: word, Role: &WordRole{Acts: act}, At: AfterAll})
	}
}
