package policy

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"pdp/internal/policy/effect"
)

//go:embed tools.yaml
var toolsFile string

// A toolGroup is an entry of tools.yaml: tools that differ only in name. Tool explains the fields.
type toolGroup struct {
	Names []string
	Kind  Kind
	// Arguments are the input fields that patterns match. The catalog shows the first.
	Arguments       []string
	Nature          Nature
	Program, Socket string
	Dialect         dialect
	Decodes         bool
	Does            action
	// General marks tools for any file or URL, so that a restriction on one holds for all tools.
	General       bool
	CommandFields []string `yaml:"commandFields"`
}

var toolGroups = sync.OnceValues(func() (groups []toolGroup, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(toolsFile))
	decoder.KnownFields(true)
	err = decoder.Decode(&groups)
	return groups, err
})

func builtInCatalog() (*Catalog, error) {
	groups, err := toolGroups()
	catalog := &Catalog{tools: map[string]*Tool{}}
	for _, g := range groups {
		tool := Tool{
			Kind: g.Kind, Nature: g.Nature, Enabled: true, BuiltIn: true,
			program: g.Program, socket: g.Socket, dialect: g.Dialect,
			decodes: g.Decodes, does: g.Does, commandFields: g.CommandFields,
		}
		if len(g.Arguments) > 0 {
			tool.Argument, tool.otherArguments = g.Arguments[0], g.Arguments[1:]
		}
		for _, tool.Name = range g.Names {
			catalog.add(tool)
		}
	}
	return catalog, err
}

// generalEffect returns what a general file or fetch tool does, or 0 for any other tool.
func generalEffect(name string) effect.Kind {
	groups, _ := toolGroups() // The catalog reports the error.
	isName := func(other string) bool { return strings.EqualFold(other, name) }
	for _, g := range groups {
		if !g.General || !slices.ContainsFunc(g.Names, isName) {
			continue
		}
		if g.Kind == KindURL {
			return effect.Connects
		}
		return (&Tool{Kind: g.Kind, Nature: g.Nature, does: g.Does}).kindOfEffect()
	}
	return 0
}
