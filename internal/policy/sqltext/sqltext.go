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
				places[statement.Text], statements = len(statements), append(statements, statement)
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

// listed takes a list with a space around every word.
func listed(list, word string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
}

const (
	// changingVerbs start a statement in SQL Server, which needs no semicolon before one.
	changingVerbs = " insert update delete merge create drop alter truncate grant revoke deny exec execute" +
		" kill shutdown dbcc backup restore reconfigure bulk writetext updatetext "
	// beforeClause are the tokens after which such a verb is part of the same statement. None can be an alias.
	beforeClause = " ( , for then key of or grant revoke deny bulk with "
	objectKinds  = " table database schema view user login role procedure proc function trigger "
)

// startsStatement reports whether a token other than the first starts a statement of its own.
func startsStatement(tokens sequence, i int) bool {
	verb, before, after := tokens[i], tokens.at(i-1), tokens.at(i+1)
	switch {
	case after == "trigger" && (verb == "enable" || verb == "disable"):
		return tokens[0] != "alter"
	case len(verb) == 1 || !listed(changingVerbs, verb) || listed(beforeClause, before) || listed(" show explain ", tokens[0]) && i <= 2:
		return false
	case before == "do":
		return after != "set"
	case before == "after" || before == "before":
		return !listed(" on or of , as ", after)
	case before == "on":
		return !listed(" cascade restrict set no current_timestamp ", after)
	case tokens[0] == "alter" && (verb == "drop" || verb == "alter"):
		return listed(objectKinds, after)
	}
	return true
}
