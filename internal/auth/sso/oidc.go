// Package sso identifies callers through an OpenID Connect provider.
package sso

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"pdp/internal/auth"
)

const (
	// rememberFor is how long a verified token is taken without checking its signature again.
	rememberFor = time.Minute
	remembered  = 4096
)

// ErrProviderDown means that a token cannot be checked because its issuer is out of reach.
var ErrProviderDown = errors.New("the identity provider is out of reach, so the token cannot be checked")

// OIDCConfig says which tokens of an identity provider are accepted.
type OIDCConfig struct {
	Issuer, Audience string
	// ClientID and ClientSecret sign people in to the console. The id is the audience unless it is set.
	ClientID, ClientSecret string
	// Scopes are what a sign-in asks for beside openid, in place of the usual ones.
	Scopes []string
	// RoleClaim names the claim that holds roles or groups; "a.b" if it is nested.
	RoleClaim string
	// GroupsClaim names the claim that holds the caller's groups, in the same way.
	GroupsClaim string
	// Roles maps the claim's values to roles. If it is empty, a value is a
	// role's name, perhaps after "pdp.".
	Roles map[string]string
}

// OIDC verifies an identity provider's tokens.
type OIDC struct {
	config OIDCConfig
	now    func() time.Time
	known  *lru.Cache[[sha256.Size]byte, verified]

	fetcher   *fetcher
	current   atomic.Pointer[discovery]
	discovers singleflight.Group
}

type verified struct {
	caller auth.Caller
	until  time.Time
}

// NewOIDC returns nil if there is no issuer. It does not contact the issuer,
// whose outage must not keep the service from starting.
func NewOIDC(config OIDCConfig, now func() time.Time) (*OIDC, error) {
	if config.Issuer == "" {
		if config.Audience != "" || len(config.Roles) > 0 {
			return nil, errors.New("the OIDC settings need --oidc-issuer")
		}
		return nil, nil
	}
	u, err := url.Parse(config.Issuer)
	switch {
	case err != nil || u.Host == "" || u.Scheme != "https" && (u.Scheme != "http" || !isLoopback(u.Hostname())):
		return nil, errors.New("--oidc-issuer must be an https URL")
	case config.Audience == "":
		return nil, errors.New("--oidc-audience is required: without it, a token for any other application would do")
	}
	for value, role := range config.Roles {
		if !slices.Contains(auth.Roles(), auth.Role(strings.ToLower(role))) {
			return nil, fmt.Errorf("--oidc-roles maps %q to %q, which is not one of %v", value, role, auth.Roles())
		}
	}
	known, err := lru.New[[sha256.Size]byte, verified](remembered)
	transport := &fetcher{limiter: rate.NewLimiter(fetchesPerSecond, fetchBurst), known: map[string][]byte{}}
	return &OIDC{config: config, now: now, known: known, fetcher: transport}, err
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// Authenticate returns the holder of a bearer token, whose hash is given too.
func (o *OIDC) Authenticate(ctx context.Context, token string, hash [sha256.Size]byte) (auth.Caller, error) {
	now := o.now()
	if known, ok := o.known.Get(hash); ok && now.Before(known.until) {
		return known.caller, nil
	}
	parsed, err := o.verify(ctx, token)
	if err != nil {
		return auth.Caller{}, err
	}
	caller, err := o.callerOf(parsed, parsed)
	if err != nil {
		return auth.Caller{}, err
	}
	until := now.Add(rememberFor)
	if parsed.Expiry.Before(until) {
		until = parsed.Expiry
	}
	o.known.Add(hash, verified{caller, until})
	return caller, nil
}

// claimsOf returns none if they cannot be read.
func claimsOf(token *oidc.IDToken) (claims map[string]jsontext.Value) {
	var raw jsontext.Value
	if token.Claims(&raw) != nil || json.Unmarshal(raw, &claims) != nil {
		return nil
	}
	return claims
}

func (o *OIDC) roleClaim(token *oidc.IDToken) jsontext.Value {
	return claim(claimsOf(token), o.config.RoleClaim)
}

// callerOf takes who it is from one verified token. A role or groups that it lacks come from the other.
func (o *OIDC) callerOf(token, other *oidc.IDToken) (caller auth.Caller, err error) {
	claims := claimsOf(token)
	if claims == nil || token.Subject == "" {
		return auth.Caller{}, fmt.Errorf("%w: this one has no subject, or its claims cannot be read",
			auth.ErrUnauthenticated)
	}
	roles := o.roleClaim(token)
	if roles == nil {
		roles = o.roleClaim(other)
	}
	// A user can often choose their own name, so the subject always goes with it.
	caller = auth.Caller{Subject: printable(token.Subject), Name: "oidc"}
	caller.Role, caller.AlsoApprover = o.roleOf(texts(roles))
	for _, name := range []string{"preferred_username", "upn", "email", "name", "azp", "appid"} {
		if found := texts(claims[name]); len(found) == 1 && found[0] != "" {
			caller.Name = printable(found[0])
			break
		}
	}
	if caller.Role == "" {
		return auth.Caller{}, fmt.Errorf("%w: the token's %q claim gives no role in pdp",
			auth.ErrForbidden, o.config.RoleClaim)
	}
	if caller.Groups, err = o.groupsOf(token, other); err != nil {
		return auth.Caller{}, err
	}
	return caller, nil
}

// roleOf takes the strongest role. Short of admin, runtime wins: an agent must not be able to write its own allows.
func (o *OIDC) roleOf(values []string) (_ auth.Role, alsoApprover bool) {
	var held []auth.Role
	for _, value := range values {
		if len(o.config.Roles) > 0 {
			held = append(held, auth.Role(strings.ToLower(o.config.Roles[value])))
		} else {
			held = append(held, auth.Role(strings.TrimPrefix(strings.ToLower(value), "pdp.")))
		}
	}
	for _, role := range []auth.Role{auth.Admin, auth.Runtime, auth.Author, auth.User, auth.Approver, auth.Reader} {
		if slices.Contains(held, role) {
			return role, (role == auth.Author || role == auth.User) && slices.Contains(held, auth.Approver)
		}
	}
	return "", false
}

// claim finds a claim by its whole name, which may be a URL, or else as a dotted path.
func claim(claims map[string]jsontext.Value, name string) jsontext.Value {
	outer, inner, nested := strings.Cut(name, ".")
	var below map[string]jsontext.Value
	if claims[name] == nil && nested && json.Unmarshal(claims[outer], &below) == nil {
		return claim(below, inner)
	}
	return claims[name]
}

// texts reads a string or a list of strings, and nothing from anything else.
func texts(value jsontext.Value) []string {
	var list []string
	if value.Kind() == '"' {
		value = slices.Concat([]byte("["), value, []byte("]"))
	}
	if json.Unmarshal(value, &list) != nil {
		return nil
	}
	return list
}

func printable(text string) string {
	const longest = 256
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text[:min(len(text), longest)])
}
