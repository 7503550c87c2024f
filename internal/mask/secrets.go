package mask

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Secrets are the values that masking has hidden. They can come back where no
// name gives them away: in a command whose variables are filled in, or in its output.
type Secrets struct {
	values []string
	// sorted is how many values there were when they were last put in order.
	sorted int
}

const (
	// minEcho keeps a password such as "a" from wrecking every text.
	minEcho = 4
	// sureEcho is how much of a long value counts as a match. Giving up any later would be quadratic.
	sureEcho = 32
)

// Any reports whether anything has been hidden.
func (s *Secrets) Any() bool { return len(s.values) > 0 }

func (s *Secrets) replace(text string, secrets []span) string {
	for _, secret := range secrets {
		value := strings.Clone(text[secret.start:secret.end])
		s.values = append(s.values, value)
		// In another place, Text may already have hidden the value's start.
		if tail := value[inert.skip(value, 0):]; tail != "" && tail != value {
			s.values = append(s.values, hidden+tail)
		}
	}
	return replace(text, secrets)
}

// Echoes masks a text, and also hides the known values wherever they stand. That can
// hide a command's words, so it is only for what stands beside the masked call.
func (s *Secrets) Echoes(text string) string { return s.hideKnown(Text(text)) }

func (s *Secrets) hideKnown(text string) string {
	if !s.Any() {
		return text
	}
	if s.sorted != len(s.values) {
		slices.Sort(s.values)
		s.values = slices.Compact(s.values)
		s.sorted = len(s.values)
	}
	var echoes []span
	for i := 0; i < len(text); i++ {
		if n := echoLength(s.values, text[i:]); n >= minEcho {
			echoes = append(echoes, span{i, i + n})
			i += n - 1
		}
	}
	if len(echoes) == 0 {
		return text
	}
	return replace(text, echoes)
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
	if v = JSON(v); !s.Any() {
		return v
	}
	w := walker{source: view(v)}
	for i := 0; ; {
		next := bytes.IndexByte(v[i:], '"')
		if next < 0 {
			return w.result(v)
		}
		quoted := span{i + next, stringEnd(w.source, i+next)}
		text := string(w.appendUnquoted(nil, quoted))
		if masked := s.hideKnown(text); masked != text {
			if at(w.source, (blank|newline).skip(w.source, quoted.end)) == ':' {
				masked = distinctName(masked, quoted.start)
			}
			w.put(quoted, masked)
		}
		i = quoted.end
	}
}
