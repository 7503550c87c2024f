package console_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"pdp/internal/testing/pdptest"
	"pdp/internal/wire"
)

func TestSearchingDecisions(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"deny": ["bash(helm uninstall *)"]}`).Want(200)
	s.Do("POST /decide", call(`Make "Ünï" && ls`))
	s.Do("POST /decide", `{"tool_name": "Bash", "thread_id": "inc/421",
		"tool_input": {"command": "cd a \u0026\u0026 helm uninstall web"}}`)
	s.Do("POST /decide", `{"tool_name": "Write", "tool_input": {"file_path": "/srv/notes"}}`)
	s.Drained()
	b := openBrowser(t, s)
	b.signIn("/console/decisions", pdptest.AdminToken)
	for _, c := range []struct {
		field, typed string
		found        int
	}{
		{"command", `make "üNÏ`, 1}, {"command", "&& HELM", 1}, {"command", "/srv", 1}, {"command", "command", 0},
		{"command", "triage", 0}, {"toolName", "bas", 2}, {"agentName", "TRI", 1}, {"threadId", "inc/42", 2},
		{"rule", "Uninstall", 1},
	} {
		b.visit("/console/decisions")
		b.fill("[name="+c.field+"]", c.typed)
		b.submit(chromedp.SendKeys(chromedp.CSS("[name="+c.field+"]"), "\r"))
		listed := b.eval(`document.querySelectorAll(".rows tbody tr").length`)
		counted := b.eval(`[...document.querySelectorAll(".totals strong")].reduce((n, e) => n + +e.innerText, 0)`)
		exported := s.Records("event=ToolDecision&partial=true&" + c.field + "=" + url.QueryEscape(c.typed))
		if want := string(rune('0' + c.found)); listed != want || counted != want || len(exported) != c.found {
			t.Errorf("%+v: %s listed, %s counted, %d exported", c, listed, counted, len(exported))
		}
	}

	t.Log("a link to a thread leads to that thread alone")
	b.visit("/console/decisions?command=make")
	b.click(".rows a")
	b.click(".facts a")
	if threads := b.text(".rows td:last-child"); threads != "inc/42" {
		t.Errorf("the threads are %s", threads)
	}
}

func TestARuleHasOneRowInTheRanking(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"confirm": ["bash(make *)"]}`).Want(200)
	id := s.Do("POST /decide", call("make a", requests)).Field("approval_id")
	s.Do("POST "+wire.ApprovalPath("inc/42", id)+"/decision", `{"decision": "approve"}`).Want(200)
	for _, verdict := range []string{`"allow"`, `"deny"`} {
		s.Do("POST /decide", call("make a", `"approval_id": "`+id+`"`)).Want(200, verdict)
	}
	s.Drained()
	b := openBrowser(t, s)
	b.signIn("/console/decisions", pdptest.AdminToken)
	if rows := b.text(".ranking .badge, .ranking code, .ranking li > :last-child"); rows != "confirm|bash(make *)|3" {
		t.Errorf("the ranking is %s", rows)
	}
	b.want(".ranking .why", "1 deny", "1 ask", "1 allow")
}

func TestFromADecisionToARule(t *testing.T) {
	s := pdptest.Start(t)
	b := openBrowser(t, s)
	b.signIn("/console/policy", pdptest.AdminToken)
	open := func(request string) {
		t.Helper()
		id := s.Do("POST /decide", request).Field("decision_id")
		s.Drained()
		b.visit("/console/decision?id=" + id)
	}
	draft := func(effect string) {
		t.Helper()
		b.click("#drafts a." + effect)
		b.want("[role=status]", "not saved yet")
		b.click("[value=check]")
		b.click("[value=save]")
	}
	verdicts := func(want string, requests ...string) {
		t.Helper()
		for _, request := range requests {
			s.Do("POST /decide", request).Want(200, `"decision":"`+want+`"`)
		}
	}
	b.save("# Ours.\nask: [Write, mcp__db__run]\ndeny:\n  # Never.\n  - bash(reboot)\n")

	t.Log("an allow covers that call, and no other command, tool or agent")
	script := call("cd build && rm *.o")
	open(script)
	draft("allow")
	verdicts("allow", script)
	verdicts("ask", call("rm *.o"), call("cd build && rm a.o"), strings.Replace(script, "Bash", "Shell", 1),
		strings.Replace(script, "triage", "other", 1))
	for request, changes := range map[string][][2]string{
		`{"tool_name": "Write", "tool_input": {"file_path": "/srv/a"}}`:        {{"/a", "/b"}, {"/a", "/a/b"}},
		`{"tool_name": "mcp__db__run", "tool_input": {"id": 1, "env": "dev"}}`: {{"dev", "prod"}, {"1,", `1, "all": true,`}},
	} {
		open(request)
		draft("allow")
		verdicts("allow", request)
		for _, change := range changes {
			verdicts("ask", strings.Replace(request, change[0], change[1], 1))
		}
	}

	t.Log("a restriction joins the stored rules and their comments")
	open(call("helm rollback web: '#1'"))
	draft("deny")
	verdicts("deny", call("helm rollback web: '#1'"), call("reboot"))
	verdicts("ask", call("helm rollback api"), call("helm rollback web: '#1' more"))
	b.want("#text", "# Ours.", "# Never.")

	t.Log("nothing is drafted from a masked command")
	open(call("app login --password hunter2hunter2 && make deploy"))
	if drafts := b.text("#drafts code"); drafts != "Bash(make deploy)" {
		t.Errorf("the drafts are %s", drafts)
	}
	b.lacks("#drafts a.allow")
	for _, request := range []string{
		call("app login --password hunter2hunter2"), `{"tool_name": "mcp__db__run", "tool_input": {"password": "hunter2"}}`,
	} {
		open(request)
		b.want("#drafts", "a secret in it is masked")
	}
}
