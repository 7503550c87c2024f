package sso_test

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"pdp/internal/auth/sso"
	"pdp/internal/server"
	"pdp/internal/testing/pdptest"
)

const global = "/api/v2/agent/settings/global"

// An issuer is an identity provider on loopback that publishes one key at a time.
type issuer struct {
	*httptest.Server
	// published is nil while the provider is down.
	published atomic.Pointer[oidctest.Server]
	keysDown  atomic.Bool
	key       *rsa.PrivateKey
	keyID     string
	// grant answers at the token endpoint.
	grant atomic.Pointer[http.HandlerFunc]
}

func newIssuer(t *testing.T) *issuer {
	i := new(issuer)
	i.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/token" {
			i.grant.Load().ServeHTTP(w, r)
		} else if published := i.published.Load(); published != nil && (r.URL.Path != "/keys" || !i.keysDown.Load()) {
			published.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	t.Cleanup(i.Close)
	i.rotate(t)
	return i
}

func (i *issuer) rotate(t *testing.T) {
	var err error
	if i.key, err = rsa.GenerateKey(rand.Reader, 2048); err != nil {
		t.Fatal(err)
	}
	i.keyID = rand.Text()
	published := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: crypto.PublicKey(&i.key.PublicKey), KeyID: i.keyID, Algorithm: oidc.RS256}}}
	published.SetIssuer(i.URL)
	i.published.Store(published)
}

// sign makes a token that lasts a day, after replacing pairs of texts in its claims.
func (i *issuer) sign(roles string, replace ...string) string {
	claims := fmt.Sprintf(`{"iss": %q, "aud": "api://pdp", "sub": "s-1", "preferred_username": "lead@example.com", "exp": %d, %s}`,
		i.URL, time.Now().Add(24*time.Hour).Unix(), roles)
	return oidctest.SignIDToken(i.key, i.keyID, oidc.RS256, strings.NewReplacer(replace...).Replace(claims))
}

func (i *issuer) trust(c *server.Config) {
	c.OIDC.Issuer, c.OIDC.Audience, c.MaxStaleness = i.URL, "api://pdp", 100*time.Hour
}

func TestTheVerifiedIdentityIsTheAuthor(t *testing.T) {
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		i := newIssuer(t)
		s := pdptest.Start(t, db.Use, i.trust)
		s.As(i.sign(`"roles": ["other", "PDP.Admin"]`)).Do("PUT "+global, `{"deny": ["A"]}`).Want(200)
		s.Do("GET /api/v2/revisions", "").Want(200, `"author":"lead@example.com (oidc:s-1)"`)
		s.Do("GET /api/v2/audit", "").Want(200, `"caller":"lead@example.com (oidc:s-1)"`)
	})
}

func TestWhichTokensPass(t *testing.T) {
	i, other := newIssuer(t), newIssuer(t)
	s := pdptest.Start(t, i.trust)
	const admin = `"roles": "admin"`
	parts := strings.Split(i.sign(admin), ".")
	for name, c := range map[string]struct {
		token       string
		read, write int
	}{
		"reader":           {i.sign(`"roles": ["reader"]`), 200, 403},
		"user":             {i.sign(`"roles": ["reader", "user"]`), 200, 200},
		"agent and user":   {i.sign(`"roles": ["user", "runtime"]`), 403, 403},
		"no role":          {i.sign(`"roles": [], "groups": ["admin"]`), 403, 403},
		"other audience":   {i.sign(admin, "api://pdp", "api://else"), 401, 401},
		"other issuer":     {i.sign(admin, i.URL, other.URL), 401, 401},
		"other key":        {other.sign(admin, other.URL, i.URL), 401, 401},
		"no expiry":        {i.sign(admin, `"exp"`, `"was"`), 401, 401},
		"no subject":       {i.sign(admin, `"sub"`, `"was"`), 401, 401},
		"not signed":       {base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + parts[1] + ".", 401, 401},
		"claims exchanged": {parts[0] + "." + parts[1] + "." + strings.Split(i.sign(`"roles": "reader"`), ".")[2], 401, 401},
	} {
		t.Run(name, func(t *testing.T) {
			s.In(t).As(c.token).Do("GET "+global, "").Want(c.read)
			s.In(t).As(c.token).Do("PUT /api/v2/threads/t/permissions", `{"allow": ["Abc"]}`).Want(c.write)
		})
	}
	token := s.As(i.sign(admin))
	token.Do("GET "+global, "").Want(200)
	s.Clock.Advance(25 * time.Hour)
	token.Do("GET "+global, "").Want(401, "expired")
}

func TestGroupsInANestedClaim(t *testing.T) {
	i := newIssuer(t)
	s := pdptest.Start(t, i.trust, func(c *server.Config) {
		c.OIDC.RoleClaim, c.OIDC.Roles = "realm_access.roles", map[string]string{"sre-leads": "admin"}
	})
	s.As(i.sign(`"realm_access": {"roles": ["sre-leads"]}`)).Do("GET /api/v2/tokens", "").Want(200)
	s.As(i.sign(`"realm_access": {"roles": ["admin"]}, "roles": ["sre-leads"]`)).Do("GET "+global, "").Want(403)
}

func TestRotationAndOutage(t *testing.T) {
	i := newIssuer(t)
	s := pdptest.Start(t, i.trust)
	first, published := s.As(i.sign(`"roles": "admin"`)), i.published.Swap(nil)
	first.Do("POST /decide", `{"tool_name": "A"}`).Want(503, `"decision":"deny"`, "identity provider")
	i.published.Store(published)
	i.keysDown.Store(true)
	first.Do("GET "+global, "").Want(503)
	i.keysDown.Store(false)
	var together sync.WaitGroup
	for range 32 {
		together.Go(func() { first.Do("GET "+global, "").Want(200) })
	}
	together.Wait()

	t.Log("known keys outlast an outage")
	i.published.Store(nil)
	s.Clock.Advance(time.Hour)
	first.Do("GET "+global, "").Want(200)

	t.Log("a new key works at once, and a withdrawn one soon stops")
	i.rotate(t)
	s.As(i.sign(`"roles": "admin"`)).Do("GET "+global, "").Want(200)
	s.Clock.Advance(11 * time.Minute)
	first.Do("GET "+global, "").Want(401)
}

func TestOIDCSettingsAreChecked(t *testing.T) {
	for want, config := range map[string]sso.OIDCConfig{
		"--oidc-audience": {Issuer: "https://login.example"},
		"https":           {Issuer: "http://login.example", Audience: "a"},
		"--oidc-issuer":   {Audience: "a"},
		"owner":           {Issuer: "https://login.example", Audience: "a", Roles: map[string]string{"g": "owner"}},
	} {
		if _, err := sso.NewOIDC(config, time.Now); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v", config, err)
		}
	}
}
