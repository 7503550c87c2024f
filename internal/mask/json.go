package mask

import (
	"slices"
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
	return w.result(v)
}

// scratch is the memory that a walk reuses.
type scratch struct {
	text      []byte
	arguments []argument
	outer     []container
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

// A walker notes the changes to make to valid JSON.
type walker struct {
	source    string
	scratch   *scratch
	variables variables
	edits     []edit
	found     Secrets

	// in is the innermost open container; the others are in scratch.outer.
	in container
	// field is how secret the value about to be read is.
	field     certainty
	fieldName span
}

type edit struct {
	source span
	text   string
}

// A container is an object or a list.
type container struct {
	isList bool
	// sure is how secret a list's items are, or the "value" of {"name": "DB_PASSWORD", "value": "x"}.
	sure certainty
	// name is what makes them so.
	name span
	// value is a "value" that came before its name.
	value span
}

func (w *walker) walk() {
	w.scratch.outer = w.scratch.outer[:0]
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
		case c == '{' || c == '[':
			w.open(c == '[')
			i++
		case c == '}' || c == ']':
			last := len(w.scratch.outer) - 1
			w.in, w.scratch.outer = w.scratch.outer[last], w.scratch.outer[:last]
			i++
		case c == ',':
			w.field, w.fieldName = never, span{}
			i++
		default:
			i++
		}
	}
}

func (w *walker) open(isList bool) {
	inner := container{isList: isList, sure: w.field, name: w.fieldName}
	switch {
	case isList:
		inner.sure = max(w.field, listSecrecy(w.text(w.fieldName)))
	case w.in.isList && w.in.sure >= unlessName:
		inner.sure, inner.name = always, w.in.name
	}
	w.scratch.outer = append(w.scratch.outer, w.in)
	w.in, w.field, w.fieldName = inner, never, span{}
}

func (w *walker) text(source span) string { return w.source[source.start:source.end] }

// stringAt handles a name, a field's value or a run of strings in a list, and returns its end.
func (w *walker) stringAt(start int) int {
	if w.in.isList && w.in.sure != always {
		return w.arguments(start)
	}
	source := span{start, stringEnd(w.source, start)}
	content := span{source.start + 1, source.end - 1}
	switch field := w.text(w.fieldName); {
	case at(w.source, (blank|newline).skip(w.source, source.end)) == ':':
		w.name(source)
		w.fieldName = content
	case w.in.isList:
		w.value(source, w.in.name, always)
	case isPairValue(field):
		w.in.value = source
		w.value(source, w.in.name, w.field)
	case isPairName(field):
		w.namePair(content, secrecy(w.value(source, w.fieldName, w.field)))
	case field == "id" && strings.Contains(w.text(source), ".vault.azure.net/secrets/"):
		w.value(source, w.fieldName, never)
		w.namePair(content, always)
	default:
		w.value(source, w.fieldName, w.field)
	}
	return source.end
}

func (w *walker) name(source span) {
	text := w.unquoted(source)
	if secrets := find(text); len(secrets) > 0 {
		w.put(source, distinctName(w.found.replace(text, secrets), source.start))
	}
	if w.field = fieldSecrecy(text); isPairValue(text) {
		w.field = w.in.sure
	}
}

// namePair makes the object's "value" a secret, even if it has been read.
func (w *walker) namePair(name span, sure certainty) {
	if sure <= w.in.sure {
		return
	}
	w.in.sure, w.in.name = sure, name
	if w.in.value != (span{}) {
		w.value(w.in.value, name, sure)
	}
}

// value masks a string, and returns it as it was.
func (w *walker) value(source, name span, sure certainty) string {
	text := w.unquoted(source)
	secrets := find(text)
	if secret := fieldSecret(w.text(name), text, sure); secret.start < secret.end && !w.variables.mayRun(w.text(name)) {
		for len(secrets) > 0 && secrets[0].start < secret.end {
			secret = span{min(secret.start, secrets[0].start), max(secret.end, secrets[0].end)}
			secrets = secrets[1:]
		}
		secrets = append([]span{secret}, secrets...)
	}
	if len(secrets) > 0 {
		w.put(source, w.found.replace(text, secrets))
	}
	return text
}

// unquoted returns a string that holds until the next is read.
func (w *walker) unquoted(source span) string {
	w.scratch.text = w.appendUnquoted(w.scratch.text[:0], source)
	return view(w.scratch.text)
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
	secrets := findInArguments(text)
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

// appendUnquoted and result can fail only on invalid UTF-8, which they replace.
func (w *walker) appendUnquoted(dst []byte, source span) []byte {
	quoted := w.source[source.start:source.end]
	if strings.IndexByte(quoted, '\\') < 0 {
		return append(dst, quoted[1:len(quoted)-1]...)
	}
	dst, _ = jsontext.AppendUnquote(dst, quoted)
	return dst
}

func (w *walker) put(source span, text string) { w.edits = append(w.edits, edit{source, text}) }

// result returns v with the edits made. Of two edits to one string, the later counts.
func (w *walker) result(v jsontext.Value) jsontext.Value {
	if len(w.edits) == 0 {
		return v
	}
	slices.SortStableFunc(w.edits, func(a, b edit) int { return a.source.start - b.source.start })
	masked, copied := make([]byte, 0, len(v)), 0
	for i, edit := range w.edits {
		if i+1 == len(w.edits) || w.edits[i+1].source != edit.source {
			masked, _ = jsontext.AppendQuote(append(masked, v[copied:edit.source.start]...), edit.text)
			copied = edit.source.end
		}
	}
	return append(masked, v[copied:]...)
}

func stringEnd(source string, start int) int {
	for i := start + 1; ; {
		i += strings.IndexByte(source[i:], '"') + 1
		if escapes := i - 1 - backslash.skipBack(source, i-1); escapes%2 == 0 {
			return i
		}
	}
}
