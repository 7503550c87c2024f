package admin

import (
	"context"
	"fmt"
	"time"

	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/config/document"
	"pdp/internal/policy"
)

// An IssuedToken is a new token with its secret, which is never shown again.
type IssuedToken struct {
	auth.Token
	// Secret is empty after a dry run.
	Secret string `json:"token,omitzero"`
}

// CreateToken issues the token that body describes.
func (s *Service) CreateToken(ctx context.Context, caller auth.Caller, body []byte, options Options) (result Result[IssuedToken], _ error) {
	if err := caller.Require(auth.Admin); err != nil {
		return result, err
	}
	token, err := readToken(body, s.Now())
	if err != nil {
		return result, err
	}
	credential, secret := auth.Issue(token)
	result.Document.Token = credential.Token
	if !options.DryRun {
		result.Document.Secret = secret
	}
	result.Version, err = s.update(ctx, caller, config.Key{Kind: config.KindToken, Name: credential.TokenID}, options,
		func(d *config.Document) error { return encode(d, credential, credential.ExpiresAt) })
	return result, err
}

func readToken(body []byte, now time.Time) (auth.Token, error) {
	root, err := document.Parse(body)
	if err != nil {
		return auth.Token{}, err
	}
	fields := root.Object("name", "role", "ttl", "expiresAt", "agentName", "runMode")
	token := auth.Token{
		Caller: auth.Caller{
			Name:      fields["name"].Required().Name(),
			Role:      document.OneOf(fields["role"].Required(), auth.Roles()...),
			AgentName: fields["agentName"].Name(),
		},
		CreatedAt: now.UTC().Truncate(time.Second),
		ExpiresAt: document.Expiry(fields["ttl"], fields["expiresAt"], now),
	}
	if name := fields["runMode"].Name(); name != "" {
		mode, err := policy.ParseMode(name)
		fields["runMode"].Adopt(err)
		token.RunMode = &mode
	}
	if root.Err() == nil && !token.ExpiresAt.IsZero() && !token.ExpiresAt.After(now) {
		fields["expiresAt"].Mistake("is in the past")
	}
	if token.Role == auth.Admin && (token.AgentName != "" || token.RunMode != nil) {
		fields["role"].Mistake("an admin token cannot be bound to an agent or a run mode, since it could issue itself an unbound one")
	}
	return token, root.Err()
}

// Tokens lists the tokens in force, by id.
func (s *Service) Tokens(ctx context.Context, caller auth.Caller, paging Paging) (Page[auth.Token], error) {
	if err := caller.Require(auth.Admin); err != nil {
		return Page[auth.Token]{}, err
	}
	documents, err := s.list(ctx, caller, config.KindToken)
	if err != nil {
		return Page[auth.Token]{}, err
	}
	tokens := make([]auth.Token, len(documents))
	for i, d := range documents {
		var credential auth.Credential
		if err := d.Decode(&credential); err != nil {
			return Page[auth.Token]{}, err
		}
		tokens[i] = credential.Token
	}
	return paginate(tokens, paging, func(token auth.Token) string { return token.TokenID })
}

// Token describes one token.
func (s *Service) Token(ctx context.Context, caller auth.Caller, id string) (result Result[auth.Token], _ error) {
	key, err := tokenKey(caller, id)
	if err != nil {
		return result, err
	}
	var credential *auth.Credential
	if result.Version, err = s.load(ctx, caller, key, &credential); err != nil {
		return result, err
	}
	if credential == nil {
		return result, errNoToken
	}
	result.Document = credential.Token
	return result, nil
}

// RevokeToken ends a token.
func (s *Service) RevokeToken(ctx context.Context, caller auth.Caller, id string, options Options) error {
	key, err := tokenKey(caller, id)
	if err != nil {
		return err
	}
	_, err = s.update(ctx, caller, key, options, func(d *config.Document) error {
		if d.Body == nil {
			return errNoToken
		}
		return remove(d)
	})
	return err
}

// errNoToken does not quote the id, which may be a secret pasted by mistake.
var errNoToken = fmt.Errorf("%w: no token in force has this id", ErrNotFound)

func tokenKey(caller auth.Caller, id string) (config.Key, error) {
	if err := caller.Require(auth.Admin); err != nil {
		return config.Key{}, err
	}
	return config.Key{Kind: config.KindToken, Name: id}, checkName(id)
}
