package lint_test

import (
	"strings"
	"testing"
	"time"

	"pdp/internal/config"
	"pdp/internal/config/bundle"
	"pdp/internal/config/lint"
	"pdp/internal/policy"
)

func TestConditionsAndSilence(t *testing.T) {
	short := strings.NewReplacer("MAKE", `pattern: "bash(make *)"`, "PYTHON", `pattern: "bash(python3 *)"`,
		"HOLDS", `when: 'mode == "Review"'`, "FAILS", `when: 'context.a == "b"'`, "NOT", `when: '"a" in caller.groups'`)
	for _, c := range []struct{ rules, wanted string }{
		{`deny: [{MAKE, NOT}, {MAKE, HOLDS}, {MAKE, FAILS}, {MAKE, after: {calls: 2}}, {MAKE, shadow: true}]`, ""},
		{`allow: [{MAKE, NOT}, {MAKE, FAILS}, {MAKE, shadow: true}, {MAKE}]`, ""},
		{`confirm: [{MAKE, approvers: [a]}, {MAKE, approvers: [b]}, {MAKE}]`, ""},
		{`deny: [{MAKE, after: {calls: 2}}, {MAKE, after: {calls: 9, within: 7d}}]`, ""},
		{`deny: [{MAKE, after: {calls: 2}}, {MAKE, after: {calls: 2}}]`, "duplicate deny[1]"},
		{`deny: [{MAKE, NOT}, {MAKE, NOT}]`, "duplicate deny[1]"},

		{`allow: [{MAKE}], deny: [{MAKE, HOLDS}, {MAKE, shadow: true}], confirm: [{MAKE, NOT}]`, ""},
		{`allow: [{MAKE, HOLDS}, {MAKE, shadow: true}], ask: [{MAKE}]`, ""},
		{`allow: [{MAKE, NOT}], deny: [{MAKE}]`, "dead-allow allow[0]"},
		{`allow: [{MAKE}], confirm: [{MAKE, approvers: [a]}]`, "dead-allow allow[0]"},
		{`allow: [{MAKE}], ask: [{MAKE, after: {calls: 3}}]`, "dead-ask ask[0]"},
		{`confirm: [{MAKE, FAILS}], deny: [{MAKE}]`, "dead-confirm confirm[0]"},

		{`allow: [{pattern: "bash(git *)", NOT}]`, "broad-allow allow[0] … --force"},
		{`allow: ["bash(git *)"], confirm: [{pattern: "bash(git *)", FAILS}]`, "broad-allow allow[0] … --force"},
		{`allow: [{PYTHON, shadow: true}], deny: [{MAKE, NOT}]`, "way-around allow[0]"},
		{`allow: [{PYTHON}], deny: [{pattern: "connects(*)", after: {pattern: "reads(a)"}}]`, "way-around allow[0]"},
		{`deny: [{MAKE, after: {pattern: [Read, RunInTermnal]}}]`, "unknown-tool deny[0].after.pattern[1]"},
		{`deny: [{MAKE, after: {pattern: "reads(*.{a,b})"}}]`, "never-matches deny[0].after.pattern[0]"},

		{`deny: [{pattern: [Read, Write], when: 'agent != "a"'}]`, "agent-name deny[0].pattern[0] … caller.name"},
		{`confirm: [{MAKE, after: {per: agent}}]`, "agent-name confirm[0] … per caller"},
		{`deny: [{MAKE, when: 'input.agent == "agent"'}], allow: [{MAKE, when: 'agent == "a"'}]`, ""},

		{`confirm: [{MAKE, after: {per: agent}, silence: {agent-name: Tokens are bound.}}]`, ""},
		{`allow: [{PYTHON, silence: {way-around: a}}, "bash(node *)"], deny: [{MAKE}]`, "way-around allow[1]"},
		{`allow: [{PYTHON, silence: {duplicate: a}}], deny: [{MAKE}]`, "way-around allow[0]"},
		{`allow: [{PYTHON, silence: {broad-allow: a}}]`, ""},
		{`allow: [{MAKE, silence: {dead-allow: a}}], deny: [{MAKE}, {MAKE, silence: {duplicate: a}}]`, ""},
		{`confirm: [{MAKE, silence: {dead-confirm: a}}], deny: [{MAKE}]`, ""},
		{`allow: [{MAKE}], ask: [{MAKE, silence: {dead-ask: a}}]`, ""},
		{`deny: [{pattern: [RunInTermnal, "bash(git push.*--force)"], silence: {unknown-tool: a, never-matches: b}}]`, ""},
		{`deny: [{pattern: "bash(cat .env)", silence: {better-as-effect: a}}]`, ""},
		{`deny: [{MAKE, expiresAt: "2001-01-01T00:00:00Z", silence: {expired: a}}]`, ""},
	} {
		documents := map[config.Kind]string{config.KindGlobal: "{" + short.Replace(c.rules) + "}"}
		want(t, c.rules, check(t.Context(), t, lint.Usage{}, documents), c.wanted)
	}
}

func TestSilenceNeedsACheckAndAReason(t *testing.T) {
	engine, err := policy.NewEngine()
	if err != nil {
		t.Fatal(err)
	}
	for silence, wanted := range map[string]string{
		`{way-round: a}`:     "allow[0].silence.way-round: is not a check that a rule can silence: use agent-name,",
		`{way-around: " "}`:  "allow[0].silence.way-around: needs a reason",
		`{way-around: null}`: "allow[0].silence.way-around: needs a reason",
		`{way-around: true}`: "allow[0].silence.way-around: must be",
		`[way-around]`:       "allow[0].silence: must give a reason for each check",
		`way-around`:         "allow[0].silence: must give a reason for each check",
	} {
		body := []byte(`allow: [{pattern: Read, silence: ` + silence + `}]`)
		_, _, err := bundle.Reader{Engine: engine}.Read(config.Key{Kind: config.KindGlobal}, body)
		if err == nil || !strings.Contains(err.Error(), wanted) {
			t.Errorf("%s: got %v, want %q", silence, err, wanted)
		}
	}
}

func TestGlobalConditionDoesNotKillAnAgentsAllow(t *testing.T) {
	want(t, "an agent's allow", check(t.Context(), t, lint.Usage{}, map[config.Kind]string{
		config.KindGlobal: `{deny: [{pattern: Write, when: 'mode == "Review"'}]}`,
		config.KindAgent:  `{allow: [{pattern: Write, when: '"a" in caller.groups'}]}`,
	}), "")
}

func TestWildcardInAnAgentsName(t *testing.T) {
	engine, err := policy.NewEngine()
	if err != nil {
		t.Fatal(err)
	}
	key := config.Key{Kind: config.KindAgent, Name: "sre-*"}
	d, _, err := bundle.Reader{Engine: engine, Now: time.Now()}.Read(key, []byte(`allow: [Read]`))
	if err != nil {
		t.Fatal(err)
	}
	found, err := bundle.Bundle{d}.Lint(t.Context(), lint.Linter{Engine: engine, Now: time.Now()})
	if err != nil || len(found) != 1 || found[0].Check != "wildcard-name" {
		t.Errorf("got %v and %v, want one wildcard-name", found, err)
	}
}
