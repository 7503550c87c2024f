package mcp_test

import (
	"crypto/rand"
	"crypto/rsa"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"pdp/internal/server"
	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

// startWithJWTs also returns what signs a runtime's token, which lasts until so many hours after the test began.
func startWithJWTs(t *testing.T, policy string) (_ *rig, sign func(subject string, hours int) string) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	need.NoError(t, err)
	keys := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.RS256}}}
	issuer := httptest.NewServer(keys)
	t.Cleanup(issuer.Close)
	keys.SetIssuer(issuer.URL)
	r := start(t, policy, func(c *server.Config) {
		c.OIDC.Issuer, c.OIDC.Audience, c.MaxStaleness = issuer.URL, "pdp", 100*time.Hour
	})
	return r, func(subject string, hours int) string {
		return oidctest.SignIDToken(key, "k", oidc.RS256, fmt.Sprintf(`{"iss": %q, "aud": "pdp", "sub": %q, "exp": %d, "roles": ["runtime"]}`,
			issuer.URL, subject, time.Now().Add(time.Duration(hours)*time.Hour).Unix()))
	}
}

func TestASessionItsTasksAndItsQuestionsOutlastAJWT(t *testing.T) {
	r, sign := startWithJWTs(t, `{"allow": ["lax/task"], "ask": ["lax/write"]}`)
	old := r.serve().as(sign("a", 1))
	old = old.with("Mcp-Session-Id", old.post(initialize(`{"elicitation":{}}`)).has("status 200").value("session"))
	old.post(callOf(1, "task", "{}")).has("t1")
	write := old.open(http.MethodPost, callOf(2, "write", "{}"))
	question := old.until(write, "elicitation/create").value("id")

	r.Clock.Advance(2 * time.Hour)
	old.post(request(3, "ping", "")).has("status 401")
	old.as(sign("b", 3)).post(request(4, "ping", "")).has("status 404")
	renewed := old.as(sign("a", 3))
	renewed.post(request(5, "tasks/result", `"taskId":"t1"`)).has("the task's secret")
	renewed.post(fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"result":{"action":"accept"}}`, question))
	old.until(write, `"id":2,`).lacks("isError")
	r.wantRan("task {}", "write {}")
}

func TestACallWhoseJWTExpiresGoesOnOnlyIfThereIsANewOne(t *testing.T) {
	t.Parallel()
	r, sign := startWithJWTs(t, allowAll)
	v := r.serve().as(sign("a", 1))
	renewing, lapsing := v.connect(), v.connect()
	renewed, lapsed := make(chan said, 1), make(chan said, 1)
	go func() { renewed <- renewing.post(callOf(1, "hang", "{}")) }()
	go func() { lapsed <- lapsing.post(callOf(1, "hang", "{}")) }()
	pdptest.Eventually(t, "both run", func() bool { return strings.Count(r.record("ran"), "hang") == 2 })
	r.Clock.Advance(2 * time.Hour)
	renewing.as(sign("a", 3)).post(request(2, "ping", "")).has("status 200")

	(<-lapsed).has(`"id":1,`, "its token no longer holds")
	time.Sleep(time.Second) // The other's token is checked at about the same time.
	renewing.as(sign("a", 3)).post(callOf(3, "die", "{}"))
	(<-renewed).has("the server ended with status 7").lacks("token")
}

func TestAServiceWhosePolicyIsTooOldListsNothingAndAdmitsNobody(t *testing.T) {
	db := pdptest.Database{Dir: t.TempDir()}
	r := start(t, allowAll, db.Use)
	p, v := r.run(), r.serve().connect()
	db.Exec(t, "ALTER TABLE revisions RENAME TO gone")
	pdptest.Eventually(t, "the policy is too old", func() bool {
		r.Clock.Advance(time.Hour)
		return r.Do("POST /decide/tools", `{"tools": []}`).Status == http.StatusServiceUnavailable
	})
	p.ask(request(1, "tools/list", "")).has(`"error":`, "the tools cannot be listed", "503").lacks("echo")
	v.post(callOf(1, "echo", "{}")).has("status 503", "could not judge")
	r.wantRan()
}
