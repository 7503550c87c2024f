package policy

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"
)

func permissionsOf(t fataler, text string) (p Permissions) {
	t.Helper()
	check(t, json.Unmarshal([]byte(text), &p, json.RejectUnknownMembers(true)))
	return p
}

func TestACallSaysWhichCountsItNeeds(t *testing.T) {
	view := viewOf(t, permissionsOf(t, `{"allow": ["bash"], "deny": [
		{"pattern": "bash(helm upgrade *)", "after": {"calls": 3, "within": "1h", "per": "agent"}},
		{"pattern": "bash(helm upgrade *)", "after": {"calls": 5, "within": "60m", "per": "agent"}, "shadow": true},
		{"pattern": "bash(curl *)", "after": {"pattern": ["reads(/srv/*)"]}}]}`))
	evaluate := func(script string, counts map[Counter]Count) Verdict {
		call := shellCall(t, script)
		call.Agent, call.Caller.ID, call.Counts = "sre", "token", counts
		return testEngine(t).Evaluate(view, call, testTime)
	}
	if v := evaluate("helm list", nil); v.Decision != Allow || v.Tallies != nil {
		t.Errorf("a call that no such rule is about got %s with %v", v.Decision, v.Tallies)
	}
	if v := evaluate("cat /srv/a /srv/b", nil); v.Decision != Allow || len(v.Tallies) != 1 || v.Tallies[0].Needed ||
		v.Tallies[0].Adds != 1 || v.Tallies[0].Per != PerCaller || v.Tallies[0].Subject != "token" {
		t.Errorf("a call that only counts, and has no thread, got %s with %+v", v.Decision, v.Tallies)
	}

	const twice = "helm upgrade a; helm upgrade b"
	v := evaluate(twice, nil)
	if v.Source != SourceUnavailable || v.Decision != Deny || len(v.Tallies) != 1 {
		t.Fatalf("with no counts it got %s/%s with %+v", v.Decision, v.Source, v.Tallies)
	}
	tally := v.Tallies[0]
	want := Tally{Counter{tally.ID, PerAgent, "sre"}, "bash(helm upgrade *)", time.Hour, 5, 2, true, false}
	if tally != want {
		t.Errorf("got %+v, want %+v", tally, want)
	}
	count := Count{Calls: 1, Expiries: []time.Time{testTime.Add(50 * time.Minute)}}
	if v := evaluate(twice, map[Counter]Count{tally.Counter: count}); v.Decision != Allow {
		t.Errorf("the second and third call got %s: %s", v.Decision, v.Reason)
	}
	count = Count{Calls: 2, Expiries: append(count.Expiries, testTime.Add(10*time.Minute))}
	v = evaluate(twice, map[Counter]Count{tally.Counter: count})
	if v.Decision != Deny || !strings.Contains(v.Reason, "this agent had 2 of") || !strings.Contains(v.Reason, "T00:10:00Z") {
		t.Errorf("the third and fourth call got %s: %s", v.Decision, v.Reason)
	}
}

func TestACounterOutlastsOtherEdits(t *testing.T) {
	idOf := func(rules string) string {
		return judge(t, viewOf(t, permissionsOf(t, `{"allow": ["bash"], "confirm": [`+rules+`]}`)), "helm a").Tallies[0].ID
	}
	first := idOf(`{"pattern": "bash(helm *)", "after": {}}`)
	for rules, same := range map[string]bool{
		`"bash(a)", {"pattern": "bash(helm *)", "reason": "b", "after": {"calls": 4, "within": "1d"}}`: true,
		`{"pattern": ["bash(a)", "bash(helm *)"], "after": {}, "approvers": ["a"]}`:                    true,
		`{"pattern": "bash(helm *)", "after": {"within": "1h"}}`:                                       false,
		`{"pattern": "bash(helm *)", "except": ["bash(helm list)"], "after": {}}`:                      false,
	} {
		if (idOf(rules) == first) != same {
			t.Errorf("%s: want the same counter: %t", rules, same)
		}
	}
}

func TestEachRuleThatWaitsNamesItsApprovers(t *testing.T) {
	view := viewOf(t, permissionsOf(t, `{"allow": ["bash(ls)"], "deny": ["bash(rm *)"],
		"ask": [{"pattern": "bash(ls)", "approvers": ["never"]}, {"pattern": "bash(make)", "approvers": ["build"]}],
		"confirm": [{"pattern": "bash(helm *)", "approvers": ["oncall", "sre"]}, "bash(reboot)",
			{"pattern": "bash(git push *)", "approvers": ["self"]}, {"pattern": "bash(pay *)", "approvers": ["finance"]}]}`))
	view.Settings.Unresolved = UnresolvedAsk
	for script, want := range map[string]string{
		"helm a; ls":          "[[oncall sre]] false",
		"pay a; helm a; make": "[[finance] [oncall sre] [build]] false",
		"git push; whoami":    "[] true",
		"git push; reboot":    "[] false",
		"git push; helm a":    "[[oncall sre]] false",
		`git push; "$X" a`:    "[[finance] [oncall sre] [build] [never]] false",
		"whoami":              "[] false",
	} {
		v := judge(t, view, script)
		got := fmt.Sprint(v.Approvers, v.SelfMayApprove)
		sorted := func(text string) []byte { return slices.Sorted(slices.Values([]byte(text))) }
		if v.Decision != Ask || !slices.Equal(sorted(got), sorted(want)) ||
			len(v.Approvers) > 0 && !strings.Contains(v.Reason, v.Approvers[0][0]) {
			t.Errorf("%s: got %s for %s, want an ask for %s: %s", script, v.Decision, got, want, v.Reason)
		}
	}
}

func TestAShadowSaysWhatWouldHaveHappened(t *testing.T) {
	view := viewOf(t, permissionsOf(t, `{
		"allow": ["bash(npm *)", "reads(./*)", {"pattern": ["bash(make)", "writes(./*)"], "shadow": true}],
		"deny": ["bash(rm *)", {"pattern": ["bash(npm publish *)", "bash(rm a)", "reads(.env)"], "shadow": true},
			{"pattern": "bash(npm ci)", "after": {"calls": 2}, "shadow": true}]}`))
	for script, want := range map[string]string{
		"npm publish": "deny", "npm $VERB": "deny", "cat .env": "deny", "make": "allow", "cp a b": "allow",
		"npm ci; npm ci; npm ci": "deny", "npm ci": "", "npm test": "", "rm a": "", "make; whoami -x": "",
	} {
		v, got := judge(t, view, script), ""
		if v.Shadow != nil {
			got = v.Shadow.Decision.String()
		}
		onlyShadow := !slices.ContainsFunc(v.Tallies, func(t Tally) bool { return !t.OnlyShadow })
		counts := strings.HasPrefix(script, "npm ci") || script == "npm $VERB"
		if got != want || !onlyShadow || v.Source == SourceUnavailable || counts != (v.Tallies != nil) {
			t.Errorf("%s: got %s/%s, the shadow %q and %+v, want the shadow %q", script, v.Decision, v.Source, got, v.Tallies, want)
		}
	}
}

// anyCondition writes expressions over the context and the input, but none that asks whether a value is there.
func anyCondition(t *rapid.T, depth int) string {
	if depth == 0 || rapid.IntRange(0, 2).Draw(t, "leaf") == 0 {
		return rapid.SampledFrom([]string{
			`context.kubeContext == "prod"`, `context.kubeContext.startsWith("s")`, `context.kubeNamespace in ["web", "db"]`,
			`context["team"] != "a"`, `input.size > 1`, `input.size == 1`, `input.tags.exists(t, t == "a")`,
			`input.tags.all(t, t == "a")`, `input.owner.name.matches("^a")`, `mode == "Review"`,
		}).Draw(t, "test")
	}
	form := rapid.SampledFrom([]string{"(%s && %s)", "(%s || %s)", "(!(%s) && %s)", "((%s) == (%s))", "(%s ? %s : false)"})
	return fmt.Sprintf(form.Draw(t, "form"), anyCondition(t, depth-1), anyCondition(t, depth-1))
}

func anyRules(t *rapid.T, mayCount bool) (rules Rules) {
	for range rapid.IntRange(0, 2).Draw(t, "rules") {
		r := Rule{Pattern: rapid.SampledFrom([]string{"bash", "bash(kubectl *)", "bash(kubectl delete *)", "reads(./*)",
			"bash(cat *)"}).Draw(t, "pattern")}
		if rapid.IntRange(0, 3).Draw(t, "conditional") > 0 {
			r.When = anyCondition(t, 2)
		}
		if mayCount && rapid.IntRange(0, 4).Draw(t, "counted") == 0 {
			r.After = &After{}
		}
		rules = append(rules, r)
	}
	return rules
}

func anyPolicy(t *rapid.T) Permissions {
	return Permissions{Allow: anyRules(t, false), Ask: anyRules(t, true), Confirm: anyRules(t, true), Deny: anyRules(t, true)}
}

// anyCall also returns its input, to be changed.
func anyCall(t *rapid.T) (Call, map[string]any) {
	pick := func(name string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, name) }
	input := map[string]any{
		"command": pick("script", "kubectl get pods", "kubectl delete pod a", "cat a; kubectl delete pod a | cat -n b",
			"kubectl --context prod get a; kubectl -n db delete a"),
		"size": rapid.IntRange(0, 2).Draw(t, "size"), "tags": []string{pick("tag", "a", "b"), "a"},
		"owner": map[string]string{"name": pick("owner", "a", "b")},
	}
	return Call{
		Tool: "Bash", Mode: rapid.SampledFrom([]Mode{Review, Autonomous}).Draw(t, "mode"), Counts: NoCounts(),
		Context: map[string]string{
			"kubeContext": pick("cluster", "prod", "staging"), "kubeNamespace": pick("namespace", "web", "x"),
			"team": pick("team", "a", "b"),
		},
	}, input
}

func judgeWith(t fataler, view *View, call Call, input map[string]any) Verdict {
	var err error
	call.Input, err = json.Marshal(input)
	check(t, err)
	return testEngine(t).Evaluate(view, call, testTime)
}

func TestLosingAValueNeverLoosensAVerdict(t *testing.T) {
	tightened := 0
	rapid.Check(t, func(t *rapid.T) {
		view := viewOf(t, anyPolicy(t))
		call, input := anyCall(t)
		before := judgeWith(t, view, call, input)
		for _, loss := range []string{"kubeContext", "kubeNamespace", "team", "size", "tags", "owner", "unknown context",
			"unknown size", "no owner's name"} {
			lessCall, less := call, maps.Clone(input)
			lessCall.Context = maps.Clone(call.Context)
			delete(lessCall.Context, loss)
			switch delete(less, loss); loss {
			case "unknown context":
				less["command"] = strings.ReplaceAll(fmt.Sprint(input["command"]), "kubectl ", "kubectl --cluster=a ")
			case "unknown size":
				less["SIZE"] = 7
			case "no owner's name":
				less["owner"] = map[string]string{}
			}
			after := judgeWith(t, view, lessCall, less)
			if after.Decision > before.Decision {
				t.Fatalf("with %s lost, %s became %s: %s", loss, before.Decision, after.Decision, after.Reason)
			} else if after.Decision < before.Decision {
				tightened++
			}
		}
	})
	if tightened == 0 {
		t.Error("no loss ever mattered, so nothing was tested")
	}
}

func TestShadowRulesNeverChangeAVerdict(t *testing.T) {
	shadows := 0
	rapid.Check(t, func(t *rapid.T) {
		plain, extra := anyPolicy(t), anyPolicy(t)
		join := func(shadow bool) (p Permissions) {
			for i, list := range []*Rules{&p.Allow, &p.Ask, &p.Confirm, &p.Deny} {
				for _, r := range extra.Lists()[i].Rules {
					r.Shadow = shadow
					*list = append(*list, r)
				}
				*list = append(*list, plain.Lists()[i].Rules...)
			}
			return p
		}
		call, input := anyCall(t)
		want, got := judgeWith(t, viewOf(t, plain), call, input), judgeWith(t, viewOf(t, join(true)), call, input)
		if got.Decision != want.Decision || got.Reason != want.Reason || got.Source != want.Source {
			t.Fatalf("the shadow rules turned %+v into %+v", want, got)
		}
		inForce, told := judgeWith(t, viewOf(t, join(false)), call, input).Decision, got.Decision
		if got.Shadow != nil {
			told, shadows = got.Shadow.Decision, shadows+1
		}
		if told != inForce {
			t.Fatalf("in force they give %s, but the verdict says %s", inForce, told)
		}
	})
	if shadows == 0 {
		t.Error("no shadow rule ever differed, so nothing was tested")
	}
}
