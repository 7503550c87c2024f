package pattern

import (
	"regexp"
	"strings"

	"pdp/internal/policy/shell"
)

// A clause is one simple command of a shell pattern.
type clause struct {
	// operator joins it to the clause before.
	operator     shell.Operator
	assignments  []assignment
	words        []string
	redirections []redirection
}

type assignment struct{ name, value string }

type redirection struct {
	direction shell.Direction
	target    string
}

// A tokenizer splits a shell pattern. The shell's parser cannot do that, since
// a pattern such as *os.system(* need not be valid shell.
type tokenizer struct {
	rest    string
	clauses []clause
	// pending is the redirection that waits for its target.
	pending shell.Direction
	// opaque is set by syntax that words cannot stand for, such as $NAME or <<.
	opaque bool
}

var (
	operatorToken    = regexp.MustCompile(`^(?:&&|\|\||\|&?|;|\r?\n|&)`)
	duplicationToken = regexp.MustCompile(`^\d?[<>]&(?:\d+|-)`)
	redirectionToken = regexp.MustCompile(`^(?:&>>?|\d?(?:>>|>[|&]?|<))`)
	assignmentToken  = regexp.MustCompile(`^[A-Za-z_][\w\x00]*=`)
)

// tokenize takes a pattern whose stars have been read.
func tokenize(text string) (clauses []clause, opaque bool) {
	t := tokenizer{rest: text, clauses: []clause{{}}}
	for {
		if t.rest = strings.TrimLeft(t.rest, " \t"); t.rest == "" {
			break
		}
		if !t.syntax() {
			t.addWord(t.word())
		}
	}
	if t.pending != "" {
		t.opaque = true
		t.addWord(star)
	}
	if last := t.clauses[len(t.clauses)-1]; last.empty() && len(t.clauses) > 1 {
		t.clauses, t.opaque = t.clauses[:len(t.clauses)-1], t.opaque || last.operator != shell.Then
	}
	return t.clauses, t.opaque
}

func (c clause) empty() bool { return len(c.words)+len(c.assignments)+len(c.redirections) == 0 }

// syntax takes an operator or a redirection, if one comes next.
func (t *tokenizer) syntax() bool {
	if !strings.ContainsAny(t.rest[:min(2, len(t.rest))], "&|;\r\n<>") {
		return false
	}
	if token := duplicationToken.FindString(t.rest); token != "" {
		t.rest = t.rest[len(token):]
		return true
	}
	if token := redirectionToken.FindString(t.rest); token != "" && !t.startsText() {
		t.rest, t.pending = t.rest[len(token):], shell.Write
		if strings.HasSuffix(token, ">>") {
			t.pending = shell.Append
		} else if strings.HasSuffix(token, "<") {
			t.pending = shell.Read
		}
		return true
	}
	token := operatorToken.FindString(t.rest)
	if token == "" {
		return false
	}
	t.rest = t.rest[len(token):]
	operator := shell.Operator(token)
	if token == "|&" {
		operator = shell.Pipe
	} else if strings.HasSuffix(token, "\n") {
		operator = shell.Then
	}
	if !t.clauses[len(t.clauses)-1].empty() {
		t.clauses = append(t.clauses, clause{operator: operator})
	} else if operator != shell.Then {
		t.opaque = true
	}
	return true
}

// startsText reports whether a here-document or a process substitution comes next.
func (t *tokenizer) startsText() bool {
	return strings.HasPrefix(t.rest, "<<") || strings.HasPrefix(t.rest, "<(") || strings.HasPrefix(t.rest, ">(")
}

// word takes one word and removes its quotes. A quote with no partner is a plain character.
func (t *tokenizer) word() string {
	var word strings.Builder
	for first := true; t.rest != ""; first = false {
		c, size := t.rest[0], 1
		switch end := closingQuote(t.rest); {
		case t.startsText():
			size, t.opaque = len(t.rest)-len(strings.TrimLeft(t.rest, "<>(")), true
			word.WriteString(t.rest[:size])
		case !first && strings.IndexByte(" \t\r\n&|;<>", c) >= 0:
			return word.String()
		case end > 0 && c == '\'':
			size = end + 1
			word.WriteString(t.rest[1:end])
		case end > 0:
			size, t.opaque = end+1, t.opaque || strings.ContainsAny(t.rest[:end], "$`")
			unescape := strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\$`, "$", "\\`", "`", "\\\n", "")
			word.WriteString(unescape.Replace(t.rest[1:end]))
		case strings.HasPrefix(t.rest, "\\\n"):
			size, t.opaque = 2, true
		case c == '\\' && len(t.rest) > 1:
			size = 2
			word.WriteByte(t.rest[1])
		default:
			expands := strings.IndexByte("$`()", c) >= 0 || c == '{' && !strings.HasPrefix(t.rest, "{}")
			t.opaque = t.opaque || expands || first && (c == '#' || c == '!')
			word.WriteByte(c)
		}
		t.rest = t.rest[size:]
	}
	return word.String()
}

// closingQuote returns the index of the quote that ends the one text starts with, or 0.
func closingQuote(text string) int {
	if text[0] != '\'' && text[0] != '"' {
		return 0
	}
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return i
		}
		if text[i] == '\\' && text[0] == '"' {
			i++
		}
	}
	return 0
}

func (t *tokenizer) addWord(word string) {
	c := &t.clauses[len(t.clauses)-1]
	if t.pending != "" {
		c.redirections, t.pending = append(c.redirections, redirection{t.pending, word}), ""
	} else if a, ok := asAssignment(word); ok && len(c.words) == 0 {
		c.assignments = append(c.assignments, a)
	} else {
		c.words = append(c.words, word)
	}
}

func asAssignment(word string) (assignment, bool) {
	name, value, found := strings.Cut(word, "=")
	return assignment{name, value}, found && assignmentToken.MatchString(word)
}

// describe sorts a clause's words as the table would sort a command's.
func (c clause) describe(table *shell.Table) shell.Invocation {
	words := make([]shell.Word, len(c.words))
	for i, text := range c.words {
		words[i] = shell.Literal(text)
	}
	return table.Describe(words)
}

// split divides the pattern of a wrapper into the wrapper's own clause and
// the clauses of its inner command, if the pattern names that command.
func (c clause) split(inv *shell.Invocation) (outer clause, inner []clause, ok bool) {
	if !inv.InnerIsCommand() {
		return c, nil, false
	}
	outer, words := c, c.words[inv.InnerAt+1:]
	outer.words = c.words[:inv.InnerAt+1]
	inner = []clause{{words: words}}
	if inv.InnerIsScript() {
		var opaque bool
		if inner, opaque = tokenize(strings.Join(words, " ")); opaque {
			return c, nil, false
		}
	}
	for i := range inner {
		for _, word := range outer.words[1:] {
			if a, ok := asAssignment(word); ok && inv.TakesAssignments() {
				inner[i].assignments = append(inner[i].assignments, a)
			}
		}
		if inv.Role() == shell.Transparent {
			inner[i].assignments = append(inner[i].assignments, c.assignments...)
			inner[i].redirections = append(inner[i].redirections, c.redirections...)
		}
	}
	return outer, inner, len(inner[0].words) > 0 && !strings.HasPrefix(inner[0].words[0], star)
}

// looseWords finds the words of a pattern that ask for a part of an argument, as *.log does. It also marks as
// spanning those that do so together, as the two words of *DROP TABLE* do.
func looseWords(words []string) (loose, spanning []bool) {
	loose, spanning = make([]bool, len(words)), make([]bool, len(words))
	for i := 0; i < len(words); i++ {
		if len(words[i]) < 2 || words[i][0] != star[0] {
			continue
		}
		loose[i] = true
		end := i + 1
		for end < len(words) && !strings.Contains(words[end], star) {
			end++
		}
		if strings.Contains(words[i][1:], star) || end == len(words) {
			continue
		}
		for ; i <= end; i++ {
			loose[i], spanning[i] = true, true
		}
		i--
	}
	return loose, spanning
}
