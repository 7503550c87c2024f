package console

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"pdp/internal/api"
	"pdp/internal/auth"
	"pdp/internal/auth/sso"
	"pdp/internal/config"
)

const (
	sessionCookie, tripCookie = "pdp_session", "pdp_sign_in"
	sessionLength, tripLength = 12 * time.Hour, 10 * time.Minute

	home         = root + "/approvals"
	callbackPath = root + "/oidc/callback"
)

// A session holds one of our tokens, which is checked at every request, or else whom the identity
// provider has vouched for.
type session struct {
	Token         string
	Name, Subject string
	Role          auth.Role
}

// A trip is a sign-in at the identity provider, and the page to come back to.
type trip struct {
	SignIn sso.SignIn
	Next   string
}

func (c *console) routeSession() {
	for _, path := range []string{"/", root, root + "/", root + "/sign-in"} {
		c.router.Get(path, c.open(func(v *visit) (page, error) {
			if _, err := c.callerOf(v.Request); err != nil {
				return c.signInPage(home), nil //nolint:nilerr // Signing in will say what is wrong.
			}
			return page{redirect: home}, nil
		}))
	}
	c.router.Post(root+"/sign-in", c.open(c.signIn))
	c.router.Post(root+"/sign-out", c.open(c.signOut))
	c.router.Get(root+"/oidc", c.open(c.beginTrip))
	c.router.Get(callbackPath, c.open(c.finishTrip))
}

func (c *console) callerOf(r *http.Request) (auth.Caller, error) {
	cookie := readCookie[session](c.cookies, r, sessionCookie)
	if cookie.id == "" {
		return auth.Caller{}, errSignIn
	}
	if out, err := c.Admin.SignedOut(r.Context(), cookie.id); err != nil || out {
		return auth.Caller{}, cmp.Or(err, errSignIn)
	}
	s := cookie.Value
	if s.Subject != "" && c.OIDC != nil {
		return auth.Caller{Name: s.Name, Subject: s.Subject, Role: s.Role}, nil
	}
	return c.Authenticator.Authenticate(r.Context(), s.Token)
}

// signOut keeps the cookie if it could not be voided, so that its holder can try again.
func (c *console) signOut(v *visit) (page, error) {
	if err := c.voidSession(v); err != nil {
		return page{template: "still-signed-in", Title: "Still signed in"}, err
	}
	c.cookies.clear(v, sessionCookie)
	return page{redirect: "/"}, nil
}

func (c *console) voidSession(v *visit) error {
	if cookie := readCookie[session](c.cookies, v.Request, sessionCookie); cookie.id != "" {
		return c.Admin.SignOut(v.Context(), cookie.id, cookie.Until)
	}
	return nil
}

// signedOutPage answers a request that has no session. It keeps an editor's text.
func (c *console) signedOutPage(v *visit) page {
	if v.Method == http.MethodGet {
		return c.signInPage(v.URL.RequestURI())
	}
	p := c.signInPage(home)
	if v.PostForm.Has("text") {
		p = keptText(v)
	}
	p.Warnings = []string{"You are signed out, so nothing was changed."}
	return p
}

// keptText gives an editor's text back to someone whose session has ended, or cannot be checked.
func keptText(v *visit) page {
	return page{template: "signed-out", Title: "Not saved", Data: struct{ Editor, Version, Text, Sample string }{
		local(v.URL.RequestURI()), v.field("version"), v.text("text"), v.text("sample"),
	}}
}

// local keeps a link from sending someone elsewhere once they have signed in.
func local(next string) string {
	if u, err := url.Parse(next); err == nil && strings.HasPrefix(next, root+"/") && !strings.Contains(u.Path, "..") &&
		!strings.Contains(next, `\`) {
		return next
	}
	return home
}

func originOf(address string) string {
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		return u.Scheme + "://" + u.Host
	}
	return address
}

func (c *console) signInPage(next string) page {
	return page{template: "sign-in", Title: "Sign in", Data: struct {
		Next string
		OIDC bool
	}{local(next), c.OIDC != nil}}
}

func (c *console) signIn(v *visit) (page, error) {
	token := strings.TrimSpace(v.PostFormValue("token"))
	caller, err := c.Authenticator.Authenticate(v.Context(), cmp.Or(token, "none"))
	s, until := session{Token: token}, c.Now().Add(sessionLength)
	if caller.Subject != "" {
		// A provider's token can be too long for a cookie.
		s, until = session{Name: caller.Name, Subject: caller.Subject, Role: caller.Role}, c.Now().Add(tripLength)
	}
	return c.admit(v, caller, err, s, until, v.field("next"))
}

func (c *console) admit(
	v *visit, caller auth.Caller, err error, s session, until time.Time, next string,
) (page, error) {
	if err == nil {
		err = caller.Require(auth.Reader)
	}
	if err == nil {
		// Nobody could sign out of a session whose cookie has been replaced.
		err = c.voidSession(v)
	}
	if err == nil {
		err = setCookie(c.cookies, v, sessionCookie, s, until)
	}
	if err != nil {
		return c.signInPage(next), err
	}
	return page{redirect: local(next)}, nil
}

func (c *console) beginTrip(v *visit) (page, error) {
	if c.OIDC == nil {
		return page{}, config.ErrNotFound
	}
	return c.leave(v, c.OIDC.Begin, v.field("next"))
}

type beginning func(ctx context.Context, redirect string) (sso.SignIn, string, error)

// leave sends the browser to the identity provider.
func (c *console) leave(v *visit, begin beginning, next string) (page, error) {
	signIn, address, err := begin(v.Context(), api.BaseURL(c.PublicURL, v.Request)+callbackPath)
	if err == nil {
		err = setCookie(c.cookies, v, tripCookie, trip{signIn, local(next)}, c.Now().Add(tripLength))
	}
	if err != nil {
		return c.signInPage(next), err
	}
	return page{redirect: address}, nil
}

func (c *console) finishTrip(v *visit) (page, error) {
	if c.OIDC == nil {
		return page{}, config.ErrNotFound
	}
	t := readCookie[trip](c.cookies, v.Request, tripCookie).Value
	scopeRefused := v.field("error") == "invalid_scope" && v.field("state") == t.SignIn.State
	if scopeRefused && t.SignIn.GuessedGroups {
		return c.leave(v, c.OIDC.BeginWithoutGroups, t.Next)
	}
	if c.cookies.clear(v, tripCookie); scopeRefused {
		return c.signInPage(t.Next),
			fmt.Errorf("%w: the identity provider refuses a scope: check --oidc-scopes", auth.ErrUnauthenticated)
	}
	caller, until, err := c.OIDC.Finish(v.Context(), t.SignIn, v.field("state"), v.field("code"))
	if latest := c.Now().Add(sessionLength); until.After(latest) {
		until = latest
	}
	return c.admit(v, caller, err, session{Name: caller.Name, Subject: caller.Subject, Role: caller.Role}, until,
		t.Next)
}
