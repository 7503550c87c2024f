package shell

import (
	"fmt"
	"slices"
	"strings"
)

// A flag is one line of the table: spellings and traits.
type flag struct {
	names  []string
	traits trait
	// global marks a flag of the program itself, not of a subcommand.
	global bool
	// role says what is done with the value, or is nil if the table does not. roleName is how the table spells it.
	role     *WordRole
	roleName string
}

// A trait is a set of facts about a flag. docs/programs.md explains each.
type trait uint32

const (
	takesValue trait = 1 << iota
	takesOptional
	takesValues
	takesPair
	risky
	writes
	reads
	readsFile
	content
	code
	counts
	assigns
	runsScript
	splits
	execs
	placeholder
	commandString
	scriptOnStdin
	direct
	inert
	asOperand
	secret

	takesWords = takesValue | takesValues | takesPair
)

// traitNames spells the traits, in the order of their bits.
var traitNames = strings.Fields(`value optional values pair risky writes reads file content code counts assigns
	script split exec placeholder command stdin direct inert operand secret`)

func parseFlag(line string) (*flag, error) {
	f := &flag{}
	for word := range strings.FieldsSeq(line) {
		if word[0] == '-' {
			f.names = append(f.names, word)
		} else if word[0] == '=' {
			f.roleName = word[1:]
		} else if bit := slices.Index(traitNames, word); bit >= 0 {
			f.traits |= 1 << bit
		} else {
			return nil, fmt.Errorf("flag %q: %q is not a trait", line, word)
		}
	}
	arity := f.traits & (takesWords | takesOptional)
	switch {
	case len(f.names) == 0:
		return nil, fmt.Errorf("flag %q has no spelling", line)
	case arity&(arity-1) != 0:
		return nil, fmt.Errorf("flag %q takes its value in two ways", line)
	case arity == 0 && f.is(content|code|assigns|runsScript|splits|placeholder|asOperand):
		return nil, fmt.Errorf("flag %q describes a value but takes none", line)
	}
	return f, nil
}

// is reports whether the flag has any of the traits. An unlisted flag has none.
func (f *flag) is(traits trait) bool { return f != nil && f.traits&traits != 0 }

// A FlagUse is one flag in an Invocation. A cluster such as -rf gives one for each letter.
type FlagUse struct {
	// Name is the flag as written, such as "-r" or "--force"; it may hold a Hole.
	Name string
	// Spelled is the whole word up to any "=", such as "-rf".
	Spelled string
	Values  []Word
	// Unsure marks Values that may not belong to the flag, which is not listed.
	Unsure bool
	// The flag and its values are Args[At:End].
	At, End int

	listed *flag
	// parameter marks a cmdlet's flag, which may be cut short and is in any letter case.
	parameter bool
}

// Names returns every spelling of the flag.
func (u *FlagUse) Names() []string {
	if u.listed == nil {
		return []string{u.Name}
	}
	return u.listed.names
}

// Is reports whether name spells this flag. Case matters only in short flags.
func (u *FlagUse) Is(name string) bool {
	if shorter := min(len(name), len(u.Name)); u.parameter && shorter > 1 && len(name) > 2 {
		return strings.EqualFold(name[:shorter], u.Name[:shorter])
	}
	same := func(other string) bool {
		return len(other) == len(name) && (other == name || len(name) > 2 && strings.EqualFold(other, name))
	}
	return same(u.Name) || u.listed != nil && slices.ContainsFunc(u.listed.names, same)
}

// Risky reports whether an allow rule has to name the flag.
func (u *FlagUse) Risky() bool { return u.listed.is(risky) }

// Global reports whether the flag belongs to the program, not to a subcommand.
func (u *FlagUse) Global() bool { return u.listed != nil && u.listed.global }

// Listed reports whether the table knows the flag.
func (u *FlagUse) Listed() bool { return u.listed != nil }

// TakesList reports whether the flag takes every word up to the next flag.
func (u *FlagUse) TakesList() bool { return u.listed.is(takesValues | execs) }

// CarriesContent reports whether the value is what the program acts on.
func (u *FlagUse) CarriesContent() bool { return u.listed.is(content | code) }

// TakesValue reports whether the table says that the flag needs a value, attached or as the next word.
func (u *FlagUse) TakesValue() bool { return u.listed.is(takesValue | takesValues) }

// GivesOperand reports whether the value does what an operand would, as with curl --url.
func (u *FlagUse) GivesOperand() bool { return u.listed.is(asOperand | readsFile) }

func (u *FlagUse) changesFolder() bool {
	return u.listed != nil && u.listed.role != nil && u.listed.role.Acts.Has(ChangesFolder)
}
