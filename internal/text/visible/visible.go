// Package visible spells out the characters that would let a text look like another.
package visible

import (
	"fmt"
	"strings"
	"unicode"
)

// Hidden reports whether a character shows as nothing or as a mere blank, moves
// the cursor, or changes the direction of what follows.
func Hidden(r rune) bool {
	const blankBraille = 0x2800
	return !unicode.IsPrint(r) || r == blankBraille ||
		r > unicode.MaxASCII && unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// Rune spells a character that is Hidden, and returns any other as it is.
func Rune(r rune) string {
	switch {
	case !Hidden(r):
		return string(r)
	case r == '\n':
		return `\n`
	case r == '\t':
		return `\t`
	case r > 0xffff:
		return fmt.Sprintf(`\U%08x`, r)
	}
	return fmt.Sprintf(`\u%04x`, r)
}

// Text returns a text as one line with nothing hidden in it.
func Text(text string) string {
	var shown strings.Builder
	for _, r := range text {
		shown.WriteString(Rune(r))
	}
	return shown.String()
}

// Clip cuts a text to a number of bytes, and marks the cut with an ellipsis.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
