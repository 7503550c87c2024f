// Package mask hides the values of secrets in commands, text and JSON.
//
// Models and approvers judge a call by its masked form, so hiding too much is
// worse than hiding too little. Text may be parsed again by sh -c or ssh, so
// quotes alone prove nothing: a hidden stretch holds no blank, operator or
// substitution, and a word that could be the command stays. The price is that a
// password such as 'a b;c' is hidden only up to its first such character, unless
// the whole text is known to run no second shell.
package mask

import "strings"

const hidden = "***"

// Text returns s with each secret value replaced by "***". It takes linear
// time, and does not allocate when there is nothing to hide.
func Text(s string) string {
	secrets := find(s)
	if len(secrets) == 0 {
		return s
	}
	return replace(s, secrets)
}

// A span is a range of bytes.
type span struct{ start, end int }

// replace needs the spans in order and apart.
func replace(s string, secrets []span) string {
	var masked strings.Builder
	masked.Grow(len(s))
	copied := 0
	for _, secret := range secrets {
		masked.WriteString(s[copied:secret.start])
		masked.WriteString(hidden)
		copied = secret.end
	}
	masked.WriteString(s[copied:])
	return masked.String()
}
