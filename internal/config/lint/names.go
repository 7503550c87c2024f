package lint

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// uncatalogued are tools that runtimes are known to have, and that the catalog has nothing to say about.
const uncatalogued = `Agent Task Skill WebSearch web_search google_web_search Workflow CronCreate CronDelete
	EnterWorktree ExitWorktree SendMessage RemoteTrigger spawn_agent invoke_agent activate_skill save_memory ` +
	`store_memory
	SearchWebpage FetchGithubIssue FetchGithubIssues CreateGithubIssue ListOutlookEmails SendOutlookEmail`

func (l Linter) knownTools() []string {
	var names []string
	for _, tool := range l.View.Catalog.Tools() {
		names = append(names, tool.Name)
	}
	return append(names, strings.Fields(uncatalogued)...)
}

// isMCP reports whether a name has the form of an MCP server's tool, which cannot be known beforehand.
func isMCP(name string) bool {
	return strings.Contains(name, "/") || strings.Contains(strings.ToLower(name), "mcp")
}

func (l Linter) seen(name string) bool { return l.Usage.Tool != nil && l.Usage.Tool(name) }

// nearest names the closest tool, if any is close, as the end of a sentence. It looks past case and word
// separators, so that snake_case leads to PascalCase. A name that ends in * is compared with the starts of others.
func nearest(name string, known []string) string {
	const longest = 64
	squash := strings.NewReplacer("_", "", "-", "", "*", "", " ", "")
	fold := func(name string) string { return strings.ToLower(squash.Replace(name[:min(len(name), longest)])) }
	isStart := strings.HasSuffix(name, "*")
	name = fold(name)
	best, limit := "", (len(name)+2)/3
	if isStart {
		limit = len(name) / 4
	}
	for _, candidate := range known {
		folded := fold(candidate)
		if isStart {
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
	known := p.knownTools()
	_, literal := r.pattern.ToolName()
	matches := func(tool string) bool { return r.pattern.MatchesTool(strings.ToLower(tool)) }
	switch first, _, spaced := strings.Cut(name, " "); {
	case slices.ContainsFunc(known, matches), literal && p.seen(name):
		return true
	case spaced || p.Engine.Knows(first):
		p.add(r, "unknown-tool", "is read as a tool's name",
			"a shell command is written bash("+strings.TrimSuffix(name, " *")+" *)")
	case isMCP(name):
		return true
	default:
		p.add(r, "unknown-tool", "matches no known tool"+nearest(name, known),
			"correct the name, or add the tool to the catalog")
	}
	return false
}
