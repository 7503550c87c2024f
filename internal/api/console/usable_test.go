package console_test

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/chromedp"
	"github.com/go-chi/chi/v5"

	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

func (b *browser) overflows() bool {
	return b.eval("document.documentElement.scrollWidth <= document.documentElement.clientWidth") != "true"
}

// unnamed lists the controls that a screen reader could not name, by the browser's own accessibility tree.
func (b *browser) unnamed() (faults []string) {
	b.t.Helper()
	tree, err := chromedp.Call(b.ctx, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
	need.NoError(b.t, err)
	controls := []string{"button", "link", "textbox", "searchbox", "checkbox", "radio", "combobox", "DisclosureTriangle"}
	for _, node := range tree.Nodes {
		if node.Ignored || node.Role == nil {
			continue
		}
		role := strings.Trim(string(node.Role.Value), `"`)
		if slices.Contains(controls, role) && (node.Name == nil || strings.Trim(string(node.Name.Value), `" `) == "") {
			faults = append(faults, "a "+role+" has no name")
		}
	}
	return faults
}

// unreachable presses Tab all through the page, and lists the controls in sight that never got the focus.
func (b *browser) unreachable() (faults []string) {
	b.t.Helper()
	count, err := strconv.Atoi(b.eval(`(() => {
		const controls = "a, button, input, select, textarea, summary, [contenteditable=true], [role=button], [tabindex='0']";
		window.unreached = new Set([...document.querySelectorAll(controls)].filter(
			e => e.checkVisibility({visibilityProperty: true}) && !e.disabled && !e.matches("[type=radio]:not(:checked)")));
		document.addEventListener("keyup", () => unreached.delete(document.activeElement), true);
		document.querySelector(".skip").focus();
		unreached.delete(document.activeElement);
		return unreached.size;
	})()`))
	need.NoError(b.t, err)
	// A box that scrolls takes a Tab too.
	const step = 10
	for pressed := 0; pressed < count+2*step && b.eval("unreached.size") != "0"; pressed += step {
		b.do(chromedp.KeyEvent(strings.Repeat("\t", min(step, max(count-pressed, 1)))))
	}
	for html := range strings.Lines(b.eval(`[...unreached].map(e => e.cloneNode().outerHTML).join("\n")`)) {
		faults = append(faults, "Tab does not reach "+strings.TrimSpace(html))
	}
	return faults
}

// everyRouteIsAmong fails for a page of the console that is not among some, so that no new page goes unchecked.
func everyRouteIsAmong(t *testing.T, s *pdptest.Server, pages []string) {
	t.Helper()
	// These lead to another page, or are none.
	paths := []string{"/", "/console", "/console/", "/console/sign-in", "/console/assets/*", "/console/oidc",
		"/console/oidc/callback"}
	for _, page := range pages {
		path, _, _ := strings.Cut(page, "?")
		paths = append(paths, "/console/"+path)
	}
	need.NoError(t, chi.Walk(s.Handler.Console,
		func(method, path string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
			if method == http.MethodGet && !slices.Contains(paths, path) {
				t.Errorf("the page %s is not looked at", path)
			}
			return nil
		}))
}

func TestTheChecksOfAPageFindFaults(t *testing.T) {
	b := openBrowser(t, pdptest.Start(t))
	b.visit("/")
	b.do(chromedp.EmulateViewport(390, 800))
	b.eval(`document.querySelector("main").insertAdjacentHTML("beforeend",
		'<button></button><a id="lost">Go</a><canvas width="400"></canvas>')`)
	faults := strings.Join(slices.Concat(b.unnamed(), b.unreachable()), "; ")
	if want := `a button has no name; Tab does not reach <a id="lost"></a>`; faults != want || !b.overflows() {
		t.Errorf("the faults are %q, and overflow is %t", faults, b.overflows())
	}
}
