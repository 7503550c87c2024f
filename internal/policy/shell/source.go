package shell

import (
	"cmp"
	"strings"
)

// A Source is a set of places that the unknown parts of a word may come from. It
// decides whether the word may be a flag: $(cat opts) may, and $(pwd) may not.
type Source uint8

// The sources.
const (
	// Computed text is whatever the script likes: a command's output, or what it reads.
	Computed Source = 1 << iota
	// Environment is a variable that the script has not set.
	Environment
	// FileNames are what a glob expands to.
	FileNames
	// Arithmetic gives a number, which may be negative.
	Arithmetic
	// Names are of things that exist, as find and pwd print them. None starts with a dash.
	Names
	// Identifiers are names such as pod/web, of which no part between slashes starts with a dash either.
	Identifiers
	// Spelled text starts no word with a dash, but the script has chosen it and it may hold one.
	Spelled
	// Digits are a count, a process number or a date.
	Digits

	// MayBeFlag are the sources whose text may start with a dash.
	MayBeFlag = Computed | Environment | FileNames | Arithmetic
)

// Has reports whether any of the other sources is in the set.
func (s Source) Has(other Source) bool { return s&other != 0 }

// Only reports whether the set has no sources but these.
func (s Source) Only(these Source) bool { return s&^these == 0 }

// orComputed makes a source that nobody has recorded the least trusted one.
func (s Source) orComputed() Source { return cmp.Or(s, Computed) }

// Source says where the word's unknown parts come from. It is empty for a known word.
func (w Word) Source() Source {
	if w.Known() {
		return 0
	}
	return w.source.orComputed()
}

// start says where the word's first character may come from. It is empty if the script spells that.
func (w Word) start() Source {
	if w.Known() || !strings.HasPrefix(w.Text, hole) {
		return 0
	}
	return cmp.Or(w.leading, w.Source())
}

// Splits reports whether the word holds an unquoted expansion, which white space cuts into further arguments.
func (w Word) Splits() bool { return w.split || w.Spread == Any }

// SplitLike returns the value of a flag such as --since=$X, which is cut up if the whole word is.
func (w Word) SplitLike(whole Word) Word {
	w.split = whole.Splits()
	return w
}

// comingFrom returns an unknown word with its source set.
func (w Word) comingFrom(source Source) Word {
	w.source, w.leading, w.shape = source, 0, ""
	return w
}

// sourceOfText says what the words in some texts may be once xargs, read or
// the shell has split them up and removed their quotes.
func sourceOfText(texts ...Word) (source Source) {
	for _, text := range texts {
		source |= text.Source()
		literal := strings.ReplaceAll(text.Text, hole, "")
		switch {
		case strings.ContainsAny(literal, `'"\`) || startsWordWithDash(literal):
			source |= Computed
		case strings.ContainsAny(literal, "*?["):
			source |= FileNames | Spelled
		case strings.Contains(literal, "-"):
			source |= Spelled
		case strings.Trim(literal, "0123456789 \n") != "":
			source |= Names
		default:
			source |= Digits
		}
	}
	return source
}

func startsWordWithDash(text string) bool {
	for word := range strings.FieldsSeq(text) {
		if word[0] == '-' {
			return true
		}
	}
	return false
}
