package sqltext

import "strings"

// onlyReads takes a statement's tokens; there is at least one.
func (d dialect) onlyReads(tokens sequence) bool {
	for len(tokens) > 1 && tokens[0] == "(" {
		tokens = tokens[1:]
	}
	if !words.ReadingStarts.has(tokens[0]) || d == postgres && callsByField(tokens) {
		return false
	}
	for i := 1; i < len(tokens); i++ {
		if d.isWritingWord(tokens, i) || isUnknownCall(tokens, i) {
			return false
		}
	}
	return true
}

func (d dialect) isWritingWord(tokens sequence, i int) bool {
	word, before := tokens[i], tokens[i-1]
	switch {
	case len(word) == 1 && word != "=":
	case words.Writing.has(word):
		return word != "create" || i > 1 || before != "show"
	case d == mysql:
		return before == ":" && word == "="
	case d == sqlite:
		// Reading from pragma_optimize runs ANALYZE, and even EXPLAIN carries out a PRAGMA.
		return word == "pragma" || strings.Contains(word, "pragma_optimize")
	case d == sqlServer:
		changes := words.ChangingVerbs.has(word) || words.SQLServerWriting.has(word)
		return changes && before != "character" || words.SQLServerWriting.has(before+" "+word)
	}
	return false
}

func isUnknownCall(tokens sequence, i int) bool {
	if tokens.at(i+1) != "(" || !isName(tokens[i]) || tokens[i-1] == "as" {
		return false
	}
	otherSchema := tokens[i-1] == "." && tokens.at(i-2) != "pg_catalog"
	return otherSchema || !words.HarmlessCalls.has(tokens[i])
}
