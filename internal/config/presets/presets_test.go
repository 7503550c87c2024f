package presets_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pdp/internal/config/document"
	"pdp/internal/config/presets"
	"pdp/internal/policy"
)

func TestVerdicts(t *testing.T) {
	t.Run("calls", func(t *testing.T) { checkCalls(t, "testdata/calls.txt", "") })
	t.Run("a working day", func(t *testing.T) { checkCalls(t, "testdata/working-day.txt", "/home/dev") })
}

func checkCalls(t *testing.T, file, home string) {
	t.Helper()
	engine, err := policy.NewEngine()
	must(t, err)
	catalog, err := policy.NewCatalog(nil)
	must(t, err)
	views := map[string]*policy.View{}
	for _, name := range presets.Names() {
		set, err := engine.Compile(policy.ScopeGlobal, permissionsOf(t, engine, name))
		must(t, err)
		views[name] = &policy.View{Global: set, Catalog: catalog}
	}

	calls, err := os.ReadFile(file)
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
				call := policy.Call{Tool: toolName, Input: input, Mode: mode, Cwd: "/repo", Home: home}
				got := engine.Evaluate(views[name], call, time.Now())
				if got.Decision.String() != want {
					t.Errorf("%s in %s mode: %s: want %s, got %s: %s", name, modeName, line, want, got.Decision, got.Reason)
				}
			}
		}
	}
}

func TestPresetsStayShort(t *testing.T) {
	for _, name := range presets.Names() {
		text, err := presets.Text(name)
		must(t, err)
		lines := slices.Collect(strings.Lines(string(text)))
		tooWide := func(line string) bool { return len(strings.TrimSuffix(line, "\n")) > 120 }
		if len(lines) > 120 || slices.ContainsFunc(lines, tooWide) {
			t.Errorf("%s does not fit in 120 lines of 120 columns", name)
		}
	}
}

func TestCodingAndSREFitInOneScope(t *testing.T) {
	engine, err := policy.NewEngine()
	must(t, err)
	both, sre := permissionsOf(t, engine, "coding"), permissionsOf(t, engine, "sre")
	both.Allow = append(both.Allow, sre.Allow...)
	both.Confirm = append(both.Confirm, sre.Confirm...)
	both.Deny = append(both.Deny, sre.Deny...)
	_, err = engine.Compile(policy.ScopeGlobal, both)
	must(t, err)
}

func permissionsOf(t *testing.T, engine *policy.Engine, name string) policy.Permissions {
	t.Helper()
	text, err := presets.Text(name)
	must(t, err)
	rules, err := document.RuleReader{Engine: engine, Scope: policy.ScopeGlobal}.Read(text)
	must(t, err)
	return rules.Permissions
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
