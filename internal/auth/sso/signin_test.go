package sso_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"pdp/internal/auth"
	"pdp/internal/auth/sso"
)

// signIn makes a trip on which the issuer grants an ID token with these claims, and the access token.
func (i *issuer) signIn(t *testing.T, config sso.OIDCConfig, claims, accessToken string) (_ auth.Caller, scope string, _ error) {
	t.Helper()
	config.Issuer, config.Audience, config.ClientID, config.RoleClaim = i.URL, "api://pdp", "console", "realm_access.roles"
	o, err := sso.NewOIDC(config, time.Now)
	if err != nil {
		t.Fatal(err)
	}
	trip, address, err := o.Begin(t.Context(), "https://pdp.example/back", true)
	if err != nil {
		t.Fatal(err)
	}
	idToken := i.sign(claims+`"nonce": "`+trip.Nonce+`"`, "api://pdp", "console")
	i.grant.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"token_type": "Bearer", "access_token": %q, "id_token": %q}`, accessToken, idToken)
	})))
	asked, _ := url.Parse(address)
	caller, _, err := o.Finish(t.Context(), trip, trip.State, "code")
	return caller, asked.Query().Get("scope"), err
}

func TestRolesFromTheAccessToken(t *testing.T) {
	i, other := newIssuer(t), newIssuer(t)
	const admin = `"realm_access": {"roles": ["admin"]}`
	const ours = admin + `, "azp": "console"`
	for name, c := range map[string]struct {
		idClaims, accessToken string
		want                  auth.Role
	}{
		"issued to the console":     {"", i.sign(ours, "api://pdp", "account"), auth.Admin},
		"issued for the API":        {"", i.sign(admin), auth.Admin},
		"the ID token has its own":  {`"realm_access": {"roles": ["reader"]},`, i.sign(ours), auth.Reader},
		"the ID token gives none":   {`"realm_access": {"roles": []},`, i.sign(ours), ""},
		"another client's":          {"", i.sign(admin+`, "azp": "else"`, "api://pdp", "account"), ""},
		"another person's":          {"", i.sign(ours, "s-1", "s-2"), ""},
		"another issuer's":          {"", i.sign(ours, i.URL, other.URL), ""},
		"signed by another key":     {"", other.sign(ours, other.URL, i.URL), ""},
		"expired":                   {"", i.sign(ours, `"exp"`, `"exp": 1, "was"`), ""},
		"not the one that is named": {`"at_hash": "AAAAAAAAAAAAAAAAAAAAAA",`, i.sign(ours), ""},
		"opaque":                    {"", "opaque", ""},
	} {
		caller, _, err := i.signIn(t, sso.OIDCConfig{}, c.idClaims, c.accessToken)
		if caller.Role != c.want || (err == nil) != (c.want != "") {
			t.Errorf("%s: the role is %q, want %q: %v", name, caller.Role, c.want, err)
		}
	}
}

func TestScopes(t *testing.T) {
	i := newIssuer(t)
	for want, scopes := range map[string][]string{
		"openid profile email": nil,
		"openid email roles":   {"email", "roles"},
		"groups openid":        {"groups openid"},
	} {
		if _, got, _ := i.signIn(t, sso.OIDCConfig{Scopes: scopes}, "", "opaque"); got != want {
			t.Errorf("%q asks for %q, want %q", scopes, got, want)
		}
	}
}
