package console_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"pdp/internal/testing/pdptest"
	"pdp/internal/wire"
)

// tap clicks something that leads to no other page.
func (b *browser) tap(selector string) {
	b.t.Helper()
	b.has(selector)
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func TestDecidingKeepsThePlaceAndOtherReasons(t *testing.T) {
	s := pdptest.Start(t)
	var ids, cards []string
	for i := range 6 {
		ids = append(ids, s.Do("POST /decide", call(fmt.Sprint("make ", i), requests)).Field("approval_id"))
		cards = append(cards, "#approval-"+ids[i])
	}
	b := openBrowser(t, s)
	b.do(chromedp.EmulateViewport(390, 800))
	b.signIn("/", pdptest.AdminToken)
	b.fill(cards[5]+" [name=reason]", "Not today.")
	b.eval(`document.querySelector("` + cards[4] + `").scrollIntoView()`)
	place := `scrollY + " " + document.querySelector("` + cards[5] + `").offsetTop`
	before := b.eval(place)

	t.Log("a double tap decides once, and nothing moves")
	b.eval(`(button => (button.click(), button.click()))(document.querySelector("` + cards[4] + ` [value=approve]"))`)
	b.has(cards[4] + " .outcome")
	if focused := b.eval("document.activeElement.className"); focused != "outcome" {
		t.Errorf("the focus is on %q", focused)
	}
	b.want(cards[4]+" .outcome", "Approved once")
	b.lacks("[role=alert]")
	if after := b.eval(place); after != before || strings.HasPrefix(after, "0 ") {
		t.Errorf("the scroll position and the next card were at %s, and are at %s", before, after)
	}
	b.tap(cards[5] + " [value=reject]")
	b.has(cards[5] + " .outcome")
	s.Do("GET "+wire.ApprovalPath("inc/42", ids[5]), "").Want(200, `"rejected"`, "Not today.")

	t.Log("without the script, a repeated decision is no error, but another one is")
	v, form := signedIn(t, s), "thread=inc/42&id="+ids[4]
	v.shows(200, "POST /console/approval", form+"&decision=approve", "The call is approved")
	v.want(409, "POST /console/approval", form+"&decision=reject")
	v.want(409, "POST /console/approval", form+"&decision=remember")

	t.Log("a decision that does not arrive says so, and can be repeated")
	s.Stop()
	b.tap(cards[0] + " [value=approve]")
	b.has(cards[0] + " [role=alert]")
	b.lacks(cards[0] + " .outcome, [aria-busy]")
}

func TestALongScriptIsShownOnce(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"confirm": ["bash(helm upgrade *)"]}`).Want(200)
	script := "helm upgrade web .\n"
	for i := range 40 {
		script += fmt.Sprintf("make step-%d\n", i)
	}
	s.Do("POST /decide", call(script, requests))
	b := openBrowser(t, s)
	b.signIn("/", pdptest.AdminToken)
	shown := func() int { return strings.Count(b.eval(`document.querySelector(".card").innerText`), "make step-17") }
	if count := shown(); count != 1 {
		t.Errorf("a line of the script is shown %d times", count)
	}
	b.want(".card > .commands", "helm upgrade web .", "needs approval")
	b.tap(".breakdown summary")
	if shown() != 2 {
		t.Error("the list of commands does not open")
	}
}

func TestAGrantIsListedAndTakenBack(t *testing.T) {
	s := pdptest.Start(t)
	agent, _ := s.Issue(`{"name": "agent", "role": "runtime"}`)
	id := agent.Do("POST /decide", call("make", requests)).Field("approval_id")
	other := agent.Do("POST /decide", call("make test", requests)).Field("approval_id")
	s.Do("POST "+wire.ApprovalPath("inc/42", other)+"/decision", `{"decision": "approve", "rememberFor": "1h"}`).
		Want(200, "grantedUntil")
	b := openBrowser(t, s)
	b.signIn("/", s.Do("POST /api/v2/tokens", `{"name": "oncall", "role": "approver"}`).Field("token"))
	b.tap("[value=remember]")
	b.has(".outcome a")
	used := agent.Do("POST /decide", call("make")).Want(200, `"allow"`).Field("decision_id")
	s.Do("GET /api/v1/grants", "").Want(200, id, other, `"threadId":"inc/42"`)

	b.click(".outcome a")
	b.want("#grant-"+id, "Bash(make)", "oncall", "inc/42")
	b.click("#grant-" + id + " button")
	b.want("[role=status]", "taken back")
	b.lacks("#grant-" + id)
	agent.Do("POST /decide", call("make")).Want(200, `"decision":"ask"`)
	agent.Do("POST /decide", call("make test")).Want(200, `"decision":"allow"`)
	s.Do("POST /api/v2/revisions/"+s.Do("GET /readyz", "").Field("revision")+"/undo", "").Want(400, "only an approval")
	s.Do("DELETE /api/v1/grants/inc%2F42/"+id, "").Want(404)

	s.Drained()
	s.Do("GET /api/v2/audit?event=ApprovalDecision&approvalId="+id, "").Want(200, "grantedUntil")
	b.visit("/console/decision?id=" + used)
	b.want("main", "A grant decided", "approved this same call until", "The grant was taken back")
}

func TestTheInboxSaysWhyAnAskIsMissing(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"confirm": ["bash(kubectl apply *)"]}`).Want(200)
	const asked = `{"tool_name": "Bash", "tool_input": {"command": "kubectl apply -f web.yaml"}`
	s.Do("POST /decide", asked+"}").Want(200, `"ask"`)
	s.Drained()
	b := openBrowser(t, s)
	b.signIn("/", pdptest.AdminToken)
	b.lacks(".card")
	b.click("#missing-asks a")
	b.click(".rows a")
	b.click("#no-approval a")
	advice := b.eval(`[...document.querySelectorAll("#missing-asks code")].find(e => e.innerText.includes(":")).innerText`)
	s.Do("POST /decide", asked+", "+advice+"}").Want(200, "approval_id")
	b.has(".card")
}
