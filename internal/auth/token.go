package auth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"strings"
	"time"
)

const (
	// secretPrefix lets secret scanners recognise a token.
	secretPrefix = "pdp_"
	idLength     = 16
)

// A Token is what may be shown of a stored token.
type Token struct {
	Caller
	CreatedAt time.Time `json:"createdAt"`
	// ExpiresAt is zero for a token that lasts until it is revoked.
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
}

// A Credential is a token as it is stored.
type Credential struct {
	Token
	// Hash is the SHA-256 of the secret. Secrets are random, so a slow hash adds nothing.
	Hash []byte `json:"hash"`
}

// Issue gives a token its id and its secret, which is kept nowhere.
func Issue(token Token) (_ Credential, secret string) {
	token.TokenID = strings.ToLower(rand.Text()[:idLength])
	secret = secretPrefix + token.TokenID + "_" + rand.Text()
	hash := sha256.Sum256([]byte(secret))
	return Credential{Token: token, Hash: hash[:]}, secret
}

// Credentials finds stored tokens without waiting on the store.
type Credentials interface {
	// Credential returns nil for an unknown id, and an error if it cannot tell.
	Credential(id string) (*Credential, error)
}

// A Provider returns the holder of an identity provider's token.
type Provider func(ctx context.Context, token string, hash [sha256.Size]byte) (Caller, error)

// An Authenticator turns secrets into callers.
type Authenticator struct {
	firstHash [sha256.Size]byte
	stored    Credentials
	oidc      Provider
	now       func() time.Time
}

// NewAuthenticator accepts the first admin token, the stored ones and, unless oidc is nil, an identity provider's.
func NewAuthenticator(firstToken string, stored Credentials, oidc Provider, now func() time.Time) *Authenticator {
	return &Authenticator{firstHash: sha256.Sum256([]byte(firstToken)), stored: stored, oidc: oidc, now: now}
}

// Authenticate returns the holder of a secret.
func (a *Authenticator) Authenticate(ctx context.Context, secret string) (Caller, error) {
	if secret == "" {
		return Caller{}, fmt.Errorf(`%w: send it as "Authorization: Bearer <token>"`, ErrUnauthenticated)
	}
	hash := sha256.Sum256([]byte(secret))
	if subtle.ConstantTimeCompare(hash[:], a.firstHash[:]) == 1 {
		return Caller{Name: "first admin token", Role: Admin}, nil
	}

	var credential *Credential
	if rest, ok := strings.CutPrefix(secret, secretPrefix); ok {
		id, _, _ := strings.Cut(rest, "_")
		var err error
		if credential, err = a.stored.Credential(id); err != nil {
			return Caller{}, err
		}
	} else if a.oidc != nil && strings.Count(secret, ".") == 2 {
		return a.oidc(ctx, secret, hash)
	}
	if credential == nil || subtle.ConstantTimeCompare(hash[:], credential.Hash) != 1 {
		return Caller{}, fmt.Errorf("%w: this one is unknown, revoked or expired", ErrUnauthenticated)
	}
	if !credential.ExpiresAt.IsZero() && !a.now().Before(credential.ExpiresAt) {
		return Caller{}, fmt.Errorf("%w: this one has expired", ErrUnauthenticated)
	}
	return credential.Caller, nil
}
