// Package presets holds policies to start from. Each file has its own tests.
package presets

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed *.yaml
var files embed.FS

// Names lists the presets.
func Names() []string { return []string{"read-only", "sre", "coding"} }

// Text returns a preset as YAML.
func Text(name string) ([]byte, error) {
	text, err := files.ReadFile(name + ".yaml")
	if err != nil {
		return nil, fmt.Errorf("%.40q is not a preset: use %s", name, strings.Join(Names(), ", "))
	}
	return text, nil
}
