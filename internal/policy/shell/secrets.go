package shell

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A secretRule says where some commands take secrets. docs/programs.md explains the keys.
type secretRule struct {
	Commands []string `json:"commands"`
	Flags    []string `json:"flags"`
	Input    bool     `json:"input"`
	Operands bool     `json:"operands"`
	Operand  int      `json:"operand"`
	Last     bool     `json:"last"`
	After    string   `json:"after"`

	// path is the subcommands of one of the Commands, and clue is the last word in it that a SecretWatch would get.
	path  []string
	clue  string
	flags []*flag
}

// addSecrets files each rule under its programs.
func (t *Table) addSecrets(rules []secretRule) error {
	for _, rule := range rules {
		for _, line := range rule.Flags {
			f, err := parseFlag(line)
			if err != nil {
				return fmt.Errorf("secrets: %w", err)
			}
			rule.flags = append(rule.flags, f)
		}
		for _, command := range rule.Commands {
			program, path, _ := strings.Cut(command, " ")
			rule.path, rule.clue = strings.Fields(path), strings.TrimRight(path, ` .*\`)
			rule.clue = rule.clue[strings.LastIndexAny(rule.clue, " ./")+1:]
			t.secrets[program] = append(t.secrets[program], rule)
		}
	}
	return nil
}

// flagFor finds the secret flag that a use spells.
func (r *secretRule) flagFor(use *FlagUse) *flag {
	for _, f := range r.flags {
		if f.is(secret) && slices.ContainsFunc(f.names, use.Is) {
			return f
		}
	}
	return nil
}

// anyWords stands among a rule's subcommands where other operands may.
const anyWords = "..."

// subcommandEnd returns the index after the rule's subcommands, if the arguments have them in order.
func (r *secretRule) subcommandEnd(args []Arg) (end int, found bool) {
	for i, name := range r.path {
		if name == anyWords {
			continue
		}
		start, isOpen := strings.CutSuffix(name, "*")
		at := slices.IndexFunc(args[end:], func(arg Arg) bool {
			fits := strings.EqualFold(arg.Text, name) || isOpen && strings.HasPrefix(arg.Text, start)
			return fits && (arg.MayBeOperand() || arg.Part == Flag && name[0] == '-')
		})
		if at < 0 {
			return 0, false
		}
		// The operand after "login" is no secret in cargo install login a.
		mustLead := r.Operand > 0 && name[0] != '-' && (i == 0 || r.path[i-1] != anyWords)
		for skipped := end; mustLead && skipped < end+at; skipped++ {
			if r.isOperand(args, skipped) {
				return 0, false
			}
		}
		end += at + 1
	}
	return end, true
}

// TakesSecrets reports whether the table knows where a program takes secrets.
func (t *Table) TakesSecrets(program string) bool { return t.secrets[program] != nil }

// A SecretWatch tells from the words of a text, with no parse, whether the table may know of a secret in it.
type SecretWatch struct {
	Table *Table
	// programs are those seen so far. A text that names more of them gets a closer look in any case.
	programs [4]watchedProgram
}

type watchedProgram struct {
	name  string
	rules []secretRule
	// reached has a bit for each rule whose last subcommand has followed the name.
	reached uint64
}

// Sees takes the next word, and reports whether the text needs a closer look.
func (w *SecretWatch) Sees(word string) bool {
	if rules := w.Table.secrets[word]; rules != nil {
		at := slices.IndexFunc(w.programs[:], func(p watchedProgram) bool { return p.name == word || p.name == "" })
		if at < 0 {
			return true
		}
		w.programs[at].name, w.programs[at].rules = word, rules
	}
	for at := range w.programs {
		p := &w.programs[at]
		for i := range p.rules {
			rule := &p.rules[i]
			if rule.clue == "" || len(word) == len(rule.clue) && strings.EqualFold(word, rule.clue) {
				p.reached |= 1 << i
			}
			if p.reached&(1<<i) != 0 && (rule.needsNoFlag() || rule.maySpell(word)) {
				return true
			}
		}
	}
	return false
}

func (r *secretRule) needsNoFlag() bool { return r.Input || r.Operands || r.Operand > 0 || r.Last }

// maySpell reports whether a word may be one of the rule's flags: whole, cut short, or in a cluster.
func (r *secretRule) maySpell(word string) bool {
	if word[0] != '-' {
		return false
	}
	for _, f := range r.flags {
		for _, name := range f.names {
			inCluster := len(name) == 2 && !strings.HasPrefix(word, "--") && strings.Contains(word, name[1:])
			if inCluster || len(word) > 2 && strings.HasPrefix(name, word) {
				return true
			}
		}
	}
	return false
}

// secrets notes those that a command takes, and reports whether the table knows it to take any.
func (o *outliner) secrets(inv *Invocation, args, input []Excerpt) (listed bool) {
	for _, rule := range o.table.secrets[inv.Name] {
		if end, found := rule.subcommandEnd(inv.Args[:len(args)]); found {
			listed = true
			o.secretsByRule(&rule, inv, args, input, end)
		}
	}
	for i := range inv.Flags {
		use := &inv.Flags[i]
		name, onInput := strings.CutSuffix(use.Name, "-stdin")
		switch {
		case use.End > len(args) || !o.clues.Names(name):
		case onInput:
			o.add(input, "", listed)
		case len(use.Values) > 0 && (use.Listed() || inv.runs() == nil || inv.IsCLI()):
			o.Secrets = append(o.Secrets, Secret{valueOf(use, args), use.Name, listed})
			if listed {
				o.secretVariables = append(o.secretVariables, variablesIn(valueOf(use, args))...)
			}
		}
	}
	return listed
}

func (o *outliner) secretsByRule(rule *secretRule, inv *Invocation, args, input []Excerpt, operandsAt int) {
	onInput := rule.Input
	for i := range inv.Flags {
		use := &inv.Flags[i]
		switch f := rule.flagFor(use); {
		case use.End > len(args):
		case f == nil && rule.flagFor(&FlagUse{Name: use.Spelled}) == nil:
		case f == nil:
			// A long flag with one dash, which was taken for a cluster.
			o.add(args[use.At+1:min(use.At+2, len(args))], rule.After, true)
		case !f.is(takesValue | takesOptional):
			// What sudo does not read goes to its command.
			onInput = onInput || !o.readsScript(inv)
		case use.listed == nil && len(use.Name) == 2 && len(args[use.At].Text) > 2 &&
			strings.HasPrefix(args[use.At].Text, use.Name):
			o.addValue(args[use.At].From(2), rule.After)
		case len(use.Values) > 0 && (f.is(takesValue) || use.End == use.At+1):
			o.addValue(valueOf(use, args), rule.After)
		}
	}
	if onInput {
		o.add(input, rule.After, inv.runs() == nil)
	}
	if at := rule.secretOperand(inv.Args[:len(args)], operandsAt); at >= 0 {
		o.add(args[at:at+1], rule.After, true)
	}
	last := rule.Last && (onInput || rule.flags == nil)
	if last {
		operandsAt = max(operandsAt, len(args)-1)
	}
	for i := operandsAt; (rule.Operands || last) && i < len(args); i++ {
		if inv.Args[i].MayBeOperand() {
			o.add(args[i:i+1], rule.After, true)
		}
	}
}

// windowsSwitch is a word such as /add or /user:me, or the star that asks for a prompt.
var windowsSwitch = regexp.MustCompile(`^(?:/[A-Za-z]+(?::.*)?|\*)$`)

// secretOperand returns the index of the operand that the rule numbers, or -1.
func (r *secretRule) secretOperand(args []Arg, from int) int {
	for i, left := from, r.Operand; i < len(args) && left > 0; i++ {
		switch {
		case args[i].Part == Flag && from > 0 && args[from-1].Part == Flag:
			return -1 // In mysql --password -u me shop, nobody meant shop for the password.
		case !r.isOperand(args, i):
		case left == 1:
			return i
		default:
			left--
		}
	}
	return -1
}

// isOperand reports whether an argument is neither a switch nor the value of one of the rule's flags.
func (r *secretRule) isOperand(args []Arg, i int) bool {
	takesIt := func(f *flag) bool { return i > 0 && f.is(takesValue) && slices.Contains(f.names, args[i-1].Text) }
	return args[i].MayBeOperand() && !slices.ContainsFunc(r.flags, takesIt) && !windowsSwitch.MatchString(args[i].Text)
}

// readsScript reports whether a wrapper's inner command may take its input for a script.
func (o *outliner) readsScript(inv *Invocation) bool {
	if inv.runs() == nil || inv.InnerAt == len(inv.Args) {
		return inv.runs() != nil
	}
	rest := inv.Args[inv.InnerAt:]
	inner := cmp.Or(o.table.program(BaseName(rest[0].Text)), &program{})
	isInterpreter := inner.Runs != nil || inner.FlagsFirst && !inner.CLI
	hasScript := slices.ContainsFunc(rest, func(arg Arg) bool { return arg.Text == "-c" })
	return !rest[0].Known() || inner.SQL != "" || isInterpreter && !hasScript
}

// add notes what follows a mark in each word.
func (o *outliner) add(words []Excerpt, after string, inert bool) {
	for _, word := range words {
		if at := strings.Index(word.Text, after); at >= 0 && o.spend(1+len(word.Text)/wordCost) {
			o.Secrets = append(o.Secrets, Secret{Excerpt: word.From(at + len(after)), Inert: inert})
			o.secretVariables = append(o.secretVariables, variablesIn(word.From(at+len(after)))...)
		}
	}
}

// addValue notes a flag's value, and the name in user:password. Some services take a key there, with no password
// or with any.
func (o *outliner) addValue(value Excerpt, after string) {
	o.add([]Excerpt{value}, after, true)
	at := strings.Index(value.Text, ":")
	if after != ":" || at < 0 {
		return
	}
	user := value.slice(0, at)
	secret := Secret{Excerpt: user}
	if at+1 == len(value.Text) {
		o.secretVariables = append(o.secretVariables, variablesIn(user)...)
	} else {
		secret.Name = "key" // It then has to look like one.
	}
	o.Secrets = append(o.Secrets, secret)
}
