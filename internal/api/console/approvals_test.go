package console_test

import (
	"crypto/rand"
	"crypto/rsa"
	"fmt"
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

func TestALongCallIsDecidedOnlyWhereItEnds(t *testing.T) {
	t.Parallel()
	s := pdptest.Start(t)
	s.Do("PUT /api/v2/agent/settings/global", `{"confirm": ["Mail"]}`).Want(200)
	request := func(text string) (page string) {
		return "GET /console/approval?thread=t&id=" + s.Do("POST /decide", `{"tool_name": "Mail", "thread_id": "t",
			"request_approval": true, "tool_input": {"text": "`+text+`the-end"}}`).Want(200).Field("approval_id")
	}
	ordinary, swelling := request(strings.Repeat("word ", 1<<19)), request(strings.Repeat("<\x7f", 1<<20))
	v := signedIn(t, s)
	const button = `value="approve"`
	for line, wantsEnd := range map[string]bool{
		"GET /console/approvals": false, ordinary: true, swelling: false, swelling + "&part=2": true,
	} {
		page := v.want(200, line, "")
		if strings.Contains(page, "the-end") != wantsEnd || strings.Contains(page, button) != wantsEnd {
			t.Fatalf("%s: want the end of the call and the button: %t", line, wantsEnd)
		}
		if len(page) > 13<<20 || strings.Contains(page, "<\x7f") {
			t.Errorf("%s has %d bytes, or raw text", line, len(page))
		}
	}
}

func TestOnlyThoseWhoMayDecideGetButtons(t *testing.T) {
	t.Parallel()
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"confirm": [{"pattern": "Mail", "approvers": ["oncall"]}]}`).Want(200)
	issue := func(fields string) string {
		return s.Do("POST /api/v2/tokens", `{"name": "n", `+fields+`}`).Want(201).Field("token")
	}
	requester := issue(`"role": "admin"`)
	id := s.As(requester).Do("POST /decide", `{"tool_name": "Mail", "thread_id": "t", "request_approval": true,
		"context": {"kubeContext": "prod"}}`).Field("approval_id")
	for _, c := range []struct {
		token  string
		status int
	}{
		{requester, 403},
		{issue(`"role": "author", "groups": ["oncall"]`), 403},
		{issue(`"role": "approver", "groups": ["finance"]`), 403},
		{issue(`"role": "approver", "groups": ["oncall"]`), 200},
	} {
		v := newVisitor(t, s)
		inbox := v.want(200, "POST /console/sign-in", "token="+c.token)
		if strings.Contains(inbox, `name="decision"`) != (c.status == 200) ||
			!strings.Contains(inbox, "<dt>Needs") || !strings.Contains(inbox, "kubeContext=prod") {
			t.Errorf("someone who is to get %d sees %s", c.status, inbox)
		}
		v.want(c.status, "POST /console/approval", "thread=t&decision=approve&id="+id)
	}
}

func TestASessionKeepsTheGroupsOfApprovers(t *testing.T) {
	t.Parallel()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	need.NoError(t, err)
	published := &oidctest.Server{
		PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.RS256}},
	}
	provider := httptest.NewServer(published)
	defer provider.Close()
	published.SetIssuer(provider.URL)
	s := pdptest.Start(t, func(c *server.Config) { c.OIDC.Issuer, c.OIDC.Audience = provider.URL, "api" })
	s.Do("PUT "+global, `{"confirm": [{"pattern": "Mail", "approvers": ["oncall"]}]}`).Want(200)
	for _, others := range []int{0, 199} {
		id := s.Do("POST /decide", fmt.Sprintf(`{"tool_name": "Mail", "thread_id": "t%d", "request_approval": true}`,
			others)).Field("approval_id")
		claims := fmt.Sprintf(`{"iss": %q, "aud": "api", "sub": "s", "exp": %d, "roles": ["user", "approver"],
			"groups": [%s"oncall"]}`, provider.URL, time.Now().Add(time.Hour).Unix(),
			strings.Repeat(`"0b1c6f0e-5c1d-4a55-9a7e-3f2f3f6d8a10", `, others))
		v := newVisitor(t, s)
		v.want(200, "POST /console/sign-in", "token="+oidctest.SignIDToken(key, "k", oidc.RS256, claims))
		if size := len(v.session()); size > 4096 {
			t.Errorf("a browser would drop a cookie of %d bytes", size)
		}
		v.want(200, "POST /console/approval", fmt.Sprintf("thread=t%d&decision=approve&id=%s", others, id))
	}
}
