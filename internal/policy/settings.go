package policy

import "pdp/internal/policy/azure"

// Settings tune enforcement. The zero value is as strict as DefaultSettings,
// but for the guards.
type Settings struct {
	Profile Profile `json:"profile"`
	Guards  Guards  `json:"guards"`
	// AccessLevel is nil while it is not set.
	AccessLevel *AccessLevel `json:"accessLevel"`
	Unresolved  Unresolved   `json:"unresolved"`
}

// Guards switch the built-in checks on and off.
type Guards struct {
	azure.Guards
	// Self keeps agents from switching pdp off. The azure profile does not have it.
	Self bool `json:"self"`
}

// DefaultSettings are in force until an administrator changes them.
func DefaultSettings() Settings {
	return Settings{
		Profile:    ProfileSafe,
		Guards:     Guards{azure.Guards{AzDelete: true, AzKeyVault: true, SubscriptionID: true, Locks: true}, true},
		Unresolved: UnresolvedDeny,
	}
}

// A Profile chooses between safe defaults and those of Azure SRE Agent.
type Profile string

// The profiles.
const (
	ProfileSafe  Profile = "safe"
	ProfileAzure Profile = "azure"
)

// An AccessLevel says whether the agent has a write role of its own.
type AccessLevel string

// The access levels. Reader means Low, and Privileged means High.
const (
	AccessLow        AccessLevel = "Low"
	AccessReader     AccessLevel = "Reader"
	AccessHigh       AccessLevel = "High"
	AccessPrivileged AccessLevel = "Privileged"
)

// Unresolved is the answer where a deny cannot be ruled out.
type Unresolved string

// The answers to an unresolved call.
const (
	UnresolvedDeny Unresolved = "deny"
	UnresolvedAsk  Unresolved = "ask"
)

// borrowsRights reports whether cloud writes need an administrator's rights.
func (s Settings) borrowsRights() bool {
	return s.AccessLevel != nil && *s.AccessLevel != AccessHigh && *s.AccessLevel != AccessPrivileged
}
