package shell

import (
	"cmp"
	"slices"
	"strings"
)

// An Invocation is a program and its arguments, sorted into flags, values and operands.
type Invocation struct {
	Program Word
	// Name is the program's base name in lower case, without .exe or .cmd. It
	// is empty if that is not known.
	Name string
	// Bare is the program's exact name if it is a bare name or lies in a
	// system folder, and otherwise empty.
	Bare  string
	Args  []Arg
	Flags []FlagUse
	// InnerAt is where a wrapper's inner command starts in Args, or len(Args).
	InnerAt int

	program *program
	// entry is the deepest subcommand found, or the program's own entry.
	entry *entry
	// operandsAt is the index in Args after that subcommand.
	operandsAt int
	// valueMaySpread is set if text that the script obtains could turn a flag's value into further words.
	valueMaySpread bool
	// hiddenTraits are those of the flags that unknown words may turn out to be.
	hiddenTraits trait
}

// An Arg is an argument and the part that it plays.
type Arg struct {
	Word
	Part Part
	// AliasOf is the usual name of a subcommand that is given by another one.
	AliasOf string
	// AsFlag says where text could come from that turns the argument, or a piece split from it, into a flag.
	AsFlag Source
	// spills is set for a flag's value that may be several words, of which the others are operands.
	spills bool
}

// A Part is what an argument is to its program.
type Part uint8

// The parts.
const (
	Operand Part = iota
	Flag
	Value
	// ValueOrOperand follows a flag that the table does not list.
	ValueOrOperand
)

// Describe sorts the words of a command, which must not be empty.
func (t *Table) Describe(words []Word) Invocation { return t.describe(words, inBash) }

func (t *Table) describe(words []Word, in dialect) Invocation {
	inv := Invocation{Program: words[0]}
	if words[0].Spread != Any {
		inv.Name = BaseName(words[0].Text)
	}
	folder, base, isPath := cutLast(words[0].Text, '/')
	if words[0].Known() && (!isPath || slices.Contains(t.systemFolders, folder)) {
		inv.Bare = base
	}
	inv.program = t.program(inv.Name)
	if inv.program == nil && in != inBash && t.powerShell.isCmdlet(words[0].Text) {
		inv.program = t.powerShell.cmdlet
	}
	if inv.program != nil {
		inv.entry = &inv.program.entry
	}
	sorter := argSorter{Invocation: &inv, words: words[1:]}
	sorter.sort()
	for i := range inv.Flags {
		inv.Flags[i].parameter = inv.IsCmdlet()
	}
	return inv
}

// BaseName reduces a program's path to the name that rules match. It is empty
// if the name has a Hole.
func BaseName(path string) string {
	name := strings.ToLower(path[max(strings.LastIndexByte(path, '/'), strings.LastIndexByte(path, '\\'))+1:])
	if strings.Contains(name, hole) {
		return ""
	}
	for _, extension := range [...]string{".exe", ".cmd"} {
		if stem, ok := strings.CutSuffix(name, extension); ok && stem != "" {
			return stem
		}
	}
	return name
}

// HasProgram is false for assignments and redirections that stand alone.
func (inv *Invocation) HasProgram() bool { return inv.Program.Text != "" || len(inv.Args) > 0 }

// ProgramUnknown reports whether any program could run here.
func (inv *Invocation) ProgramUnknown() bool { return inv.Name == "" && !inv.Program.Known() }

// IsCLI reports whether the table lists the program as one with subcommands.
func (inv *Invocation) IsCLI() bool { return inv.program != nil && inv.program.CLI }

// IsCmdlet reports whether the words were read as one of PowerShell's own commands.
func (inv *Invocation) IsCmdlet() bool { return inv.program != nil && inv.program.isCmdlet }

// UsesCloudIdentity reports whether the program acts with the agent's cloud rights.
func (inv *Invocation) UsesCloudIdentity() bool { return inv.program != nil && inv.program.Cloud }

// ChangesItsFolder reports whether the command may change files that it does not name, in the folder that it runs in.
func (c *Command) ChangesItsFolder() bool {
	return c.program != nil && c.program.ChangesItsFolder && !c.Reads
}

// TakesData reports whether the arguments are only text or names.
func (inv *Invocation) TakesData() bool { return inv.entry != nil && inv.entry.Data }

// TakesURLs reports whether the operands are URLs, also where they have no scheme.
func (inv *Invocation) TakesURLs() bool { return inv.program != nil && inv.program.URLs }

// TakesSQL reports whether the program is a database client that is given SQL in its arguments.
func (inv *Invocation) TakesSQL() bool { return inv.program != nil && inv.program.SQL != "" }

// TalksToPostgres reports whether that SQL is known to be PostgreSQL's.
func (inv *Invocation) TalksToPostgres() bool {
	return inv.program != nil && inv.program.SQL == "postgres"
}

// ActsOnEachOperand reports whether each operand is a job of its own, as for rm.
func (inv *Invocation) ActsOnEachOperand() bool { return inv.entry != nil && inv.entry.EachOperand }

// RunsScriptFile reports whether an interpreter's first argument names a script, which gets the other arguments.
func (inv *Invocation) RunsScriptFile() bool {
	if inv.entry == nil || len(inv.Args) == 0 || inv.Args[0].Part != Operand {
		return false
	}
	if runs := inv.runs(); runs != nil {
		return runs.As == asShell
	}
	return inv.entry.FlagsFirst && !inv.TakesData() && !inv.IsCLI()
}

// IsOperator reports whether a word joins the tests of a program such as find, and so names no file.
func (inv *Invocation) IsOperator(word Word) bool {
	return isOneOf(word.Text, "(", ")", "!", ",") && inv.entry.reachableTraits()&execs != 0
}

// Role returns the wrapper's role, or "" for any other command.
func (inv *Invocation) Role() Role {
	if runs := inv.runs(); runs != nil {
		return runs.Role
	}
	return ""
}

// InnerIsScript reports whether the word at InnerAt is parsed as shell again.
func (inv *Invocation) InnerIsScript() bool {
	runs := inv.runs()
	return runs != nil && (runs.As == asJoined || runs.As == asFirst || inv.has(commandString))
}

// InnerIsCommand reports whether the words from InnerAt on are a command or a script.
func (inv *Invocation) InnerIsCommand() bool {
	return inv.InnerAt < len(inv.Args) && (inv.InnerIsScript() || inv.runs().As == asArgv)
}

func (inv *Invocation) runs() *wrapper {
	if inv.entry == nil {
		return nil
	}
	return inv.entry.Runs
}

// IsVerb reports whether the table lists word as a verb of this program.
func (inv *Invocation) IsVerb(word string) bool {
	return inv.program != nil && inv.program.Verbs.has(word)
}

// HasNouns reports whether the table lists synonyms for the program's operands.
func (inv *Invocation) HasNouns() bool { return inv.program != nil && len(inv.program.nouns) > 0 }

// Noun returns the usual spelling of a lower-case operand such as kubectl's "ns".
func (inv *Invocation) Noun(word string) (string, bool) {
	if inv.program == nil {
		return "", false
	}
	noun, ok := inv.program.nouns[word]
	return noun, ok
}

// Synonyms returns the groups of subcommands that do the same.
func (inv *Invocation) Synonyms() [][]string {
	if inv.program == nil {
		return nil
	}
	return inv.program.Synonyms
}

// Values returns the values of every use of the named flags.
func (inv *Invocation) Values(names ...string) (values []Word) {
	for _, use := range inv.Flags {
		if slices.ContainsFunc(names, use.Is) {
			values = append(values, use.Values...)
		}
	}
	return values
}

// valuesOf returns the values of the flags that have any of the traits.
func (inv *Invocation) valuesOf(traits trait) (values []Word) {
	for _, use := range inv.Flags {
		if use.listed.is(traits) {
			values = append(values, use.Values...)
		}
	}
	return values
}

// hasFlag reports whether any of the named flags is given.
func (inv *Invocation) hasFlag(names ...string) bool {
	return slices.ContainsFunc(inv.Flags, func(use FlagUse) bool { return slices.ContainsFunc(names, use.Is) })
}

// Operands returns the words that are or may be operands, subcommands included.
func (inv *Invocation) Operands() []Word { return operandsOf(inv.Args) }

// ownOperands leaves the listed subcommands out.
func (inv *Invocation) ownOperands() []Word { return operandsOf(inv.Args[inv.operandsAt:]) }

// firstOperand returns the first of ownOperands, if there is one.
func (inv *Invocation) firstOperand() []Word {
	operands := inv.ownOperands()
	return operands[:min(1, len(operands))]
}

// MayBeOperand is also true for a word after a flag that the table does not list.
func (a *Arg) MayBeOperand() bool { return a.Part == Operand || a.Part == ValueOrOperand }

func operandsOf(args []Arg) (words []Word) {
	for i := range args {
		if args[i].MayBeOperand() {
			words = append(words, args[i].Word)
		}
	}
	return words
}

// has reports whether any flag in use has any of the traits.
func (inv *Invocation) has(traits trait) bool {
	return slices.ContainsFunc(inv.Flags, func(use FlagUse) bool { return use.listed.is(traits) })
}

// Cancels reports whether some flag switches the given one off, as --no-list and --check=false do.
func (inv *Invocation) Cancels(flag *FlagUse) bool {
	for _, use := range inv.Flags {
		if name, negated := strings.CutPrefix(use.Name, "--no-"); negated && flag.Is("--"+name) {
			return true
		}
		hasAttachedValue := use.End == use.At+1 && len(use.Values) == 1 && !use.Unsure
		if hasAttachedValue && !use.listed.is(takesWords) && flag.Is(use.Name) &&
			isOneOf(strings.ToLower(use.Values[0].Text), "false", "f", "0", "no", "none", "off") {
			return true
		}
	}
	return false
}

// NamesAction reports whether a word is one of the program's verbs or first subcommands.
func (inv *Invocation) NamesAction(word string) bool {
	return inv.IsVerb(word) || inv.program != nil && inv.program.Verbs == nil && inv.program.Commands[word] != nil
}

// ActsOtherwise reports whether the command's subcommands and verb are known, and none is this word.
func (inv *Invocation) ActsOtherwise(word string) bool {
	for i, arg := range inv.Args {
		switch {
		case arg.Splits() && arg.AsFlag.Has(Computed):
			return false
		case arg.Part == Flag || arg.Part == Value:
		case !arg.Known() || strings.EqualFold(arg.Text, word) || arg.AliasOf == word:
			return false
		case arg.Part == ValueOrOperand:
		case inv.IsVerb(arg.Text), i+1 == inv.operandsAt && inv.entry.isLastSubcommand() && inv.program.Verbs == nil:
			return true
		}
	}
	return false
}

// Governs reports whether the command changes what agents may do.
func (inv *Invocation) Governs() bool { return inv.entry != nil && inv.entry.Governs }

// IsBuiltin reports whether the program is a harmless builtin.
func (inv *Invocation) IsBuiltin() bool { return inv.entry != nil && inv.entry.Builtin }

// AllKnown reports whether no argument has a hole.
func (inv *Invocation) AllKnown() bool {
	for i := range inv.Args {
		if inv.Args[i].shown != "" {
			return false
		}
	}
	return true
}

// TakesAssignments reports whether NAME=value operands set variables for the inner command.
func (inv *Invocation) TakesAssignments() bool { return inv.runs() != nil && inv.runs().Assignments }

// SubcommandUnknown reports whether an unknown word stands where a subcommand may.
func (inv *Invocation) SubcommandUnknown() bool {
	mayBeSubcommand := func(arg Arg) bool { return !arg.Known() && (arg.MayBeOperand() || arg.Splits()) }
	return inv.IsCLI() && !inv.entry.isLastSubcommand() && slices.ContainsFunc(inv.Args, mayBeSubcommand)
}

// SubcommandEnd is the index in Args after the last subcommand that the table lists.
func (inv *Invocation) SubcommandEnd() int { return inv.operandsAt }

// Argv returns the words, with the program reduced to its Name where that is known.
func (inv *Invocation) Argv() []string {
	argv := []string{cmp.Or(inv.Name, inv.Program.Shown())}
	for _, arg := range inv.Args {
		argv = append(argv, arg.Shown())
	}
	return argv
}
