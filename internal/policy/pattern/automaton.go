package pattern

import (
	"math/bits"
	"slices"
	"strings"
)

// Each word is read between these two bytes, which UTF-8 never uses.
const (
	wordStart = '\xfe'
	wordEnd   = '\xff'
)

// A bitset has one bit for each number of an automaton's symbols matched so far.
type bitset []uint64

func (s bitset) set(i int)      { s[i/64] |= 1 << (i % 64) }
func (s bitset) has(i int) bool { return s[i/64]&(1<<(i%64)) != 0 }

func (s bitset) add(other bitset) {
	for i := range s {
		s[i] |= other[i]
	}
}

// become is copy, less the call that costs more than a usual set's one word.
func (s bitset) become(other bitset) {
	if s[0] = other[0]; len(s) > 1 {
		copy(s, other)
	}
}

// without returns a copy that lacks the bits from first to last.
func (s bitset) without(first, last int) bitset {
	s = slices.Clone(s)
	for i := first; i <= last; i++ {
		s[i/64] &^= 1 << (i % 64)
	}
	return s
}

func (s bitset) empty() bool {
	for _, part := range s {
		if part != 0 {
			return false
		}
	}
	return true
}

// An automaton matches a glob against a sequence of words. It follows all ways
// of matching at once, so it reads each byte once however many wildcards the
// glob has, and a word can be tried in several forms or skipped.
type automaton struct {
	length int
	// class numbers the bytes in the glob from 1; expects holds, for each
	// class, the positions at which the glob has that byte.
	class   [256]uint8
	expects []uint64
	// stars are the positions with a wildcard, and crossing those where it spans words.
	stars, crossing bitset
	// all is every position, loose those that may match a flag's value or look
	// inside an argument, and inWord those that are not a word's start or end.
	all, loose, inWord bitset
	bounds             []boundSpan
}

// A boundSpan is a bound word and its positions: from after its start up to its end, which is included.
type boundSpan struct {
	bound
	first, last int
}

// A piece is one word of a pattern, for newAutomaton.
type piece struct {
	text string
	// anyWords makes a lone star stand for any number of words, even none.
	anyWords bool
	// oneWord keeps the piece's stars inside one word.
	oneWord bool
	loose   bool
	bound   bound
}

func newAutomaton(pieces []piece, ignoreCase bool) *automaton {
	size := 1
	for _, p := range pieces {
		size += len(p.text) + 2
	}
	width := size/64 + 1
	sets := make(bitset, 5*width)
	take := func(i int) bitset { return sets[i*width : (i+1)*width] }
	a := &automaton{expects: make([]uint64, width), stars: take(0), crossing: take(1), all: take(2), loose: take(3), inWord: take(4)}
	for _, p := range pieces {
		text, start := p.text, a.length
		if !p.anyWords {
			text = string([]byte{wordStart}) + text + string([]byte{wordEnd})
		}
		for i := range len(text) {
			// The end of a word that a wildcard has run into belongs to the wildcard.
			a.append(text[i], p, p.loose || i > 0 && text[i-1] == star[0] && text[i] == wordEnd)
		}
		if p.bound != nil {
			a.bounds = append(a.bounds, boundSpan{p.bound, start + 1, a.length - 1})
		}
	}
	if ignoreCase {
		for letter := 'a'; letter <= 'z'; letter++ {
			a.class[letter-'a'+'A'] = a.class[letter]
		}
	}
	return a
}

func (a *automaton) append(symbol byte, p piece, loose bool) {
	if symbol == star[0] {
		a.stars.set(a.length)
		if !p.oneWord {
			a.crossing.set(a.length)
		}
		return
	}
	if a.class[symbol] == 0 {
		a.class[symbol] = uint8(len(a.expects) / len(a.all)) //nolint:gosec // UTF-8 and the two markers use fewer than 255 bytes.
		a.expects = append(a.expects, make([]uint64, len(a.all))...)
	}
	a.expecting(symbol).set(a.length)
	a.all.set(a.length)
	if loose {
		a.loose.set(a.length)
	}
	if symbol != wordStart && symbol != wordEnd {
		a.inWord.set(a.length)
	}
	a.length++
}

// without returns the automaton and the permitted positions for a word that may not match the text of a bound
// word. Unless keepStars is set, that word's stars do not take it in either.
func (a *automaton) without(span boundSpan, permitted bitset, keepStars bool) (*automaton, bitset) {
	if !keepStars {
		narrowed := *a
		narrowed.stars, narrowed.crossing = a.stars.without(span.first, span.last), a.crossing.without(span.first, span.last)
		return &narrowed, permitted.without(span.first, span.last)
	}
	return a, permitted.without(span.first, span.last-1)
}

func (a *automaton) expecting(symbol byte) bitset {
	at := int(a.class[symbol]) * len(a.all)
	return a.expects[at : at+len(a.all)]
}

// step reads one symbol. Only the permitted positions may match it; the
// wildcards in loops take it too.
func (a *automaton) step(state bitset, symbol byte, permitted, loops bitset) {
	if len(state) == 1 {
		state[0] = (state[0]&a.expects[a.class[symbol]]&permitted[0])<<1 | state[0]&loops[0]
		return
	}
	expects, carry := a.expecting(symbol), uint64(0)
	for i, part := range state {
		matched := part & expects[i] & permitted[i]
		state[i], carry = matched<<1|carry|part&loops[i], matched>>63
	}
}

// text reads bytes inside a word.
func (a *automaton) text(state bitset, text string, permitted bitset) {
	if len(state) > 1 {
		for i := range len(text) {
			a.step(state, text[i], permitted, a.stars)
		}
		return
	}
	part, mask, loops := state[0], permitted[0], a.stars[0]
	for i := 0; i < len(text) && part != 0; i++ {
		part = (part&a.expects[a.class[text[i]]]&mask)<<1 | part&loops
	}
	state[0] = part
}

// word reads a whole word. A hole in it is taken only by a wildcard.
func (a *automaton) word(state bitset, text string, permitted bitset) {
	a.step(state, wordStart, permitted, a.crossing)
	a.text(state, text, permitted)
	a.step(state, wordEnd, permitted, a.crossing)
}

// unknown reads text that could be anything which the passable positions expect.
func (a *automaton) unknown(state, passable bitset) {
	// Adding a run of ones to a bit inside it carries to the end of the run.
	carry := uint64(0)
	for i, part := range state {
		var sum uint64
		sum, carry = bits.Add64(part&passable[i], passable[i], carry)
		state[i] |= sum ^ passable[i]
	}
}

func (a *automaton) accepts(state bitset) bool { return state.has(a.length) }

// settled reports whether no further word can change the result.
func (a *automaton) settled(state bitset) bool {
	return state.empty() || a.accepts(state) && a.crossing.has(a.length)
}

// A run is one pass of an automaton over a command.
type run struct {
	*automaton
	// state is where the pass stands; the others are scratch space.
	state, before, trial, branch, passable bitset
}

// scratchSize fits the bitsets of a run over a pattern of ordinary length.
const scratchSize = 10

func (a *automaton) start(scratch *[scratchSize]uint64) run {
	width, space := len(a.all), scratch[:]
	if 5*width > len(space) {
		space = make([]uint64, 5*width)
	}
	take := func(i int) bitset { return space[i*width : (i+1)*width] }
	r := run{automaton: a, state: take(0), before: take(1), trial: take(2), branch: take(3), passable: take(4)}
	clear(r.state)
	r.state.set(0)
	return r
}

// next begins a word, which try then reads in each of its forms.
func (r *run) next(optional bool) {
	r.before.become(r.state)
	if !optional {
		clear(r.state)
	}
}

// try reads one form of the word begun by next, as one or more whole words.
func (r *run) try(permitted bitset, words ...string) {
	r.trial.become(r.before)
	for _, text := range words {
		r.word(r.trial, text, permitted)
	}
	r.state.add(r.trial)
}

// looseWords marks the words of a pattern that lie in a *text*, or start with a
// wildcard like *.log. Such text says itself that it is a part of an argument.
func looseWords(words []string) (loose []bool, spanning []bool) {
	loose, spanning = make([]bool, len(words)), make([]bool, len(words))
	for i := 0; i < len(words); i++ {
		if len(words[i]) < 2 || words[i][0] != star[0] {
			continue
		}
		loose[i] = true
		end := i + 1
		for end < len(words) && !strings.Contains(words[end], star) {
			end++
		}
		if strings.Contains(words[i][1:], star) || end == len(words) {
			continue
		}
		for ; i <= end; i++ {
			loose[i], spanning[i] = true, true
		}
		i--
	}
	return loose, spanning
}
