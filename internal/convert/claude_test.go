package convert_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pdp/internal/convert"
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
		{"allow", "Edit(~/notes/**)", "-Edit /repo/notes/a", "not carried"},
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
		result, err := convert.Claude(fmt.Appendf(nil, `{"permissions": {%q: [%q]}}`, c.list, c.rule))
		if notes := fmt.Sprint(result.Notes); err != nil || !strings.Contains(notes, c.note) || c.note == "" && result.Notes != nil {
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
			rule := engine.Evaluate(&policy.View{Global: rules, Catalog: catalog}, policy.Call{Tool: name, Input: input, Cwd: "/repo"}, time.Now()).Rule
			if (rule != nil) != (call[0] == '+') || rule != nil && string(rule.Effect) != strings.Replace(c.list, "ask", "confirm", 1) {
				t.Errorf("%s %s, %s: met %+v of %+v", c.list, c.rule, call, rule, result.Permissions)
			}
		}
	}
}
