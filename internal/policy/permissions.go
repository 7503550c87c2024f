package policy

import (
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Limits on what one scope holds.
const (
	// MaxPatterns counts the rules of all lists and their exceptions together.
	MaxPatterns = 1000
	// MaxPatternBytes bounds one pattern, and one rule's reason.
	MaxPatternBytes = 4 << 10
)

// A Scope says whom a set of rules governs.
type Scope string

// The scopes, widest first. Only the global one may restrict.
const (
	ScopeGlobal Scope = "global"
	ScopeAgent  Scope = "agent"
	ScopeThread Scope = "thread"
)

// An Effect names the list that a rule stands in.
type Effect string

// The effects.
const (
	EffectAllow   Effect = "allow"
	EffectAsk     Effect = "ask"
	EffectConfirm Effect = "confirm"
	EffectDeny    Effect = "deny"
)

// Permissions are the rules of one scope, as written.
type Permissions struct {
	Allow   []Rule `json:"allow"`
	Ask     []Rule `json:"ask"`
	Confirm []Rule `json:"confirm"`
	Deny    []Rule `json:"deny"`
	// ExpiresAt ends all of an agent's or a thread's rules; zero means never.
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
	// Grants are a thread's remembered approvals. They are no rules, and each has its own expiry.
	Grants []Grant `json:"grants,omitempty"`
}

// A Rule is a pattern and its options. In JSON it is a string or an object.
type Rule struct {
	Pattern string `json:"pattern"`
	// Reason is what the agent is told when the rule decides.
	Reason string `json:"reason,omitzero"`
	// Except takes commands out of a deny, confirm or ask rule.
	Except    []string  `json:"except,omitempty"`
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
	// Object keeps the object form for a rule that has only a pattern.
	Object bool `json:"-"`
}

// Expired reports whether the rule has ended.
func (r *Rule) Expired(now time.Time) bool { return !r.ExpiresAt.IsZero() && !now.Before(r.ExpiresAt) }

// ruleObject is a Rule without its JSON methods.
type ruleObject Rule

// MarshalJSONTo writes the rule in the form that it was written in.
func (r Rule) MarshalJSONTo(enc *jsontext.Encoder) error {
	if !r.Object && r.Reason == "" && len(r.Except) == 0 && r.ExpiresAt.IsZero() {
		return enc.WriteToken(jsontext.String(r.Pattern))
	}
	return json.MarshalEncode(enc, ruleObject(r))
}

// UnmarshalJSONFrom reads either form.
func (r *Rule) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	*r = Rule{Object: dec.PeekKind() == '{'}
	if r.Object {
		return json.UnmarshalDecode(dec, (*ruleObject)(r))
	}
	return json.UnmarshalDecode(dec, &r.Pattern)
}
