package console_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

const global = "/api/v2/agent/settings/global"

// A browser is headless Chromium with one tab on a service's console.
type browser struct {
	t   *testing.T
	ctx context.Context
	url string
	// warnings counts the questions before leaving a page, to which it says yes.
	warnings atomic.Int32
}

func openBrowser(t *testing.T, s *pdptest.Server) *browser {
	t.Helper()
	program := need.Program(t, "chromium", "chromium-browser", "google-chrome")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program),
		chromedp.WSURLReadTimeout(time.Minute), chromedp.DisableGPU, chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	// Back then fetches the page anew, as it does whenever the browser has not kept it.
	options = append(options, chromedp.Flag("disable-back-forward-cache", true))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		closeTab()
		release()
	})
	// The first step starts the browser, which lives as long as that step's context.
	if err := chromedp.Do(ctx, chromedp.Navigate("about:blank")); err != nil {
		t.Fatal(err)
	}
	b, dialogs := &browser{t: t, ctx: ctx, url: s.URL}, chromedp.Events(ctx, page.JavascriptDialogOpening)
	go func() {
		for dialog, err := range dialogs {
			if err == nil && dialog.Type == "beforeunload" {
				b.warnings.Add(1)
				_, _ = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
			}
		}
	}()
	return b
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// eval gives nothing while a page is being replaced.
func (b *browser) eval(script string) string {
	result, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+script+")"))
	return result
}

func (b *browser) visit(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.url + path))
}

// submit runs steps that lead to another page, and waits for that.
func (b *browser) submit(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.eval("(window.old = true, window.confirm = () => true)")
	b.do(steps...)
	pdptest.Eventually(b.t, "the next page has loaded", func() bool {
		return b.eval(`!window.old && document.readyState`) == "complete"
	})
}

func (b *browser) click(selector string) {
	b.t.Helper()
	b.has(selector)
	// The editor scrolls to its caret in the frame after a key, which would move the button from under the pointer.
	// With scripts off there is no such editor, and no frame would be reported.
	b.eval("(window.drawn = !document.querySelector('.editor'), " +
		"requestAnimationFrame(() => requestAnimationFrame(() => window.drawn = true)))")
	pdptest.Eventually(b.t, "the page has been drawn", func() bool {
		return b.eval("window.drawn !== false && document.readyState") == "complete"
	})
	b.submit(chromedp.Click(chromedp.CSS(selector)))
}

func (b *browser) fill(selector, text string) {
	b.t.Helper()
	b.has(selector)
	b.eval(fmt.Sprintf("Object.assign(document.querySelector(%q), {value: %q}).dispatchEvent(new Event('input'))",
		selector, text))
}

func (b *browser) has(selector string) {
	b.t.Helper()
	pdptest.Eventually(b.t, "the page has "+selector, func() bool {
		return b.eval(fmt.Sprintf("!!document.querySelector(%q)", selector)) == "true"
	})
}

func (b *browser) text(selector string) string {
	return b.eval(fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.value || e.textContent).join('|')",
		selector))
}

func (b *browser) want(selector string, texts ...string) {
	b.t.Helper()
	got := b.text(selector)
	for _, text := range texts {
		if !strings.Contains(got, text) {
			b.t.Errorf("%s has no %q: %.800q", selector, text, got)
		}
	}
}

func (b *browser) lacks(selector string) {
	b.t.Helper()
	if count := b.eval(fmt.Sprintf("document.querySelectorAll(%q).length", selector)); count != "0" {
		b.t.Errorf("the page has %s of %s", count, selector)
	}
}

// signIn uses the keyboard alone.
func (b *browser) signIn(path, token string) {
	b.t.Helper()
	b.visit(path)
	pdptest.Eventually(b.t, "the token field has the focus", func() bool {
		return b.eval("document.activeElement.name") == "token"
	})
	b.submit(chromedp.KeyEvent(token + "\r"))
}

func call(command string, fields ...string) string {
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(command)
	return `{"tool_name": "Bash", "tool_input": {"command": "` + quoted + `"}, ` +
		strings.Join(append(fields, `"agent_name": "triage", "thread_id": "inc/42"`), ", ") + `}`
}
