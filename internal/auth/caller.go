// Package auth says who is calling and what they may do.
package auth

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pdp/internal/policy"
)

var (
	// ErrUnauthenticated means that the caller has no valid token.
	ErrUnauthenticated = errors.New("a valid token is needed")
	// ErrForbidden means that the caller's token does not permit the request.
	ErrForbidden = errors.New("not permitted")
)

// A Role is a set of rights. An unknown role, like the zero value, has none.
type Role string

// The roles. Each of the last four includes the one before it. Runtime stands apart, so that an agent can neither
// read nor change what governs it. Approver is a reader who may also decide approvals, as only an admin may otherwise.
const (
	Runtime  Role = "runtime"
	Approver Role = "approver"
	Reader   Role = "reader"
	User     Role = "user"
	Author   Role = "author"
	Admin    Role = "admin"
)

// Roles lists every role.
func Roles() []Role { return []Role{Runtime, Reader, Approver, User, Author, Admin} }

// Includes reports whether r has all the rights of other.
func (r Role) Includes(other Role) bool {
	if other == Runtime || other == Approver {
		return r == other || r == Admin
	}
	if r == Approver {
		return other == Reader
	}
	ladder := []Role{Reader, User, Author, Admin}
	needed := slices.Index(ladder, other)
	return needed >= 0 && slices.Index(ladder, r) >= needed
}

// A Caller is a verified identity. The zero value may do nothing.
type Caller struct {
	// TokenID is empty for the first admin token and for OIDC, which are not in the store.
	TokenID string `json:"id"`
	// Subject is the identity provider's id for the caller, if that is where the token is from.
	Subject string `json:"-"`
	Name    string `json:"name"`
	Role    Role   `json:"role"`
	// AlsoApprover is set where the identity provider gives the role approver beside user or author.
	AlsoApprover bool `json:"-"`
	// Groups are for conditions and for approvers. They come from the token, never from a request.
	Groups []string `json:"groups,omitempty"`
	// AgentName, if set, is the only agent that the caller may speak for.
	AgentName string `json:"agentName,omitzero"`
	// RunMode, if set, is the loosest mode that the caller may claim.
	RunMode *policy.Mode `json:"runMode,omitzero"`
}

// String names the caller as the author of a change.
func (c Caller) String() string { return c.Name + c.identity() }

// Key differs between any two tokens or subjects, and stays the same when a name changes or a JWT is refreshed.
func (c Caller) Key() string {
	switch {
	case c.TokenID != "":
		return "token:" + c.TokenID
	case c.Subject != "":
		return "oidc:" + c.Subject
	}
	return "first"
}

// IsNamedBy reports whether a text from String stands for the same stored token or the same subject, under any name.
// It is never so for the first admin token.
func (c Caller) IsNamedBy(text string) bool {
	return c.identity() != "" && strings.HasSuffix(text, c.identity())
}

func (c Caller) identity() string {
	switch {
	case c.TokenID != "":
		return " (" + c.TokenID + ")"
	case c.Subject != "":
		return " (oidc:" + c.Subject + ")"
	}
	return ""
}

// Require returns ErrForbidden unless the caller has the rights of a role.
func (c Caller) Require(role Role) error {
	if c.Role.Includes(role) || role == Approver && c.AlsoApprover {
		return nil
	}
	return fmt.Errorf("%w: this needs the %s role, and the token has the %s role", ErrForbidden, role, c.Role)
}

// Agent returns the agent that the caller speaks for, given the one it names, if any.
func (c Caller) Agent(claimed string) (string, error) {
	switch {
	case claimed == "":
		return c.AgentName, nil
	case c.AgentName == "" || c.AgentName == claimed:
		return claimed, nil
	}
	return "", fmt.Errorf("%w: the token is bound to the agent %q", ErrForbidden, c.AgentName)
}

// Mode returns the run mode of a call, given the one that the caller claims, if any.
func (c Caller) Mode(claimed policy.Mode, given bool) (policy.Mode, error) {
	switch {
	case c.RunMode == nil && !given:
		return policy.Review, nil
	case !given:
		return *c.RunMode, nil
	case c.RunMode == nil || !claimed.LooserThan(*c.RunMode):
		return claimed, nil
	}
	return policy.ReadOnly, fmt.Errorf("%w: the token is bound to %s mode and cannot claim %s",
		ErrForbidden, *c.RunMode, claimed)
}
