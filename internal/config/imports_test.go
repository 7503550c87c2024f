package config_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestConfigAndPolicyLinkNoDatabaseNetworkOrSubprocess(t *testing.T) {
	const format = `{{range .Imports}}{{$.ImportPath}} {{.}}{{"\n"}}{{end}}`
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", format, "./...", "../policy/...").Output()
	if err != nil || !strings.Contains(string(out), "pdp/internal/config pdp/internal/policy\n") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for line := range strings.Lines(string(out)) {
		importer, imported, _ := strings.Cut(strings.TrimSpace(line), " ")
		family, _, _ := strings.Cut(imported, "/")
		switch {
		case slices.Contains([]string{"net/url", "net/netip"}, imported): // These only parse.
		case importer == "mvdan.cc/sh/v3/internal" && imported == "os/exec": // It is there for that module's tests.
		case family == "net", family == "database", imported == "os/exec":
			t.Errorf("%s imports %s", importer, imported)
		}
	}
}
