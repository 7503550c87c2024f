package presets_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"pdp/internal/config/document"
	"pdp/internal/config/presets"
	"pdp/internal/policy"
)

func TestVerdicts(t *testing.T) {
	engine, err := policy.NewEngine()
	must(t, err)
	catalog, err := policy.NewCatalog(nil)
	must(t, err)
	views := map[string]*policy.View{}
	for _, name := range presets.Names() {
		text, err := presets.Text(name)
		must(t, err)
		rules, err := document.RuleReader{Engine: engine, Scope: policy.ScopeGlobal}.Read(text)
		must(t, err)
		set, err := engine.Compile(policy.ScopeGlobal, rules.Permissions)
		must(t, err)
		views[name] = &policy.View{Global: set, Catalog: catalog}
	}

	calls, err := os.ReadFile("testdata/calls.txt")
	must(t, err)
	for _, section := range strings.Split(string(calls), "\n\n[")[1:] {
		lines := strings.Split(strings.TrimSpace(section), "\n")
		names, rest, _ := strings.Cut(lines[0], "] ")
		modeName, want, _ := strings.Cut(rest, " ")
		mode, err := policy.ParseMode(modeName)
		must(t, err)
		for _, line := range lines[1:] {
			toolName, text := "Bash", line
			if line[0] == '@' {
				toolName, text, _ = strings.Cut(line[1:], " ")
			}
			tool, _ := catalog.Lookup(toolName)
			input, err := tool.InputFor(text)
			must(t, err)
			for name := range strings.FieldsSeq(names) {
				got := engine.Evaluate(views[name], policy.Call{Tool: toolName, Input: input, Mode: mode, Cwd: "/repo"}, time.Now())
				if got.Decision.String() != want {
					t.Errorf("%s in %s mode: %s: got %s by %+v, want %s", name, modeName, line, got.Decision, got.Rule, want)
				}
			}
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
