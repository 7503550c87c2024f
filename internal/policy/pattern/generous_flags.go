package pattern

import (
	"slices"
	"strings"

	"pdp/internal/policy/shell"
)

// A flagCondition is a flag that a command must have, in any of its spellings.
type flagCondition struct {
	name, spelled string
	// synonyms are its other names, for a command whose subcommand is unknown and whose flags are therefore too.
	synonyms []string
	// nameGlob is set if the name has a wildcard.
	nameGlob             textGlob
	values               []textGlob
	takesValue, onlyAsks bool
}

// OnlyAsks marks the pattern of a confirm or ask rule. There a variable from the environment is taken
// for a flag only where it stands as an operand, and only for a flag that needs no value.
func (g *Generous) OnlyAsks() {
	readings := slices.Clone(g.readings)
	for _, l := range g.chain {
		readings = append(readings, l.readings...)
	}
	for _, s := range readings {
		for i := range s.flags {
			s.flags[i].onlyAsks = true
		}
	}
}

// noArgument is an index that no argument has.
const noArgument = -1

// matchFlags tries the pattern's flags. A flag that the command lacks is Possible if an unknown argument could be it.
// If only one argument could, takenAsFlag is its index, since it cannot be an operand too.
func (s *reading) matchFlags(c *shell.Command) (outcome Outcome, takenAsFlag int) {
	outcome, takenAsFlag = Yes, noArgument
	for i := range s.flags {
		found := s.flags[i].match(c)
		if found == No {
			candidates := s.flags[i].hiddenIn(c)
			if len(candidates) == 0 {
				return No, noArgument
			}
			if only := c.Args[candidates[0]]; len(candidates) == 1 && !only.Splits() && only.Spread == shell.One {
				takenAsFlag = candidates[0]
			}
			found = Possible
		}
		outcome = min(outcome, found)
	}
	// If "$f" in rm "$f" is -rf, nothing is left to remove.
	if takenAsFlag != noArgument && c.ActsOnEachOperand() && len(c.Operands()) == 1 {
		return No, noArgument
	}
	return outcome, takenAsFlag
}

// hiddenIn returns the indexes of the first two unknown arguments that may turn out to be the flag.
func (f *flagCondition) hiddenIn(c *shell.Command) (candidates []int) {
	for i := 0; i < len(c.Args) && len(candidates) < 2; i++ {
		if c.Args[i].AsFlag != 0 && f.mayBe(c, &c.Args[i]) {
			candidates = append(candidates, i)
		}
	}
	return candidates
}

func (f *flagCondition) mayBe(c *shell.Command, arg *shell.Arg) bool {
	switch text := newGlob(arg.Text); {
	case f.onlyAsks && arg.AsFlag == shell.Environment && (arg.Part != shell.Operand || f.takesValue):
		// Otherwise any ask rule about a flag would ask about kubectl get pod $POD -n $NS.
		return false
	case !arg.AsFlag.Has(shell.Computed | shell.Environment):
		// The glob * meets a file named -rf, while *.log and [0-9]* do not.
		shown := arg.Shown()
		startsWithRange := len(shown) > 1 && shown[0] == '[' && shown[1] >= '0' && shown[1] != '^' && shown[1] != '['
		isNumber := strings.Trim(f.name, "-0123456789") == ""
		return text.match(f.name) && (isNumber || arg.AsFlag.Has(shell.FileNames)) && !startsWithRange
	case arg.Splits(), arg.AsFlag.Has(shell.Computed) && !c.ActsOnEachOperand():
		return true
	case len(f.values) > 0:
		return text.mayMatch(f.name + star + strings.Join(f.values[len(f.values)-1], star))
	}
	// "$dir/a" is no flag that stands alone or in a cluster.
	return !strings.ContainsAny(arg.Text, "/.:_ ")
}

func (f *flagCondition) match(c *shell.Command) Outcome {
	best := No
	for i := 0; i < len(c.Flags) && best != Yes; i++ {
		use := &c.Flags[i]
		if !f.isSpelledBy(use) {
			if strings.Contains(use.Name, star) && newGlob(use.Name).match(f.name) || f.mayBeUnlisted(c, use) {
				best = Possible
			}
			continue
		}
		outcome := Yes
		for _, want := range f.values {
			some := No
			for _, value := range use.Values {
				some = max(some, matchWord(want, value))
			}
			outcome = min(outcome, some)
		}
		best = max(best, outcome)
	}
	return best
}

func (f *flagCondition) isSpelledBy(use *shell.FlagUse) bool {
	// A longer word after one dash is more likely a name, like -delete, than a cluster.
	const longestCluster = len("-rfv")
	switch {
	case use.Is(f.name), len(f.spelled) > longestCluster && len(f.spelled) == len(use.Spelled) &&
		strings.EqualFold(f.spelled, use.Spelled):
		return true
	case f.nameGlob == nil:
		return false
	}
	return slices.ContainsFunc(use.Names(), func(name string) bool { return f.nameGlob.match(strings.ToLower(name)) })
}

// mayBeUnlisted finds --force in git "$verb" -f, where the table cannot say what -f means.
func (f *flagCondition) mayBeUnlisted(c *shell.Command, use *shell.FlagUse) bool {
	if use.Listed() || !c.SubcommandUnknown() {
		return false
	}
	return slices.ContainsFunc(f.synonyms, func(name string) bool {
		return name == use.Name || len(use.Name) > len("--") && strings.HasPrefix(name, use.Name)
	})
}
