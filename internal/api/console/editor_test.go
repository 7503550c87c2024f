package console_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"pdp/internal/testing/pdptest"
)

// retype replaces the editor's text by keyboard.
func (b *browser) retype(text string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS("label[for=text]")),
		chromedp.KeyEvent("a", chromedp.KeyModifiers(kb.ModifierCtrl)), chromedp.KeyEvent(text))
}

func (b *browser) run(script string) {
	b.t.Helper()
	b.eval("(window.old = true, " + script + ")")
	pdptest.Eventually(b.t, "the next page has loaded", func() bool {
		return b.eval(`!window.old && document.readyState`) == "complete"
	})
}

func (b *browser) save(text string) {
	b.t.Helper()
	b.fill("#text", text)
	b.click("[value=check]")
	b.click("[value=save]")
}

func TestBackKeepsTheVersionWithTheText(t *testing.T) {
	s := pdptest.Start(t)
	b := openBrowser(t, s)
	b.signIn("/", pdptest.AdminToken)
	const rules = `{"allow": ["NAME"]}`
	const hook = `{"properties": {"eventType": "Stop", "hook": {"type": "prompt", "prompt": "NAME"}}}`
	for _, c := range []struct{ page, api, text, button string }{
		{"policy", global, rules, "check"},
		{"policy?scope=agent&name=a", "/api/v2/extendedAgent/a/permissions", rules, "check"},
		{"policy?scope=thread&name=t", "/api/v2/threads/t/permissions", rules, "check"},
		{"hook?name=h", "/api/v2/extendedAgent/hooks/h", hook, "save"},
	} {
		b.visit("/console/" + c.page)
		b.retype(strings.Replace(c.text, "NAME", "Mine", 1))
		b.visit("/console/history")
		s.Do("PUT "+c.api, strings.Replace(c.text, "NAME", "Theirs", 1)).Want(200)
		b.run("history.back()")
		pdptest.Eventually(t, "the text is back", func() bool { return strings.Contains(b.text("#text"), "Mine") })
		b.click("[value=" + c.button + "]")
		b.want("main", "has changed since it was read", "Theirs", "Mine")
		s.Do("GET "+c.api, "").Want(200, "Theirs")
	}

	t.Log("someone who reloads and edits the latest text has overtaken nobody")
	b.visit("/console/policy")
	s.Do("PUT "+global, `{"deny": ["Later"]}`).Want(200)
	b.run("location.reload()")
	b.want("#text", "Later")
	b.retype("{deny: [Later, Mine]}")
	b.click("[value=check]")
	b.lacks("[role=alert]")
}

func TestReloadingRepeatsNoChange(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"deny": ["First"]}`).Want(200)
	b := openBrowser(t, s)
	b.signIn("/console/policy", pdptest.AdminToken)
	reloads := func(done string) {
		t.Helper()
		b.want("[role=status]", done)
		s.Do("PATCH "+global, `{"add": {"deny": ["Later"]}}`).Want(200)
		before := s.Do("GET /api/v2/revisions", "").Body
		b.run("location.reload()")
		b.lacks("[role=alert], .notice.allow")
		if s.Do("GET /api/v2/revisions", "").Body != before {
			t.Errorf("reloading after %q has changed the history", done)
		}
	}
	b.save("deny: [Second]")
	reloads("Saved.")
	b.visit("/console/history")
	b.click("#revision-1 .restore")
	b.click("#preview button")
	reloads("is restored")
	b.visit("/console/tools")
	b.click(`[value="off Write"]`)
	reloads("Set to off")
	if runtime.GOOS == "linux" {
		b.visit("/console/hook?name=h")
		b.click("[value=save]")
		reloads("Saved.")
		b.click("[value=delete]")
		reloads("Deleted h")
	}

	t.Log("a restore does not undo a change that the page did not show")
	b.visit("/console/history")
	b.click("#revision-1 .restore")
	s.Do("PATCH "+global, `{"add": {"deny": ["Unseen"]}}`).Want(200)
	b.click("#preview button")
	b.want("main", "Nothing was changed", "Unseen")
	s.Do("GET "+global, "").Want(200, "Unseen")
	signedIn(t, s).want(412, "POST /console/history", "revision=1")
}

func TestTheTextIsTheWholeDocument(t *testing.T) {
	s := pdptest.Start(t)
	b := openBrowser(t, s)
	b.signIn("/", pdptest.AdminToken)
	for _, text := range []string{"deny: [Edit]\nconfirm:\n", "deny: [Edit]\n", "confirm:\n"} {
		s.Do("PUT "+global, `{"deny": ["Edit"], "confirm": ["Write"]}`).Want(200)
		b.visit("/console/policy")
		b.fill("#text", text)
		b.click("[value=check]")
		b.want(".changes .deny", `confirm: "Write"`)
		if t.Failed() {
			return
		}
		b.click("[value=save]")
		s.Do("GET "+global, "").Want(200).Without("Write")
	}
}

func TestNoTextIsDroppedInSilence(t *testing.T) {
	s := pdptest.Start(t)
	b := openBrowser(t, s)
	b.signIn("/console/policy?scope=thread&name=t", pdptest.AdminToken)
	const past, lapsed = "expiresAt: 2020-01-01T00:00:00Z", "{pattern: Edit, expiresAt: 2020-01-01T00:00:00Z}"
	for text, want := range map[string]string{
		"allow: [Write]\n" + past:                   "expiresAt: is in the past",
		"allow: [" + lapsed + "]":                   "allow[0].expiresAt: is in the past",
		"allow: [Write]\ngrants: [{approvalId: a}]": "grants[0]: can be kept or removed",
	} {
		b.fill("#text", text)
		b.click("[value=check]")
		b.want("[role=alert]", want)
		b.want("#text", text)
		b.lacks("[value=save]")
	}

	t.Log("a rule that has run out since it was stored is in nobody's way")
	s.Do("PUT "+global, `{"allow": [{"pattern": "Edit", "expiresAt": "2020-01-01T00:00:00Z"}]}`).Want(200)
	b.visit("/console/policy")
	b.save("allow: [" + lapsed + "]\ndeny:\n  - Write # for now\n")
	b.want("[role=status]", "Saved.")
	b.want("#text", "2020-01-01", "Write # for now")
}
