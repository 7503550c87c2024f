package mask

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Secrets are the values that masking has hidden. They can come back where no
// name gives them away: in a command whose variables are filled in, or in its output.
type Secrets struct {
	Masker Masker
	values []string
	// sorted is how many values there were when they were last put in order.
	sorted int
}

const (
	// An echo is a hidden value that turns up again. minEcho keeps a password such as "a" from wrecking every text.
	minEcho = 4
	// sureEcho is how much of a long value counts as a match. Giving up any later would be quadratic.
	sureEcho = 32
)

// Any reports whether anything has been hidden.
func (s *Secrets) Any() bool { return len(s.values) > 0 }

func (s *Secrets) note(value string) {
	if !s.Any() || s.values[len(s.values)-1] != value {
		s.values = append(s.values, value)
	}
}

// replace puts "***" for each run of bytes to hide, and notes what they were.
func (s *Secrets) replace(text string, hide []bool) string {
	if !slices.Contains(hide, true) {
		return text
	}
	var masked strings.Builder
	for start, end := 0, 0; start < len(text); start = end {
		for end < len(text) && hide[end] == hide[start] {
			end++
		}
		part := text[start:end]
		if hide[start] {
			s.note(part)
			part = hidden
		}
		masked.WriteString(part)
	}
	return masked.String()
}

// Echoes masks a text, and also hides the known values wherever they stand. That can
// hide a command's words, so it is only for what stands beside the masked call.
func (s *Secrets) Echoes(text string) string { return s.Masker.Text(s.hideKnown(text)) }

func (s *Secrets) hideKnown(text string) string {
	if !s.Any() {
		return text
	}
	if s.sorted != len(s.values) {
		slices.Sort(s.values)
		s.values = slices.Compact(s.values)
		s.sorted = len(s.values)
	}
	var masked strings.Builder
	copied := 0
	for i := 0; i < len(text); i++ {
		if n := echoLength(s.values, text[i:]); n >= minEcho {
			masked.WriteString(text[copied:i] + hidden)
			copied, i = i+n, i+n-1
		}
	}
	return masked.String() + text[copied:]
}

// echoLength returns the length of the longest of the sorted values that starts the text.
func echoLength(values []string, text string) (length int) {
	for n := 0; n < len(text) && len(values) > 0; n++ {
		// All that are left start with text[:n], and are longer.
		if c := text[n]; values[0][n] != c || values[len(values)-1][n] != c {
			values = values[sort.Search(len(values), func(i int) bool { return values[i][n] >= c }):]
			values = values[:sort.Search(len(values), func(i int) bool { return values[i][n] > c })]
		}
		switch {
		case len(values) == 0:
		case len(values[0]) == n+1:
			length, values = n+1, values[1:]
		case n+1 >= sureEcho && utf8.RuneStart(at(text, n+1)):
			length = n + 1
		}
	}
	return length
}

// EchoesInJSON is Echoes for each string in a value.
func (s *Secrets) EchoesInJSON(v jsontext.Value) jsontext.Value {
	if !s.Any() || !isValid(v) {
		return s.Masker.JSON(v)
	}
	w := walker{source: string(v)}
	w.eachString(func(text string, start, end int) {
		if masked := s.hideKnown(text); masked != text {
			if at(w.source, skip(w.source, end, blanks)) == ':' {
				masked = distinctName(masked, start)
			}
			w.edits = append(w.edits, edit{start, masked})
		}
	})
	return s.Masker.JSON(w.result(v))
}
