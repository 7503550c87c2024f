// Package toolimport turns the tools of an MCP server into entries of the catalog. It is pure.
package toolimport

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/config"
	"pdp/internal/config/bundle"
	"pdp/internal/config/document"
	"pdp/internal/policy"
	"pdp/internal/text/mistake"
	"pdp/internal/wire"
)

// A Server is what is imported.
type Server struct {
	Name  string
	Tools []Tool
	// IsRemote is set if its paths are not those of the agent's machine.
	IsRemote bool
	// TrustHints takes its word on which tools only read.
	TrustHints bool
}

// A Tool is a definition as the server gives it.
type Tool struct {
	Name         string         `json:"name"`
	Title        string         `json:"title,omitzero"`
	Description  string         `json:"description,omitzero"`
	InputSchema  jsontext.Value `json:"inputSchema,omitempty"`
	OutputSchema jsontext.Value `json:"outputSchema,omitempty"`
	Digest       string         `json:"digest"`
	ReadOnlyHint bool           `json:"readOnlyHint"`
}

// A Plan is what an import changes.
type Plan struct {
	Differences []Difference `json:"differences"`
	// Skipped are the tools that can have no entry of their own.
	Skipped []Skip `json:"skipped"`
	// Unlisted are the pinned entries of tools that the server no longer lists. They stay.
	Unlisted []string `json:"unlisted"`

	Writes bundle.Bundle `json:"-"`
}

// A Difference is how a tool's entry changes.
type Difference struct {
	bundle.Difference `json:",embed"`
	Tool              Tool `json:"tool"`
	// Redefined is set if the entry was pinned to another definition.
	Redefined bool `json:"redefined"`
}

// A Skip names a tool, and says why it is left out.
type Skip struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Plan compares the server's tools with a service's documents.
func (s Server) Plan(reader bundle.Reader, stored bundle.Bundle) (plan Plan, _ error) {
	catalog, own, err := toolsIn(stored)
	if err != nil {
		return plan, err
	}
	var wanted bundle.Bundle
	listed := map[string]Difference{}
	for _, tool := range s.Tools {
		name := wire.MCPTool(s.Name, tool.Name)
		key := config.Key{Kind: config.KindTool, Name: name}
		why := whyUnfit(name, tool.Name)
		if _, isTwice := listed[key.Folded().Name]; isTwice {
			why = "an earlier tool has the same name, apart from letter case, and the pin is that tool's"
		}
		if why != "" {
			plan.Skipped = append(plan.Skipped, Skip{tool.Name, why})
			continue
		}
		current, _ := catalog.Lookup(name)
		change := own[key.Folded().Name]
		change.Name = cmp.Or(change.Name, name)
		body, err := json.Marshal(s.update(change, current, tool), json.Deterministic(true))
		if err != nil {
			return plan, err
		}
		d, _, err := reader.Read(key, body)
		if err != nil {
			return plan, err
		}
		// The service mends the admin's text to fit the new body, and keeps its comments.
		if at := slices.IndexFunc(stored, func(old bundle.Document) bool { return old.Key() == d.Key() }); at >= 0 {
			d.Text = stored[at].Text
		}
		wanted, listed[d.Name] = append(wanted, d), Difference{Tool: tool, Redefined: current.DiffersFrom(tool.Digest)}
	}
	var differences []bundle.Difference
	plan.Writes, differences, err = wanted.Plan(stored, false)
	for _, d := range differences {
		described := listed[d.Name]
		described.Difference = d
		plan.Differences = append(plan.Differences, described)
	}
	for key, change := range own {
		isOfServer := strings.HasPrefix(key, strings.ToLower(wire.MCPTool(s.Name, "")))
		if _, isListed := listed[key]; isOfServer && !isListed && change.Digest != nil {
			plan.Unlisted = append(plan.Unlisted, change.Name)
		}
	}
	slices.Sort(plan.Unlisted)
	return plan, err
}

// update pins an entry, and fills in only what no admin has set.
func (s Server) update(change policy.ToolChange, current policy.Tool, tool Tool) policy.ToolChange {
	if s.TrustHints && tool.ReadOnlyHint && current.Nature == policy.Either {
		change.ReadOnly = new(true)
	}
	// An entry that is pinned already and has no effects may have had them taken out.
	if change.Digest == nil && current.Effects == nil && current.Kind == policy.KindNone {
		change.Effects = proposeEffects(tool, s.IsRemote)
	}
	change.Digest = &tool.Digest
	return change
}

// toolsIn returns the catalog, and the stored changes to it by their names in lower case.
func toolsIn(stored bundle.Bundle) (*policy.Catalog, map[string]policy.ToolChange, error) {
	var documents []config.Document
	own := map[string]policy.ToolChange{}
	for _, d := range stored {
		if d.Kind != config.KindTool {
			continue
		}
		var change policy.ToolChange
		entry := config.Document{Key: d.Key(), Body: d.Body}
		if err := entry.Decode(&change); err != nil {
			return nil, nil, err
		}
		documents, own[d.Name] = append(documents, entry), change
	}
	catalog, err := config.Catalog(documents...)
	return catalog, own, err
}

func whyUnfit(name, ownName string) string {
	var mistakes mistake.List
	switch document.CheckName(&mistakes, "", name); {
	case len(mistakes) > 0:
		return "its name " + mistakes[0].Message
	case ownName == "" || strings.Contains(ownName, "*") || ownName != strings.TrimSpace(ownName):
		return "its name is empty, or has a * or blanks around it"
	case strings.HasSuffix(strings.ToLower(ownName), policy.ResourceTool):
		return "its name is that under which resources are read"
	}
	return ""
}
