package console_test

import (
	"strings"
	"testing"
	"time"

	"pdp/internal/testing/pdptest"
)

func TestFindingsOnStoredRulesFollowAllThatTheyDependOn(t *testing.T) {
	s := pdptest.Start(t)
	v := signedIn(t, s)
	soon := s.Clock.Now().Add(10 * time.Minute).Format(time.RFC3339)
	rules := `{"allow": ["Frobnicate", "Twiddle"], "ask": ["Edit"],
		"deny": [{"pattern": "Write", "expiresAt": "` + soon + `"}]}`
	s.Do("PUT "+global, rules).Want(200)
	s.Do("PUT /api/v2/extendedAgent/a/permissions", `{"allow": ["Read"]}`).Want(200)
	changes := func(page, text string, wasShown bool, change func()) {
		t.Helper()
		isShown := func() bool { return strings.Contains(v.want(200, "GET /console/"+page, ""), text) }
		first, second := isShown(), isShown()
		change()
		if after := isShown(); first != wasShown || second != wasShown || after == wasShown {
			t.Errorf("whether %s shows %q: %t, %t, and after the change %t", page, text, first, second, after)
		}
	}
	records := func(call string) func() {
		return func() {
			s.Do("POST /decide", call).Want(200)
			s.Drained()
		}
	}
	puts := func(path, body string) func() { return func() { s.Do("PUT "+path, body).Want(200) } }
	changes("policy", "Frobnicate matches no known tool", true, records(`{"tool_name": "Frobnicate"}`))
	changes("policy", "approved unattended", false, records(`{"tool_name": "Read", "run_mode": "Autonomous"}`))
	changes("policy", "Twiddle matches no known tool", true, puts("/api/v2/tools/Twiddle", `{}`))
	changes("policy", "Write expired at", false, func() { s.Clock.Advance(11 * time.Minute) })
	changes("policy?scope=agent&name=a", "Read is dead", false, puts(global, `{"deny": ["Read", "Blorp"]}`))
	changes("policy", "Line 7 ·", false, func() {
		s.Loosely().Do("PUT "+global, "# Only the comment is new.\n\n\n\ndeny:\n  - Read\n  - Blorp\n").Want(200)
	})
}
