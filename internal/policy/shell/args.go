package shell

import (
	"slices"
	"strings"
)

// An argSorter reads arguments the way their program would.
type argSorter struct {
	*Invocation
	words []Word
	// operands counts the certain operands: all of them, and those after the subcommand.
	operands, own int
	flagsEnded    bool
	// endUnsure is set where the flags may go on although they seem to have ended.
	endUnsure bool
	verbSeen  bool
	// valuesOnly is set once a flag follows the verb of a program like az.
	valuesOnly bool
}

func (s *argSorter) sort() {
	flags := 0
	for i := range s.words {
		if strings.HasPrefix(s.words[i].Text, "-") {
			flags++
		}
	}
	s.Args, s.Flags = make([]Arg, 0, len(s.words)), make([]FlagUse, 0, flags)
	s.InnerAt = len(s.words)
	for len(s.Args) < len(s.words) {
		word := s.words[len(s.Args)]
		switch {
		case s.isFlag(word.Text):
			s.valuesOnly = s.valuesOnly || s.verbSeen
			s.flag(word)
			// A flag of the command's own ends the search for its verb too.
			s.valuesOnly = s.valuesOnly || s.operands > 1 && s.program != nil && s.program.ValuesFollowFlags && !s.Flags[len(s.Flags)-1].Listed()
		case s.valuesOnly:
			s.add(Value)
		case s.IsCLI() && s.own == 0 && len(s.entry.Commands) > 0 && (word.Text == "" || word.Text == "-" || slices.Contains(s.program.Ignored, word.Text)):
			// A CLI may step over these when it looks for the subcommand.
			s.add(ValueOrOperand)
		default:
			s.operand(word)
		}
	}
}

// add takes the next word as the given part.
func (s *argSorter) add(part Part) Word {
	word := s.words[len(s.Args)]
	arg := Arg{Word: word, Part: part, AsFlag: s.asFlag(word, part)}
	if part == Value {
		s.valueMaySpread = s.valueMaySpread || word.computed && word.Spread != One
		arg.Spread, arg.split = One, word.Splits()
	}
	s.Args = append(s.Args, arg)
	s.noteHiddenFlags(&arg)
	return arg.Word
}

func (s *argSorter) isShell() bool { return s.runs() != nil && s.runs().As == asShell }

func (s *argSorter) isFlag(text string) bool {
	switch {
	case s.flagsEnded || text == "":
		return false
	case text == "-":
		return s.entry.flag("-") != nil || s.isShell()
	}
	return text[0] == '-' || text[0] == '+' && len(text) > 1 && s.isShell()
}

func (s *argSorter) nextIsWord() bool {
	return len(s.Args) < len(s.words) && !s.isFlag(s.words[len(s.Args)].Text)
}

func (s *argSorter) operand(word Word) {
	at := len(s.Args)
	s.add(Operand)
	s.operands++
	if s.InnerAt < at || s.descend(word) {
		return
	}
	if s.program != nil && s.program.ValuesFollowFlags {
		s.verbSeen = s.IsVerb(word.Text)
	}
	runs := s.runs()
	if runs != nil && runs.Assignments && isAssignment(word.Text) {
		return
	}
	s.own++
	switch {
	case runs != nil && runs.As != asFlags:
		if s.own > runs.Skip {
			s.InnerAt, s.flagsEnded = at, true
		}
	case s.entry != nil && s.entry.FlagsFirst && len(s.entry.Commands) == 0:
		s.flagsEnded = true
	case s.entry != nil && s.entry.FlagsFirst && s.own == 1:
		// The program's flags mean something else after a subcommand that we do not know.
		s.entry, s.operandsAt = &entry{parent: s.entry}, len(s.Args)
	}
}

// descend moves to the subcommand that the word just taken names, if it does.
func (s *argSorter) descend(word Word) bool {
	if s.entry == nil || s.own > 0 || len(s.entry.Commands) == 0 {
		return false
	}
	name := strings.ToLower(word.Text)
	sub := s.entry.Commands[name]
	if sub != nil {
		s.entry, s.operandsAt = sub, len(s.Args)
		if slices.Contains(sub.Also, name) {
			s.Args[len(s.Args)-1].AliasOf = sub.name
		}
		s.verbSeen = s.program.ValuesFollowFlags && s.IsVerb(word.Text)
	}
	return sub != nil
}

func (s *argSorter) flag(word Word) {
	at, first := len(s.Args), len(s.Flags)
	s.add(Flag)
	name, _, attached := strings.Cut(word.Text, "=")
	wordFlags := s.program != nil && s.program.WordFlags
	switch {
	case word.Text == "--" || word.Text == "-":
		s.flagsEnded = word.Text == "--" && !wordFlags || s.isShell()
		// A flag that the table does not list may take the dashes as its value.
		s.endUnsure = s.flagsEnded && first > 0 && s.runs() == nil && s.mayTakeValue(&s.Flags[first-1], at)
		s.Flags = append(s.Flags, FlagUse{Name: word.Text, listed: s.listedOrPlain(word.Text)})
	case strings.HasPrefix(name, "--"), wordFlags, len(name) > 2 && s.entry.flag(name) != nil:
		s.longFlag(word, name, attached)
	case isNumber(word.Text[1:]):
		s.Flags = append(s.Flags, FlagUse{Name: word.Text, listed: s.listedOrPlain(word.Text)})
		s.takeValues()
	default:
		s.cluster(word)
	}
	for i := first; i < len(s.Flags); i++ {
		s.Flags[i].Spelled, s.Flags[i].At, s.Flags[i].End = name, at, len(s.Args)
	}
	s.noteUnknownNames(word, s.Flags[first:])
}

// mayTakeValue reports whether an unlisted flag stands right before an argument, with no value of its own.
func (s *argSorter) mayTakeValue(use *FlagUse, at int) bool {
	return use.listed == nil && use.At == at-1 && !strings.Contains(s.words[use.At].Text, "=")
}

// listedOrPlain serves flags such as "--" and "-20", which are known to take no value.
func (s *argSorter) listedOrPlain(name string) *flag {
	if listed := s.entry.flag(name); listed != nil {
		return listed
	}
	return &flag{names: []string{name}}
}

func (s *argSorter) longFlag(word Word, name string, attached bool) {
	use := FlagUse{Name: name, listed: s.entry.flag(name)}
	if use.listed == nil && s.program != nil {
		switch {
		case s.program.WordFlags && strings.HasPrefix(name, "--"):
			// Go's flag package takes one dash or two.
			use.Name = name[1:]
			use.listed = s.entry.flag(use.Name)
		case name != strings.ToLower(name):
			use.listed = s.entry.flag(strings.ToLower(name))
		case s.program.Abbreviates && len(name) > 2:
			use.listed = s.entry.abbreviated(name)
		}
	}
	if attached && !strings.Contains(name, hole) {
		use.Values = []Word{word.from(len(name) + 1).single()}
	}
	s.Flags = append(s.Flags, use)
	if !attached {
		s.takeValues()
	}
}

func (s *argSorter) cluster(word Word) {
	var seen [256]bool
	sure := true
	for i := 1; i < len(word.Text); i++ {
		letter := word.Text[i]
		if letter == Hole {
			s.Flags = append(s.Flags, FlagUse{Name: "-" + hole})
			s.takeUnsure()
			return
		}
		if seen[letter] {
			continue
		}
		seen[letter] = true
		name := word.Text[:2]
		if i > 1 || name[0] == '+' {
			name = "-" + word.Text[i:i+1]
		}
		s.Flags = append(s.Flags, FlagUse{Name: name, listed: s.entry.flag(name)})
		use, rest := &s.Flags[len(s.Flags)-1], word.from(i+1).single()
		sure = sure && use.listed != nil
		switch {
		case rest.Text == "" && !sure && use.listed.is(takesWords):
			// This letter may be the value of an unlisted one before it.
			s.takeUnsure()
		case rest.Text == "" || s.isShell() && use.listed.is(takesWords):
			// A shell takes the value of -o from the next word, even inside a cluster.
			s.takeValues()
		case rest.Text[0] == '=':
			use.Values = []Word{rest.from(1)}
			return
		case use.listed.is(takesWords | takesOptional):
			use.Values = []Word{rest}
			return
		case use.listed == nil && i == 1:
			use.Values, use.Unsure = []Word{rest}, true
		}
	}
}

// takeValues gives the latest flag the words that follow it.
func (s *argSorter) takeValues() {
	use := &s.Flags[len(s.Flags)-1]
	take := func() {
		use.Values = append(use.Values, s.add(Value))
	}
	more := func() bool { return len(s.Args) < len(s.words) }
	followFlags := s.program != nil && s.program.ValuesFollowFlags
	switch {
	case use.listed.is(execs):
		for more() && !endsExec(use.Values) {
			take()
			// A computed word may be the ";" that ends the command.
			s.endUnsure = s.endUnsure || use.Values[len(use.Values)-1].start().Has(Computed)
		}
	case use.listed.is(takesValues):
		for s.nextIsWord() {
			take()
		}
	case use.listed.is(takesValue | takesPair):
		if more() && (!followFlags || s.nextIsWord()) {
			take()
		}
		if more() && use.listed.is(takesPair) {
			take()
		}
	case use.listed != nil || !s.nextIsWord():
	case followFlags && (s.operands > 1 || s.entry.parent != nil && len(s.entry.Commands) == 0):
		take()
	default:
		s.takeUnsure()
	}
}

// takeUnsure gives the latest flag the next word, which may be an operand instead.
func (s *argSorter) takeUnsure() {
	if use := &s.Flags[len(s.Flags)-1]; s.nextIsWord() {
		use.Unsure, use.Values = true, []Word{s.add(ValueOrOperand)}
		s.descend(use.Values[0])
	}
}

// endsExec reports whether words end the command of find -exec.
func endsExec(words []Word) bool {
	n := len(words)
	return n > 0 && words[n-1].Text == ";" || n > 1 && words[n-1].Text == "+" && words[n-2].Text == "{}"
}

func isNumber(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// isAssignment follows env and sudo, which take any name before an equals sign.
func isAssignment(text string) bool {
	name, _, found := strings.Cut(text, "=")
	return found && name != "" && !strings.Contains(name, hole)
}
