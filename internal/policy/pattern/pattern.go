// Package pattern matches `tool(argument)` patterns. Deny, confirm and ask
// rules match generously, and allow rules strictly.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/gobwas/glob"

	"pdp/internal/policy/shell"
)

// star stands for a wildcard once a pattern's escapes are read. It is the
// shell's hole, so that a pattern's words can be sorted like a command's.
const star = string(shell.Hole)

// An Outcome is the result of a generous match.
type Outcome uint8

// The outcomes, weakest first.
const (
	No Outcome = iota
	// Possible means that an unknown part could make the pattern match.
	Possible
	Yes
)

func yesIf(matched bool) Outcome {
	if matched {
		return Yes
	}
	return No
}

// A Pattern is a tool glob with an optional argument glob.
type Pattern struct {
	// Tool is the tool glob as written.
	Tool string
	// Argument is the argument glob as written, or empty for a bare tool pattern.
	Argument string

	// name is the tool glob in lower case, and glob is set if it has a wildcard.
	name string
	glob *glob.Pattern
	// server is set for a name such as mcp__notes, which stands for all the tools of that MCP server.
	server bool
	// asMCP is set for a name such as notes/*, which also stands for mcp__notes__*.
	asMCP globs
}

// twoPatterns finds a second pattern inside the first one's argument.
var twoPatterns = regexp.MustCompile(`^[^("']*\)[\s,]*[\w*]+\([^)]`)

// Parse reads a pattern. Its error says how to put the pattern right.
func Parse(text string) (*Pattern, error) {
	text = strings.TrimSpace(text)
	tool, rest, hasArgument := strings.Cut(text, "(")
	argument, closed := strings.CutSuffix(rest, ")")
	p := &Pattern{Tool: strings.TrimSpace(tool), Argument: strings.TrimSpace(argument)}
	switch {
	case text == "":
		return nil, errors.New("the pattern is empty")
	case strings.Contains(text, star) || !utf8.ValidString(text):
		return nil, errors.New("the pattern holds a NUL character or is not UTF-8")
	case p.Tool == "":
		return nil, errors.New(`the pattern names no tool before "(": write bash(...) for shell commands`)
	case strings.Contains(tool, ")"):
		return nil, errors.New(`the pattern has ")" with no "(" before it`)
	case hasArgument && !closed:
		return nil, errors.New(`the pattern has "(" but does not end with ")"`)
	case hasArgument && p.Argument == "":
		return nil, fmt.Errorf("the parentheses are empty: write %s alone for every call of that tool", p.Tool)
	case strings.Contains(argument, ")") && twoPatterns.MatchString(argument):
		return nil, errors.New("this is two patterns: give each a list entry of its own")
	}
	if p.Argument == "*" {
		p.Argument = ""
	}
	p.name = strings.ToLower(readStars(p.Tool))
	for _, text := range mcpGlobs(p.name) {
		p.asMCP = append(p.asMCP, newGlob(text))
	}
	if !strings.Contains(p.name, star) {
		server, isMCP := strings.CutPrefix(p.name, "mcp__")
		p.server = isMCP && server != "" && !strings.Contains(server, "__")
		return p, nil
	}
	pieces := newGlob(p.name)
	for i, piece := range pieces {
		pieces[i] = glob.QuoteMeta(piece)
	}
	var err error
	p.glob, err = glob.Compile(strings.Join(pieces, "*"))
	return p, err
}

// ToolName returns the one tool that the pattern names, in lower case, unless it stands for several.
func (p *Pattern) ToolName() (string, bool) { return p.name, p.glob == nil && !p.server }

// EveryTool reports whether the tool glob is nothing but wildcards.
func (p *Pattern) EveryTool() bool { return strings.Trim(p.name, star) == "" }

// MatchesTool takes a tool name in lower case.
func (p *Pattern) MatchesTool(name string) bool {
	return p.matchesAsWritten(name) || p.asMCP != nil && IsMCP(name) && p.asMCP.match(name)
}

func (p *Pattern) matchesAsWritten(name string) bool {
	if p.glob == nil {
		return name == p.name || p.server && strings.HasPrefix(name, p.name+"__")
	}
	return p.glob.Match(name)
}

// Exact returns the argument glob that stands for this text and no other.
func Exact(text string) string { return strings.ReplaceAll(text, "*", `\*`) }

// readStars turns each wildcard into star, and each `\*` into a plain asterisk.
func readStars(text string) string {
	pieces := strings.Split(text, `\*`)
	for i, piece := range pieces {
		pieces[i] = strings.ReplaceAll(piece, "*", star)
	}
	return strings.Join(pieces, "*")
}

// prefixForm rewrites a final ":*" as " *".
func prefixForm(argument string) string {
	if prefix, ok := strings.CutSuffix(argument, ":*"); ok {
		return prefix + " *"
	}
	return argument
}
