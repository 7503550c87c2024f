package sso

import (
	"fmt"
	"slices"

	"github.com/coreos/go-oidc/v3/oidc"

	"pdp/internal/auth"
)

// Entra ID, for one, lists up to 200 groups.
const maxGroups, maxGroupBytes = 256, 512

// groupsOf reads the groups from the first token that has the claim. It refuses a list that it cannot take whole,
// since leaving a group out would lift the restrictions on its members.
func (o *OIDC) groupsOf(tokens ...*oidc.IDToken) ([]string, error) {
	name := o.config.GroupsClaim
	if name == "" || name == noGroupsClaim {
		return nil, nil
	}
	refuse := func(problem string) ([]string, error) {
		return nil, fmt.Errorf("%w: the token's %q claim %s; have the provider send only the groups that pdp needs, "+
			"or change --oidc-groups-claim", auth.ErrForbidden, name, problem)
	}
	for _, token := range tokens {
		claims := claimsOf(token)
		value := claim(claims, name)
		if value == nil || value.Kind() == 'n' {
			if claim(claims, "_claim_names."+name) != nil || name == "groups" && string(claims["hasgroups"]) == "true" {
				return refuse("was left out by the provider, which does so for a member of many groups")
			}
			continue
		}
		switch groups := texts(value); {
		case groups == nil:
			return refuse("is not a list of texts")
		case len(groups) > maxGroups:
			return refuse(fmt.Sprintf("has more than %d groups", maxGroups))
		case slices.ContainsFunc(groups, func(group string) bool { return len(group) > maxGroupBytes }):
			return refuse(fmt.Sprintf("has a group of more than %d bytes", maxGroupBytes))
		default:
			return groups, nil
		}
	}
	return nil, nil
}

// noGroupsClaim switches groups off where an empty setting would count as unset.
const noGroupsClaim = "none"
