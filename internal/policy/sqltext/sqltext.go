// Package sqltext splits SQL text into statements, and tells the ones that
// plainly only read. It errs toward "may write".
package sqltext

import (
	"regexp"
	"strings"
)

// A Statement is one statement, with its comments turned into spaces.
type Statement struct {
	Text  string
	Reads bool
}

// clientCommand is a line that SQL Server's clients act on themselves.
var clientCommand = regexp.MustCompile(`(?im)^[ \t]*(?:go[\s\d;]*(?:$|--|/\*)|!!|:[a-z!])`)

// Split returns each statement that PostgreSQL, MySQL, SQLite or SQL Server would find in a text.
// It fails where settings, clients or other databases could read the text in yet another way,
// as with an open quote, or a backslash that is not plainly text.
func Split(text string) (statements []Statement, ok bool) {
	if clientCommand.MatchString(text) {
		return nil, false
	}
	places := map[string]int{}
	for _, d := range [...]dialect{postgres, mysql, sqlite, sqlServer} {
		found, ok := d.split(text)
		if !ok {
			return nil, false
		}
		for _, statement := range found {
			if at, seen := places[statement.Text]; seen {
				statements[at].Reads = statements[at].Reads && statement.Reads
			} else {
				places[statement.Text] = len(statements)
				statements = append(statements, statement)
			}
		}
	}
	return statements, true
}

// SplitPostgres is Split for a text that is known to go to PostgreSQL.
func SplitPostgres(text string) (statements []Statement, ok bool) { return postgres.split(text) }

func (d dialect) split(text string) (statements []Statement, ok bool) {
	tokens, starts, plain, ok := d.scan(text)
	if !ok {
		return nil, false
	}
	first := 0
	endBefore := func(i int) {
		if i > first {
			statements = append(statements, Statement{
				Text:  strings.TrimSpace(plain[starts[first]:starts[i]]),
				Reads: d.onlyReads(tokens[first:i]),
			})
		}
		first = i
	}
	for i, token := range tokens {
		if token == ";" {
			endBefore(i)
			first++
		} else if d == sqlServer && i > first && startsStatement(tokens[first:], i-first) {
			endBefore(i)
		}
	}
	endBefore(len(tokens))
	return statements, true
}

// A sequence is tokens in lower case.
type sequence []string

// at returns "" outside the sequence.
func (s sequence) at(i int) string {
	if i < 0 || i >= len(s) {
		return ""
	}
	return s[i]
}

// startsStatement reports whether a token other than the first starts a statement of its own in SQL Server.
func startsStatement(tokens sequence, i int) bool {
	verb, before, after := tokens[i], tokens.at(i-1), tokens.at(i+1)
	switch {
	case after == "trigger" && (verb == "enable" || verb == "disable"):
		return tokens[0] != "alter"
	case !words.ChangingVerbs.has(verb), isOneOf(tokens[0], "show", "explain") && i <= 2:
		return false
	case isOneOf(before, "(", ",", "for", "then", "key", "of", "or", "grant", "revoke", "deny", "bulk", "with"):
		// After these, the verb is part of a clause. None of them can be an alias.
		return false
	case before == "do":
		return after != "set"
	case before == "after" || before == "before":
		return !isOneOf(after, "on", "or", "of", ",", "as")
	case before == "on":
		return !isOneOf(after, "cascade", "restrict", "set", "no", "current_timestamp")
	case tokens[0] == "alter" && (verb == "drop" || verb == "alter"):
		return words.ObjectKinds.has(after)
	}
	return true
}
