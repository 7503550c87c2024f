package pattern

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"pdp/internal/policy/shell"
)

// A generousRun feeds a command's words to a reading's automaton, in every spelling that a deny should see.
type generousRun struct {
	run
	reading *reading
	c       *shell.Command
	// guessing lets an unknown part be whatever the pattern expects.
	guessing bool
	// inside are the positions that may match a part of an argument, as "DROP" does in psql -c 'BEGIN; DROP x'.
	inside bitset
}

// matchWords is Yes if the words match as they are, and Possible if they do once their unknown parts are guessed.
// The skipped argument is one that has been taken for a flag.
func (s *reading) matchWords(c *shell.Command, skipped int) Outcome {
	if s.accepts(c, skipped, false) {
		return Yes
	}
	otherAction := s.action != "" && c.ActsOtherwise(s.action)
	if s.key.program != "" && !c.AllKnown() && !otherAction && s.accepts(c, skipped, true) {
		return Possible
	}
	return No
}

func (s *reading) accepts(c *shell.Command, skipped int, guessing bool) bool {
	r := generousRun{run: s.words.start(), reading: s, c: c, guessing: guessing, inside: s.words.all}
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
	for i := 0; i < len(c.Args) && !r.settled(r.state); i++ {
		switch arg := c.Args[i]; {
		case i == skipped:
		case arg.Part == shell.Flag || arg.Part == shell.Value:
			r.flagOrValue(arg, flagAt(&c.Invocation, i))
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
	if arg.Part == shell.Flag && hasAttachedValue(use) && !r.c.IsCLI() {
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
	r.next(arg.Part == shell.ValueOrOperand || mayVanish || r.reading.namesOperand && r.c.ActsOnEachOperand())
	r.read(shown, r.all, r.inside)
	if arg.AliasOf != "" {
		r.try(r.all, arg.AliasOf)
	}
	if !r.c.IsCLI() && strings.Contains(shown, "/") {
		if cleaned := path.Clean(shown); cleaned != shown {
			r.read(cleaned, r.all, r.inside)
		}
	}
	for _, name := range r.reading.paths.spellings(r.c, arg.Word) {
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
			trial := slices.Clone(r.before)
			r.word(trial, noun, r.all)
			r.guessWord(trial, name, shell.One, r.all)
			r.state.add(trial)
		default:
			r.try(r.all, noun, lower(name))
		}
	})
}

// streams reads a command's redirections and here-documents, since cat < .env does what cat .env does.
func (r *generousRun) streams() {
	for i := 0; i < len(r.c.Redirections) && !r.settled(r.state); i++ {
		redirection, permitted := r.c.Redirections[i], r.loose
		if redirection.Direction == shell.Read && !r.c.IsCLI() {
			permitted = r.all
		}
		r.next(true)
		r.read(redirection.Target.Shown(), permitted, r.loose)
		for _, name := range r.reading.paths.spellings(r.c, redirection.Target) {
			r.read(name, permitted, r.loose)
		}
	}
	// A shell's input has been analysed as a script, and data stays data.
	if len(r.c.Input) == 0 || r.c.Role() != "" || r.settled(r.state) {
		return
	}
	r.next(true)
	for _, text := range r.c.Input {
		switch {
		case !r.c.TakesData() && !r.c.Free:
			r.read(text.Shown(), r.inside, r.inside)
		case !text.Known():
			// cat <<< $TOKEN shows the variable as echo $TOKEN does.
			for _, name := range variable.FindAllString(text.Shown(), -1) {
				r.read(name, r.loose, r.loose)
			}
		}
	}
}

var variable = regexp.MustCompile(`\$\{?!?\w+`)

// read tries one spelling of the current word. For the inside positions, white space or a semicolon in it may also
// end a word, so that a pattern of several words can match within one argument.
func (r *generousRun) read(text string, permitted, inside bitset) {
	text = lower(text)
	trial, split := r.trial, r.split
	copy(trial, r.before)
	r.step(trial, wordStart, permitted, r.crossing)
	for !trial.empty() {
		at := strings.IndexAny(text, " ;")
		if at < 0 {
			r.text(trial, text, permitted)
			break
		}
		r.text(trial, text[:at], permitted)
		copy(split, trial)
		r.step(split, wordEnd, inside, r.crossing)
		r.step(split, wordStart, inside, r.crossing)
		r.text(trial, text[at:at+1], permitted)
		trial.add(split)
		if text[at] == ';' {
			text = text[at+1:]
		} else {
			text = strings.TrimLeft(text[at:], " ")
		}
	}
	r.step(trial, wordEnd, permitted, r.crossing)
	r.state.add(trial)
}

// lower returns a text in lower case, with a plain space for any white space.
func lower(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return unicode.ToLower(r)
	}, text)
}

// guess tries the current word with its unknown parts filled to suit the pattern.
func (r *generousRun) guess(word shell.Word, permitted bitset) {
	// A file glob gives several words; a pattern rarely asks for more than a few.
	const maxRepeats = 8
	trial := slices.Clone(r.before)
	for range maxRepeats {
		r.guessWord(trial, word.Text, word.Spread, permitted)
		r.state.add(trial)
		if word.Spread != shell.Each {
			break
		}
	}
}

func (r *generousRun) guessWord(trial bitset, text string, spread shell.Spread, permitted bitset) {
	// An unknown part can pass the end of a word only if the shell may split it.
	passable := slices.Clone(permitted)
	for i := 0; i < len(passable) && spread != shell.Any; i++ {
		passable[i] &= r.inWord[i] | r.loose[i]
	}
	r.step(trial, wordStart, permitted, r.crossing)
	for i, known := range strings.Split(lower(text), star) {
		if i > 0 {
			r.unknown(trial, passable)
		}
		r.text(trial, known, permitted)
	}
	r.step(trial, wordEnd, permitted, r.crossing)
}
