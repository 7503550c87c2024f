package pattern

import (
	"slices"
	"strings"

	"pdp/internal/policy/shell"
)

// A strictRun reads a command's words as an allow sees them.
type strictRun struct {
	run
	form *form
	c    *shell.Command
	// scriptFits is set where the program is one that the pattern gives by a path, as in ./scripts/*.
	scriptFits bool
}

// A role says how an argument meets a bound word of the pattern.
type role uint8

const (
	// mustFit is an operand: the word's stars take it in only if it fits.
	mustFit role = iota
	// mayPass is a flag or its value, which the stars take in anyway.
	mayPass
)

// matchesWords tries the arguments as they stand, and then with a CLI's global flags moved out of the way,
// so that "kubectl get *" covers kubectl -n web get pods.
func (f *form) matchesWords(c *shell.Command, end int) bool {
	if !strings.HasPrefix(strictText(c.Program), f.programStart) && !strings.HasPrefix(c.Bare, f.programStart) {
		return false
	}
	if f.acceptsOrder(c, nil, end) {
		return true
	}
	for _, to := range []int{endOfFlags(&c.Invocation), c.SubcommandEnd()} {
		if order := moveFlags(&c.Invocation, to); order != nil && f.acceptsOrder(c, order, end) {
			return true
		}
	}
	return false
}

// acceptsOrder reads the arguments in the order of the indexes, or as they stand if that is nil.
func (f *form) acceptsOrder(c *shell.Command, order []int, end int) bool {
	for _, words := range f.words {
		r := strictRun{run: words.start(), form: f, c: c}
		r.program()
		for n := 0; n < end && !r.settled(r.state); n++ {
			if order != nil {
				r.argument(order[n])
			} else {
				r.argument(n)
			}
		}
		if r.accepts(r.state) {
			return true
		}
	}
	return false
}

func (r *strictRun) program() {
	role := mustFit
	if r.form.mentionsPath {
		role = mayPass
	}
	r.next(true)
	r.read(r.state, r.c.Program, r.all, role)
	if r.c.Bare != "" && r.c.Bare != r.c.Program.Text {
		r.read(r.before, shell.Literal(r.c.Bare), r.all, role)
		r.state.add(r.before)
	}
	r.scriptFits = r.form.programBound != nil && r.form.programBound.fits(r.c.Program)
}

func (r *strictRun) argument(i int) {
	c, arg := r.c, &r.c.Args[i]
	switch {
	case arg.Part == shell.Flag:
		r.flag(arg.Word, flagAt(&c.Invocation, i))
	case arg.Part == shell.Value:
		r.read(r.state, arg.Word, r.loose, r.roleOfValue(arg.Word, flagAt(&c.Invocation, i)))
	case i > 0 && len(r.form.pattern.Args) == 1 && c.RunsScriptFile() && isPlainName(arg.Word):
		// In python scripts/a.py prod, the last word is the script's to read.
		r.read(r.state, arg.Word, r.all, mayPass)
	case r.bounds != nil && c.IsOperator(arg.Word):
		r.read(r.state, arg.Word, r.all, mayPass)
	case arg.Part == shell.ValueOrOperand || i >= c.InnerAt && c.InnerIsCommand():
		r.read(r.state, arg.Word, r.loose, mustFit)
	default:
		r.read(r.state, arg.Word, r.all, mustFit)
	}
	if arg.Splits() && arg.Source().Has(shell.Computed) {
		// What is split from it needs a star that takes further words.
		r.read(r.state, shell.Word{Text: star}, r.loose, mustFit)
	}
}

// isPlainName reports whether a word names nothing outside the working folder.
func isPlainName(word shell.Word) bool {
	return word.Known() && word.Text != ".." && !strings.ContainsAny(word.Text, `/\~`)
}

// flag reads --context=staging both as it stands and as two words.
func (r *strictRun) flag(word shell.Word, use *shell.FlagUse) {
	if !hasAttachedValue(use) {
		r.read(r.state, word, r.all, mayPass)
		return
	}
	value := use.Values[0].SplitLike(word)
	role := r.roleOfValue(value, use)
	r.next(true)
	r.readAs(r.state, word, value, r.all, role)
	if use.TakesValue() || !use.Listed() && r.form.fixes(use) {
		name := strings.TrimSuffix(strings.TrimSuffix(word.Text, value.Text), "=")
		r.read(r.before, shell.Literal(name), r.all, mayPass)
		r.read(r.before, value, r.loose, role)
		r.state.add(r.before)
	}
}

func (r *strictRun) roleOfValue(value shell.Word, use *shell.FlagUse) role {
	if r.bounds == nil {
		return mayPass
	}
	maySpill := value.Splits() && !value.Source().Only(staysOneName)
	isURL := !use.Listed() && startsURL.MatchString(value.Text)
	if use.GivesOperand() || use.CarriesContent() && r.c.TakesSQL() || maySpill || isURL {
		return mustFit
	}
	return mayPass
}

func (r *strictRun) read(state bitset, word shell.Word, permitted bitset, role role) {
	r.readAs(state, word, word, permitted, role)
}

// readAs reads a word, but keeps it from matching each bound word of the pattern that its value does not fit.
func (r *strictRun) readAs(state bitset, word, value shell.Word, permitted bitset, role role) {
	text := word.Text
	if r.form.wildcard {
		text = strictText(word)
	}
	narrowed := r.automaton
	for _, b := range r.bounds {
		switch {
		case r.scriptFits && b.bound == r.form.programBound:
			// The star that ends ./scripts/* takes in the script's arguments too.
			narrowed, permitted = narrowed.without(b, permitted, true)
		case !b.fits(value):
			narrowed, permitted = narrowed.without(b, permitted, role == mayPass)
		}
	}
	narrowed.word(state, text, permitted)
}

// fixes reports whether the pattern gives a long flag a value that is more than a star.
func (f *form) fixes(use *shell.FlagUse) bool {
	return strings.HasPrefix(use.Name, "--") && slices.ContainsFunc(f.pattern.Flags, func(want shell.FlagUse) bool {
		return use.Is(want.Name) && len(want.Values) == 1 && want.Values[0].Text != star
	})
}

// separateValues writes --context=staging as two words, which cover both spellings.
func separateValues(words []string, inv *shell.Invocation) []string {
	for _, use := range slices.Backward(inv.Flags) {
		name, value, joined := strings.Cut(words[use.At+1], "=")
		if joined && name == use.Name && use.TakesValue() && !use.TakesList() && value != "" && value[0] != '-' {
			words = slices.Concat(words[:use.At+1], []string{name, value}, words[use.At+2:])
		}
	}
	return words
}
