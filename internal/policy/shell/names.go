package shell

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// otherNames is the part of the table that says which commands do the same. docs/programs.md explains the keys.
type otherNames struct {
	SameAs     map[string]string `json:"sameAs"`
	Implies    map[string]string `json:"implies"`
	MayLaunch  []string          `json:"mayLaunch"`
	Repeaters  []string          `json:"repeaters"`
	Launched   []string          `json:"launched"`
	Scripts    []string          `json:"scripts"`
	GNU        []string          `json:"gnu"`
	Versioned  []string          `json:"versioned"`
	SlashFlags []string          `json:"slashFlags"`
	Languages  map[string]string `json:"languages"`

	VerbLast       map[string]string `json:"verbLast"`
	OptionalSuffix map[string]string `json:"optionalSuffix"`

	// renamings holds SameAs, Implies and GNU by program, and scripts holds Scripts.
	renamings map[string][]*renaming
	scripts   map[string][]phrase
}

// A reading is a command under another name.
type reading struct {
	words     []Word
	certainty Certainty
	// mutual is set where the reading asks for no less than the command does.
	mutual bool
}

func (n *otherNames) prepare() error {
	n.renamings, n.scripts = map[string][]*renaming{}, map[string][]phrase{}
	for _, name := range n.GNU {
		n.addRenaming("g"+name, name, true)
	}
	for i, renamings := range []map[string]string{n.SameAs, n.Implies} {
		for _, from := range slices.Sorted(maps.Keys(renamings)) {
			if strings.TrimSpace(from) == "" || strings.TrimSpace(renamings[from]) == "" {
				return fmt.Errorf("the other name %q: %q lacks a side", from, renamings[from])
			}
			n.addRenaming(from, renamings[from], i == 0)
		}
	}
	for _, text := range n.Scripts {
		p := parsePhrase(text)
		if len(p.flags) != 1 {
			return fmt.Errorf("the script %q does not name one flag", text)
		}
		n.scripts[p.program] = append(n.scripts[p.program], p)
	}
	for name, language := range n.Languages {
		if readerOf(language) == nil {
			return fmt.Errorf("%s: %q is not a language", name, language)
		}
	}
	return nil
}

// leadsElsewhere reports whether a program may be another one, or run one.
func (n *otherNames) leadsElsewhere(program string) bool {
	return n.renamings[program] != nil || n.Languages[program] != "" || n.VerbLast[program] != ""
}

// mentions reports whether this part of the table says anything about a program.
func (n *otherNames) mentions(program string) bool {
	return n.leadsElsewhere(program) || n.scripts[program] != nil || n.OptionalSuffix[program] != "" ||
		slices.Contains(n.MayLaunch, program) || slices.Contains(n.SlashFlags, program)
}

func (n *otherNames) addRenaming(from, to string, mutual bool) {
	r := &renaming{phrase: parsePhrase(from), mutual: mutual}
	to, r.launches = strings.CutSuffix(to, "*")
	r.to = literals(strings.Fields(to))
	n.renamings[r.program] = append(n.renamings[r.program], r)
}

// withVerbFirst turns "service nginx stop" into "systemctl stop nginx".
func withVerbFirst(program string, words []Word) []Word {
	switch {
	case len(words) > 2:
		return slices.Concat([]Word{Literal(program), words[2], words[1]}, words[3:])
	case len(words) == 2 && words[1].Splits():
		return withProgram(program, words)
	}
	return nil
}

// withoutSuffix turns "systemctl stop nginx.service" into "systemctl stop nginx", or returns nil if nothing changes.
func withoutSuffix(suffix string, inv *Invocation, words []Word) (shorter []Word) {
	for i, arg := range inv.Args {
		if stem, found := strings.CutSuffix(arg.Text, suffix); found && stem != "" && arg.MayBeOperand() {
			if shorter == nil {
				shorter = slices.Clone(words)
			}
			shorter[i+1] = words[i+1].trimSuffix(suffix)
		}
	}
	return shorter
}

// readings returns what a command is under other names, one step away.
func (t *Table) readings(inv *Invocation, words []Word) (readings []reading) {
	n := &t.names
	add := func(renamed []Word, certainty Certainty, mutual bool) {
		if renamed != nil {
			readings = append(readings, reading{renamed, certainty, mutual})
		}
	}
	for _, r := range n.renamings[inv.Name] {
		switch end, found := r.find(inv); {
		case !found:
			add(r.ifFlagIsHidden(inv, words[1:]), Guessed, false)
		case r.launches:
			readings = append(readings, r.launched(inv, words[1:], end)...)
		default:
			add(r.rewrite(inv, words[1:], end), Implied, r.mutual)
		}
	}
	if other := n.VerbLast[inv.Name]; other != "" {
		add(withVerbFirst(other, words), Implied, true)
	}
	if suffix := n.OptionalSuffix[inv.Name]; suffix != "" {
		// A pattern for *.service does not mean every unit.
		starred := func(word Word) bool { return strings.HasSuffix(word.Text, hole+suffix) }
		add(withoutSuffix(suffix, inv, words), Implied, !slices.ContainsFunc(words, starred))
	}
	if slices.Contains(n.MayLaunch, inv.Name) {
		for _, r := range new(renaming).launched(inv, words[1:], 0) {
			// In "pnpm rm", a word that names a program is still the tool's own subcommand.
			name := BaseName(r.words[0].Text)
			if !t.Has(name) && !n.mentions(name) || slices.Contains(n.Launched, name) {
				add(r.words, Guessed, false)
			}
		}
	}
	if slices.Contains(n.SlashFlags, inv.Name) {
		add(withDashes(words), Implied, true)
	}
	return readings
}

// unversioned returns the program in "python3.12", "supabase@latest" or "ruff==0.5", or "" for any other word.
func (n *otherNames) unversioned(inv *Invocation) string {
	text := inv.Program.Text
	if at := strings.IndexAny(text[min(1, len(text)):], "@=<>[") + 1; at > 0 && text[at-1] != '/' {
		return strings.TrimRight(text[:at], "~!")
	}
	stem := strings.TrimRight(inv.Name, "0123456789.")
	if stem == inv.Name {
		return ""
	}
	for _, name := range [...]string{stem, strings.TrimSuffix(stem, "-"), strings.TrimSuffix(stem, "-v")} {
		if slices.Contains(n.Versioned, name) {
			return name
		}
	}
	return ""
}

// OtherNames returns a pattern's words, and then the same under each name that commands are also read by:
// for "tofu destroy" that is "terraform destroy".
func (t *Table) OtherNames(words []string) [][]string {
	// No chain of names in the table is longer, but a pattern such as "git push +++a" could make one.
	const maxNames = 16
	found := [][]string{words}
	for i := 0; i < len(found) && len(found) < maxNames; i++ {
		words := literals(found[i])
		inv := t.Describe(words)
		for _, r := range append(t.readings(&inv, words), t.powerShell.patternReadings(words)...) {
			texts := textsOf(r.words)
			seen := slices.ContainsFunc(found, func(other []string) bool { return slices.Equal(other, texts) })
			// "python -m *" does not mean every program, and "./tofu" is one file.
			if r.mutual && !seen && !strings.Contains(texts[0], hole) && inv.Bare != "" {
				found = append(found, texts)
			}
		}
	}
	return found
}
