package config

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/config/document"
	"pdp/internal/text/visible"
)

// maxText is the longest text that is kept beside a document.
const maxText = 1 << 20

// AuthorsText returns Text, or nothing.
func (d Document) AuthorsText() string {
	if d.Text == nil {
		return ""
	}
	return *d.Text
}

// commented returns a body if it has comments, and else nothing.
func commented(body []byte) []byte {
	if jsontext.Value(body).IsValid() || len(body) <= maxText && len(document.Comments(body)) == 0 {
		return nil
	}
	return body
}

// KeepText makes an edit store its author's text too. An empty text takes the earlier one away.
func (edit Edit) KeepText(text []byte) Edit {
	var warning []string
	if len(text) > maxText {
		text, warning = nil, []string{"the text is longer than 1 MiB, so its comments and tests are not kept"}
	}
	source, _ := document.Normalize(text) // What is no text has no comments.
	// An invisible character can end a comment, or reorder a line, so that a rule looks like something else.
	var kept strings.Builder
	for _, r := range string(source) {
		if r == '\n' || r == '\t' {
			kept.WriteRune(r)
		} else {
			kept.WriteString(visible.Rune(r))
		}
	}
	return func(d *Document) ([]string, error) {
		warnings, err := edit(d)
		d.Text = new(kept.String())
		return slices.Compact(append(warnings, warning...)), err
	}
}
