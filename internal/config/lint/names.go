package lint

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"pdp/internal/policy/effect"
)

func (l Linter) knownTools() (names []string) {
	for _, tool := range l.View.Catalog.Tools() {
		names = append(names, tool.Name)
	}
	return append(names, known().UncataloguedTools...)
}

// isMCP reports whether a name has the form of an MCP server's tool, which cannot be known beforehand.
func isMCP(name string) bool {
	return strings.Contains(name, "/") || strings.Contains(strings.ToLower(name), "mcp")
}

func (l Linter) seen(name string) bool { return l.Usage.Tool != nil && l.Usage.Tool(name) }

// nearest returns ", of which the nearest is ReadFile" for read_fil, or nothing if no tool is close. It looks past
// case and word separators. A name that ends in * is compared with the starts of the tools' names.
func nearest(name string, tools []string) string {
	const longest = 64
	squash := strings.NewReplacer("_", "", "-", "", "*", "", " ", "")
	fold := func(name string) string { return strings.ToLower(squash.Replace(name[:min(len(name), longest)])) }
	isPrefix := strings.HasSuffix(name, "*")
	name = fold(name)
	best, limit := "", (len(name)+2)/3
	if isPrefix {
		limit = len(name) / 4
	}
	for _, candidate := range tools {
		folded := fold(candidate)
		if isPrefix {
			folded = folded[:min(len(folded), len(name))]
		}
		if distance := levenshtein.ComputeDistance(name, folded); distance <= limit && name != "" {
			best, limit = ", of which the nearest is "+candidate, distance-1
		}
	}
	return best
}

// checkName reports whether a rule is about some tool that exists, as far as can be told.
func (p *pass) checkName(r *rule) bool {
	name := r.pattern.Tool
	if len(r.tools) > 0 {
		return true
	}
	message, fix := "is read as a tool's name", ""
	switch first, _, spaced := strings.Cut(name, " "); {
	case effect.KindNamed(strings.ToLower(name)) != 0:
		fix = "an effect rule is written " + name + "(*)"
	case spaced || p.Engine.Knows(first):
		fix = "a shell command is written bash(" + strings.TrimSuffix(name, " *") + " *)"
	case isMCP(name):
		return true
	}
	tools := p.knownTools()
	_, literal := r.pattern.ToolName()
	matches := func(tool string) bool { return r.pattern.MatchesTool(strings.ToLower(tool)) }
	// Searching the audit log comes last, since it costs a query.
	if slices.ContainsFunc(tools, matches) || literal && p.seen(name) {
		return true
	}
	if fix == "" {
		message, fix = "matches no known tool"+nearest(name, tools), "correct the name, or add the tool to the catalog"
	}
	p.add(r, "unknown-tool", message, fix)
	return false
}
