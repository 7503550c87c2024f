package pattern

import (
	"math/bits"
	"slices"
)

// Each word is read between these two bytes, which UTF-8 never uses.
const (
	wordStart = '\xfe'
	wordEnd   = '\xff'
)

// A bitset is a set of positions in a pattern. Position n stands for "the first n symbols have matched".
type bitset []uint64

func (s bitset) set(i int)      { s[i/64] |= 1 << (i % 64) }
func (s bitset) has(i int) bool { return s[i/64]&(1<<(i%64)) != 0 }

func (s bitset) add(other bitset) {
	for i := range s {
		s[i] |= other[i]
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

func (s bitset) empty() bool { return slices.Max(s) == 0 }

// An automaton matches a glob against a sequence of words, by the shift-and method. It follows all ways of
// matching at once, so it reads each byte once however many wildcards the glob has. That also lets a caller try
// one word in several spellings, or skip it, without backtracking.
type automaton struct {
	length int
	// class numbers the bytes in the glob from 1; expects holds, for each
	// class, the positions at which the glob has that byte.
	class   [256]uint8
	expects []uint64
	// stars are the positions with a wildcard, and crossing are those where it may take in several words.
	stars, crossing bitset
	// A caller passes one of these as the positions that a word may match. Any position is in all. Those in loose
	// may also match a flag's value or a part of an argument. Those in inWord are not a word's start or end.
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
	// loose lets the piece match a flag's value or a part of an argument.
	loose bool
	bound bound
}

func newAutomaton(pieces []piece, ignoreCase bool) *automaton {
	size := 1
	for _, p := range pieces {
		size += len(p.text) + 2
	}
	width := size/64 + 1
	none := func() bitset { return make(bitset, width) }
	a := &automaton{expects: none(), stars: none(), crossing: none(), all: none(), loose: none(), inWord: none()}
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
		a.class[symbol] = uint8(len(a.expects) / len(a.all)) //nolint:gosec // UTF-8 uses fewer than 255 bytes.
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
	if keepStars {
		return a, permitted.without(span.first, span.last-1)
	}
	narrowed := *a
	narrowed.stars = a.stars.without(span.first, span.last)
	narrowed.crossing = a.crossing.without(span.first, span.last)
	return &narrowed, permitted.without(span.first, span.last)
}

func (a *automaton) expecting(symbol byte) bitset {
	at := int(a.class[symbol]) * len(a.all)
	return a.expects[at : at+len(a.all)]
}

// step reads one symbol. Only the permitted positions may match it; the
// wildcards in loops take it too.
func (a *automaton) step(state bitset, symbol byte, permitted, loops bitset) {
	expects, carry := a.expecting(symbol), uint64(0)
	for i, part := range state {
		matched := part & expects[i] & permitted[i]
		state[i], carry = matched<<1|carry|part&loops[i], matched>>63
	}
}

// text reads bytes inside a word.
func (a *automaton) text(state bitset, text string, permitted bitset) {
	for i := 0; i < len(text) && !state.empty(); i++ {
		a.step(state, text[i], permitted, a.stars)
	}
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
	// state holds the positions reached, and before those that were reached before the current word.
	state, before bitset
	// trial and split are room for reading one spelling of a word.
	trial, split bitset
}

func (a *automaton) start() run {
	width := len(a.all)
	room := make(bitset, 4*width)
	r := run{a, room[:width], room[width : 2*width], room[2*width : 3*width], room[3*width:]}
	r.state.set(0)
	return r
}

// next begins a word, which try then reads in each of its spellings. An optional word may also be skipped.
func (r *run) next(optional bool) {
	copy(r.before, r.state)
	if !optional {
		clear(r.state)
	}
}

// try reads one spelling of the current word, as one or more whole words.
func (r *run) try(permitted bitset, words ...string) {
	copy(r.trial, r.before)
	for _, text := range words {
		r.word(r.trial, text, permitted)
	}
	r.state.add(r.trial)
}
