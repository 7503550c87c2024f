package policy

import (
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy/effect"
)

// This file filters one text of a search's result, in which tools also put JSON: as all of it, after a sentence, or a
// value to a line.

var (
	// startOfJSON has a group for a label such as "Output: ", which an object or a list follows.
	startOfJSON   = regexp.MustCompile(`^((?:\w[\w ]*: )?[ \t]*)(?:\[\s*){0,2}[{\[]\s*"`)
	startOfString = regexp.MustCompile(`"(?:file://)?|\\n`)
)

// The work of JSON in a text: for each line that may open it, each value, and each byte that is whole or broken.
const costOfBracket, costOfValue, costOfWholeByte, costOfBrokenByte = 400, 4000, 50, 200

func filterText(text string, filter *effect.LineFilter, depth int) string {
	const deepest = 4
	var kept strings.Builder
	for {
		lines, label, rest := cutAtJSON(text, filter.Finder)
		if kept.WriteString(filter.Filter(lines)); rest == "" || !filter.Finder.Spend(costOfValue) {
			return kept.String()
		}
		if filter.Filter(label) != label {
			// The label shows that this is a line of a protected file.
			_, text, _ = strings.Cut(rest, "\n")
			continue
		}
		kept.WriteString(label)
		before, filtered := filter.Removed, []byte(nil)
		value, err := jsontext.NewDecoder(strings.NewReader(rest), lenient()).ReadValue()
		if err == nil && depth < deepest && filter.Finder.Spend(costOfWholeByte*len(value)) {
			filtered, _ = filterTexts(value, filter, nil, depth+1) // After an error it is nil.
		}
		switch {
		case filtered == nil && mayNameProtected(rest, filter):
			// Where JSON is cut off, nothing tells how far a file's lines reach.
			filter.Removed = before + 1
			return kept.String()
		case filtered == nil:
			return kept.String() + filter.Filter(rest)
		case filter.Removed == before:
			filtered = value
		}
		kept.Write(filtered)
		text = rest[len(value):]
	}
}

// cutAtJSON finds the first line that opens with JSON. The rest starts at its bracket, and is empty if there is none.
func cutAtJSON(text string, work *effect.Finder) (lines, label, rest string) {
	const near = 64
	at := 0
	for line := range strings.Lines(text) {
		if strings.ContainsAny(line[:min(len(line), near)], "{[") && work.Spend(costOfBracket) {
			if found := startOfJSON.FindStringSubmatch(text[at:min(len(text), at+2*near)]); found != nil {
				return text[:at], found[1], text[at+len(found[1]):]
			}
		}
		at += len(line)
	}
	return text, "", ""
}

// mayNameProtected reports whether a string of broken JSON, or a line in one, starts with a protected file's name.
func mayNameProtected(text string, filter *effect.LineFilter) bool {
	if !filter.Finder.Spend(costOfBrokenByte * len(text)) {
		return true
	}
	for _, piece := range startOfString.Split(text, -1)[1:] {
		line, _, _ := strings.Cut(piece, "\n")
		if line = strings.TrimRight(line, `\`); filter.Filter(line) != line {
			return true
		}
	}
	return false
}
