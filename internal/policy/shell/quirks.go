package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file covers the places where the parser and bash read a text
// differently. Each would otherwise hide a command.

// endComments blanks the backslash at the end of every comment. The parser
// takes it to continue the line, and so reads the next command as arguments.
func endComments(source string, stmts []*syntax.Stmt) string {
	if !strings.Contains(source, "\\\n") || !strings.Contains(source, "#") {
		return source
	}
	// The parser drops such comments, so they are the "#" that lie in no word.
	inWord := make([]bool, len(source)+1)
	for _, stmt := range stmts {
		wordParts(stmt, func(node syntax.Node) bool {
			subst, isSubst := node.(*syntax.CmdSubst)
			_, isLit := node.(*syntax.Lit)
			_, isQuote := node.(*syntax.SglQuoted)
			isText := isLit || isQuote || isSubst && subst.Backquotes
			for at := node.Pos().Offset(); isText && at < min(node.End().Offset(), uint(len(source))); at++ {
				inWord[at] = true
			}
			return !isText
		})
	}
	text, inComment := []byte(source), false
	for at, c := range text {
		switch {
		case c == '#' && !inWord[at] && (at == 0 || strings.IndexByte(" \t\n;&|()<>", text[at-1]) >= 0):
			inComment = true
		case c == '\n' && inComment:
			if inComment = false; text[at-1] == '\\' {
				text[at-1] = ' '
			}
		}
	}
	return string(text)
}

// wordParts visits the parts of all words below a node, and those inside each
// part for which visit returns true.
func wordParts(root syntax.Node, visit func(syntax.Node) bool) {
	// A long pipeline or sum is a tree too deep to recurse over.
	for pending := []syntax.Node{root}; len(pending) > 0; {
		root, pending = pending[len(pending)-1], pending[:len(pending)-1]
		syntax.Walk(root, func(node syntax.Node) bool {
			switch node.(type) {
			case *syntax.BinaryCmd, *syntax.BinaryArithm, *syntax.BinaryTest, *syntax.IfClause:
				if node != root {
					pending = append(pending, node)
				}
				return node == root
			case syntax.WordPart:
				return visit(node)
			}
			return true
		})
	}
}

// timed walks the keyword time. The parser takes its "--", and the flags of
// the program of that name which runs after a pipe, for the command.
func (w *walker) timed(stmt *syntax.Stmt) {
	first, _ := chain(stmt, true)
	if call, ok := first.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "--" {
		w.script(w.between(call.Args[0].End(), stmt.End()))
		return
	}
	w.afterTime = true
	w.stmts([]*syntax.Stmt{stmt})
}

// backquoted walks `...` from its text, as bash does: it ends at the first
// backquote that is not escaped, loses one level of backslashes, and only then is parsed.
func (w *walker) backquoted(subst *syntax.CmdSubst, q quoting) {
	text := strings.TrimPrefix(w.between(subst.Left, subst.Right), "`")
	var script strings.Builder
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '`':
			w.unreadable(w.source, "a backquote inside backquotes is not escaped")
			return
		case c != '\\' || i+1 == len(text):
			script.WriteByte(c)
		case text[i+1] == '\n':
			i++
		case strings.IndexByte("$`\\", text[i+1]) >= 0 || q == quoted && text[i+1] == '"':
			i++
			script.WriteByte(text[i])
		default:
			script.WriteByte(c)
		}
	}
	w.script(script.String())
}

// isQuoted reports whether a here-document's delimiter turns expansion off.
func isQuoted(delimiter *syntax.Word) bool {
	return delimiter.Lit() == "" || strings.Contains(delimiter.Lit(), `\`)
}

// hereDocumentEndsElsewhere reports whether bash could end a here-document at
// another line than the parser did. Bash finds the end before it looks at any
// quote or substitution, and after it has joined continued lines.
func (w *walker) hereDocumentEndsElsewhere(r *syntax.Redirect) bool {
	delimiter := (&expander{w: w}).text(r.Word, unquoted)
	for _, part := range r.Word.Parts {
		if _, plain := part.(*syntax.Lit); !plain && strings.Contains(w.between(part.Pos(), part.End()), `\`) {
			return true
		}
	}
	body := w.between(r.Hdoc.Pos(), r.Hdoc.End())
	if !isQuoted(r.Word) {
		body = strings.NewReplacer(`\\`, `\\`, "\\\n", "").Replace(body)
	}
	w.spend(len(body))
	for line := range strings.Lines(body) {
		if r.Op == syntax.DashHdoc {
			line = strings.TrimLeft(line, "\t")
		}
		// Inside a substitution, a parenthesis after the delimiter ends both.
		rest, found := strings.CutPrefix(line, delimiter.Text)
		if found && (rest == "\n" || w.inSubstitution && strings.Contains(rest, ")")) {
			return true
		}
	}
	return false
}
