package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

// A SignIn is a person's trip to the identity provider and back. Its secrets must stay in their browser.
type SignIn struct {
	State, Nonce, Verifier string
	// Redirect is where the provider sends them back to.
	Redirect string
}

func (o *OIDC) client(ctx context.Context, s SignIn) (*oauth2.Config, *discovery, error) {
	found, err := o.provider.discovered(ctx)
	if err != nil {
		return nil, nil, err
	}
	return &oauth2.Config{
		ClientID: cmp.Or(o.config.ClientID, o.config.Audience), ClientSecret: o.config.ClientSecret, RedirectURL: s.Redirect,
		Endpoint: found.provider.Endpoint(), Scopes: []string{oidc.ScopeOpenID, "profile", "email"},
	}, found, nil
}

// Begin returns the provider's address for a new sign-in.
func (o *OIDC) Begin(ctx context.Context, redirect string) (_ SignIn, address string, _ error) {
	s := SignIn{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(), Redirect: redirect}
	client, _, err := o.client(ctx, s)
	if err != nil {
		return s, "", err
	}
	return s, client.AuthCodeURL(s.State, oidc.Nonce(s.Nonce), oauth2.S256ChallengeOption(s.Verifier)), nil
}

// Finish returns who has signed in, and until when the provider vouches for them.
func (o *OIDC) Finish(ctx context.Context, s SignIn, state, code string) (_ Caller, until time.Time, _ error) {
	refused := fmt.Errorf("%w: the identity provider has not confirmed this sign-in", ErrUnauthenticated)
	if s.State == "" || state != s.State || code == "" {
		return Caller{}, until, refused
	}
	client, found, err := o.client(ctx, s)
	if err != nil {
		return Caller{}, until, err
	}
	// The causes are left out, since they can quote a code or a token.
	granted, err := client.Exchange(oidc.ClientContext(ctx, &http.Client{Timeout: fetchTimeout}), code, oauth2.VerifierOption(s.Verifier))
	if err != nil {
		return Caller{}, until, fmt.Errorf("%w; check the client's id, secret and redirect address", refused)
	}
	raw, _ := granted.Extra("id_token").(string)
	token, err := found.provider.Verifier(&oidc.Config{ClientID: client.ClientID, Now: o.now}).Verify(ctx, raw)
	if err != nil || token.Nonce != s.Nonce {
		return Caller{}, until, refused
	}
	caller, err := o.callerOf(token)
	return caller, token.Expiry, err
}
