package admin

import (
	"context"
	"slices"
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
func (s *Service) CreateToken(
	ctx context.Context, caller auth.Caller, body []byte, options Options,
) (result Result[IssuedToken], _ error) {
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
	key := config.Key{Kind: config.KindToken, Name: credential.TokenID}
	written, err := s.update(ctx, caller, key, options, func(d *config.Document) ([]string, error) {
		return nil, d.Encode(credential, credential.ExpiresAt)
	})
	result.Version = written.Version.String()
	return result, err
}

func readToken(body []byte, now time.Time) (auth.Token, error) {
	root := document.Parse(body)
	fields := root.Object("name", "role", "groups", "ttl", "expiresAt", "agentName", "runMode")
	token := auth.Token{
		Caller: auth.Caller{
			Name:      fields["name"].Required().Name(),
			Role:      document.OneOf(fields["role"].Required(), auth.Roles()...),
			Groups:    readGroups(fields["groups"]),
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
		fields["role"].Mistake("an admin token cannot be bound to an agent or a run mode, " +
			"since it could issue itself an unbound one")
	}
	return token, root.Err()
}

const maxGroups = 64

func readGroups(list document.Value) (groups []string) {
	items := list.List()
	if len(items) > maxGroups {
		list.Mistake("has %d groups, and the limit is %d", len(items), maxGroups)
		return nil
	}
	for _, item := range items {
		group := item.Required().Name()
		if group == policy.ApproverSelf {
			item.Mistake("cannot name a group: under approvers, self is the person at the agent's keyboard")
		}
		if !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	return groups
}
