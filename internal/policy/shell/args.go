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
	s.Args = make([]Arg, 0, len(s.words))
	s.InnerAt = len(s.words)
	flags := 0
	for i := range s.words {
		if strings.HasPrefix(s.words[i].Text, "-") {
			flags++
		}
	}
	s.Flags = slices.Grow(s.Flags, flags)
	for s.more() {
		switch word := s.words[len(s.Args)]; {
		case s.isFlag(word.Text):
			s.valuesOnly = s.valuesOnly || s.verbSeen
			s.flag(word)
			// A flag of the command's own ends the search for its verb too.
			if s.valuesFollowFlags() && s.operands > 1 && !s.latestFlag().Listed() {
				s.valuesOnly = true
			}
		case s.valuesOnly:
			s.add(Value)
		case s.mayStepOver(word.Text):
			s.add(ValueOrOperand)
		default:
			s.operand(word)
		}
	}
}

func (s *argSorter) more() bool { return len(s.Args) < len(s.words) }

func (s *argSorter) latestFlag() *FlagUse { return &s.Flags[len(s.Flags)-1] }

func (s *argSorter) valuesFollowFlags() bool { return s.program != nil && s.program.ValuesFollowFlags }

// mayStepOver reports whether a CLI may pass over a word in search of its subcommand, as in "gcloud beta sql".
func (s *argSorter) mayStepOver(text string) bool {
	seeksSubcommand := s.IsCLI() && s.own == 0 && len(s.entry.Commands) > 0
	return seeksSubcommand && (text == "" || text == "-" || slices.Contains(s.program.Ignored, text))
}

// add takes the next word as the given part.
func (s *argSorter) add(part Part) Word {
	word := s.words[len(s.Args)]
	arg := Arg{Word: word, Part: part, AsFlag: s.asFlag(word, part)}
	arg.spills = part == Value && word.mayBeSeveral() || part == Flag && word.mayBeSeveral() && word.Splits()
	if part == Value {
		s.valueMaySpread = s.valueMaySpread || word.obtained && word.Spread != One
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

func (s *argSorter) nextIsWord() bool { return s.more() && !s.isFlag(s.words[len(s.Args)].Text) }

func (s *argSorter) operand(word Word) {
	at := len(s.Args)
	s.add(Operand)
	s.operands++
	if s.InnerAt < at || s.descend(word) {
		return
	}
	if s.valuesFollowFlags() {
		s.verbSeen = s.IsVerb(word.Text)
	}
	if s.TakesAssignments() && isAssignment(word.Text) {
		return
	}
	s.own++
	switch runs := s.runs(); {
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
	if sub == nil {
		return false
	}
	s.entry, s.operandsAt = sub, len(s.Args)
	if name != sub.name {
		s.Args[len(s.Args)-1].AliasOf = sub.name
	}
	s.verbSeen = s.program.ValuesFollowFlags && s.IsVerb(word.Text)
	return true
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

// cluster takes a word such as -rf or -n5, in which each letter is a flag until one takes the rest as its value.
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
		name := "-" + word.Text[i:i+1]
		s.Flags = append(s.Flags, FlagUse{Name: name, listed: s.entry.flag(name)})
		use, rest := s.latestFlag(), word.from(i+1).single()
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
	use := s.latestFlag()
	take := func() { use.Values = append(use.Values, s.add(Value)) }
	switch {
	case use.listed.is(execs):
		for s.more() && !endsExec(use.Values) {
			take()
			// A computed word may be the ";" that ends the command.
			s.endUnsure = s.endUnsure || use.Values[len(use.Values)-1].start().Has(Computed)
		}
	case use.listed.is(takesValues):
		for s.nextIsWord() {
			take()
		}
	case use.listed.is(takesValue | takesPair):
		if s.more() && (!s.valuesFollowFlags() || s.nextIsWord()) {
			take()
		}
		if s.more() && use.listed.is(takesPair) {
			take()
		}
	case use.listed != nil || !s.nextIsWord():
	case s.valuesFollowFlags() && (s.operands > 1 || s.entry.parent != nil && len(s.entry.Commands) == 0):
		take()
	default:
		s.takeUnsure()
	}
}

// takeUnsure gives the latest flag the next word, which may be an operand instead.
func (s *argSorter) takeUnsure() {
	if use := s.latestFlag(); s.nextIsWord() {
		use.Unsure, use.Values = true, []Word{s.add(ValueOrOperand)}
		s.descend(use.Values[0])
	}
}

// endsExec reports whether words end the command of find -exec.
func endsExec(words []Word) bool {
	n := len(words)
	return n > 0 && words[n-1].Text == ";" || n > 1 && words[n-1].Text == "+" && words[n-2].Text == "{}"
}

// isAssignment follows env and sudo, which take any name before an equals sign.
func isAssignment(text string) bool {
	name, _, found := strings.Cut(text, "=")
	return found && name != "" && !strings.Contains(name, hole)
}
