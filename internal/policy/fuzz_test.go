package policy

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// evaluateAll calls the engine below its panic guard, so that a panic fails the test.
func evaluateAll(t *testing.T, view *View, text string) {
	t.Helper()
	quoted := asJSON(t, text)
	input := `{"command":` + quoted + `,"code":` + quoted + `,"file_path":` + quoted + `,"url":` + quoted + `}`
	for _, tool := range []string{"RunInTerminal", "RunPsqlReadCommand", "Write", "WebFetch", "Other"} {
		j, err := testEngine(t).prepare(view, Call{Tool: tool, Input: []byte(input), Cwd: "/srv"}, testTime)
		check(t, err)
		v := j.decide()
		if v.Reason == "" || v.Source == "" {
			t.Errorf("%s: the verdict has no grounds: %+v", tool, v)
		}
		// A reply must be valid JSON whatever it quotes.
		v.Explanation = j.explain()
		asJSON(t, v)
	}
}

func FuzzScript(f *testing.F) {
	all := newGroup()
	for _, g := range loadCases(f) {
		all.Policy.Allow = append(all.Policy.Allow, g.Policy.Allow...)
		all.Policy.Deny = append(all.Policy.Deny, g.Policy.Deny...)
		all.Locks = append(all.Locks, g.Locks...)
		for _, texts := range g.Want {
			for _, text := range texts {
				f.Add(text)
			}
		}
	}
	view := all.view(f)
	f.Fuzz(func(t *testing.T, script string) {
		if utf8.ValidString(script) {
			evaluateAll(t, view, script)
		}
	})
}

func FuzzPattern(f *testing.F) {
	for _, g := range loadCases(f) {
		for _, r := range append(g.Policy.Allow, g.Policy.Deny...) {
			_, argument, _ := strings.Cut(strings.TrimSuffix(r.Pattern, ")"), "(")
			f.Add("*("+argument+")", strings.ReplaceAll(argument, "*", "$a"))
		}
	}
	f.Fuzz(func(t *testing.T, text, script string) {
		p := Permissions{Allow: rules(text), Ask: []Rule{{Pattern: text, Except: []string{text}}}, Deny: rules(text)}
		if _, err := testEngine(t).Compile(ScopeGlobal, p); err == nil && utf8.ValidString(script) {
			evaluateAll(t, viewOf(t, p), script)
		}
	})
}
