package policy

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
	"pdp/internal/text/mistake"
)

// A Kind says what a tool's argument is, and so how patterns match it.
type Kind string

// The kinds of argument.
const (
	KindNone  Kind = "none"
	KindShell Kind = "shell"
	KindText  Kind = "text"
	KindSQL   Kind = "sql"
	KindPath  Kind = "path"
	KindURL   Kind = "url"
)

// A Nature says what a tool does to the world.
type Nature string

// The natures.
const (
	Either Nature = "either"
	Reads  Nature = "reads"
	Writes Nature = "writes"
)

// A Tool is an entry of the catalog.
type Tool struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	// Argument is the input field that patterns match; "a.b" when nested.
	Argument         string                    `json:"argument,omitzero"`
	Nature           Nature                    `json:"nature"`
	ReadOnly         bool                      `json:"readOnly"`
	Enabled          bool                      `json:"enabled"`
	RequiresApproval bool                      `json:"requiresApproval"`
	LockedParameters map[string]jsontext.Value `json:"lockedParameters,omitempty"`
	// Effects says of input fields whether the tool reads, writes, deletes or connects to what they name.
	Effects map[string]string `json:"effects,omitempty"`
	// Digest pins the definition that an MCP server gives of the tool.
	Digest  string `json:"digest,omitzero"`
	BuiltIn bool   `json:"builtIn"`

	// otherArguments are further names that runtimes use for the argument.
	otherArguments []string
	// program is the CLI that a shell tool is made for; empty for a general shell.
	program string
	dialect dialect
	does    action
	// decodes is set if the runtime takes a path for a mention: it drops a leading @ and decodes percent escapes.
	decodes bool
	// socket is the field with a URL that a shell tool may be given in place of a command.
	socket string
	// commandFields may hold a shell command, although the tool is of kind none.
	commandFields []string
	// readsResource is set for the tool that stands for resources/read on an MCP server.
	readsResource bool
	// listed is false for the stand-in of a tool that the catalog does not know.
	listed bool
	// key is the name in lower case.
	key string
}

var digestForm = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

// DiffersFrom reports whether the tool is pinned to another digest. An empty one is not checked.
func (t *Tool) DiffersFrom(digest string) bool {
	return t.Digest != "" && digest != "" && digest != t.Digest
}

// A dialect refines a Kind for tools whose argument has a language of its own.
type dialect string

const (
	plain      dialect = ""
	powerShell dialect = "powershell"
	// postgres is SQL that is known to go to PostgreSQL.
	postgres dialect = "postgres"
	// patch is the text of apply_patch, whose headers name files.
	patch dialect = "patch"
	// prose is text that mentions URLs.
	prose dialect = "prose"
	// search is a path that is the working folder if it is left out.
	search dialect = "search"
	// suffix is a path that, if it is relative and leads to no file, finds any file whose path ends so.
	suffix dialect = "suffix"
	// fileGlobs are paths with wildcards.
	fileGlobs dialect = "globs"
)

// An action refines what a file tool does with its path, beyond its Nature.
type action string

const (
	lists    action = "lists"
	searches action = "searches"
	edits    action = "edits"
	deletes  action = "deletes"
)

// kindOfEffect says what a tool does with the path in its argument.
func (t *Tool) kindOfEffect() effect.Kind {
	switch {
	case t.Kind == KindShell:
		return effect.Reads | effect.Writes | effect.Deletes
	case t.does == lists:
		return effect.Lists
	case t.does == deletes:
		return effect.Deletes
	case t.Nature == Reads || t.does == searches:
		return effect.Reads
	case t.Nature == Writes:
		return effect.Writes
	}
	return effect.Reads | effect.Writes
}

// A ToolChange holds the fields that an administrator has set; nil leaves one as it is.
type ToolChange struct {
	// Name is the tool's name as first written.
	Name             string                    `json:"name"`
	Enabled          *bool                     `json:"enabled,omitzero"`
	ReadOnly         *bool                     `json:"readOnly,omitzero"`
	RequiresApproval *bool                     `json:"requiresApproval,omitzero"`
	Kind             *Kind                     `json:"kind,omitzero"`
	Argument         *string                   `json:"argument,omitzero"`
	LockedParameters map[string]jsontext.Value `json:"lockedParameters,omitzero"`
	Effects          map[string]string         `json:"effects,omitzero"`
	Digest           *string                   `json:"digest,omitzero"`
}

// A Catalog knows tools by name, in any letter case. It is immutable.
type Catalog struct {
	// tools are filed in lower case.
	tools map[string]*Tool
}

// NewCatalog lays changes over the built-in tools. Its error is a mistake.List.
func NewCatalog(changes []ToolChange) (*Catalog, error) {
	catalog, err := builtInCatalog()
	if err != nil {
		return nil, err
	}
	var mistakes mistake.List
	// The entry for mcp__server__tool is laid over that for server/tool, so it comes later.
	isMCP := func(change ToolChange) bool { return pattern.AzureName(change.Name) != "" }
	later := slices.DeleteFunc(slices.Clone(changes), func(change ToolChange) bool { return !isMCP(change) })
	for _, change := range append(slices.DeleteFunc(slices.Clone(changes), isMCP), later...) {
		tool := change.applyTo(*catalog.tool(change.Name))
		switch tool.Kind {
		case KindNone:
		case KindShell, KindText, KindSQL, KindPath, KindURL:
			if tool.Argument == "" {
				const missing = "a tool of kind %s needs the name of the input field that holds its argument"
				mistakes.Add("argument", missing, tool.Kind)
			}
		default:
			mistakes.Add("kind", "%.40q is not a kind: use shell, text, sql, path, url or none", tool.Kind)
		}
		for _, field := range slices.Sorted(maps.Keys(tool.Effects)) {
			if effect.KindNamed(tool.Effects[field]) == 0 {
				const advice = "%.40q is not an effect: use reads, writes, deletes or connects"
				mistakes.Add("effects."+field, advice, tool.Effects[field])
			}
		}
		if tool.Digest != "" && !digestForm.MatchString(tool.Digest) {
			mistakes.Add("digest", `must be "sha256:" and 64 hex digits, as pdp mcp import writes it, or "" for no pin`)
		}
		catalog.add(tool)
	}
	if len(mistakes) > 0 {
		return nil, mistakes
	}
	return catalog, nil
}

func (c *Catalog) add(tool Tool) {
	tool.key, tool.listed, tool.ReadOnly = strings.ToLower(tool.Name), true, tool.Nature == Reads
	c.tools[tool.key] = &tool
}

func (change ToolChange) applyTo(tool Tool) Tool {
	if change.Enabled != nil {
		tool.Enabled = *change.Enabled
	}
	if change.RequiresApproval != nil {
		tool.RequiresApproval = *change.RequiresApproval
	}
	if change.ReadOnly != nil {
		tool.Nature = Writes
		if *change.ReadOnly {
			tool.Nature = Reads
		}
	}
	// Stored changes may call the PostgreSQL tools text, which must not switch their check off.
	if change.Kind != nil && (*change.Kind != KindText || tool.dialect != postgres) {
		if *change.Kind != tool.Kind {
			tool.Kind, tool.dialect, tool.socket, tool.does = *change.Kind, plain, "", ""
		}
		tool.commandFields = nil
	}
	if change.Argument != nil && *change.Argument != tool.Argument {
		tool.Argument, tool.otherArguments = *change.Argument, nil
	}
	if change.LockedParameters != nil {
		tool.LockedParameters = change.LockedParameters
	}
	if len(change.Effects) > 0 {
		tool.Effects = change.Effects
	}
	if change.Digest != nil {
		tool.Digest = *change.Digest
	}
	return tool
}

// Lookup returns the entry for a tool, if there is one.
func (c *Catalog) Lookup(name string) (Tool, bool) {
	tool := c.tool(name)
	return *tool, tool.listed
}

// Redefined reports whether a call gives another digest than its tool is pinned to.
func (c *Catalog) Redefined(call Call) bool {
	return call.ToolDigest != "" && c.tool(call.Tool).DiffersFrom(call.ToolDigest)
}

// Tools lists the entries by name.
func (c *Catalog) Tools() []Tool {
	tools := make([]Tool, 0, len(c.tools))
	for _, key := range slices.Sorted(maps.Keys(c.tools)) {
		tools = append(tools, *c.tools[key])
	}
	return tools
}

// tool returns the entry for a name, or a stand-in that is not listed.
func (c *Catalog) tool(name string) *Tool {
	name = strings.TrimSpace(name)
	key := strings.ToLower(name)
	if tool, ok := c.tools[key]; ok {
		return tool
	}
	if _, own, _ := pattern.SplitMCP(name); own == ResourceTool {
		return &Tool{Name: name, Kind: KindNone, Nature: Reads, ReadOnly: true, Enabled: true,
			readsResource: true, key: key}
	}
	if other := pattern.AzureName(key); other != "" && c.tools[other] != nil {
		tool := *c.tools[other]
		tool.Name, tool.key = name, key
		return &tool
	}
	return &Tool{Name: name, Kind: KindNone, Nature: Either, Enabled: true,
		commandFields: []string{"command", "cmd"}, key: key}
}
