package console_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/go-chi/chi/v5"

	"pdp/internal/server"
	"pdp/internal/testing/pdptest"
)

// A visitor keeps cookies and follows redirects, and runs no script.
type visitor struct {
	t      *testing.T
	client *http.Client
	url    string
}

func newVisitor(t *testing.T, s *pdptest.Server) visitor {
	jar, _ := cookiejar.New(nil)
	client := &http.Client{Jar: jar, Transport: new(http.Transport)}
	t.Cleanup(client.CloseIdleConnections)
	return visitor{t, client, s.URL}
}

func (v visitor) send(line, form string, header ...string) (status int, body string) {
	v.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, _ := http.NewRequestWithContext(v.t.Context(), method, v.url+path, strings.NewReader(form))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := v.client.Do(request)
	if err != nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	if !strings.Contains(response.Header.Get("Content-Security-Policy"), "default-src 'none'") {
		v.t.Errorf("%s has the headers %v", line, response.Header)
	}
	return response.StatusCode, string(text)
}

func (v visitor) want(status int, line, form string, header ...string) string {
	v.t.Helper()
	got, body := v.send(line, form, header...)
	if got != status {
		v.t.Errorf("%s: status %d, want %d: %.1500s", line, got, status, body)
	}
	return body
}

func TestEveryPageNeedsASessionAndEveryChangeAnAdmin(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"deny": ["Write"]}`).Want(200)
	asked := s.Do("POST /decide", call("make", requests))
	s.Drained()
	reader, stranger := newVisitor(t, s), newVisitor(t, s)
	issued := s.Do("POST /api/v2/tokens", `{"name": "visitor", "role": "reader"}`)
	reader.want(200, "POST /console/sign-in", "token="+issued.Field("token"))
	stranger.want(403, "POST /console/sign-in",
		"token="+s.Do("POST /api/v2/tokens", `{"name": "agent", "role": "runtime"}`).Field("token"))

	approval := "thread=inc/42&id=" + asked.Field("approval_id")
	version := strings.Trim(s.Do("GET "+global, "").Header.Get("ETag"), `"`)
	forms := map[string]string{
		"GET /console/approvals": "", "GET /console/approval": approval, "GET /console/decisions": "",
		"GET /console/decision": "id=" + asked.Field("decision_id"),
		"GET /console/tools":    "", "GET /console/policy": "", "GET /console/history": "", "GET /console/hooks": "",
		"GET /console/hook":      "name=h",
		"POST /console/approval": approval + "&decision=approve", "POST /console/tools": "one=off+Bash",
		"GET /console/grants": "", "POST /console/grants": approval,
		"POST /console/history": "revision=1",
		"POST /console/policy":  "action=save&text=deny:+[]&version=" + version,
		"POST /console/hook":    "name=h&action=save",
	}
	forms["GET /console/start"], forms["POST /console/start"] = "", "runtime=claude"
	forms["POST /console/marks"] = "kind=global&text=deny:+[]"
	open := "GET / GET /console GET /console/ GET /console/assets/* GET /console/sign-in POST /console/sign-in " +
		"POST /console/sign-out GET /console/oidc GET /console/oidc/callback "
	if err := chi.Walk(s.Handler.Console, func(
		method, path string, _ http.Handler, _ ...func(http.Handler) http.Handler,
	) error {
		line := method + " " + path
		form, listed := forms[line]
		delete(forms, line)
		switch {
		case strings.Contains(open, line+" "):
		case !listed:
			t.Errorf("%s has no row", line)
		case method == http.MethodGet, path == "/console/marks": // Checking a text changes nothing.
			stranger.want(401, line+"?"+form, "")
			reader.want(200, line+"?"+form, "")
		default:
			stranger.want(401, line, form)
			reader.want(403, line, form)
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	if len(forms) > 0 {
		t.Errorf("these rows have no route: %v", forms)
	}
	s.Do("GET /readyz", "").Want(200, `"revision":3`)

	s.Do("DELETE /api/v2/tokens/"+issued.Field("id"), "").Want(204)
	reader.want(401, "GET /console/tools", "")
}

func TestTheCookie(t *testing.T) {
	s := pdptest.Start(t, func(c *server.Config) { c.PublicURL, c.MaxStaleness = "https://pdp.example", 24*time.Hour })
	request := httptest.NewRequest(http.MethodPost, "/console/sign-in?next=//evil.example",
		strings.NewReader("token="+pdptest.AdminToken))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	reply := httptest.NewRecorder()
	s.Handler.ServeHTTP(reply, request)
	cookie, err := http.ParseSetCookie(reply.Header().Get("Set-Cookie"))
	if err != nil || !cookie.HttpOnly || !cookie.Secure || cookie.SameSite != http.SameSiteLaxMode ||
		reply.Header().Get("Location") != "/console/approvals" {
		t.Fatalf("%v: %v", err, reply.Header())
	}

	v, session := newVisitor(t, s), cookie.Name+"="+cookie.Value
	for _, foreign := range [][]string{
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "https://evil.example"},
	} {
		v.want(403, "POST /console/tools", "one=off+Bash", append(foreign, "Cookie", session)...)
	}
	s.Do("GET /api/v2/tools/Bash", "").Want(200, `"enabled":true`)
	v.want(200, "POST /console/tools", "one=off+Bash", "Cookie", session, "Origin", "https://pdp.example")
	s.As("").With("Cookie", session).Do("GET "+global, "").Want(401)
	v.want(401, "GET /console/tools", "", "Cookie", session+"AAAA")
	s.Clock.Advance(12 * time.Hour)
	v.want(401, "GET /console/tools", "", "Cookie", session)
}

func TestSingleSignOn(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	published := &oidctest.Server{
		PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.RS256}},
	}
	var asked atomic.Pointer[url.Values]
	var otherNonce atomic.Bool
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/auth":
			asked.Store(new(r.URL.Query()))
			http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=c&state="+r.FormValue("state"), http.StatusFound)
		case "/token":
			sum := sha256.Sum256([]byte(r.FormValue("code_verifier")))
			if base64.RawURLEncoding.EncodeToString(sum[:]) != asked.Load().Get("code_challenge") {
				t.Error("the verifier does not fit the challenge")
			}
			claims := fmt.Sprintf(`{"iss": "http://%s", "aud": "console", "sub": "s-1", "email": "lead@example.com",
				"roles": ["admin"], "exp": %d, "nonce": "%s%s"}`,
				r.Host, time.Now().Add(time.Hour).Unix(), asked.Load().Get("nonce"),
				map[bool]string{true: "x"}[otherNonce.Load()])
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"access_token": "a", "token_type": "Bearer", "id_token": %q}`,
				oidctest.SignIDToken(key, "k", oidc.RS256, claims))
		default:
			published.ServeHTTP(w, r)
		}
	}))
	defer provider.Close()
	published.SetIssuer(provider.URL)
	s := pdptest.Start(t, func(c *server.Config) {
		c.OIDC.Issuer, c.OIDC.Audience, c.OIDC.ClientID, c.MaxStaleness = provider.URL, "api", "console", 24*time.Hour
	})

	v := newVisitor(t, s)
	v.want(401, "GET /console/oidc/callback?code=c&state=", "")
	otherNonce.Store(true)
	v.want(401, "GET /console/oidc", "")
	otherNonce.Store(false)
	if body := v.want(200, "GET /console/oidc?next=/console/tools", ""); !strings.Contains(body, "<h1>Tools") {
		t.Errorf("the trip ends at %.600s", body)
	}
	v.want(200, "POST /console/tools", "one=off+Bash")
	s.Do("GET /api/v2/revisions", "").Want(200, "lead@example.com (oidc:s-1)")
	copied := v.session()
	v.want(200, "POST /console/sign-out", "")
	newVisitor(t, s).want(401, "GET /console/tools", "", "Cookie", copied)
	v.want(200, "GET /console/oidc", "")
	s.Clock.Advance(time.Hour)
	v.want(401, "GET /console/tools", "")
}
