package shell

import (
	"cmp"
	"slices"
	"strings"
)

// A phrase is a use of a program, such as "git branch -D".
type phrase struct {
	program     string
	subcommands []string
	flags       []string
	// marker is the "+" of the phrase "git push +*", which an operand must start with.
	// With "*:*" it is ":", and must stand inside an operand.
	marker       string
	markerInside bool
}

// A renaming puts other words in the place of a phrase.
type renaming struct {
	phrase
	to []Word
	// launches is set where the words are followed by the command that comes after the phrase.
	launches bool
	// mutual is set where both do the same, so that a pattern may be renamed too.
	mutual bool
}

func parsePhrase(text string) (p phrase) {
	for i, word := range strings.Fields(text) {
		switch {
		case i == 0:
			p.program = strings.ToLower(word)
		case word[0] == '-':
			p.flags = append(p.flags, word)
		case strings.Contains(word, "*"):
			p.marker, p.markerInside = strings.Trim(word, "*"), word[0] == '*'
		default:
			p.subcommands = append(p.subcommands, word)
		}
	}
	return p
}

// find reports whether a command has the phrase's subcommands and flags, and where in Args the subcommands end.
func (p *phrase) find(inv *Invocation) (end int, found bool) {
	end, found = p.findSubcommands(inv)
	return end, found && !slices.ContainsFunc(p.flags, func(name string) bool { return inv.use(name) == nil })
}

func (p *phrase) findSubcommands(inv *Invocation) (end int, found bool) {
	for _, name := range p.subcommands {
		for found = false; !found; end++ {
			if end == len(inv.Args) {
				return 0, false
			}
			arg := &inv.Args[end]
			found = arg.namesSubcommand(name)
			if !found && arg.Part == Operand && arg.Text != hole {
				return 0, false
			}
		}
	}
	return end, true
}

func (a *Arg) namesSubcommand(name string) bool {
	return a.MayBeOperand() && (strings.EqualFold(a.Text, name) || a.AliasOf == name)
}

// use returns the first use of a flag, or nil if there is none or the last word on the flag switches it off.
func (inv *Invocation) use(name string) *FlagUse {
	var first *FlagUse
	on := false
	for i := range inv.Flags {
		if use := &inv.Flags[i]; use.Is(name) {
			first = cmp.Or(first, use)
			on = len(use.Values) != 1 || use.Unsure || use.Values[0].Text != "false"
		}
	}
	if !on {
		return nil
	}
	return first
}

// rewrite returns the command with the phrase replaced, or nil if no operand fits.
func (r *renaming) rewrite(inv *Invocation, args []Word, end int) []Word {
	fits := func(arg Arg) bool { return arg.MayBeOperand() && r.afterMarker(arg.Text) > 0 }
	if r.marker != "" && !slices.ContainsFunc(inv.Args[end:], fits) {
		return nil
	}
	args, dropped := slices.Clone(args), make([]bool, len(args))
	for _, name := range r.flags {
		use := inv.use(name)
		if use == nil {
			continue
		}
		rest := strings.Replace(args[use.At].Text, use.Name[1:], "", 1)
		if inCluster := use.Spelled != use.Name && len(use.Name) == 2; inCluster && rest != "-" {
			args[use.At].Text, args[use.At].shape = rest, ""
		} else {
			dropped[use.At] = true
		}
	}
	words := []Word{r.to[0]}
	for i, arg := range inv.Args[:end] {
		if !dropped[i] && !slices.ContainsFunc(r.subcommands, arg.namesSubcommand) {
			words = append(words, args[i])
		}
	}
	words = append(words, r.to[1:]...)
	for i := end; i < len(args); i++ {
		if r.marker != "" && fits(inv.Args[i]) {
			// What is left of HEAD:$BRANCH is still an operand.
			args[i] = r.remainder(args[i])
			args[i].leading = Spelled
		}
		if !dropped[i] {
			words = append(words, args[i])
		}
	}
	return words
}

// ifFlagIsHidden returns what a command is if an unknown word is the phrase's flag, or nil if none can be.
// The new subcommand gets a hole, so that a deny on it is unresolved and not certain.
func (r *renaming) ifFlagIsHidden(inv *Invocation, args []Word) []Word {
	// Where only flags change, a deny on them sees the unknown word by itself.
	if len(r.flags) == 0 || r.launches || len(r.to) < 2 || strings.HasPrefix(r.to[len(r.to)-1].Text, "-") {
		return nil
	}
	end, found := r.findSubcommands(inv)
	at := slices.IndexFunc(inv.Args, mayBeSwitch)
	if !found || at < 0 {
		return nil
	}
	subcommand := computedWord(args[at].Shown(), One)
	subcommand.Text, subcommand.leading = r.to[1].Text+hole, Spelled
	doubtful := *r
	doubtful.to = slices.Concat(r.to[:1], []Word{subcommand}, r.to[2:])
	words := doubtful.rewrite(inv, args, end)
	// A word that stays whole is spent as the flag.
	if spent := slices.Index(words, args[at]); spent >= 0 && !args[at].Splits() {
		words = slices.Delete(words, spent, spent+1)
	}
	return words
}

// mayBeSwitch reports whether an unknown word may be a flag with no value. A variable from the environment
// counts only as an operand, or a deny on "kubectl delete" would stop every "kubectl apply -f $FILE".
func mayBeSwitch(arg Arg) bool {
	if !arg.Splits() && strings.ContainsAny(arg.Text, "/.:_ ") {
		return false
	}
	return arg.AsFlag.Has(Computed) || arg.AsFlag.Has(Environment) && arg.Part == Operand
}

// afterMarker returns where the text after the marker starts, or 0 if there is none.
func (p *phrase) afterMarker(text string) int {
	at := strings.Index(text, p.marker)
	if at < 0 || p.markerInside != (at > 0) || at+len(p.marker) == len(text) {
		return 0
	}
	return at + len(p.marker)
}

// remainder is what follows the marker in an operand that fits.
func (p *phrase) remainder(operand Word) Word {
	start := p.afterMarker(operand.Text)
	if !strings.Contains(operand.Text[:start], hole) {
		return operand.from(start)
	}
	if rest := operand.Text[start:]; strings.Contains(rest, hole) {
		operand.Text, operand.shape = rest, ""
		return operand
	}
	return Literal(operand.Text[start:])
}

// launched returns the command that follows the phrase. A flag that the table does not list leaves several starts.
func (r *renaming) launched(inv *Invocation, args []Word, end int) (readings []reading) {
	add := func(command []Word, certainty Certainty) {
		if len(r.to)+len(command) > 0 {
			nothingElse := len(args)-len(command) == len(r.subcommands)+len(r.flags)
			readings = append(readings, reading{slices.Concat(r.to, command), certainty, r.mutual && nothingElse})
		}
	}
	if len(r.flags) > 0 {
		use := inv.use(r.flags[0])
		add(slices.Concat(use.Values, args[use.End:]), Implied)
		return readings
	}
	certainty := Implied
	for i := end; i < len(args) && len(readings) <= maxStarts; i++ {
		if inv.Args[i].Part == Operand {
			add(args[i:], certainty)
			return readings
		}
		if inv.Args[i].Part == ValueOrOperand {
			certainty = Guessed
			add(args[i:], certainty)
		}
	}
	if len(readings) > maxStarts {
		add([]Word{computedWord("one of many arguments", Any)}, Implied)
	}
	return readings
}

// maxStarts bounds the places at which a launched command is tried. Past them its program is not known.
const maxStarts = 32
