package shell

import "strings"

// Hole stands in Word.Text for text that is not known. No argument can hold it.
const Hole = '\x00'

const hole = string(Hole)

// A Word is one argument after quote removal and expansion.
type Word struct {
	// Text has a Hole for each unknown part.
	Text string
	// shown spells the unknown parts; it is empty for a known word.
	shown string
	// shape spells them as file names, where something is known of that. See shapes.go.
	shape  string
	Spread Spread
	// obtained marks text that the script read or produced, as in $(cat a), and not text from its environment.
	// Such text may have been written to run commands where bash evaluates it, as in $((x)).
	obtained bool
	// source is where the holes come from, and leading where those before any known character do.
	source, leading Source
	// split is set for a word such as $DIR/a, which rules take for one argument although the shell may cut it up.
	split bool
}

// Spread says how many arguments a Word may become.
type Spread uint8

// The spreads, narrowest first.
const (
	// One is exactly one argument.
	One Spread = iota
	// Each is a file glob: one or more arguments, each of the word's shape.
	Each
	// Any is an unquoted expansion, whose holes may span arguments.
	Any
)

// Literal returns the known word for a text.
func Literal(text string) Word { return Word{Text: text} }

func literals(texts []string) []Word {
	words := make([]Word, len(texts))
	for i, text := range texts {
		words[i] = Literal(text)
	}
	return words
}

func textsOf(words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return texts
}

// unknownWord is text from the environment, such as $NAME, and computedWord is text that the script obtains.
func unknownWord(shown string, spread Spread) Word {
	return Word{Text: hole, shown: shown, Spread: spread, source: Environment}
}

func computedWord(shown string, spread Spread) Word {
	return Word{Text: hole, shown: shown, Spread: spread, obtained: true}
}

// Known reports whether the word has no hole.
func (w Word) Known() bool { return w.shown == "" }

func (w Word) isSingle() bool { return w.Spread == One }

// isAllUnknown reports whether the word has no known character, and so may be empty.
func (w Word) isAllUnknown() bool { return strings.Trim(w.Text, hole) == "" }

// mayBeExpression reports whether arithmetic may find more than a number in the word, once its text is forgotten.
func (w Word) mayBeExpression() bool { return w.obtained || w.Known() && !isNumber(w.Text) }

// Shown returns the text with each hole spelled as in the script, such as $NAME.
func (w Word) Shown() string {
	if w.Known() {
		return w.Text
	}
	return w.shown
}

// from drops the first n bytes, which must hold no hole.
func (w Word) from(n int) Word {
	if rest, found := strings.CutPrefix(w.shape, w.Text[:n]); found {
		w.shape = rest
	} else {
		w.shape = ""
	}
	w.Text = w.Text[n:]
	if !w.Known() {
		w.shown = w.shown[n:]
	}
	return w
}

func (w Word) trimSuffix(suffix string) Word {
	w.Text, w.shown = strings.TrimSuffix(w.Text, suffix), strings.TrimSuffix(w.shown, suffix)
	w.shape = strings.TrimSuffix(w.shape, suffix)
	return w
}

// cutAssignment splits NAME=value. The name must be known, but need not be a valid one.
func (w Word) cutAssignment() (name string, value Word, ok bool) {
	name, _, found := strings.Cut(w.Text, "=")
	if !found || strings.Contains(name, hole) {
		return name, Word{}, false
	}
	return name, w.from(len(name) + 1).single(), true
}

// single is the word as exactly one argument.
func (w Word) single() Word {
	w.Spread, w.split = One, false
	return w
}

func (w Word) quoted() string {
	text := Shorten(w.Shown())
	switch {
	case !w.Known() && strings.ContainsAny(text, " \t\n"):
		return `"` + text + `"`
	case w.Known():
		return Quote(text)
	}
	return text
}

// Quote spells a text as one word.
func Quote(text string) string {
	if text == "" || strings.ContainsAny(text, " \t\n'\"\\$`|&;<>()*?#") {
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return text
}

// replace turns every placeholder in a word into an unknown item.
func (w Word) replace(placeholder string, item Word) Word {
	if placeholder == "" || !strings.Contains(w.Text, placeholder) {
		return w
	}
	return Word{
		Text: strings.ReplaceAll(w.Text, placeholder, hole), shown: w.Shown(), Spread: max(item.Spread, w.Spread),
		shape:    strings.ReplaceAll(w.spelledShape(), placeholder, item.spelledShape()),
		obtained: true, source: item.source | w.Source(), split: w.split,
	}
}

// join makes one word of many.
func join(words []Word, separator string) Word {
	if len(words) == 1 {
		return words[0].single()
	}
	var b wordBuilder
	for i, word := range words {
		if i > 0 {
			b.addText(separator)
		}
		b.addWord(word)
	}
	return b.take().single()
}

// A wordBuilder puts a Word together from known and unknown parts.
type wordBuilder struct {
	text, shown []byte
	// shape is empty until a part has one.
	shape    []byte
	spread   Spread
	unknown  bool
	obtained bool
	// started is set once the word has a known character.
	started         bool
	source, leading Source
}

func (b *wordBuilder) addText(text string) {
	b.text = append(b.text, text...)
	b.started = b.started || text != ""
	if b.unknown {
		b.shown = append(b.shown, text...)
	}
	if len(b.shape) > 0 {
		b.shape = append(b.shape, ShapeOfText(text)...)
	}
}

func (b *wordBuilder) addWord(w Word) {
	if w.Known() {
		b.addText(w.Text)
		return
	}
	b.becomeUnknown()
	b.source |= w.Source()
	if !b.started {
		b.leading |= w.start()
		b.started = !w.isAllUnknown()
	}
	if len(b.shape) > 0 || w.shape != "" || w.isNumber() {
		b.shape = append(b.shapeSoFar(), w.spelledShape()...)
	}
	b.text = append(b.text, w.Text...)
	b.shown = append(b.shown, w.shown...)
	b.spread = max(b.spread, w.Spread)
	b.obtained = b.obtained || w.obtained
}

func (b *wordBuilder) shapeSoFar() []byte {
	if len(b.shape) > 0 {
		return b.shape
	}
	return []byte(ShapeOfText(string(b.text)))
}

func (b *wordBuilder) becomeUnknown() {
	if !b.unknown {
		b.unknown, b.shown = true, append(b.shown, b.text...)
	}
}

// take returns the word and empties the builder.
func (b *wordBuilder) take() Word {
	w := Word{Text: string(b.text), shown: string(b.shown), Spread: b.spread, obtained: b.obtained}
	w.source, w.leading, w.shape = b.source, b.leading, string(b.shape)
	*b = wordBuilder{text: b.text[:0], shown: b.shown[:0]}
	return w
}
