package policy

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"pdp/internal/policy/azure"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v3"
)

var (
	loadEngine = sync.OnceValues(NewEngine)
	testTime   = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
)

// A caseGroup is a policy and the calls that it must judge in a certain way.
// A call is a command, or the JSON input of Tool if it starts with `{"`.
type caseGroup struct {
	Name             string            `json:"name"`
	Policy           Permissions       `json:"policy"`
	Agent            Permissions       `json:"agent"`
	Thread           Permissions       `json:"thread"`
	Settings         Settings          `json:"settings"`
	Tools            []ToolChange      `json:"tools"`
	Locks            []azure.Lock      `json:"locks"`
	Tool             string            `json:"tool"`
	Mode             Mode              `json:"mode"`
	Cwd              string            `json:"cwd"`
	Home             string            `json:"home"`
	RequiresApproval *bool             `json:"requiresApproval"`
	FixedResult      bool              `json:"fixedResult"`
	Groups           []string          `json:"groups"`
	Context          map[string]string `json:"context"`
	// Want maps a decision, or a decision and its source such as "deny/unresolved", to calls.
	Want map[string][]string `json:"want"`
}

// fataler is what *testing.T, *testing.F and *rapid.T share.
type fataler interface {
	Helper()
	Fatal(args ...any)
}

func check(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func testEngine(t fataler) *Engine {
	t.Helper()
	engine, err := loadEngine()
	check(t, err)
	return engine
}

func newGroup() caseGroup { return caseGroup{Settings: DefaultSettings(), Tool: "RunInTerminal"} }

func (g caseGroup) view(t fataler) *View {
	t.Helper()
	compile := func(scope Scope, p Permissions) *RuleSet {
		set, err := testEngine(t).Compile(scope, p)
		check(t, err)
		return set
	}
	catalog, err := NewCatalog(g.Tools)
	check(t, err)
	locks, err := azure.CompileLocks(g.Locks)
	check(t, err)
	return &View{
		Global: compile(ScopeGlobal, g.Policy), Agent: compile(ScopeAgent, g.Agent), Thread: compile(ScopeThread, g.Thread),
		Catalog: catalog, Locks: locks, Settings: g.Settings,
	}
}

func rules(patterns ...string) []Rule {
	list := make([]Rule, len(patterns))
	for i, text := range patterns {
		list[i] = Rule{Pattern: text}
	}
	return list
}

func viewOf(t fataler, p Permissions) *View {
	t.Helper()
	g := newGroup()
	g.Policy = p
	return g.view(t)
}

func shellCall(t fataler, script string) Call {
	t.Helper()
	input, err := json.Marshal(map[string]string{"command": script})
	check(t, err)
	return Call{Tool: "RunInTerminal", Input: input}
}

func judge(t fataler, view *View, script string) Verdict {
	t.Helper()
	return testEngine(t).Evaluate(view, shellCall(t, script), testTime)
}

func loadCases(t fataler) (groups []caseGroup) {
	t.Helper()
	paths, err := filepath.Glob("testdata/cases/*.yaml")
	check(t, err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		check(t, err)
		var documents []any
		check(t, yaml.Unmarshal(data, &documents))
		for _, document := range documents {
			data, err := json.Marshal(document)
			check(t, err)
			g := newGroup()
			check(t, json.Unmarshal(data, &g, json.RejectUnknownMembers(true)))
			groups = append(groups, g)
		}
	}
	if len(groups) == 0 {
		t.Fatal("no cases found")
	}
	return groups
}

func (g caseGroup) call(t fataler, text string) Call {
	call := shellCall(t, text)
	if strings.HasPrefix(text, `{"`) {
		call.Input = []byte(text)
	}
	call.Caller.Groups, call.Context, call.Counts = g.Groups, g.Context, NoCounts()
	call.Tool, call.Mode, call.Cwd, call.Home, call.RequiresApproval = g.Tool, g.Mode, g.Cwd, g.Home, g.RequiresApproval
	call.FixedResult = g.FixedResult
	return call
}

func TestCases(t *testing.T) {
	for _, g := range loadCases(t) {
		t.Run(g.Name, func(t *testing.T) {
			view := g.view(t)
			for want, texts := range g.Want {
				for _, text := range texts {
					v := testEngine(t).Evaluate(view, g.call(t, text), testTime)
					if got := v.Decision.String(); want != got && want != got+"/"+string(v.Source) || v.Source == SourceUnavailable {
						t.Errorf("%q\n\twant %s, got %s/%s: %s", text, want, got, v.Source, v.Reason)
					}
				}
			}
		})
	}
}
