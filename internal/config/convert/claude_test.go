package convert_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pdp/internal/config/convert"
	"pdp/internal/policy"
)

// Each rule is converted alone, and then tried on calls: "+" must meet it, and "-" must not.
func TestConvertedRulesMeanTheSameOrLess(t *testing.T) {
	engine, err := policy.NewEngine()
	if err != nil {
		t.Fatal(err)
	}
	catalog, _ := policy.NewCatalog(nil)
	for _, c := range []struct{ list, rule, calls, note string }{
		{"allow", "Bash(npm run test:*)", "+Bash npm run test -- a; -Bash npm run build", ""},
		{"ask", "Bash(git push *)", "+Bash git push", ""},
		{"allow", "Edit(src/**)", "+Write /repo/src/a/b; +MultiEdit src/a; -Edit /repo/lib/a", ""},
		{"allow", "Edit(src/**/*.ts)", "+Edit src/a.ts; +Edit src/a/b.ts; -Edit src/a.js", ""},
		{"allow", "Edit(/docs/**)", "+Edit /repo/docs/a; -Edit /docs/a", "changed"},
		{"allow", "Edit(//tmp/**)", "+Edit /tmp/a; -Edit /repo/tmp/a", ""},
		{"allow", "Edit(*.md)", "+Edit a/b.md; -Edit /etc/a.md", ""},
		{"allow", "Edit(**/Makefile)", "+Edit Makefile; +Edit a/Makefile; -Edit aMakefile", ""},
		{"allow", "Edit(src/*.ts)", "-Edit src/a/b.ts", "not carried"},
		{"allow", "Edit(./*.ts)", "-Edit a/b.ts", "not carried"},
		{"allow", "Edit(~/notes/**)", "+Edit ~/notes/a; -Edit /repo/notes/a", ""},
		{"allow", "Edit(./**)", "+Edit /repo/a/b; -Edit /home/a/.ssh/authorized_keys; -Edit ../a", "also covers .git"},
		{"allow", "Read(**)", "+Read a; -Read /etc/a", ""},
		{"allow", "Read(**/*)", "+Read a; -Read /etc/a", ""},
		{"allow", "Read(./)", "+Read a; -Read /etc/a", ""},
		{"allow", "Read(.)", "+Read a; -Read /etc/a", ""},
		{"allow", "Read(/**)", "+Read /repo/a; -Read /etc/a", "starts at /repo/"},
		{"allow", "Read(**/src/**)", "+Read src/a; +Read a/src/b; -Read asrc/b; -Read /src/a", ""},
		{"allow", "Read(../**)", "-Read /etc/a", "not carried"},
		{"allow", "Read(*)", "+Read /etc/a", ""},
		{"allow", "Read(test*)", "-Read a", "not carried"},
		{"allow", `Edit(app/\[id\]/**)`, "+Edit app/[id]/a; -Edit app/i/a", ""},
		{"allow", "Edit(//c/work/**)", `+Edit C:\work\a; -Edit D:\work\a`, ""},
		{"allow", "Edit(//C:/work/**)", `-Edit C:\work\a`, "not carried"},
		{"deny", "Edit(//c/data/**)", `+Edit C:\data\a; +Edit /c/data/a; -Edit D:\data\a`, ""},
		{"deny", "Edit(//C:/data/**)", `+Edit c:\data\a; -Edit C:\other\a`, ""},
		{"deny", `Edit(C:\data\**)`, `+Edit C:/data/a`, ""},
		{"deny", "Edit(//**/.env)", `+Edit C:\.env; +Edit C:\a\.env; +Edit /.env; +Edit /a/.env; -Edit /a/b`, ""},
		{"deny", "Edit(./**)", "+Edit /repo/a", ""},
		{"deny", "Edit(/docs/**)", "+Edit /repo/docs/a; +Edit /elsewhere/docs/a", "any depth"},
		{"deny", "Edit(a/**/b/**/c)", "+Edit a/b/c; +Edit a/x/b/c; +Edit a/b/x/c; -Edit a/c", ""},
		{"deny", `Edit(my\ notes/**)`, "+Edit my notes/a", ""},
		{"deny", "Edit(replace_all:true)", "-Edit a", "not carried"},
		{"allow", "WebFetch(domain:example.*)", "-WebFetch https://example.other.test", "not carried"},
		{"allow", "WebFetch(domain:*example.com)", "-WebFetch https://a.bexample.com", "not carried"},
		{"allow", "WebFetch(domain:*.example.com)", "+WebFetch https://a.b.example.com; -WebFetch https://example.com", ""},
		{"deny", "WebFetch(domain:example.*)", "+WebFetch https://example.org", ""},
		{"deny", "Agent(review:security)", `+Agent {"subagent_type": "review:security"}; -Agent {"review": "security"}`, ""},
		{"allow", "Agent(review:security)", `+Agent {"subagent_type": "review:security"}`, ""},
		{"deny", "Task", "+Agent {}", ""},
		{"allow", "Skill(review:*)", `+Skill {"skill": "review:a"}; -Skill {"skill": "reviewer"}`, ""},
		{"deny", "Skill(deploy *)", `+Skill {"skill": "deploy", "args": "a"}`, ""},
		{"allow", "bash", "-Bash make", "not carried"},
		{"allow", "Write(src/**)", "-Write src/a", "not carried"},
		{"allow", "Edit", "+Write /a; +NotebookEdit /a", ""},
		{"allow", "*", "-Bash make", "not carried"},
		{"deny", "Read(./.env)", "+Read /repo/.env; +Edit .env; +Bash cat .env; +Bash tail -n 1 a/.env; -Read a.txt; -Bash cat a", "changed"},
		{"deny", "Read(secrets)", "+Read /repo/a/secrets/key", "changed"},
		{"deny", "Read(~/.ssh/**)", "+Read /home/a/.ssh/id; +Bash cat ~/.ssh/id", "changed"},
		{"deny", "Edit(//etc/**/a?.conf)", "+Write /etc/a1.conf; +Write /etc/b/a1.conf; -Write /repo/a1.conf", "changed"},
		{"deny", "WebFetch(domain:evil.example)", "+WebFetch https://EVIL.example/a; -WebFetch https://example.com", ""},
		{"deny", "mcp__github", "+mcp__github__push {}; -mcp__githubx__push {}", ""},
		{"deny", "Agent(Explore)", `+Agent {"subagent_type": "Explore"}; -Agent {"prompt": "Explore"}`, ""},
		{"ask", "Agent(model:opus)", `+Agent {"model": "opus"}; -Agent {"model": "other"}`, ""},
		{"deny", "Bash(run_in_background:true)", "-Bash ls", "not carried"},
		{"deny", "Read(env)", "+Read /repo/env; +Read /repo/env/a; +Bash cat env/a; -Read /repo/envoy", "changed"},
		{"ask", "Edit(conf.d)", "+Write /repo/conf.d/a", ""},
		{"deny", "Read(~/.config/foo.d)", "+Read /home/a/.config/foo.d/a", "changed"},
		{"deny", "Edit(*.d)", "+Write /repo/a.d/b; -Write /repo/a.doc", ""},
		{"deny", "Edit(src/a**/b)", "+Write src/ax/b; -Write src/ab", ""},
		{"allow", "Edit(src/a**)", "-Edit src/ab/c/d", "not carried"},
		{"allow", "Edit(src/**.ts)", "-Edit src/a/b.ts", "not carried"},
		{"allow", "Edit(src/a**/b)", "-Edit src/a/c/b", "not carried"},
		{"deny", "Bash(git\u00a0push:*)", "-Bash ls", "not carried over: deny[0] Bash(git\u00a0push:*): holds the invisible character U+00A0"},
		{"allow", "Bash(ls \u2013l)", "-Bash make", "holds the dash U+2013"},
		{"deny", "Bash(rm", "-Bash ls", "not carried"},
	} {
		result, err := convert.Claude(fmt.Appendf(nil, `{"permissions": {%q: [%q]}}`, c.list, c.rule), "/repo")
		own := slices.DeleteFunc(slices.Clone(result.Notes), func(note string) bool { return strings.Contains(note, "every tool") })
		if notes := fmt.Sprint(result.Notes); err != nil || !strings.Contains(notes, c.note) || c.note == "" && len(own) > 0 {
			t.Errorf("%s: %v, %s", c.rule, err, notes)
		}
		rules, err := engine.Compile(policy.ScopeGlobal, result.Permissions)
		if err != nil {
			t.Fatalf("%s: %v", c.rule, err)
		}
		for call := range strings.SplitSeq(c.calls, "; ") {
			name, text, _ := strings.Cut(call[1:], " ")
			tool, _ := catalog.Lookup(name)
			input, _ := tool.InputFor(text)
			rule := engine.Evaluate(&policy.View{Global: rules, Catalog: catalog}, policy.Call{Tool: name, Input: input, Cwd: "/repo", Home: "/home/a"}, time.Now()).Rule
			if (rule != nil) != (call[0] == '+') || rule != nil && string(rule.Effect) != strings.Replace(c.list, "ask", "confirm", 1) {
				t.Errorf("%s %s, %s: met %+v of %+v", c.list, c.rule, call, rule, result.Permissions)
			}
		}
	}
}

func TestASlashStartsWhereTheSettingsAre(t *testing.T) {
	for file, want := range map[string]string{
		"/home/a/.claude/settings.json": "[{~/.claude/docs/*", "/repo/.claude/settings.local.json": "[{/repo/docs/*",
		"/tmp/copy.json": "[]",
	} {
		result, err := convert.Claude([]byte(`{"permissions": {"allow": ["Read(/docs/**)"]}}`), convert.ClaudeRoot(file, "/home/a"))
		got := strings.Replace(fmt.Sprint(result.Permissions.Allow), "Read(", "", 1)
		if err != nil || !strings.HasPrefix(got, want) || len(result.Notes) != 1 {
			t.Errorf("%s: %s, %v, %v", file, got, result.Notes, err)
		}
	}
}

func TestALoneStarStaysInTheWorkingFolder(t *testing.T) {
	result, err := convert.Claude([]byte(`{"permissions": {"allow": ["Edit(*)"], "deny": ["Edit(*)"]}}`), "")
	if err != nil {
		t.Fatal(err)
	}
	allow, deny := result.Permissions.Allow[0].Pattern, result.Permissions.Deny[0].Pattern
	if allow != "Edit(./*)" || deny != "Edit" || len(result.Notes) != 1 {
		t.Errorf("the allow is %s, the deny is %s, and the notes are %v", allow, deny, result.Notes)
	}
}

func TestOnlyRestrictionsBecomeEffectRules(t *testing.T) {
	result, err := convert.Claude([]byte(`{"permissions": {
		"allow": ["Read(src/**)", "WebFetch(domain:example.com)"],
		"ask": ["Edit(//etc/**)"],
		"deny": ["Read(~/.ssh/**)", "WebFetch(domain:paste.example)", "Edit($id/**)"]}}`), "")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, list := range result.Permissions.Lists() {
		for _, rule := range list.Rules {
			got = append(got, string(list.Effect)+" "+rule.Pattern)
		}
	}
	want := []string{
		"allow Read(./src/*)", "allow WebFetch(domain:example.com)", "confirm writes(/etc/*)",
		"deny reads(~/.ssh/*)", "deny writes(~/.ssh/*)", "deny connects(paste.example)",
		"deny Edit($id/*)", "deny MultiEdit($id/*)", "deny NotebookEdit($id/*)", "deny Write($id/*)",
	}
	if !slices.Equal(got, want) || len(result.Notes) != 1 {
		t.Errorf("the rules are %q, and the notes %q", got, result.Notes)
	}
}
