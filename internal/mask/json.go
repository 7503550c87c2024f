package mask

import (
	"strings"
	"sync"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
)

// JSON masks every string in v as Text does, and hides the values of fields with
// names such as "password". A list of strings is read as a command's arguments.
// All else stays byte for byte. With nothing to hide, the result is v itself.
// Invalid JSON becomes the string "***"; an empty value stays empty.
func JSON(v jsontext.Value) jsontext.Value { return new(Secrets).JSON(v) }

// JSON masks as the function of that name does, and notes what it hides.
func (s *Secrets) JSON(v jsontext.Value) jsontext.Value {
	if len(v) == 0 {
		return v
	}
	if !v.IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
		return jsontext.Value(`"` + hidden + `"`)
	}
	space := scratchSpaces.Get().(*scratch)
	defer space.release()
	w := walker{source: view(v), scratch: space, variables: variables{text: view(v)}}
	w.walk()
	s.values = append(s.values, w.found.values...)
	if w.masked == nil {
		return v
	}
	return append(w.masked, v[w.copied:]...)
}

// scratch is the memory that a walk reuses.
type scratch struct {
	text      []byte
	arguments []argument
}

// An argument is a string of a list: its place in the source and in the joined text.
type argument struct{ source, text span }

var scratchSpaces = sync.Pool{New: func() any { return new(scratch) }}

func (s *scratch) release() {
	const maxKept = 1 << 20
	if cap(s.text) <= maxKept {
		scratchSpaces.Put(s)
	}
}

// view saves a copy on every decision. The string must not outlive a change to them.
func view(b []byte) string {
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// A walker copies valid JSON, from the first change on.
type walker struct {
	source    string
	scratch   *scratch
	variables variables
	masked    []byte
	copied    int
	found     Secrets

	// field is how secret the value about to be read is.
	field     certainty
	fieldName string
	// named is how secret the "value" of {"name": "DB_PASSWORD", "value": "x"} is.
	named certainty
}

func (w *walker) walk() {
	for i := 0; i < len(w.source); {
		switch c := w.source[i]; {
		case c == '"':
			i = w.stringAt(i)
		case digit.has(c) || c == '-':
			end := (wordPart | dot | base64Sign).skip(w.source, i)
			if w.field == always {
				w.put(span{i, end}, w.found.replace(w.source[i:end], []span{{0, end - i}}))
			}
			i = end
		case c == '{' || c == '}' || c == '[':
			w.field, w.fieldName, w.named = never, "", never
			i++
		case c == ',':
			w.field, w.fieldName = never, ""
			i++
		default:
			i++
		}
	}
}

// stringAt handles a name, a field's value or a run of strings in a list, and returns its end.
func (w *walker) stringAt(start int) int {
	source := span{start, stringEnd(w.source, start)}
	next := (blank | newline).skip(w.source, source.end)
	isName := at(w.source, next) == ':'
	if !isName && at(w.source, (blank|newline).skipBack(w.source, start)-1) != ':' {
		return w.arguments(start)
	}
	w.scratch.text = w.appendUnquoted(w.scratch.text[:0], source)
	text := view(w.scratch.text)
	secrets := w.secretsIn(text)
	if len(secrets) > 0 {
		masked := w.found.replace(text, secrets)
		if isName {
			masked = distinctName(masked, start)
		}
		w.put(source, masked)
	}
	switch {
	case isName && text == "value":
		w.field, w.fieldName = w.named, ""
	case isName:
		w.field, w.fieldName = secrecy(text), w.source[source.start+1:source.end-1]
	case w.fieldName == "name":
		w.named = secrecy(text)
	}
	return source.end
}

func (w *walker) secretsIn(text string) []span {
	secrets := find(text)
	secret := fieldSecret(text, w.field)
	if secret.start == secret.end || w.variables.mayRun(w.fieldName) {
		return secrets
	}
	for len(secrets) > 0 && secrets[0].start < secret.end {
		secret = span{min(secret.start, secrets[0].start), max(secret.end, secrets[0].end)}
		secrets = secrets[1:]
	}
	return append([]span{secret}, secrets...)
}

// arguments joins the strings from start on into a command, to find a value after its option.
func (w *walker) arguments(start int) (end int) {
	joined, arguments := w.scratch.text[:0], w.scratch.arguments[:0]
	for {
		end = stringEnd(w.source, start)
		joined = append(joined, '\'')
		from := len(joined)
		joined = w.appendUnquoted(joined, span{start, end})
		arguments = append(arguments, argument{source: span{start, end}, text: span{from, len(joined)}})
		// The list may be one of commands, and then the next string is no option's value.
		if strings.ContainsAny(view(joined[from:]), " \t\n") {
			joined = append(joined, "' '"...)
		}
		joined = append(joined, "' "...)
		comma := (blank | newline).skip(w.source, end)
		start = (blank | newline).skip(w.source, comma+1)
		if at(w.source, comma) != ',' || at(w.source, start) != '"' {
			break
		}
	}
	w.scratch.text, w.scratch.arguments = joined, arguments

	text := view(joined)
	secrets := find(text)
	for _, argument := range arguments {
		n := 0
		for ; n < len(secrets) && secrets[n].start < argument.text.end; n++ {
			secrets[n].start -= argument.text.start
			secrets[n].end -= argument.text.start
		}
		if n > 0 {
			w.put(argument.source, w.found.replace(text[argument.text.start:argument.text.end], secrets[:n]))
			secrets = secrets[n:]
		}
	}
	return end
}

// appendUnquoted and put can fail only on invalid UTF-8, which they replace.
func (w *walker) appendUnquoted(dst []byte, source span) []byte {
	quoted := w.source[source.start:source.end]
	if strings.IndexByte(quoted, '\\') < 0 {
		return append(dst, quoted[1:len(quoted)-1]...)
	}
	dst, _ = jsontext.AppendUnquote(dst, quoted)
	return dst
}

func (w *walker) put(source span, text string) {
	if w.masked == nil {
		w.masked = make([]byte, 0, len(w.source))
	}
	w.masked, _ = jsontext.AppendQuote(append(w.masked, w.source[w.copied:source.start]...), text)
	w.copied = source.end
}

func stringEnd(source string, start int) int {
	for i := start + 1; ; {
		i += strings.IndexByte(source[i:], '"') + 1
		if escapes := i - 1 - backslash.skipBack(source, i-1); escapes%2 == 0 {
			return i
		}
	}
}
