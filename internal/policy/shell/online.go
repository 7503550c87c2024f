package shell

import (
	"slices"
	"strings"
)

// This file finds commands that use the network without naming a host, as git push does.

// An onlineRule says which uses of some programs do. docs/programs.md explains the keys.
type onlineRule struct {
	Programs []string `json:"programs"`
	Commands []string `json:"commands"`
	Except   []string `json:"except"`
	Goals    []string `json:"goals"`
}

func (t *Table) addOnline(rules []onlineRule) {
	for _, rule := range rules {
		for _, name := range rule.Programs {
			t.online[name] = append(t.online[name], rule)
		}
	}
}

// GoesOnline reports whether a command may use the network by its own settings, and whether it surely does.
// It is not sure if a subcommand is not known.
func (t *Table) GoesOnline(c *Command) (may, surely bool) {
	for _, rule := range t.online[c.Name] {
		if c.asksForHelp(rule.Commands != nil) || slices.ContainsFunc(rule.Except, c.surelyStartsWith) {
			continue
		}
		isGoal := func(arg Arg) bool { return slices.ContainsFunc(rule.Goals, arg.namesSubcommand) }
		if rule.Commands == nil && rule.Goals == nil || slices.ContainsFunc(c.Args, isGoal) {
			return true, true
		}
		may = may || rule.Goals != nil && slices.ContainsFunc(c.Args, func(arg Arg) bool { return arg.isOpenOperand() })
		for _, subcommands := range rule.Commands {
			fits, sure := c.mayStartWith(subcommands)
			if sure {
				return true, true
			}
			may = may || fits
		}
	}
	return may, false
}

func (a *Arg) isOpenOperand() bool { return a.Part == Operand && !a.Known() }

// asksForHelp reports whether the command ends in its only flag, and that is --help. After another flag it could be
// a value, and to a program with no subcommands, such as mail, it could be an operand like those before it.
func (inv *Invocation) asksForHelp(hasSubcommands bool) bool {
	if len(inv.Flags) != 1 || inv.Flags[0].At != len(inv.Args)-1 || !inv.AllKnown() {
		return false
	}
	return isOneOf(inv.Args[len(inv.Args)-1].Text, "--help", "-help") && (hasSubcommands || len(inv.Args) == 1)
}

// leadingOperands leaves out words that may stand before a subcommand, as in gcloud beta and cargo +nightly.
func (inv *Invocation) leadingOperands(most int) (operands []*Arg) {
	for i := 0; i < len(inv.Args) && most > 0; i++ {
		arg := &inv.Args[i]
		isIgnored := strings.HasPrefix(arg.Text, "+") ||
			inv.program != nil && slices.Contains(inv.program.Ignored, arg.Text)
		if !arg.MayBeOperand() || isIgnored {
			continue
		}
		if operands = append(operands, arg); arg.Part == Operand {
			most--
		}
	}
	return operands
}

// mayStartWith looks for subcommands, among which a star is any, past words that may be the values of flags.
func (inv *Invocation) mayStartWith(subcommands string) (fits, sure bool) {
	words := strings.Fields(subcommands)
	for _, arg := range inv.leadingOperands(len(words)) {
		switch {
		case words[0] == "*" || arg.namesSubcommand(words[0]):
			if words = words[1:]; len(words) == 0 {
				return true, true
			}
		case arg.isOpenOperand():
			return true, false
		case arg.Part == Operand:
			return false, false
		}
	}
	return false, false
}

// surelyStartsWith is false if a word could as well be the value of a flag.
func (inv *Invocation) surelyStartsWith(subcommands string) bool {
	words := strings.Fields(subcommands)
	return slices.EqualFunc(inv.leadingOperands(len(words)), words, func(arg *Arg, word string) bool {
		return arg.Part == Operand && arg.Known() && (word == "*" || arg.namesSubcommand(word))
	})
}
