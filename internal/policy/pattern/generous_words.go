package pattern

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"pdp/internal/policy/shell"
)

// A generousRun reads a command's words in every form that a deny should see.
type generousRun struct {
	run
	shape *shape
	c     *shell.Command
	// guessing lets an unknown part be whatever the pattern expects.
	guessing bool
	// inside are the positions that may match a part of an argument.
	inside bitset
}

// matchWords leaves out the argument that has been spent as a flag, if any.
func (s *shape) matchWords(c *shell.Command, spent int) Outcome {
	if s.accepts(c, spent, false) {
		return Yes
	}
	if s.key.program != "" && !c.AllKnown() && (s.action == "" || !c.ActsOtherwise(s.action)) && s.accepts(c, spent, true) {
		return Possible
	}
	return No
}

func (s *shape) accepts(c *shell.Command, spent int, guessing bool) bool {
	var scratch [scratchSize]uint64
	r := generousRun{run: s.words.start(&scratch), shape: s, c: c, guessing: guessing, inside: s.words.all}
	if c.IsCLI() || c.TakesData() && s.key.program == "" {
		r.inside = r.loose
	}
	for _, a := range c.Assignments {
		r.next(true)
		r.read(a.Name+"="+a.Value.Shown(), r.loose, r.loose)
	}
	if c.HasProgram() {
		r.next(false)
		r.try(r.all, c.Name)
		if c.Program.Text != c.Name {
			r.read(c.Program.Shown(), r.all, r.loose)
		}
	}
	flag := 0
	for i := 0; i < len(c.Args) && !r.settled(r.state); i++ {
		for flag < len(c.Flags)-1 && c.Flags[flag+1].At <= i {
			flag++
		}
		switch arg := c.Args[i]; {
		case i == spent:
		case arg.Part == shell.Flag || arg.Part == shell.Value:
			r.flagOrValue(arg, &c.Flags[flag])
		default:
			r.operand(arg)
		}
	}
	r.streams()
	return r.accepts(r.state)
}

func (r *generousRun) flagOrValue(arg shell.Arg, use *shell.FlagUse) {
	permitted := r.inside
	if r.c.IsCLI() || arg.Part == shell.Flag && !use.CarriesContent() && use.Listed() {
		permitted = r.loose
	}
	r.next(true)
	r.read(arg.Shown(), permitted, permitted)
	if arg.Part == shell.Flag && len(use.Values) == 1 && use.End == use.At+1 && !use.Unsure && !r.c.IsCLI() {
		r.read(use.Values[0].Shown(), r.inside, r.inside)
	}
	if r.guessing && !arg.Known() && use.CarriesContent() {
		r.guess(arg.Word, permitted)
	}
	if r.guessing && arg.Splits() && arg.AsFlag.Has(shell.Computed) {
		// In kubectl -n $(cat a), the file may hold a verb after the namespace.
		r.guess(shell.Word{Text: star, Spread: shell.Any}, r.all)
	}
}

func (r *generousRun) operand(arg shell.Arg) {
	shown := arg.Shown()
	// An unknown word may expand to nothing, or to a flag.
	literal := strings.Trim(arg.Text, star)
	mayVanish := r.guessing && (arg.AsFlag.Has(shell.Computed) || literal == "" && arg.Spread == shell.Any ||
		arg.AsFlag.Has(shell.Environment) && (literal == "" || literal[0] == '-'))
	r.next(arg.Part == shell.ValueOrOperand || mayVanish || r.shape.namesOperand && r.c.ActsOnEachOperand())
	r.read(shown, r.all, r.inside)
	if arg.AliasOf != "" {
		r.try(r.all, arg.AliasOf)
	}
	if !r.c.IsCLI() && strings.Contains(shown, "/") {
		if cleaned := path.Clean(shown); cleaned != shown {
			r.read(cleaned, r.all, r.inside)
		}
	}
	for _, name := range r.shape.paths.spellings(r.c, arg.Word) {
		r.read(name, r.all, r.inside)
	}
	guessing := r.guessing && !arg.Known()
	if guessing {
		r.guess(arg.Word, r.all)
		if cleaned := path.Clean(arg.Text); cleaned != arg.Text && arg.Text[0] == shell.Hole && !r.c.IsCLI() {
			r.guess(shell.Word{Text: cleaned, Spread: arg.Spread}, r.all)
		}
		shown = arg.Text
	}
	nounForms(&r.c.Invocation, shown, func(noun, name string) {
		switch {
		case name == "":
			r.try(r.all, noun)
		case guessing:
			r.trial.become(r.before)
			r.word(r.trial, noun, r.all)
			r.guessWord(name, shell.One, r.all)
			r.state.add(r.trial)
		default:
			r.try(r.all, noun, lower(name))
		}
	})
}

// streams reads the files and the spelled-out input that a command is given,
// which do for many programs what an argument would.
func (r *generousRun) streams() {
	for i := 0; i < len(r.c.Redirections) && !r.settled(r.state); i++ {
		redirection, permitted := r.c.Redirections[i], r.loose
		if redirection.Direction == shell.Read && !r.c.IsCLI() {
			permitted = r.all
		}
		r.next(true)
		r.read(redirection.Target.Shown(), permitted, r.loose)
		for _, name := range r.shape.paths.spellings(r.c, redirection.Target) {
			r.read(name, permitted, r.loose)
		}
	}
	// A shell's input has been analysed as a script, and data stays data.
	if len(r.c.Input) == 0 || r.c.TakesData() || r.c.Free || r.c.Role() != "" || r.settled(r.state) {
		return
	}
	r.next(true)
	for _, text := range r.c.Input {
		r.read(text.Shown(), r.inside, r.inside)
	}
}

// read tries one form of the current word. White space in it counts as the end
// of a word for the inside positions, and so may a semicolon.
func (r *generousRun) read(text string, permitted, inside bitset) {
	text = lower(text)
	r.trial.become(r.before)
	r.step(r.trial, wordStart, permitted, r.crossing)
	for !r.trial.empty() {
		at := indexBreak(text)
		if at < 0 {
			r.text(r.trial, text, permitted)
			break
		}
		r.text(r.trial, text[:at], permitted)
		r.branch.become(r.trial)
		r.step(r.branch, wordEnd, inside, r.crossing)
		r.step(r.branch, wordStart, inside, r.crossing)
		if text[at] == ';' {
			r.text(r.trial, ";", permitted)
			text = text[at+1:]
		} else {
			r.text(r.trial, " ", permitted)
			text = strings.TrimLeft(text[at:], spaces)
		}
		r.trial.add(r.branch)
	}
	r.step(r.trial, wordEnd, permitted, r.crossing)
	r.state.add(r.trial)
}

const spaces = " \t\n\v\f\r"

func indexBreak(text string) int {
	for i := range len(text) {
		if c := text[i]; c == ' ' || c == ';' || '\t' <= c && c <= '\r' {
			return i
		}
	}
	return -1
}

// lower handles the letters beyond ASCII; the automaton folds the rest for free.
func lower(text string) string {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return strings.Map(func(r rune) rune {
				if unicode.IsSpace(r) {
					return ' '
				}
				return unicode.ToLower(r)
			}, text)
		}
	}
	return text
}

// guess tries the current word with its holes filled to suit the pattern.
func (r *generousRun) guess(word shell.Word, permitted bitset) {
	r.trial.become(r.before)
	// A file glob gives several words; a pattern rarely asks for more than a few.
	const maxRepeats = 8
	for range maxRepeats {
		r.guessWord(word.Text, word.Spread, permitted)
		r.state.add(r.trial)
		if word.Spread != shell.Each {
			break
		}
	}
}

func (r *generousRun) guessWord(text string, spread shell.Spread, permitted bitset) {
	for i := range r.passable {
		r.passable[i] = permitted[i]
		if spread != shell.Any {
			r.passable[i] &= r.inWord[i] | r.loose[i]
		}
	}
	r.step(r.trial, wordStart, permitted, r.crossing)
	for text, more := lower(text), true; more; {
		var known string
		known, text, more = strings.Cut(text, star)
		r.text(r.trial, known, permitted)
		if more {
			r.unknown(r.trial, r.passable)
		}
	}
	r.step(r.trial, wordEnd, permitted, r.crossing)
}
