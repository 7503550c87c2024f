package pattern

import (
	"path"
	"strings"

	"pdp/internal/policy/shell"
)

// Equal reports whether a word is a text in any letter case, or could be.
func Equal(word shell.Word, text string) Outcome {
	if word.Known() {
		return yesIf(strings.EqualFold(word.Text, text))
	}
	return matchWord(textGlob{strings.ToLower(text)}, word)
}

// MayStart reports whether a word starts with one of the lower-case prefixes, or could.
func MayStart(word shell.Word, prefixes ...string) Outcome {
	outcome := No
	for _, prefix := range prefixes {
		outcome = max(outcome, matchWord(textGlob{prefix, ""}, word))
	}
	return outcome
}

// MayLieUnder reports whether a resource ID or URL is at or below a scope, or
// could be. The scope is in lower case and ends in a slash. Each hole inside
// a path is taken for a part of one segment.
func MayLieUnder(word shell.Word, scope string) Outcome {
	text, _, _ := strings.Cut(strings.ToLower(word.Text), "?")
	root := scope[:strings.IndexByte(scope[1:], '/')+2]
	at := strings.Index(text, root)
	if at < 0 {
		if strings.HasPrefix(text, star) || strings.HasSuffix(text, "/"+star) && strings.Contains(text, "://") {
			return Possible
		}
		return No
	}
	outcome, segments := Yes, strings.Split(path.Clean(text[at:]), "/")
	for i, want := range strings.Split(strings.TrimSuffix(scope, "/"), "/") {
		switch {
		case i == len(segments) && strings.HasSuffix(text, star):
			return Possible
		case i == len(segments) || !newGlob(segments[i]).match(want):
			return No
		case segments[i] != want:
			outcome = Possible
		}
	}
	return outcome
}
