package shell

import (
	"fmt"
	"slices"
	"strings"
)

// A secretRule says where some commands take secrets. docs/programs.md explains the keys.
type secretRule struct {
	Commands []string `yaml:"commands"`
	Flags    []string `yaml:"flags"`
	Input    bool     `yaml:"input"`
	Operands bool     `yaml:"operands"`
	Last     bool     `yaml:"last"`
	After    string   `yaml:"after"`

	// path is the subcommands of one of the Commands.
	path  []string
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
			rule.path = strings.Fields(path)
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

// subcommandEnd returns the index after the rule's subcommands, if the arguments have them in order.
func (r *secretRule) subcommandEnd(args []Arg) (end int, found bool) {
	for _, name := range r.path {
		at := slices.IndexFunc(args[end:], func(arg Arg) bool { return arg.MayBeOperand() && arg.Text == name })
		if at < 0 {
			return 0, false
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
	// programs holds the rules of the programs seen, and reached has a bit for each whose last subcommand followed.
	programs [4]struct {
		rules   []secretRule
		reached uint64
	}
	seen int
}

// Sees takes the next word, and reports whether the text needs a closer look.
func (w *SecretWatch) Sees(word string) bool {
	if rules := w.Table.secrets[word]; rules != nil {
		at := 0
		for at < w.seen && &w.programs[at].rules[0] != &rules[0] {
			at++
		}
		if at == len(w.programs) {
			return true
		}
		w.programs[at].rules, w.seen = rules, max(w.seen, at+1)
	}
	for at := range w.seen {
		p := &w.programs[at]
		for i := range p.rules {
			rule := &p.rules[i]
			if len(rule.path) == 0 || rule.path[len(rule.path)-1] == word {
				p.reached |= 1 << i
			}
			if p.reached&(1<<i) != 0 && (rule.Input || rule.Operands || rule.Last || word[0] == '-' && rule.maySpell(word)) {
				return true
			}
		}
	}
	return false
}

func (r *secretRule) maySpell(word string) bool {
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
