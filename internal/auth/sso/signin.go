package sso

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"pdp/internal/auth"
)

// A SignIn is a person's trip to the identity provider and back. Its secrets must stay in their browser.
type SignIn struct {
	State, Nonce, Verifier string
	// Redirect is where the provider sends them back to.
	Redirect string
	// GuessedGroups says that it asks for the groups scope only because the provider lists it.
	GuessedGroups bool
}

func (o *OIDC) client(ctx context.Context, s SignIn) (*oauth2.Config, *discovery, error) {
	found, err := o.discovered(ctx)
	if err != nil {
		return nil, nil, err
	}
	return &oauth2.Config{
		ClientID:     cmp.Or(o.config.ClientID, o.config.Audience),
		ClientSecret: o.config.ClientSecret, RedirectURL: s.Redirect,
		Endpoint: found.provider.Endpoint(),
	}, found, nil
}

// Begin returns the provider's address for a new sign-in. Leave guessGroups off
// for a provider that lists the groups scope, but has refused it to this client.
func (o *OIDC) Begin(ctx context.Context, redirect string, guessGroups bool) (_ SignIn, address string, _ error) {
	s := SignIn{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(), Redirect: redirect}
	client, found, err := o.client(ctx, s)
	if err != nil {
		return s, "", err
	}
	scopes := strings.Fields(strings.Join(o.config.Scopes, " "))
	if len(scopes) == 0 {
		// Okta and Dex send groups only when asked, and others refuse a scope that they do not know.
		var listed struct {
			Scopes []string `json:"scopes_supported"`
		}
		hasGroups := found.provider.Claims(&listed) == nil && slices.Contains(listed.Scopes, "groups")
		s.GuessedGroups = guessGroups && hasGroups
		if scopes = []string{"profile", "email"}; s.GuessedGroups {
			scopes = append(scopes, "groups")
		}
	}
	if client.Scopes = scopes; !slices.Contains(scopes, oidc.ScopeOpenID) {
		client.Scopes = slices.Insert(scopes, 0, oidc.ScopeOpenID)
	}
	return s, client.AuthCodeURL(s.State, oidc.Nonce(s.Nonce), oauth2.S256ChallengeOption(s.Verifier)), nil
}

// Finish returns who has signed in, and until when the provider vouches for them.
func (o *OIDC) Finish(ctx context.Context, s SignIn, state, code string) (_ auth.Caller, until time.Time, _ error) {
	refused := fmt.Errorf("%w: the identity provider has not confirmed this sign-in", auth.ErrUnauthenticated)
	if s.State == "" || state != s.State || code == "" {
		return auth.Caller{}, until, refused
	}
	client, found, err := o.client(ctx, s)
	if err != nil {
		return auth.Caller{}, until, err
	}
	// The causes are left out, since they can quote a code or a token.
	granted, err := client.Exchange(oidc.ClientContext(ctx, &http.Client{Timeout: fetchTimeout}), code,
		oauth2.VerifierOption(s.Verifier))
	if err != nil {
		return auth.Caller{}, until, fmt.Errorf("%w; check the client's id, secret and redirect address", refused)
	}
	raw, _ := granted.Extra("id_token").(string)
	token, err := found.provider.Verifier(&oidc.Config{ClientID: client.ClientID, Now: o.now}).Verify(ctx, raw)
	if err != nil || token.Nonce != s.Nonce {
		return auth.Caller{}, until, refused
	}
	// Keycloak puts roles only in the access token.
	access := o.accessToken(ctx, found, client.ClientID, token, granted.AccessToken)
	caller, err := o.callerOf(token, cmp.Or(access, token))
	return caller, token.Expiry, err
}

// accessToken returns nil unless the issuer has signed it, for the same person, and for this client or this service.
func (o *OIDC) accessToken(
	ctx context.Context, found *discovery, client string, id *oidc.IDToken, raw string,
) *oidc.IDToken {
	// Its audience is whatever it gives access to, such as Keycloak's "account", so the client is checked below.
	token, err := found.provider.Verifier(&oidc.Config{SkipClientIDCheck: true, Now: o.now}).Verify(ctx, raw)
	if err != nil || token.Subject != id.Subject || id.AccessTokenHash != "" && id.VerifyAccessToken(raw) != nil {
		return nil
	}
	claims := claimsOf(token)
	parties := slices.Concat(token.Audience, texts(claims["azp"]), texts(claims["client_id"]))
	if !slices.Contains(parties, client) && !slices.Contains(token.Audience, o.config.Audience) {
		return nil
	}
	return token
}
