package mask

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Secrets are the values that masking has hidden. They can come back where no
// name gives them away: in a command whose variables are filled in, or in its output.
type Secrets struct {
	values []string
	// echoes is made on first use, for as many values as it counts.
	echoes *strings.Replacer
	count  int
}

// minEcho keeps a password such as "a" from wrecking every text.
const minEcho = 4

// Any reports whether anything has been hidden.
func (s *Secrets) Any() bool { return len(s.values) > 0 }

func (s *Secrets) replace(text string, secrets []span) string {
	for _, secret := range secrets {
		s.values = append(s.values, strings.Clone(text[secret.start:secret.end]))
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
	if s.count != len(s.values) {
		var pairs []string
		// Of two values that start alike, the longer must win.
		for _, value := range slices.SortedFunc(slices.Values(s.values), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
			if len(value) >= minEcho {
				pairs = append(pairs, value, hidden)
			}
		}
		s.echoes, s.count = strings.NewReplacer(pairs...), len(s.values)
	}
	return s.echoes.Replace(text)
}

// EchoesInJSON is Echoes for each string in a value.
func (s *Secrets) EchoesInJSON(v jsontext.Value) jsontext.Value {
	if v = JSON(v); !s.Any() {
		return v
	}
	w := walker{source: view(v), scratch: new(scratch)}
	for i := 0; ; {
		next := bytes.IndexByte(v[i:], '"')
		if next < 0 {
			return append(w.masked, v[w.copied:]...)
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
