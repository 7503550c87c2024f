package mask

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy/shell"
)

// JSON masks every string in v as Text does, and hides the values of fields with
// names such as "password". A list of strings is read as a command's arguments.
// All else stays byte for byte. With nothing to hide, the result is v itself.
// Invalid JSON becomes the string "***"; an empty value stays empty.
func (m Masker) JSON(v jsontext.Value) jsontext.Value { return (&Secrets{Masker: m}).JSON(v) }

// JSON masks as its Masker does, and notes what it hides.
func (s *Secrets) JSON(v jsontext.Value) jsontext.Value {
	if len(v) > 0 && !isValid(v) {
		return jsontext.Value(`"` + hidden + `"`)
	}
	source := string(v)
	if !s.Masker.mayHoldSecret(source) {
		return v
	}
	w := walker{Secrets: s, source: source, budget: maxParsed}
	w.value(skip(source, 0, blanks), "", never)
	return w.result(v)
}

func isValid(v jsontext.Value) bool {
	return v.IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// hintsInJSON finds the words that only a walk of the JSON can judge: escaped letters, "args", and plurals
// such as "passwords".
func hintsInJSON(before byte, word string, after byte) bool {
	if before == '\\' && strings.HasPrefix(word, "u00") {
		return word != "u0026" && word != "u003c" && word != "u003e"
	}
	if word == "stringData" || word == "args" && after == '"' {
		return true
	}
	return (after == '"' || after == '/') && word[len(word)-1] == 's' && secrecy(word[:len(word)-1]) != never
}

const blanks = " \t\r\n"

// A walker notes the changes to make to valid JSON.
type walker struct {
	*Secrets
	source string
	budget int
	edits  []edit
	// run holds the variables that any of the strings would run, once a field has needed them.
	run map[string]bool
}

// An edit replaces the value that starts at an offset with a string.
type edit struct {
	start int
	text  string
}

// end returns where the string, number or literal at start ends.
func (w *walker) end(start int) int {
	i := start + 1
	if w.source[start] != '"' {
		for i < len(w.source) && !oneOf(w.source[i], ",]}"+blanks) {
			i++
		}
		return i
	}
	for ; w.source[i] != '"'; i++ {
		if w.source[i] == '\\' {
			i++
		}
	}
	return i + 1
}

// read returns the text of a string and its end.
func (w *walker) read(start int) (text string, end int) {
	end = w.end(start)
	if text = w.source[start+1 : end-1]; strings.Contains(text, `\`) {
		unquoted, _ := jsontext.AppendUnquote(nil, w.source[start:end]) // It replaces invalid UTF-8.
		text = string(unquoted)
	}
	return text, end
}

func (w *walker) next(i int) int { return skip(w.source, i, ",:"+blanks) }

// value walks the value of a field, and returns its end.
func (w *walker) value(start int, name string, sure certainty) int {
	switch c := w.source[start]; {
	case c == '{':
		return w.object(start, name, sure)
	case c == '[':
		return w.list(start, name, sure)
	case c == '"':
		text, end := w.read(start)
		if masked := w.field(name, text, sure); masked != text {
			w.edits = append(w.edits, edit{start, masked})
		}
		return end
	case sure == always && !isLetter(c):
		number := w.source[start:w.end(start)]
		w.edits = append(w.edits, edit{start, w.field(name, number, sure)})
	}
	return w.end(start)
}

// object takes how secret its "value" is, as in {"password": {"value": "x"}}.
func (w *walker) object(start int, pairName string, pair certainty) int {
	allSecret := pair == always && isAny(pairName, "cookies", "stringData", "data")
	isManifest, program := false, ""
	// "value" and "args" are walked last, since the name or the program that explains them may follow.
	valueAt, argsAt := 0, 0
	i := w.next(start + 1)
	for w.source[i] != '}' {
		name, end := w.read(i)
		if masked := w.field("", name, never); masked != name {
			w.edits = append(w.edits, edit{i, distinctName(masked, i)})
		}
		i = w.next(end)
		sure := secrecy(name)
		switch isText := w.source[i] == '"'; {
		case allSecret, isManifest && name == "data", isAny(name, "credential", "credentials", "cookies", "stringData"):
			sure = always
		case isText && name == "kind":
			isManifest = strings.HasPrefix(w.source[i:], `"Secret"`)
		case isText && isAny(name, "command", "cmd", "program"):
			program, _ = w.read(i)
		case name == "args" && argsAt == 0 && w.source[i] == '[':
			if end := w.afterStrings(w.next(i + 1)); w.source[end] == ']' {
				argsAt, i = w.next(i+1), w.next(end+1)
				continue
			}
		case isPairValue(name) && isText && valueAt == 0:
			valueAt, i = i, w.next(w.end(i))
			continue
		case isPairValue(name):
			sure = pair
		case isText && (isPairName(name) || name == "id"):
			if text, _ := w.read(i); strings.Contains(text, ".vault.azure.net/secrets/") {
				pair = always
			} else if name != "id" && secrecy(text) > pair {
				pairName, pair = text, secrecy(text)
			}
		}
		i = w.next(w.value(i, name, sure))
	}
	if argsAt > 0 {
		w.arguments(program, argsAt)
	}
	if valueAt > 0 {
		w.value(valueAt, pairName, pair)
	}
	return i + 1
}

func (w *walker) list(start int, name string, sure certainty) int {
	sure = max(sure, secrecy(strings.TrimSuffix(name, "s")))
	i := w.next(start + 1)
	for w.source[i] != ']' {
		// A list of "secrets" names them, as a rule.
		if w.source[i] == '"' && (sure != always || endsIn(name, "secrets")) {
			i = w.arguments("", i)
		} else {
			i = w.next(w.value(i, strings.TrimSuffix(name, "s"), sure))
		}
	}
	return i + 1
}

// maxArguments is how many strings of a list are read as one command.
const maxArguments = 1024

func (w *walker) afterStrings(i int) int {
	for n := 0; w.source[i] == '"' && n < maxArguments; n++ {
		i = w.next(w.end(i))
	}
	return i
}

// arguments reads the strings from i on as one command, to find a value after its flag.
func (w *walker) arguments(program string, i int) int {
	const quotedQuote = `'\''`
	var script strings.Builder
	first, last := i, w.afterStrings(i)
	if name := shell.BaseName(program); program != "" && keyEnd(name, 0) == len(name) {
		script.WriteString(name + " ")
	}
	lead := script.Len()
	var words []string
	for i < last {
		text, end := w.read(i)
		words = append(words, text)
		script.WriteString("'" + strings.ReplaceAll(text, "'", quotedQuote) + "' ")
		i = w.next(end)
	}
	if !w.Masker.mayHoldSecret(script.String()) {
		return i
	}
	hide := w.Masker.find(script.String(), &w.budget)[lead:]
	for _, text := range words {
		// The marks of the word's own bytes are picked out from among those of the quotes added above.
		own, from := make([]bool, len(text)), 1
		for at := range len(text) {
			if text[at] == '\'' {
				own[at] = hide[from+len(`'\`)]
				from += len(quotedQuote)
			} else {
				own[at] = hide[from]
				from++
			}
		}
		if masked := w.replace(text, own); masked != text {
			w.edits = append(w.edits, edit{first, masked})
		}
		first, hide = w.next(w.end(first)), hide[from+len("' "):]
	}
	return i
}

// field masks a string. No shell splits a field at its blanks, but a tool may paste it into a command.
func (w *walker) field(name, text string, sure certainty) string {
	var hide []bool
	// A name that stands alone, as that of a field does, has no value to hide.
	start, end := nextWord(text, 0)
	if start < end && (end < len(text) || formAt(text, start, end) != nil) && w.Masker.mayHoldSecret(text) {
		hide = w.Masker.find(text, &w.budget)
	}
	if sure != never {
		start := schemeLength(text)
		end := start + harmlessLength(text[start:], operators)
		if sure.accepts(name, text[start:end]) && !w.mayRun(name, text) {
			if end-start == len(text) {
				w.note(text)
				return hidden
			}
			hide = append(hide, make([]bool, len(text)-len(hide))...)
			(&finder{hide: hide}).cover(start, end, shell.Text)
		}
	}
	return w.replace(text, hide)
}

// mayRun reports whether a field's value may be run, as in {"env": {"TOKEN": "reboot"}, "command": "$TOKEN"}.
func (w *walker) mayRun(name, value string) bool {
	if w.run == nil {
		w.run = map[string]bool{}
		budget := maxParsed
		w.eachString(func(text string, _, _ int) {
			if strings.Contains(text, "$") && !w.run["*"] {
				for name, run := range w.Masker.outline(text, &budget).Run {
					w.run[name] = w.run[name] || run
				}
			}
		})
	}
	mayBeUsed := w.run["*"] && name == strings.ToUpper(name) || w.run["$"+name]
	return w.run[name] || mayBeUsed && readsAsCommand(value)
}

func (w *walker) eachString(visit func(text string, start, end int)) {
	for i := 0; i < len(w.source); i++ {
		if w.source[i] == '"' {
			text, end := w.read(i)
			visit(text, i, end)
			i = end - 1
		}
	}
}

// distinctName keeps two masked names of one object apart, as strict readers demand.
func distinctName(masked string, offset int) string { return masked + "#" + strconv.Itoa(offset) }

// result returns v with the edits made.
func (w *walker) result(v jsontext.Value) jsontext.Value {
	if len(w.edits) == 0 {
		return v
	}
	slices.SortFunc(w.edits, func(a, b edit) int { return a.start - b.start })
	masked, copied := make([]byte, 0, len(v)), 0
	for _, edit := range w.edits {
		masked = append(masked, v[copied:edit.start]...)
		masked, _ = jsontext.AppendQuote(masked, edit.text) // It replaces invalid UTF-8.
		copied = w.end(edit.start)
	}
	return append(masked, v[copied:]...)
}
