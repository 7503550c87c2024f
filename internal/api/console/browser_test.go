package console_test

import (
	"runtime"
	"testing"

	"github.com/chromedp/chromedp"

	"pdp/internal/testing/pdptest"
	"pdp/internal/wire"
)

const requests = `"request_approval": true`

func TestApprovingReleasesAWaitingCall(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"allow": ["bash(kubectl get *)"], "confirm": ["bash(kubectl apply *)"]}`).Want(200)
	b := openBrowser(t, s)
	b.signIn("/", "a-wrong-token")
	b.want("[role=alert]", "unknown")
	b.signIn("/", pdptest.AdminToken)
	b.want("#inbox", "Nothing is waiting")
	if cookies := b.eval("document.cookie"); cookies != "" {
		t.Errorf("a script can read %s", cookies)
	}

	t.Log("a call appears by itself, and is approved by keyboard")
	const command = "kubectl get pods | head && kubectl apply -f web.yaml"
	id := s.Do("POST /decide", call(command, requests)).Field("approval_id")
	waited := make(chan string)
	go func() { waited <- s.Do("GET "+wire.ApprovalPath("inc/42", id)+"?wait=2m", "").Field("status") }()
	b.has(".card")
	b.want(".card", command, "triage", "inc/42", "bash(kubectl apply *)", " left")
	if marked := b.text(".commands li.ask > code"); marked != "kubectl apply -f web.yaml" {
		t.Errorf("the marked commands are %q", marked)
	}
	b.lacks("[value=remember]")
	b.do(chromedp.SendKeys(chromedp.CSS("[name=reason]"), "Looks right.\r"))
	s.Do("GET "+wire.ApprovalPath("inc/42", id), "").Want(200, `"pending"`)
	b.do(chromedp.KeyEvent("\t\t\r"))
	if status := <-waited; status != "approved" {
		t.Errorf("the call is %s", status)
	}
	s.Do("POST /decide", call(command, `"approval_id": "`+id+`"`)).Want(200, `"allow"`)

	t.Log("one that is decided elsewhere is marked, and one can be approved for an hour")
	other := s.Do("POST /decide", call("make clean", requests)).Field("approval_id")
	b.has("#approval-" + other)
	s.Do("POST "+wire.ApprovalPath("inc/42", other)+"/decision", `{"decision": "reject"}`).Want(200)
	b.has("#approval-" + other + ".settled")
	b.click("header .who button")
	b.signIn(wire.ApprovalPage("inc/42", s.Do("POST /decide", call("make", requests)).Field("approval_id")),
		pdptest.AdminToken)
	b.click("[value=remember]")
	s.Do("POST /decide", call("make")).Want(200, `"allow"`, `"scope":"thread"`)
}

func TestTextFromACallStaysText(t *testing.T) {
	s := pdptest.Start(t)
	const markup = `<img src=x onerror="document.title='run'"><b>bold</b>`
	id := s.Do("POST /decide", call("make '"+markup+"' \u202eevil\u200b", requests, `"cwd": "/<b>"`)).
		Field("decision_id")
	s.Drained()
	b := openBrowser(t, s)
	b.signIn("/", pdptest.AdminToken)
	for _, path := range []string{"/console/approvals", "/console/decisions", "/console/decision?id=" + id} {
		b.visit(path)
		b.want("main", markup, "U+202E", "U+200B")
		b.lacks("main img, main b")
	}
	b.eval(`document.body.append(Object.assign(document.createElement("script"),
		{textContent: "window.injected = true"}))`)
	if b.eval("window.injected") != "undefined" {
		t.Error("the page lets an inline script run")
	}
}

func TestEditingAndRestoringAPolicy(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"allow": ["bash(helm list *)"]}`).Want(200)
	s.Do("POST /decide", call("helm list -A"))
	s.Drained()
	b := openBrowser(t, s)
	b.signIn("/console/policy", pdptest.AdminToken)
	b.want("#text", "- bash(helm list *)")

	b.fill("#text", "deny: [bash(helm")
	b.click("[value=check]")
	b.want("[role=alert], #text", "not valid YAML", "deny: [bash(helm")
	const draft = "allow: [bash(helm list *)]\ndeny: [bash(helm *)]\n"
	b.fill("#text", draft)
	b.submit(chromedp.SendKeys(chromedp.CSS("#command"), "sudo helm status a\r"))
	b.want("#trial", "deny")
	b.lacks("[value=save]")
	b.click("[value=check]")
	b.want("main", "is dead", "1 of 1", "helm list -A", `deny: "bash(helm *)"`)

	t.Log("neither a text that was changed after the check is saved, nor one that someone has overtaken")
	b.fill("#text", draft+"ask: [Write]\n")
	b.click("[value=save]")
	b.want("[role=status]", "not saved yet")
	s.Do("PATCH "+global, `{"add": {"deny": ["Edit"]}}`).Want(200)
	b.click("[value=save]")
	b.want("main", "has changed since it was read", `deny: "Edit"`, "ask: [Write]")
	s.Do("GET "+global, "").Want(200, "Edit").Without("Write")

	b.click("[value=check]")
	b.click("[value=save]")
	s.Do("POST /decide", call("helm list")).Want(200, `"deny"`)
	b.visit("/console/history")
	b.want("#revision-3", "first admin token", `ask: "Write"`)
	b.click("#revision-1 .restore")
	b.click("#preview button")
	s.Do("POST /decide", call("helm list")).Want(200, `"allow"`)

	b.visit("/console/policy?scope=thread")
	b.submit(chromedp.SendKeys(chromedp.CSS("[name=name]"), "inc/42\r"))
	b.fill("#text", "allow: [bash(make)]")
	b.click("[value=check]")
	b.click("[value=save]")
	s.Do("POST /decide", call("make")).Want(200, `"scope":"thread"`)
}

func TestChangingTools(t *testing.T) {
	s := pdptest.Start(t)
	b := openBrowser(t, s)
	b.signIn("/console/tools", pdptest.AdminToken)
	b.do(chromedp.SendKeys(chromedp.CSS("[name=search]"), "kubectl"), chromedp.Click(chromedp.CSS("#tick-all")))
	b.click("[name=set][value=off]")
	s.Do("POST /decide", `{"tool_name": "RunKubectlReadCommand"}`).Want(200, `"source":"tool"`)
	s.Do("GET /api/v2/tools/Bash", "").Want(200, `"enabled":true`)
	b.visit("/console/tools")
	for _, value := range []string{"allow", "ask", "default"} {
		b.click(`[value="` + value + ` Write"]`)
		b.has(`[value="` + value + ` Write"][aria-pressed=true]`)
		s.Do("POST /decide", `{"tool_name": "Write"}`).
			Want(200,
				map[string]string{"allow": `"effect":"allow"`, "ask": `"effect":"ask"`, "default": `"default"`}[value])
	}
}

func TestWritingAHook(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("command hooks need Linux")
	}
	s := pdptest.Start(t)
	b := openBrowser(t, s)
	b.signIn("/console/hooks", pdptest.AdminToken)
	b.submit(chromedp.SendKeys(chromedp.CSS("[name=name]"), "gate\r"))
	b.click("[value=try]")
	b.want("#trial", "block", "on-call engineer")
	s.Do("GET /api/v2/extendedAgent/hooks/gate", "").Want(404)
	b.fill("#text",
		`{eventType: PreToolUse, hook: {type: command, matcher: Bash, command: exit 1, overridePolicy: true}}`)
	b.click("[value=save]")
	s.Do("POST /decide", call("ls")).Want(200, `"hook":"gate"`)
	s.Drained()
	b.visit("/console/hooks")
	b.want("tr.alarming", "gate", "may override a deny")
	b.want("section", "exited with status 1")
	b.click("tr a")
	b.click("[value=delete]")
	s.Do("GET /api/v2/extendedAgent/hooks/gate", "").Want(404)
}

func TestAReaderIsRefused(t *testing.T) {
	s := pdptest.Start(t)
	id := s.Do("POST /decide", call("make", requests)).Field("approval_id")
	b := openBrowser(t, s)
	b.signIn("/", s.Do("POST /api/v2/tokens", `{"name": "visitor", "role": "reader"}`).Field("token"))
	b.want(".card", "Someone else must decide")
	b.lacks(".card button")

	t.Log("a form made by hand gets no further")
	b.eval(`document.querySelector("main").insertAdjacentHTML("afterbegin",
		'<form method="post" action="` + wire.ApprovalPage("inc/42", id) +
		`"><button id="forged" name="decision" value="approve">go</button></form>')`)
	b.click("#forged")
	b.want("[role=alert]", "needs the approver role")
	s.Do("GET "+wire.ApprovalPath("inc/42", id), "").Want(200, `"pending"`)
}
