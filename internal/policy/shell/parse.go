package shell

import (
	"cmp"
	"errors"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// carriageReturn stands in for a CR that is part of a word. The parser would
// take a real one for a space, which bash does not.
const carriageReturn = "␍"

var (
	errTooDeep  = errors.New("it is nested too deeply")
	errComments = errors.New("too many comments end in a backslash")
)

// parse returns the statements of a script and the text that their positions
// refer to. On an error it still returns the statements before it, which bash
// would have run.
func parse(parser *syntax.Parser, source string) ([]*syntax.Stmt, string, error) {
	// Each repair can reveal further comments.
	const maxRepairs = 4
	for range maxRepairs {
		var stmts []*syntax.Stmt
		var failure error
		for stmt, err := range parser.StmtsSeq(&shallowReader{text: source}) {
			// The sequence goes on after an error even if told to stop.
			if failure = cmp.Or(failure, err); failure == nil {
				stmts = append(stmts, stmt)
			}
		}
		repaired := endComments(source, stmts)
		if repaired == source {
			return stmts, source, failure
		}
		source = repaired
	}
	return nil, source, errComments
}

// parseText reads text that bash expands as if it stood in double quotes.
func parseText(text string) (*syntax.Word, error) {
	return syntax.NewParser().Document(&shallowReader{text: text})
}

// A shallowReader fails once its caller has recursed too deeply. The parser
// has no limit of its own, a stack overflow cannot be recovered from, and only
// a parser can tell nesting from brackets in quotes.
type shallowReader struct {
	text   string
	reader *strings.Reader
}

func (r *shallowReader) Read(buffer []byte) (int, error) {
	const maxFrames = 64 * MaxNesting
	var frame [1]uintptr
	if r.reader == nil {
		r.reader = strings.NewReader(r.text)
	} else if r.reader.Len() > 0 && runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, errTooDeep
	}
	return r.reader.Read(buffer)
}
