package policy

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"pdp/internal/text/mistake"
)

func asJSON[T any](t fataler, value T) string {
	t.Helper()
	data, err := json.Marshal(value)
	check(t, err)
	return string(data)
}

func TestFailuresDeny(t *testing.T) {
	open := viewOf(t, Permissions{Allow: rules("*")})
	for name, c := range map[string]struct {
		view  *View
		input string
	}{
		"no policy":         {nil, `{}`},
		"a panic":           {&View{}, `{}`},
		"not an object":     {open, `[]`},
		"broken input":      {open, `{"command":`},
		"a duplicate field": {open, `{"command":"ls","command":"reboot"}`},
	} {
		if v := testEngine(t).Evaluate(c.view, Call{Tool: "Bash", Input: []byte(c.input), Mode: Autonomous}, testTime); v.Decision != Deny || v.Reason == "" {
			t.Errorf("%s: got %+v", name, v)
		}
	}
}

func TestCompileNamesEveryMistake(t *testing.T) {
	_, err := testEngine(t).Compile(ScopeGlobal, Permissions{
		Allow: []Rule{{Pattern: "ok"}, {Pattern: "a", Except: []string{"b"}}},
		Deny: append(rules(" ", "bash(rm *", "bash()", "(rm)", "a)", "bash(a), bash(b)", strings.Repeat("a", MaxPatternBytes+1), "bash(a (b) c)"),
			Rule{Pattern: "a", Except: []string{"ok", "b("}}),
	})
	var mistakes mistake.List
	if !errors.As(err, &mistakes) {
		t.Fatalf("got %v", err)
	}
	var places []string
	for _, f := range mistakes {
		places = append(places, f.Place)
	}
	want := strings.Fields("allow[1].except deny[0] deny[1] deny[2] deny[3] deny[4] deny[5] deny[6] deny[8].except[1]")
	if !slices.Equal(places, want) {
		t.Errorf("got faults at %v, want %v", places, want)
	}
}

func TestCompileLimits(t *testing.T) {
	full := rules(slices.Repeat([]string{"a"}, MaxPatterns)...)
	if _, err := testEngine(t).Compile(ScopeThread, Permissions{Allow: full}); err != nil {
		t.Errorf("a full scope is refused: %v", err)
	}
	if _, err := testEngine(t).Compile(ScopeGlobal, Permissions{Allow: full, Deny: rules("a")}); err == nil {
		t.Error("one pattern too many is accepted")
	}
	if _, err := testEngine(t).Compile(ScopeAgent, Permissions{Deny: rules("a")}); err == nil {
		t.Error("an agent's deny is accepted")
	}
}

func TestAVerdictNamesItsGrounds(t *testing.T) {
	view := viewOf(t, Permissions{Allow: rules("bash(kubectl *)"), Deny: []Rule{{Pattern: "bash(kubectl delete *)", Reason: "Open a change request."}}})
	call := shellCall(t, `kubectl $VERB | head; sudo kubectl -n "a b" del''ete pod`)
	call.Explain = true
	const (
		allow = `{"scope":"global","effect":"allow","pattern":"bash(kubectl *)"}`
		deny  = `{"scope":"global","effect":"deny","pattern":"bash(kubectl delete *)"`
	)
	want := `{"decision":"deny","reason":"` + "`kubectl -n 'a b' delete pod`" + ` is denied by the global deny rule bash(kubectl delete *): Open a change request.",` +
		`"source":"policy","rule":` + deny + `,"matched":"kubectl -n 'a b' delete pod"},"explain":{"commands":[` +
		`{"command":"kubectl $VERB","rules":[` + deny + `,"possible":true},` + allow + `]},{"command":"head","free":true,"rules":[]},` +
		`{"command":"sudo kubectl -n 'a b' delete pod","rules":[]},{"command":"kubectl -n 'a b' delete pod","rules":[` + deny + `},` + allow + `]}]}}`
	if got := asJSON(t, testEngine(t).Evaluate(view, call, testTime)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if v := judge(t, view, `kubectl -n "$NS" "$VERB" pod`); !strings.Contains(v.Reason, "`$VERB` in") {
		t.Errorf("the reason does not name the word to spell out: %s", v.Reason)
	}
}

func TestASearchWithNoPathSearchesTheWorkingFolder(t *testing.T) {
	g := newGroup()
	g.Policy.Deny = rules("Grep(/etc*)", "Grep(*.env)", "Read(/etc*)")
	for _, c := range []struct {
		tool, input, cwd string
		want             Decision
	}{
		{"Grep", `{}`, "/repo", Allow}, {"Grep", `{}`, "/etc", Deny}, {"Grep", `{"path": 1}`, "/repo", Deny}, {"Read", `{}`, "/repo", Deny},
		{"Grep", `{"glob": "*.env"}`, "/repo", Deny}, {"Grep", `{"glob": "*.go"}`, "/repo", Allow},
	} {
		if got := testEngine(t).Evaluate(g.view(t), Call{Tool: c.tool, Input: []byte(c.input), Cwd: c.cwd}, testTime); got.Decision != c.want {
			t.Errorf("%+v: %+v", c, got)
		}
	}
}

func TestCheckedPatternsAreNotCompiledAgain(t *testing.T) {
	engine, err := NewEngine()
	check(t, err)
	const same = "bash(git push --force *)"
	check(t, engine.Check(ScopeGlobal, Permissions{Allow: rules(same), Ask: rules(same)}))
	compile := func() *RuleSet {
		set, err := engine.Compile(ScopeGlobal, Permissions{Allow: rules(same), Ask: rules(same), Deny: rules(same)})
		check(t, err)
		return set
	}
	first, second := compile(), compile()
	if first.allow.all[0].strict != second.allow.all[0].strict || first.ask.all[0].generous != second.ask.all[0].generous {
		t.Error("a checked pattern was compiled again")
	}
	if deny := first.deny.all[0].generous; deny == nil || deny == first.ask.all[0].generous {
		t.Error("a deny took the pattern of another list, which matches less")
	}
}
