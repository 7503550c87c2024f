package policy

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pdp/internal/policy/pattern"
)

// The words overlap, so that random patterns often match random scripts.
var (
	programs = rapid.SampledFrom([]string{"kubectl", "git", "rm", "az", "helm", "docker", "deploy", "sudo", "timeout 5", "xargs", "echo", "/usr/bin/kubectl", "key=value psql", "find"})
	words    = []string{"get", "delete", "push", "pod", "pods", "ns", "ns/a", "un", "uninstall", "rm", "container", "a", "vm", "show",
		"-n", "-f", "--force", "-rf", "--name=a", "--new", "--", "kubectl", "GET", "'a b'", "--namespace", "--namespace=prod", "prod", "--forc", "--recursive", "-delete", "po,svc", "services",
		"/etc/./x/../passwd", "/etc/passwd", "\u212aubectl", "'drop  table;x'", "'drop table'", "key=value", "> /etc/passwd", "< /etc/passwd"}
	commandWords = rapid.SampledFrom(append([]string{"$X", `"$X"`, "a*", "pro$X", "-n $X", "--$X", "> $X", "<<< prod", "> out", "| head", "&& ls"}, words...))
	patternWords = rapid.SampledFrom(append([]string{"*", "*", "*", "*", "*et*", "de*", "*prod*", "*passwd*", "--force*", "*--force*", "*drop table*", "*y=val*", "> *", "| head"}, words...))
)

func line(t *rapid.T, first, rest *rapid.Generator[string]) string {
	return strings.Join(append([]string{first.Draw(t, "program")}, rapid.SliceOfN(rest, 0, 4).Draw(t, "words")...), " ")
}

var (
	scripts = rapid.Custom(func(t *rapid.T) string {
		if rapid.Bool().Draw(t, "nested") {
			return newGenerator(rapid.Uint64().Draw(t, "seed")).script(2)
		}
		return line(t, programs, commandWords)
	})
	randomRules = rapid.Custom(func(t *rapid.T) Rule {
		if rapid.IntRange(0, 19).Draw(t, "bare") == 19 {
			return Rule{Pattern: rapid.SampledFrom([]string{"*", "bash", "RunIn*", "Other"}).Draw(t, "tool")}
		}
		text := line(t, rapid.OneOf(programs, rapid.Just("*")), patternWords)
		return Rule{Pattern: "bash(" + text + rapid.SampledFrom([]string{" *", ""}).Draw(t, "end") + ")"}
	})
	ruleLists = rapid.SliceOfN(randomRules, 0, 12)
	groups    = rapid.Custom(func(t *rapid.T) caseGroup {
		g := newGroup()
		g.Policy = Permissions{Allow: ruleLists.Draw(t, "allow"), Ask: ruleLists.Draw(t, "ask"), Confirm: rapid.SliceOfN(randomRules, 0, 2).Draw(t, "confirm"), Deny: ruleLists.Draw(t, "deny")}
		g.Mode = rapid.SampledFrom([]Mode{Review, Autonomous, ReadOnly}).Draw(t, "mode")
		g.Settings.Profile = rapid.SampledFrom([]Profile{ProfileSafe, ProfileAzure}).Draw(t, "profile")
		g.Settings.Unresolved = rapid.SampledFrom([]Unresolved{UnresolvedDeny, UnresolvedAsk}).Draw(t, "unresolved")
		return g
	})
)

func (g caseGroup) judge(t *rapid.T, script string) Verdict {
	call := shellCall(t, script)
	call.Mode = g.Mode
	v := testEngine(t).Evaluate(g.view(t), call, testTime)
	if v.Source == SourceUnavailable {
		t.Fatal(v.Reason)
	}
	return v
}

func TestAddingADenyNeverLoosens(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, script := groups.Draw(t, "group"), scripts.Draw(t, "script")
		before := g.judge(t, script)
		at := rapid.IntRange(0, len(g.Policy.Deny)).Draw(t, "at")
		g.Policy.Deny = slices.Insert(slices.Clone(g.Policy.Deny), at, randomRules.Draw(t, "added"))
		if after := g.judge(t, script); after.Decision > before.Decision {
			t.Fatalf("%+v became %+v", before, after)
		}
	})
}

func TestANarrowScopeNeverBeatsADeny(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, script := groups.Draw(t, "group"), scripts.Draw(t, "script")
		before := g.judge(t, script)
		g.Agent.Allow = append(ruleLists.Draw(t, "agent"), Rule{Pattern: "*"})
		g.Thread.Allow = rules("bash(" + pattern.Exact(script) + ")")
		if len(script) > MaxPatternBytes/2 || !compiles(t, g.Thread) {
			g.Thread.Allow = nil
		}
		held := before.Decision == Deny && before.Source != SourceMode || before.Rule != nil && before.Rule.Effect == EffectConfirm
		if after := g.judge(t, script); held && after.Decision != before.Decision {
			t.Fatalf("%+v became %+v", before, after)
		}
	})
}

func compiles(t *rapid.T, p Permissions) bool {
	_, err := testEngine(t).Compile(ScopeThread, p)
	return err == nil
}

// unindexed files every rule under the empty key, which each command looks up.
func unindexed(l *ruleList) *ruleList {
	if l == nil {
		return nil
	}
	scan := *l
	scan.byCommand = pattern.Index[*rule]{}
	for _, r := range l.withArgument.shells {
		scan.byCommand.Add(r, []pattern.Key{{}})
	}
	return &scan
}

func TestTheIndexAgreesWithAScan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := groups.Draw(t, "group")
		indexed := g.view(t)
		scanned, set := *indexed, indexed.Global
		scanned.Global = &RuleSet{allow: unindexed(set.allow), ask: unindexed(set.ask), confirm: unindexed(set.confirm), deny: unindexed(set.deny)}
		texts := rapid.SliceOfN(scripts, 5, 5).Draw(t, "scripts")
		// A pattern's own text is the script most likely to match it.
		for _, r := range slices.Concat(g.Policy.Allow, g.Policy.Deny) {
			text := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(r.Pattern, "bash("), ")"), "*", commandWords.Draw(t, "filler"))
			changed := strings.Fields(text)
			changed[rapid.IntRange(0, len(changed)-1).Draw(t, "changed")] = commandWords.Draw(t, "to")
			texts = append(texts, text, strings.Join(changed, " "))
		}
		for _, script := range texts {
			call := shellCall(t, script)
			call.Explain = true
			if got, want := asJSON(t, testEngine(t).Evaluate(indexed, call, testTime)), asJSON(t, testEngine(t).Evaluate(&scanned, call, testTime)); got != want {
				t.Fatalf("%q\nindex: %s\nscan:  %s", script, got, want)
			}
		}
	})
}

func TestTheIndexFindsEveryToolPattern(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		glob, name := rapid.StringMatching(`[abB/*]{1,6}`).Draw(t, "glob"), rapid.StringMatching(`[aAb/]{1,6}`).Draw(t, "name")
		g := newGroup()
		g.Policy.Deny = rules(glob)
		want := regexp.MustCompile("(?i)^" + strings.ReplaceAll(glob, "*", ".*") + "$").MatchString(name)
		if v := testEngine(t).Evaluate(g.view(t), Call{Tool: name}, testTime); (v.Decision == Deny) != want {
			t.Fatalf("got %+v", v)
		}
	})
}

// commandsRun describes what a script runs, leaving out what needs no rule.
func commandsRun(t *rapid.T, script string) (commands []string) {
	for _, c := range testEngine(t).programs.Analyze(script).Commands {
		if !c.NeedsNoRule() && c.Certainty == 0 {
			var words []string
			for _, arg := range c.Args {
				words = append(words, arg.Text+arg.Shown())
			}
			for _, r := range c.Redirections {
				if word := string(r.Direction) + r.Target.Shown(); r.Writes() && !slices.Contains(words, word) {
					words = append(words, word)
				}
			}
			// A global flag may move, and a system folder may be named.
			slices.Sort(words)
			commands = append(commands, c.Name+" "+strings.Join(words, "|"))
		}
	}
	return commands
}

func TestARememberedCommandAllowsItselfAndNoOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, script := newGroup(), scripts.Draw(t, "script")
		g.Settings.Guards = Guards{}
		if g.Thread.Allow = rules("bash(" + pattern.Exact(script) + ")"); len(script) > MaxPatternBytes/2 {
			t.Skip("too long for a pattern")
		}
		if v := g.judge(t, script); v.Decision != Allow {
			t.Fatalf("the command itself got %+v", v)
		}
		remembered, extra := commandsRun(t, script), commandWords.Draw(t, "extra")
		for _, other := range []string{
			scripts.Draw(t, "other"), script + " " + extra, script + "\nreboot", "sudo " + script, "LD_PRELOAD=a " + script, "{ " + script + "; } > other",
			strings.Replace(script, "*", "x", 1), strings.Replace(script, "$X", "'$X'", 1), strings.Replace(script, "'a b'", "a b", 1), "X=-rf; " + script,
		} {
			runsMore := slices.ContainsFunc(commandsRun(t, other), func(command string) bool { return !slices.Contains(remembered, command) })
			if v := g.judge(t, other); runsMore && v.Decision == Allow {
				t.Fatalf("%q is allowed too: %+v", other, v)
			}
		}
	})
}
