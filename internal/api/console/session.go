package console

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"pdp/internal/api"
	"pdp/internal/auth"
	"pdp/internal/auth/sso"
	"pdp/internal/config"
)

const (
	sessionCookie cookie[session]    = "pdp_session"
	ssoCookie     cookie[ssoAttempt] = "pdp_sign_in"

	sessionLength = 12 * time.Hour
	// ssoLength is how long a sign-in at the identity provider may take, and a pasted token of the provider lasts.
	ssoLength = 10 * time.Minute

	home         = root + "/approvals"
	callbackPath = "/oidc/callback"
)

// errSignIn gives the sign-in page its status. It is not shown, since the visitor has done nothing wrong.
var errSignIn = fmt.Errorf("%w", auth.ErrUnauthenticated)

// A session holds one of our tokens, which is checked at every request, or else whom the identity
// provider has vouched for.
type session struct {
	Token         string
	Name, Subject string
	Role          auth.Role
	AlsoApprover  bool     `json:",omitzero"`
	Groups        []string `json:",omitempty"`
}

// An ssoAttempt is a sign-in that is under way at the identity provider, and the page to come back to.
type ssoAttempt struct {
	SignIn sso.SignIn
	Next   string
}

// signedIn lets a handler run only for a visitor who has a session. Others keep the text that they sent.
func signedIn(h handler) handler {
	return func(v *visit) (p page, err error) {
		if v.caller, err = v.identify(); err == nil {
			return h(v)
		}
		signedOut := errors.Is(err, auth.ErrUnauthenticated)
		switch {
		case v.PostForm.Has("text"):
			p = v.keptText()
		case signedOut && v.Method == http.MethodGet:
			return v.signInPage(v.URL.RequestURI()), errSignIn
		case signedOut:
			p = v.signInPage(home)
		}
		if signedOut {
			p.Warnings, err = []string{"You are signed out, so nothing was changed."}, errSignIn
		}
		return p, err
	}
}

// identify returns the caller that the session cookie stands for.
func (v *visit) identify() (auth.Caller, error) {
	cookie := sessionCookie.read(v)
	if cookie.id == "" {
		return auth.Caller{}, errSignIn
	}
	if out, err := v.Admin.SignedOut(v.Context(), cookie.id); err != nil || out {
		return auth.Caller{}, cmp.Or(err, errSignIn)
	}
	s := cookie.Value
	if s.Subject != "" && v.OIDC != nil {
		return auth.Caller{
			Name: s.Name, Subject: s.Subject, Role: s.Role, AlsoApprover: s.AlsoApprover, Groups: s.Groups,
		}, nil
	}
	return v.Authenticator.Authenticate(v.Context(), s.Token)
}

func start(v *visit) (page, error) {
	if _, err := v.identify(); err != nil {
		return v.signInPage(home), nil //nolint:nilerr // Signing in will say what is wrong.
	}
	return page{redirect: home}, nil
}

// signOut keeps the cookie if it could not be voided, so that its holder can try again.
func signOut(v *visit) (page, error) {
	if err := v.voidSession(); err != nil {
		return page{template: "still-signed-in", Title: "Still signed in"}, err
	}
	sessionCookie.clear(v)
	return page{redirect: "/"}, nil
}

func (v *visit) voidSession() error {
	if cookie := sessionCookie.read(v); cookie.id != "" {
		return v.Admin.SignOut(v.Context(), cookie.id, cookie.Until)
	}
	return nil
}

// keptText gives an editor's text back to someone whose session has ended, or cannot be checked.
func (v *visit) keptText() page {
	return page{template: "signed-out", Title: "Not saved", Data: struct{ Editor, Version, Text, Sample string }{
		local(v.URL.RequestURI()), v.field("version"), v.text("text"), v.text("sample"),
	}}
}

// local keeps a link from sending someone elsewhere once they have signed in.
func local(next string) string {
	u, err := url.Parse(next)
	inConsole := err == nil && strings.HasPrefix(next, root+"/")
	if !inConsole || strings.Contains(u.Path, "..") || strings.Contains(next, `\`) {
		return home
	}
	return next
}

func originOf(address string) string {
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		return u.Scheme + "://" + u.Host
	}
	return address
}

func (v *visit) signInPage(next string) page {
	return page{template: "sign-in", Title: "Sign in", Data: struct {
		Next string
		OIDC bool
	}{local(next), v.OIDC != nil}}
}

func signIn(v *visit) (page, error) {
	token, next := strings.TrimSpace(v.PostFormValue("token")), v.field("next")
	caller, err := v.Authenticator.Authenticate(v.Context(), cmp.Or(token, "none"))
	if err != nil {
		return v.signInPage(next), err
	}
	if caller.Subject != "" {
		return v.openSession(caller, "", v.Now().Add(ssoLength), next)
	}
	return v.openSession(caller, token, v.Now().Add(sessionLength), next)
}

// openSession signs a caller in. The token is empty if the identity provider has vouched for the caller.
func (v *visit) openSession(caller auth.Caller, token string, until time.Time, next string) (page, error) {
	s := session{Token: token}
	err := caller.Require(auth.Reader)
	if err == nil && caller.Subject != "" {
		// A provider's token can be too long for a cookie.
		s = session{Name: caller.Name, Subject: caller.Subject, Role: caller.Role, AlsoApprover: caller.AlsoApprover}
		s.Groups, err = v.groupsForCookie(caller)
	}
	if err == nil {
		// Nobody could sign out of a session whose cookie has been replaced.
		err = v.voidSession()
	}
	if err == nil {
		err = sessionCookie.set(v, s, until)
	}
	if err != nil {
		return v.signInPage(next), err
	}
	return page{redirect: local(next)}, nil
}

// groupsForCookie returns the caller's groups or, if a browser would drop so long a cookie, those that rules name
// as approvers. A session makes no real call, so a group that is left out can only take a right away.
func (v *visit) groupsForCookie(caller auth.Caller) ([]string, error) {
	fits := func(groups []string) bool {
		const room = 1800
		encoded, err := json.Marshal(groups)
		return err == nil && len(encoded) <= room
	}
	if fits(caller.Groups) {
		return caller.Groups, nil
	}
	groups, err := v.Admin.ApproverGroups(v.Context(), caller)
	if err == nil && !fits(groups) {
		err = fmt.Errorf("%w: you are in more groups of approvers than a session can hold", auth.ErrForbidden)
	}
	return groups, err
}

func beginSSO(v *visit) (page, error) {
	if v.OIDC == nil {
		return page{}, config.ErrNotFound
	}
	return v.sendToProvider(v.field("next"), true)
}

func (v *visit) sendToProvider(next string, guessGroups bool) (page, error) {
	callback := api.BaseURL(v.PublicURL, v.Request) + root + callbackPath
	signIn, address, err := v.OIDC.Begin(v.Context(), callback, guessGroups)
	if err == nil {
		err = ssoCookie.set(v, ssoAttempt{signIn, local(next)}, v.Now().Add(ssoLength))
	}
	if err != nil {
		return v.signInPage(next), err
	}
	return page{redirect: address}, nil
}

func finishSSO(v *visit) (page, error) {
	if v.OIDC == nil {
		return page{}, config.ErrNotFound
	}
	attempt := ssoCookie.read(v).Value
	scopeRefused := v.field("error") == "invalid_scope" && v.field("state") == attempt.SignIn.State
	if scopeRefused && attempt.SignIn.GuessedGroups {
		return v.sendToProvider(attempt.Next, false)
	}
	ssoCookie.clear(v)
	if scopeRefused {
		return v.signInPage(attempt.Next),
			fmt.Errorf("%w: the identity provider refuses a scope: check --oidc-scopes", auth.ErrUnauthenticated)
	}
	caller, until, err := v.OIDC.Finish(v.Context(), attempt.SignIn, v.field("state"), v.field("code"))
	if err != nil {
		return v.signInPage(attempt.Next), err
	}
	if latest := v.Now().Add(sessionLength); until.After(latest) {
		until = latest
	}
	return v.openSession(caller, "", until, attempt.Next)
}
