package console_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

const inEditor = `document.querySelector(".editor").shadowRoot`

// marks waits until the editor underlines exactly these texts.
func (b *browser) marks(severity string, texts ...string) {
	b.t.Helper()
	script := fmt.Sprintf(`[...%s.querySelectorAll(".cm-lintRange-%s")].map(e => e.textContent).join("|")`, inEditor, severity)
	pdptest.Eventually(b.t, fmt.Sprintf("the editor marks %q", texts), func() bool {
		return b.eval(script) == strings.Join(texts, "|")
	})
}

func TestTheEditorMarksMistakesWhereTheyAre(t *testing.T) {
	s := pdptest.Start(t)
	b := openBrowser(t, s)
	b.signIn("/console/policy", pdptest.AdminToken)
	if got := b.eval(`getComputedStyle(` + inEditor + `.querySelector(".cm-scroller")).display`); got != "flex" {
		t.Errorf("the editor's styles are not in force: %q", got)
	}
	b.eval(`addEventListener("securitypolicyviolation", e => window.violated = e.violatedDirective)`)
	const buttonTop = `document.querySelector("[value=check]").offsetTop`
	before := b.eval(buttonTop)
	rules := "# Ours\ndeny:\n  - Write\n  - Edit\n"
	b.fill("#text", rules+" - Read\n")
	b.marks("error", "- Read")
	if now := b.eval(buttonTop); now != before {
		t.Errorf("a mark has moved the button from %s to %s", before, now)
	}
	b.want(".marks", "Line 5", "does not line up")
	b.fill("#text", rules+"  - bash(<b> *\nask: [bash(echo 😀), b(, Read]\n")
	b.marks("error", "bash(<b> *", "b(")
	b.want(".marks", "Line 5 · deny[2]", `"bash(<b> *"`)
	b.look("editor-mistakes")

	t.Log("F8 goes to a mark, and Tab leaves the editor")
	b.do(chromedp.Click(chromedp.CSS("label[for=text]")), chromedp.KeyEvent(kb.Home, chromedp.KeyModifiers(kb.ModifierCtrl)),
		chromedp.KeyEvent(kb.F8), chromedp.KeyEvent("Wrte"), chromedp.KeyEvent(kb.F8), chromedp.KeyEvent("Grep"))
	b.want("#text", "  - Wrte\n", ", Grep, Read]")
	b.marks("warning", "Wrte")
	if numbers := b.eval(inEditor + `.querySelector(".cm-lineNumbers").innerText.split("\n")`); !strings.HasSuffix(numbers, "1,2,3,4,5,6,7") {
		t.Errorf("the lines are numbered %q", numbers)
	}
	if violated := b.eval("window.violated"); violated != "undefined" {
		t.Errorf("the editor breaks %s", violated)
	}
	b.submit(chromedp.KeyEvent("\t\t\r"))
	b.want(".changes", `deny: "Wrte"`)
	b.marks("warning", "Wrte")
	b.look("editor-checked")

	t.Log("the results of a check say when the text has moved on")
	const replayNote = `getComputedStyle(document.querySelector("#replay h2"), "::after").content`
	if note := b.eval(replayNote); note != "none" {
		t.Errorf("a fresh check has the note %s", note)
	}
	b.fill("#text", rules)
	if note := b.eval(replayNote); !strings.Contains(note, "before your latest edit") {
		t.Errorf("an outdated check has the note %s", note)
	}
	b.click("[value=check]")

	t.Log("a hook has the same editor")
	b.visit("/console/hook?name=h")
	b.fill("#text", "eventType: Stop\nhook:\n  prompt: Done\n  timeout: soon\n")
	b.marks("error", "soon")
	b.look("editor-hook")
}

func TestLeavingUnsavedTextWarns(t *testing.T) {
	s := pdptest.Start(t)
	b := openBrowser(t, s)
	b.signIn("/console/policy", pdptest.AdminToken)
	leave := func(when string, want int32) {
		t.Helper()
		b.click(`header a[href="/console/tools"]`)
		if got := b.warnings.Swap(0); got != want {
			t.Errorf("%s: %d warnings", when, got)
		}
		b.visit("/console/policy")
	}
	leave("untouched", 0)
	b.retype("deny: [Write]")
	leave("typed", 1)
	b.retype("deny: [Write]")
	b.click("[value=check]")
	leave("checked", 1)
	b.save("deny: [Write]")
	leave("saved", 0)
}

func TestCommentsAreKept(t *testing.T) {
	s := pdptest.Start(t)
	b := openBrowser(t, s)
	b.signIn("/console/policy", pdptest.AdminToken)
	const text = "# Ours\ndeny:\n    - Write   # for <b>now</b>\n"
	b.save(text)
	b.want("#text", text)
	s.Do("PATCH "+global, `{"add": {"deny": ["Edit"]}}`).Want(200)
	b.visit("/console/policy")
	b.want("#text", "# Ours", "- Write # for <b>now</b>", "- Edit")
	b.save("deny: [Write, Edit] # Theirs")
	b.visit("/console/history")
	b.want("#revision-3 .changes", `comment: "Ours"`, `comment: "Theirs"`)
	s.Do("POST /api/v2/revisions/1/restore", "").Want(200)
	b.visit("/console/policy")
	b.want("#text", text)
}

func TestTheEditorWorksWithoutJavaScript(t *testing.T) {
	s := pdptest.Start(t)
	b := openBrowser(t, s)
	b.signIn("/", pdptest.AdminToken)
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	need.NoError(t, err)
	b.visit("/console/policy")
	b.lacks(".editor, #text[hidden]")
	b.retype("deny:\r  - Write\r - Edit")
	b.click("[value=check]")
	b.want("[role=alert]", "line 3, column 2")
	b.retype("deny: [Write]")
	b.click("[value=check]")
	b.click("[value=save]")
	s.Do("GET "+global, "").Want(200, "Write")
}

func TestReplayComparesWithTheStoredPolicy(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT /api/v2/threads/inc%2F42/permissions", `{"allow": ["bash(make b)"]}`).Want(200)
	s.Do("POST /decide", call("make a")).Want(200, `"ask"`)
	s.Do("POST /decide", call("make b")).Want(200, `"allow"`)
	s.Drained()
	s.Do("PUT "+global, `{"deny": ["bash(make a)"]}`).Want(200)
	b := openBrowser(t, s)
	b.signIn("/console/policy", pdptest.AdminToken)
	b.click("[value=check]")
	b.want("main", "No difference", "0 of 2")
	b.fill("#text", "allow: [bash(make a)]")
	b.click("[value=check]")
	b.want("#replay", "1 of 2", "deny → allow")

	t.Log("a thread's text is compared with its stored allows, or with none")
	for _, emptied := range []string{"1 of 2", "0 of 2"} {
		b.visit("/console/policy?scope=thread&name=inc/42")
		b.click("[value=check]")
		b.want("#replay", "0 of 2")
		b.fill("#text", "allow: []")
		b.click("[value=check]")
		b.want("#replay", emptied)
		s.Do("DELETE /api/v2/threads/inc%2F42/permissions", "").Want(204)
	}
}
