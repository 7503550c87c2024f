package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	yaml4 "go.yaml.in/yaml/v4"

	"pdp/internal/text/mistake"
)

// Version 3 of the YAML library decides what is accepted and what it means, as it has for all stored documents.
// Its errors name the start of the enclosing block, so version 4 is asked where a refused text went wrong.

var (
	unquotedStar = regexp.MustCompile(`^[^#"']*(?:- |: |\[|, ) *\*`)
	// tabBeforeNothing finds a tab that indents a comment or an empty line, which only version 4 accepts.
	tabBeforeNothing = regexp.MustCompile(`(?m)^ *(\t)[ \t]*(?:#|$)`)
	firstContent     = regexp.MustCompile(`(?m)^ *([^#\s-]|-[^-])`)
)

const useSpaces = "indent with spaces, not with a tab"

// yamlSlip describes why a text is not YAML.
func yamlSlip(source []byte, refusal error) error {
	const invalid = "the body is not valid YAML"
	_, failure := lastValue(source)
	if tree := new(yaml4.Node); failure == nil && yaml4.Unmarshal(source, tree) == nil {
		if n := questionInBrackets(tree, false); n != nil {
			at := mistake.Position{Line: n.Line, Column: n.Column}
			return slip(at, "%s: %s: between brackets, text that holds a ? needs quotes", invalid, at)
		}
		if found := tabBeforeNothing.FindSubmatchIndex(source); found != nil {
			at := positionAt(source, found[2])
			return slip(at, "%s: %s: %s", invalid, at, useSpaces)
		}
	}
	if failure == nil || failure.Mark.Line == 0 {
		return fmt.Errorf("%s: %.300s", invalid, strings.TrimPrefix(refusal.Error(), "yaml: "))
	}
	lines := bytes.SplitAfter(source, []byte("\n"))
	at, why := blame(lines, failure)
	if first := firstContent.FindSubmatchIndex(source); first != nil && strings.Contains(why, "<document start>") {
		if start := positionAt(source, first[2]); start.Column > at.Column {
			at, why = start, fmt.Sprintf("this is indented, and line %d is not", at.Line)
		}
	}
	if unquotedStar.Match(lineOf(lines, at.Line)) {
		why += fmt.Sprintf(" (on line %d, text that starts with * needs quotes)", at.Line)
	}
	return slip(at, "%s: %s: %.300s", invalid, at, why)
}

// questionInBrackets finds unquoted text such as [bash(ls a?)], which only version 4 accepts.
func questionInBrackets(n *yaml4.Node, inBrackets bool) *yaml4.Node {
	if inBrackets && n.Kind == yaml4.ScalarNode && n.Style == 0 && strings.Contains(n.Value, "?") {
		return n
	}
	for _, child := range n.Content {
		if found := questionInBrackets(child, inBrackets || n.Style&yaml4.FlowStyle != 0); found != nil {
			return found
		}
	}
	return nil
}

// lastValue parses a text, and returns the scalar or the bracketed value that it ends with.
func lastValue(source []byte) (last *yaml4.Node, _ *yaml4.LoadError) {
	last = new(yaml4.Node)
	for decoder := yaml4.NewDecoder(bytes.NewReader(source)); ; {
		next := new(yaml4.Node)
		if err := decoder.Decode(next); errors.Is(err, io.EOF) {
			return last, nil
		} else if err != nil {
			failure, _ := errors.AsType[*yaml4.LoadError](err)
			return last, failure
		}
		for last = next; len(last.Content) > 0 && last.Style&yaml4.FlowStyle == 0; {
			last = last.Content[len(last.Content)-1]
		}
	}
}

// blame finds the slip, which may lie well before the point where the parser gave up.
func blame(lines [][]byte, failure *yaml4.LoadError) (_ mistake.Position, why string) {
	const (
		key             = "while scanning a simple key"
		notAKey         = `this is neither "key: value" nor "- item": check the colon, the dash and the space after it`
		quoted          = "while scanning a quoted scalar"
		unclosedQuote   = "the quote that opens here is not closed"
		unclosedBracket = "the bracket that opens here is not closed"
	)
	noticed, opened := positionOf(failure.Mark), positionOf(failure.ContextMark)
	line := lineOf(lines, noticed.Line)
	last, earlier := lastValue(bytes.Join(lines[:min(noticed.Line-1, len(lines))], nil))
	lastLine := lineOf(lines, last.Line)
	switch {
	case bytes.HasPrefix(line[indentOf(line):], []byte("\t")) && noticed.Column <= indentOf(line)+1:
		return mistake.Position{Line: noticed.Line, Column: indentOf(line) + 1}, useSpaces
	case earlier != nil && earlier.ContextMsg == quoted && !strings.Contains(failure.Message, "escape"):
		// The parser took a later opening quote for the closing one.
		return positionOf(earlier.ContextMark), unclosedQuote
	case failure.ContextMsg == quoted && strings.Contains(failure.Message, "found unexpected"):
		return opened, unclosedQuote
	case strings.Contains(failure.Message, "escape"):
		return noticed, failure.Message + ": put single quotes around text that holds a backslash"
	case failure.ContextMsg == key:
		return opened, notAKey
	case earlier != nil && earlier.ContextMsg == key:
		return positionOf(earlier.ContextMark), notAKey
	case failure.ContextMsg == "while parsing a flow node" && len(line) == 0:
		// After a last comma the parser names no bracket, but it does after one more item.
		_, again := lastValue(append(bytes.Join(lines, nil), " item"...))
		if again != nil && again.ContextMark.Line > 0 {
			return positionOf(again.ContextMark), unclosedBracket
		}
	case strings.HasPrefix(failure.ContextMsg, "while parsing a flow") && opened != noticed:
		if indentOf(line) <= indentOf(lineOf(lines, opened.Line)) && noticed.Line > opened.Line {
			return opened, unclosedBracket
		}
		return noticed, fmt.Sprintf("%s, for the bracket that opens at %s", failure.Message, opened)
	case earlier == nil && last.Kind == yaml4.ScalarNode && last.Style == 0 && last.Column == indentOf(lastLine)+1:
		// Unquoted text that starts its own line has swallowed the lines after it.
		return mistake.Position{Line: last.Line, Column: last.Column},
			"a colon or a dash, or the space after it, is missing"
	case strings.Contains(failure.Message, "mapping values"):
		return noticed, failure.Message +
			` (check the indentation and the line above, and put quotes around text that holds ": ")`
	case strings.HasPrefix(failure.ContextMsg, "while parsing a block") && noticed.Column == indentOf(line)+1:
		return noticed, fmt.Sprintf("this does not line up with the block that starts at %s", opened)
	}
	return noticed, failure.Message
}

func positionOf(mark yaml4.Mark) mistake.Position {
	return mistake.Position{Line: mark.Line, Column: mark.Column}
}

func lineOf(lines [][]byte, number int) []byte {
	if number < 1 || number > len(lines) {
		return nil
	}
	return lines[number-1]
}

func indentOf(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " ")) }
