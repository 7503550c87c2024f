package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// An Excerpt is text as a program gets it, together with where the outermost script spells it.
type Excerpt struct {
	Text string
	// Places has an entry for each byte. It is empty for the bytes of an expansion.
	Places []Range
}

// A Range is some bytes of a script.
type Range struct{ Start, End int32 }

// From drops the first n bytes.
func (e Excerpt) From(n int) Excerpt { return e.slice(n, len(e.Text)) }

func (e Excerpt) slice(from, to int) Excerpt { return Excerpt{e.Text[from:to], e.Places[from:to]} }

// bounds returns where a node of the excerpt's parse stands in it.
func (e Excerpt) bounds(node syntax.Node) (from, to int) {
	to = min(int(node.End().Offset()), len(e.Text))
	return min(int(node.Pos().Offset()), to), to
}

// word gives the text with a Hole for each byte of an expansion.
func (e Excerpt) word() Word {
	text, word := []byte(e.Text), Literal(e.Text)
	for i, place := range e.Places {
		if place.End == 0 {
			text[i], word.shown = Hole, e.Text
		}
	}
	if !word.Known() {
		word.Text = string(text)
	}
	return word
}

type excerptBuilder struct {
	text   strings.Builder
	places []Range
}

func (b *excerptBuilder) add(e Excerpt) {
	b.text.WriteString(e.Text)
	b.places = append(b.places, e.Places...)
}

func (b *excerptBuilder) addUnplaced(text string) { b.add(Excerpt{text, make([]Range, len(text))}) }

// addUnescaped drops each backslash that stands before one of the escapable characters.
// If none are given, all are escapable.
func (b *excerptBuilder) addUnescaped(e Excerpt, escapable string) {
	for i := 0; i < len(e.Text); i++ {
		place := e.Places[i]
		if e.Text[i:] == `\` {
			return // It continues the line, whose end the parser leaves out.
		}
		if e.Text[i] == '\\' && (escapable == "" || strings.IndexByte(escapable, e.Text[i+1]) >= 0) {
			if i++; e.Text[i] == '\n' {
				continue
			}
			if place.End != e.Places[i].Start {
				place.Start = e.Places[i].Start // An outer script's quote lies between the two, and is part of neither.
			}
			place.End = e.Places[i].End
		}
		b.text.WriteByte(e.Text[i])
		b.places = append(b.places, place)
	}
}

func (b *excerptBuilder) excerpt() Excerpt { return Excerpt{b.text.String(), b.places} }

func joinExcerpts(words []Excerpt) Excerpt {
	var b excerptBuilder
	for _, word := range words {
		b.add(word)
		b.addUnplaced(" ")
	}
	return b.excerpt()
}
