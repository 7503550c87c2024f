package shell

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// otherNames is the part of the table that says which commands do the same. docs/programs.md explains the keys.
type otherNames struct {
	SameAs     map[string]string `yaml:"sameAs"`
	Implies    map[string]string `yaml:"implies"`
	MayLaunch  []string          `yaml:"mayLaunch"`
	Scripts    []string          `yaml:"scripts"`
	GNU        []string          `yaml:"gnu"`
	Versioned  []string          `yaml:"versioned"`
	SlashFlags []string          `yaml:"slashFlags"`
	Languages  map[string]string `yaml:"languages"`

	VerbLast       map[string]string `yaml:"verbLast"`
	OptionalSuffix map[string]string `yaml:"optionalSuffix"`

	// renamings holds SameAs, Implies and GNU by program, and scripts holds Scripts.
	renamings map[string][]*renaming
	scripts   map[string][]phrase
}

// A phrase is a use of a program, such as "git branch -D".
type phrase struct {
	program     string
	subcommands []string
	flags       []string
	// marker comes from a word such as "+*", and starts an operand. With "*:*" it stands inside one.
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
			args[use.At].Text = rest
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
		operand.Text = rest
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
			if name := BaseName(r.words[0].Text); !t.Has(name) && !n.mentions(name) {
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
