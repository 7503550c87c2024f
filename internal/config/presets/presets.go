// Package presets holds policies to start from. Each file has its own tests.
package presets

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed *.yaml
var files embed.FS

// A Preset has a summary for those who choose one.
type Preset struct{ Name, Summary string }

// All lists the presets.
func All() []Preset {
	return []Preset{
		{"read-only", "reads with kubectl, az, aws, helm, git, gh and file tools, but not of secrets"},
		{"sre", "the same reads, and routine repairs; destructive commands are denied"},
		{"coding", "editing, building, testing and committing inside a project"},
	}
}

// Names lists the presets' names.
func Names() (names []string) {
	for _, preset := range All() {
		names = append(names, preset.Name)
	}
	return names
}

// Text returns a preset as YAML.
func Text(name string) ([]byte, error) {
	text, err := files.ReadFile(name + ".yaml")
	if err != nil {
		return nil, fmt.Errorf("%.40q is not a preset: use %s", name, strings.Join(Names(), ", "))
	}
	return text, nil
}
