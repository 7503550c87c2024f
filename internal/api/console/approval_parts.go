package console

import (
	"html/template"
	"strconv"
	"strings"
	"unicode/utf8"

	"pdp/internal/text/visible"
)

const (
	// maxLaidOut is the longest input that is shown field by field, with its commands.
	maxLaidOut = 64 << 10
	// partBytes bounds the HTML of one page. The largest input of ordinary text fits.
	partBytes = 12 << 20
	// maxEscapedBytes is the most HTML that one character becomes.
	maxEscapedBytes = len(`\U000e0001`)
)

// A part is as much of a long input, as JSON, as one page shows.
type part struct {
	// Pieces are the part cut up, so that the template never holds a copy of all of it.
	Pieces []template.HTML
	Number int
	// Next is the number of the part that follows, if any does.
	Next string
}

// partOf returns the part with a number, counting from 1, or else the last.
func partOf(input []byte, number int) part {
	p := part{Number: 1}
	end := fitting(input, partBytes)
	for ; p.Number < number && end < len(input); end = fitting(input, partBytes) {
		input = input[end:]
		p.Number++
	}
	if end < len(input) {
		p.Next = strconv.Itoa(p.Number + 1)
	}
	for input = input[:end]; len(input) > 0; input = input[end:] {
		end = fitting(input, maxLaidOut)
		//nolint:gosec // It is escaped here.
		p.Pieces = append(p.Pieces, template.HTML(template.HTMLEscapeString(visible.Text(string(input[:end])))))
	}
	return p
}

// fitting returns how much of a text is sure to fit in a number of bytes of HTML.
func fitting(text []byte, room int) (end int) {
	for end < len(text) {
		r, size := utf8.DecodeRune(text[end:])
		switch {
		case visible.Hidden(r):
			room -= maxEscapedBytes
		case strings.ContainsRune(`<>&'"`, r):
			room -= len("&#34;")
		default:
			room -= size
		}
		if room < 0 {
			break
		}
		end += size
	}
	return end
}
