// Package mask hides the values of secrets in commands, text and JSON.
//
// Models and approvers judge a call by its masked form, so hiding too much is worse than hiding too little.
// A text that may hold a secret is therefore outlined by package shell, and what would run stays visible.
package mask

import (
	"slices"
	"strings"

	"pdp/internal/policy/shell"
)

const (
	hidden = "***"
	// maxParsed is how many bytes of one value are parsed as shell, which takes far more time and memory than a scan.
	maxParsed = 256 << 10
)

// A Masker hides secrets by their names, their forms and the table of programs.
type Masker struct{ Programs *shell.Table }

// Text returns s with each secret value replaced by "***". It takes linear
// time, and neither parses nor allocates when nothing hints at a secret.
func (m Masker) Text(s string) string {
	if !m.mayHoldSecret(s) {
		return s
	}
	return new(Secrets).replace(s, m.find(s, new(maxParsed)))
}

// mayHoldSecret is a quick look at a text's words, which spares most texts the parse.
func (m Masker) mayHoldSecret(text string) bool {
	watch := shell.SecretWatch{Table: m.Programs}
	for start, end := nextWord(text, 0); start < end; start, end = nextWord(text, end) {
		word := text[start:end]
		if at(text, end) == '@' || formAt(text, start, end) != nil || watch.Sees(word) ||
			secrecy(strings.TrimSuffix(word, "-stdin")) != never || leadsToSecret(word) != never ||
			hintsInJSON(at(text, start-1), word, at(text, end)) {
			return true
		}
	}
	return false
}

// nextWord finds a run of letters, digits, dashes and underscores. An escape such as \n is no part of one.
func nextWord(text string, from int) (start, end int) {
	for start = from; start < len(text) && !inWord(text[start]); start++ {
		if c := at(text, start+1); text[start] == '\\' && (c == 'n' || c == 't') {
			start++
		}
	}
	for end = start; end < len(text) && inWord(text[end]); {
		end++
	}
	return start, end
}

func inWord(c byte) bool { return isLetter(c) || '0' <= c && c <= '9' || c == '-' || c == '_' }

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

// at returns zero outside the text.
func at(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// skip passes over the characters of a set.
func skip(text string, i int, set string) int {
	for i < len(text) && oneOf(text[i], set) {
		i++
	}
	return i
}

// A finder marks the bytes of one text that are to be hidden.
type finder struct {
	Masker
	shell.Outline
	text string
	hide []bool
	// read is how far values have been read, which keeps the time linear.
	read int
}

func (m Masker) outline(text string, budget *int) shell.Outline {
	named := func(name string) bool { return secrecy(name) != never }
	found := m.Programs.Outline(text, shell.Clues{Names: named, Within: m.mayHoldSecret}, budget)
	// Without a parse, any variable that is used may be run. Each is noted as "$NAME".
	const maxVariables = 1024
	for rest := text; found.Partial && strings.Contains(rest, "$") && !found.Run["*"]; {
		_, rest, _ = strings.Cut(rest, "$")
		if found.Run == nil {
			found.Run = map[string]bool{}
		}
		name := strings.TrimPrefix(rest[:min(len(rest), 128)], "{")
		if start, end := nextWord(name, 0); start == 0 {
			name, _, _ = strings.Cut(name[:end], "-")
			found.Run["$"+name] = true
		}
		found.Run["*"] = len(found.Run) > maxVariables
	}
	return found
}

// find says for each byte whether it is part of a secret.
func (m Masker) find(text string, budget *int) []bool {
	f := finder{Masker: m, Outline: m.outline(text, budget), text: text, hide: make([]bool, len(text))}
	for _, secret := range f.Secrets {
		for _, place := range f.placesOf(secret) {
			f.hideAll(int(place.Start), int(place.End))
		}
	}
	pair, mentionEnd, inSecret := never, 0, false
	for start, end := nextWord(text, 0); start < end; start, end = nextWord(text, end) {
		word := text[start:end]
		if form := formAt(text, start, end); form != nil && start >= f.read {
			f.hideForm(form, start)
		}
		if start >= mentionEnd && *budget > 0 && f.use(start) == shell.Text && m.Programs.TakesSecrets(word) {
			mentionEnd = f.hideInMention(start, budget)
		}
		if strings.HasSuffix(text[:start], "kind: ") {
			inSecret = word == "Secret"
		}
		if start >= f.read && (word == "stringData" || word == "data" && inSecret) {
			f.hideEntries(start, end)
		}
		if at(text, start-1) == '$' && start > 1 && f.hide[start-2] && f.isPasswordRest(word) {
			f.hideAll(start-1, end)
		}
		if end >= f.read {
			pair = f.hideNamed(start, end, pair)
		}
	}
	return f.hide
}

// isPasswordRest tells the end of "pa$sw0rd" from a variable that the script or its environment may set.
func (f *finder) isPasswordRest(name string) bool {
	const maxText = 8 << 10
	return len(f.text) <= maxText && !f.Partial && !f.Run[name] && isLetter(name[0]) &&
		name != strings.ToUpper(name) && !strings.Contains(name, "_") &&
		secrecy(name) == never && strings.Count(f.text, name) == 1
}

// placesOf returns the part of an argument that is to be hidden.
func (f *finder) placesOf(secret shell.Secret) []shell.Range {
	value, name := secret.Unsplit(), secret.Name
	if name != "" {
		value = value.From(schemeLength(value.Text))
	}
	end := len(value.Text)
	if !secret.Inert || f.Run["_"] {
		end = harmlessLength(value.Text, " \t"+operators)
	}
	if name == "--cookie" {
		return nil // Only the values among "a=1; b=2" are secret, which hideCookies finds.
	}
	if name != "" && (!secrecy(name).accepts(name, value.Text[:end]) || f.mayRun(name, secret.Text)) {
		return nil
	}
	return value.Places[:end]
}

// hideInMention reads a command that the parse did not reach: one in prose, in another
// language, or among an unknown program's arguments. It returns where the command ends.
func (f *finder) hideInMention(start int, budget *int) int {
	const maxLength = 1 << 10
	line, ends := f.text[start:min(len(f.text), start+maxLength)], "\n`)]"
	if opener := at(f.text, start-1); oneOf(opener, quotes) {
		if _, end := nextWord(line, 0); at(line, end) == opener {
			start, line = start-1, string(opener)+strings.ReplaceAll(line, ",", " ") // It is a list of arguments.
		} else {
			ends += string(opener)
		}
	}
	if end := strings.IndexAny(line, ends); end >= 0 {
		line = line[:end]
	}
	if !f.mayHoldSecret(line) {
		return start + len(line)
	}
	for _, secret := range f.outline(line, budget).Secrets {
		secret.Inert = false
		if places := f.placesOf(secret); len(places) > 0 && secret.Name == "" {
			from, to := start+int(places[0].Start), start+int(places[len(places)-1].End)
			isOperand := from < len(f.Uses) && slices.Contains(f.Uses[start:from], shell.BeforeOperand)
			mayBeProgram := f.Partial && at(f.text, from-1) == ' ' && readsAsCommand(secret.Text)
			if !isOperand && !mayBeProgram && !strings.Contains(secret.Text, "${0") {
				f.cover(from, to, shell.Quoting)
			}
		}
	}
	return start + len(line)
}

// mayRun reports whether the script runs a variable. Where it may run any, the value has to look the part.
func (f *finder) mayRun(name, value string) bool {
	return f.Run[name] || (f.Run["*"] || f.Partial && f.Run["$"+name]) && readsAsCommand(value)
}

func (f *finder) hideAll(start, end int) {
	for i := start; i < end; i++ {
		f.hide[i] = true
	}
}

// cover hides text from start to end, and stops early at a byte with a higher use than the given one.
func (f *finder) cover(start, end int, highest shell.Use) {
	for i := start; i < end && f.use(i) <= highest; i++ {
		f.hide[i] = f.hide[i] || f.use(i) != shell.Quoting
	}
}

func (f *finder) use(i int) shell.Use {
	if i >= len(f.Uses) {
		return shell.Text
	}
	return f.Uses[i]
}
