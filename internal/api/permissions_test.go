package api_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"pdp/internal/testing/pdptest"
)

const (
	allowed = `"decision":"allow"`
	asked   = `"decision":"ask"`
	denied  = `"decision":"deny"`
)

func TestDocumentsReadBackAndCanBeSentAgain(t *testing.T) {
	s := pdptest.Start(t)
	for path, body := range map[string]string{
		global:                `{"deny": ["A", {"pattern": "B"}, {"pattern": "C", "reason": "No.", "expiresAt": "2001-01-01T00:00:00+02:00"}]}`,
		agent:                 allowDeploy,
		thread:                `{"allow": ["Deploy"], "ttl": "2h"}`,
		enforcement:           `{"accessLevel": "Low"}`,
		locks:                 lockList,
		"/api/v2/tools/Bash":  `{"requiresApproval": true}`,
		"/api/v2/tools/Novel": `{"readOnly": true, "lockedParameters": {"to": ["x"]}}`,
	} {
		written := s.Do("PUT "+path, body).Want(200)
		read := s.Do("GET "+path, "").Want(200)
		if written.Header.Get("ETag") != read.Header.Get("ETag") {
			t.Errorf("%s: PUT and GET give different ETags", path)
		}
		for _, echo := range []string{written.Body, read.Body} {
			s.Do("PUT "+path, echo).Want(200)
			s.Do("GET "+path, "").Want(200, read.Body)
		}
	}
	s.Do("GET "+global, "").
		Want(200, `"deny":["A",{"pattern":"B"},{"pattern":"C","reason":"No.","expiresAt":"2001-01-01T00:00:00+02:00"}]`)
}

func TestBadWriteChangesNothing(t *testing.T) {
	s := pdptest.Start(t)
	before := s.Do("PUT "+global, `{"deny": ["A"]}`)
	s.Do("PUT "+global, `{"permissions": {"ask": 1, "deny": ["ok", "bash(rm *"]}}`).
		Want(400, `"place":"permissions.ask"`, `"place":"permissions.deny[1]"`)
	s.Do("PATCH "+global, `{"remove": {"deny": ["A"]}, "add": {"deny": ["("]}}`).Want(400, `"place":"add.deny[0]"`)
	s.Do("PUT "+global, `{"deny": ["`+strings.Repeat("a", 4097)+`"]}`).Want(400, "deny[0]")
	s.Do("PUT "+global, strings.Repeat(" ", 8<<20+1)).Want(413)
	s.Do("DELETE "+global, `{"deny": ["B"]}`).Want(400, "PATCH")
	s.Do("PUT "+global+"?drirun=true", allowDeploy).Want(400, "drirun")
	s.With("If-None-Match", "*").Do("PUT "+global, allowDeploy).Want(412)
	s.Do("PUT "+global, `{"deny": ["bash(a\u200e *)", "bash(a\u2009*)", "bash(git push \u2013force)"]}`).
		Want(400, "U+200E", "U+2009", "U+2013")
	s.Do("PUT /api/v2/tools/mcp_*", `{"enabled": false}`).Want(400, "wildcard")
	s.Loosely().Do("PUT "+global+"?dryRun=true", `{deny: ['kubectl delete *']}`).Want(200, "bash(kubectl delete *)")
	s.Do("PUT "+global+"?dryRun=perhaps", allowDeploy).Want(400, "dryRun")
	s.Do("PUT "+global+"?dryRun=true", allowDeploy).Want(200, "Deploy")
	s.Loosely().Do("PUT "+global+"?dry_run", allowDeploy).Want(200, "Deploy")
	s.Do("DELETE "+global+"?dryRun=true", "").Want(204)
	after := s.Do("GET "+global, "").Want(200, before.Field("permissions"))
	if after.Header.Get("ETag") != before.Header.Get("ETag") {
		t.Error("the ETag changed")
	}
}

func TestIfMatch(t *testing.T) {
	s := pdptest.Start(t)
	empty := s.Do("GET "+agent, "").Want(200, `{"allow":[]}`).Header.Get("ETag")
	first := s.With("If-Match", empty).Do("PUT "+agent, allowDeploy).Want(200).Header.Get("ETag")
	for _, request := range [][2]string{{"PUT ", allowDeploy}, {"PATCH ", addDeploy}, {"DELETE ", ""}} {
		s.With("If-Match", empty).Do(request[0]+agent, request[1]).Want(412)
	}
	s.With("If-Match", `"other", W/`+first).Do("DELETE "+agent, "").Want(204)
	s.With("If-Match", empty).Do("PUT "+agent, allowDeploy).Want(412)
	s.With("If-Match", "*").Do("PUT "+agent, allowDeploy).Want(200)
	s.With("If-Match", first).Do("PUT "+agent, allowDeploy).Want(412)
}

func patterns(count int) string {
	list := make([]string, count)
	for i := range list {
		list[i] = fmt.Sprintf(`"Tool%d"`, i)
	}
	return "[" + strings.Join(list, ",") + "]"
}

func TestConfirmIsKeptAndCounted(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"confirm": ["Deploy"]}`).Want(200)
	s.Do("PUT "+global, `{"allow": `+patterns(1000)+`}`).Want(400, "confirm")
	s.Do("PUT "+global, `{"allow": `+patterns(999)+`}`).Want(200, `"confirm":["Deploy"]`)
	s.Do("PATCH "+global, `{"add": {"deny": ["OneTooMany"]}}`).Want(400)
	s.Do("PUT "+global, `{"confirm": []}`).Want(200, `"confirm":[]`)
}

func TestPatch(t *testing.T) {
	s := pdptest.Start(t)
	var group sync.WaitGroup
	var want []string
	for i := range 12 {
		pattern := fmt.Sprintf(`"Tool%d"`, i)
		want = append(want, pattern)
		group.Go(func() { s.Do("PATCH "+global, `{"add": {"deny": [`+pattern+`]}}`).Want(200) })
	}
	group.Wait()
	s.Do("GET "+global, "").Want(200, want...)
	s.Do("PATCH "+global,
		`{"remove": {"deny": ["Tool1", "Typo"]}, "add": {"deny": [{"pattern": "Tool2", "reason": "No."}]}}`).
		Want(200, `{"pattern":"Tool2","reason":"No."}`, `"warnings":["remove.deny[1]: no rule`).Without(`"Tool1"`)
	s.Do("PATCH "+global, `{"add": {"deny": [{"pattern": "Tool3", "expiresAt": "2001-01-01T00:00:00Z"}]}}`).
		Want(200, `"Tool3"`).Without(`"pattern":"Tool3"`)
	s.Do("PUT "+agent, `{"allow": ["Short", {"pattern": "Over", "expiresAt": "2001-01-01T00:00:00Z"}],
		"expiresAt": "2990-01-01T00:00:00Z"}`).Want(200)
	s.Do("PATCH "+agent, `{"add": {"allow": [{"pattern": "Long", "expiresAt": "2999-01-01T00:00:00Z"}]}}`).Want(200,
		`{"allow":[{"pattern":"Short","expiresAt":"2990-01-01T00:00:00Z"},`+
			`{"pattern":"Long","expiresAt":"2999-01-01T00:00:00Z"}],"expiresAt":"2999-`)
	s.Do("PATCH "+thread, `{"add": {"deny": ["A"]}}`).Want(400, "global")
	s.Do("PATCH "+global, `{}`).Want(400)
}

// advance moves a server's clock, and has it read the store so that it is not stale.
func advance(s *pdptest.Server, by time.Duration) {
	s.Clock.Advance(by)
	s.Do("DELETE /api/v2/threads/unused/permissions", "").Want(204)
}

func TestExpiry(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+thread, `{"allow": ["Deploy", {"pattern": "Old", "expiresAt": "2001-01-01T00:00:00Z"}], "ttl": "1h"}`).
		Want(200, `allow[1]: Old expired`)
	s.Do("POST /decide", callDeploy).Want(200, allowed)
	advance(s, time.Hour)
	s.Do("POST /decide", callDeploy).Want(200, asked)
	s.Do("GET "+thread, "").Want(200, `{"allow":[]}`)
	s.Do("PATCH "+thread, `{"add": {"allow": ["Other"]}}`).Want(200, `{"allow":["Other"],`)
}

func TestUsersAllowsAreCapped(t *testing.T) {
	const callKept = `{"tool_name": "Kept", "thread_id": "t"}`
	for name, test := range map[string]struct{ byAdmin, method, body, warning string }{
		"PUT":                        {"", "PUT ", allowDeploy, ""},
		"PUT with a long ttl":        {"", "PUT ", `{"allow": ["Deploy"], "ttl": "48h"}`, "24 hours"},
		"PATCH":                      {"", "PATCH ", addDeploy, ""},
		"PATCH of a lasting thread":  {`{"allow": ["Kept"]}`, "PATCH ", addDeploy, ""},
		"PATCH of a long ttl":        {`{"allow": ["Kept"], "ttl": "30d"}`, "PATCH ", addDeploy, ""},
		"PATCH with a distant limit": {`{"allow": ["Kept"]}`, "PATCH ", `{"add": {"allow": [{"pattern": "Deploy", "expiresAt": "2999-01-01T00:00:00Z"}]}}`, "24 hours"},
	} {
		t.Run(name, func(t *testing.T) {
			s := pdptest.Start(t)
			user, _ := s.Issue(`{"name": "ada", "role": "author"}`)
			if test.byAdmin != "" {
				s.Do("PUT "+thread, test.byAdmin).Want(200)
			}
			user.Do(test.method+thread, strings.Replace(test.body, "Deploy", "*", 1)).Want(400, "does not name a tool")
			written := user.Do(test.method+thread, test.body).Want(200, "expiresAt")
			if test.warning == "" {
				written.Without("24 hours")
			} else {
				written.Want(200, test.warning)
			}
			advance(s, 23*time.Hour)
			s.Do("POST /decide", callDeploy).Want(200, allowed)
			advance(s, time.Hour)
			s.Do("POST /decide", callDeploy).Want(200, asked)
			if test.byAdmin != "" {
				s.Do("POST /decide", callKept).Want(200, allowed)
			}
		})
	}
}

func TestNames(t *testing.T) {
	s := pdptest.Start(t)
	for escaped, name := range map[string]string{
		"caf%C3%A9%20bot": "café bot", "team%2Fbot": "team/bot", "100%25": "100%", "a%252Fb": "a%2Fb",
	} {
		call := `{"tool_name": "Deploy", "agent_name": "` + name + `"}`
		s.Do("POST /decide", call).Want(200, asked)
		s.Do("PUT /api/v2/extendedAgent/"+escaped+"/permissions", allowDeploy).Want(200)
		s.Do("POST /decide", call).Want(200, allowed)
	}
	for _, escaped := range []string{"a%00b", "%FF", "%20", strings.Repeat("a", 513)} {
		s.Do("PUT /api/v2/threads/"+escaped+"/permissions", allowDeploy).Want(400, `"place":"name"`)
		s.Do("GET /api/v2/tools/"+escaped, "").Want(400)
	}
}

func TestOnlyAnAdminAllowsByEffectInAThread(t *testing.T) {
	s := pdptest.Start(t)
	user, _ := s.Issue(`{"name": "ada", "role": "user"}`)
	for _, rule := range []string{`"reads(*)"`, `"WRITES (./a)"`, `{"pattern": ["Read", "connects(a.example)"]}`} {
		user.Do("PUT "+thread, `{"allow": [`+rule+`]}`).Want(400, "holds for every tool")
		user.Do("PATCH "+thread, `{"add": {"allow": [`+rule+`]}}`).Want(400, "holds for every tool")
		s.Do("PUT "+thread, `{"allow": [`+rule+`]}`).Want(200)
	}
	user.Do("PUT "+thread, `{"allow": [{"pattern": ["Read", "*"], "readOnly": true}]}`).Want(400, "does not name a tool")
	user.Do("PUT "+thread, `{"allow": [{"pattern": ["Read", "bash(git *)"], "readOnly": true}]}`).Want(200, "expiresAt")
}

func TestAPatchChangesSinglePatternsOfAList(t *testing.T) {
	const rules = "/api/v2/agent/settings/global"
	s := pdptest.Start(t)
	s.Do("PUT "+rules, `{"deny": [{"pattern": ["reads(a)", "reads(b)", "reads(c)"], "reason": "No."}]}`).Want(200)
	s.Do("PATCH "+rules, `{"remove": {"deny": [{"pattern": ["reads(a)", "reads(z)"]}]},
		"add": {"deny": [{"pattern": ["bash(git *)", "bash(gh *)"], "readOnly": false}]}}`).
		Want(200, "remove.deny[0].pattern[1]: no rule", `"deny":[{"pattern":["reads(b)","reads(c)"],"reason":"No."},`+
			`{"pattern":["bash(git *)","bash(gh *)"],"readOnly":false}]`)
}

func TestAGatewayGetsNoExceptionForSearches(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT /api/v2/agent/settings/global", `{"deny": ["reads(./secrets/*)"]}`).Want(200)
	const search = `{"tool_name": "Grep", "tool_input": {"pattern": "a"}, "cwd": "/repo"`
	s.Do("POST /decide", search+`}`).Want(200, allowed)
	s.Do("POST /decide", search+`, "fixed_result": true}`).Want(200, `"decision":"deny"`)
	s.Do("POST /access/v1/evaluation", `{"subject": {"type": "agent", "id": "a"}, "action": {"name": "call"},
		"resource": {"type": "tool", "id": "Grep", "properties": {"arguments": {"pattern": "a"}}},
		"context": {"cwd": "/repo"}}`).Want(200, `"decision":false`, "reads(./secrets/*)")
}

func TestAWriteIsLintedByItsOwnRules(t *testing.T) {
	s := pdptest.Start(t)
	const dead = `{"allow": ["Edit"], "deny": ["Edit"]}`
	s.Do("PUT "+global, `{"allow": ["Edit"]}`).Want(200).Without("is dead")
	s.Do("PUT "+global+"?dryRun=true", dead).Want(200, "Edit is dead")
	s.Do("PUT "+global, dead).Want(200, "Edit is dead")
	s.Do("PUT "+global+"?dryRun=true", `{"allow": ["Edit"]}`).Want(200).Without("is dead")
}
