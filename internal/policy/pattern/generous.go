package pattern

import (
	"regexp"
	"slices"
	"strings"

	"pdp/internal/policy/shell"
)

// A Generous pattern is how a deny, confirm or ask rule matches shell commands. Where it is in doubt it matches:
// "rm -rf *" also finds sudo /bin/rm --force -r a. For that it compiles into several readings, of which one must fit.
type Generous struct {
	// readings match a single command.
	readings []*reading
	// chain is set for a pattern with operators.
	chain []link
}

// A link is one command of a pattern with operators.
type link struct {
	piped    bool
	readings []*reading
}

// A reading is one way to understand a clause of a pattern. "git push --force origin *" is read as conditions that
// hold in any order (the flag), and an automaton for the words whose order counts (git, push, origin and the rest).
type reading struct {
	// key has no program unless the clause names one without a wildcard.
	key Key
	// words is nil for a clause of only assignments and redirections.
	words        *automaton
	flags        []flagCondition
	assignments  []assignmentGlob
	redirections []redirectionGlob
	// under holds the readings of each wrapper that must run the command.
	under [][]*reading
	paths rootedPaths
	// needsPath is set by a program such as ./deploy, which a bare name is not.
	needsPath bool
	// namesOperand is set if an operand is more than a wildcard.
	namesOperand bool
	// action is the verb or subcommand that the pattern asks for after a wildcard, if any.
	action string
}

type assignmentGlob struct{ name, value textGlob }

type redirectionGlob struct {
	direction shell.Direction
	target    textGlob
}

// NewGenerous compiles an argument glob.
func NewGenerous(table *shell.Table, argument string) *Generous {
	g := &Generous{}
	// A backslash may be an escape or a Windows separator, and a final ":*" may be a prefix form or plain text.
	for _, text := range slices.Compact([]string{withSlashes(prefixForm(argument)), prefixForm(argument), argument}) {
		text = readStars(text)
		clauses, _ := tokenize(text)
		if len(clauses) == 1 {
			g.readings = append(g.readings, readingsOf(table, clauses[0], 0)...)
		} else {
			g.addLinks(table, clauses)
		}
		// Inside *text*, quotes and operators may be the very text to look for.
		words := strings.Fields(text)
		loose, _ := looseWords(words)
		for i, word := range words {
			if loose[i] && strings.ContainsAny(word, `'"\&|;<>`) {
				g.readings = append(g.readings, readingsOf(table, clause{words: words}, 0)...)
				break
			}
		}
	}
	return g
}

// addLinks adds one reading of a pattern with operators.
func (g *Generous) addLinks(table *shell.Table, clauses []clause) {
	for i, c := range clauses {
		if i == len(g.chain) {
			g.chain = append(g.chain, link{piped: c.operator == shell.Pipe})
		}
		g.chain[i].readings = append(g.chain[i].readings, readingsOf(table, c, 0)...)
	}
}

// windowsPath finds a word such as C:\*, .\out or src\*.cs, in which a backslash escapes nothing.
var windowsPath = regexp.MustCompile(`[^\s\\|;&<>]*(?:[\w:.~*]\\+[\w.*$]|:\\|\\\\\w)[^\s|;&<>]*`)

// withSlashes gives a pattern's Windows paths the slashes with which PowerShell's and cmd's commands are also read.
func withSlashes(argument string) string {
	if !strings.Contains(argument, `\`) {
		return argument
	}
	return windowsPath.ReplaceAllStringFunc(argument, func(path string) string {
		// A doubled backslash is one, except where it starts a server's name.
		return strings.ReplaceAll(path[:1]+strings.ReplaceAll(path[1:], `\\`, `\`), `\`, "/")
	})
}

// Keys returns the keys under which the pattern can match a single command.
func (g *Generous) Keys() []Key {
	var keys []Key
	for _, s := range g.readings {
		if !slices.Contains(keys, s.key) {
			keys = append(keys, s.key)
		}
	}
	return keys
}

// Readings counts the ways in which the pattern is read. A nil one stands for a strict pattern, which has one.
func (g *Generous) Readings() int {
	if g == nil {
		return 1
	}
	count := len(g.readings)
	for _, l := range g.chain {
		count += len(l.readings)
	}
	return count
}

// HasOperators reports whether MatchChain can find anything.
func (g *Generous) HasOperators() bool { return g.chain != nil }
