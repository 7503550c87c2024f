package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var quotedHereDocument = regexp.MustCompile(`<< ?['"](\w+)['"](?:[ \t].*)?\n`)

// hasTooManyOperators leaves out the bodies of quoted here-documents, which are one node whatever they hold.
// It guesses where they are, and has the parser confirm that on a copy without them.
func hasTooManyOperators(source string) bool {
	if len(source) <= maxOperators || countOperators(source) <= maxOperators {
		return false
	}
	// The parser passes over these, so they could hide the line that ends a body.
	source = strings.NewReplacer("\r\n", "\n", "\x00", "").Replace(source) + "\n"
	var short strings.Builder
	bodies := map[uint]uint{} // From where an operator stands in the copy, to where its body does.
	for {
		at := quotedHereDocument.FindStringSubmatchIndex(source)
		if at == nil {
			break
		}
		length := strings.Index(source[at[1]-1:], "\n"+source[at[2]:at[3]]+"\n")
		if length < 0 {
			break
		}
		bodies[uint(short.Len()+at[0])] = uint(short.Len() + at[1])
		short.WriteString(source[:at[1]] + "text\n")
		source = source[at[1]+length:]
	}
	short.WriteString(source)
	if countOperators(short.String()) > maxOperators {
		return true
	}
	stmts, _, _ := parse(syntax.NewParser(), short.String())
	for _, stmt := range stmts {
		syntax.Walk(stmt, func(node syntax.Node) bool {
			r, ok := node.(*syntax.Redirect)
			if ok && r.Hdoc != nil && bodies[r.OpPos.Offset()] == r.Hdoc.Pos().Offset() {
				delete(bodies, r.OpPos.Offset())
			}
			// A backquote can end a here-document early.
			substitution, ok := node.(*syntax.CmdSubst)
			return !ok || !substitution.Backquotes
		})
	}
	return len(bodies) > 0
}

func countOperators(source string) (count int) {
	for _, operator := range "|&;(<>$`\n" {
		count += strings.Count(source, string(operator))
	}
	return count
}
