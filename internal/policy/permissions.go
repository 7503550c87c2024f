package policy

import (
	"cmp"
	"fmt"
	"strings"
	"time"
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
	Allow   Rules `json:"allow"`
	Ask     Rules `json:"ask"`
	Confirm Rules `json:"confirm"`
	Deny    Rules `json:"deny"`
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
	// ReadOnly limits the rule to what is known to only read or, if false, to all else.
	ReadOnly *bool `json:"readOnly,omitzero"`
	// When is a condition in CEL, and After holds a restriction back until enough calls were allowed.
	When  string `json:"when,omitzero"`
	After *After `json:"after,omitzero"`
	// Approvers are the groups whose members may settle what a confirm or ask rule asks.
	Approvers []string `json:"approvers,omitempty"`
	// Shadow keeps the rule from deciding. Verdicts only say what it would have done.
	Shadow bool `json:"shadow,omitzero"`
	// Silence gives, for each of lint's checks that is not to report this rule, the reason why.
	Silence map[string]string `json:"silence,omitempty"`
	// InList marks a pattern that was written in one list with that of the rule before.
	InList bool `json:"-"`
	// Object keeps the object form for a rule that has only a pattern.
	Object bool `json:"-"`
}

// DescribeCondition words When and After, as in `when mode == "Review", after 3 within 1h per agent`.
func (r *Rule) DescribeCondition() string {
	var parts []string
	if r.When != "" {
		parts = append(parts, "when "+strings.Join(strings.Fields(r.When), " "))
	}
	if a := r.After; a != nil {
		counted := ""
		if len(a.Pattern) > 0 {
			counted = " of " + strings.Join(a.Pattern, " or ")
		}
		parts = append(parts, fmt.Sprintf("after %d%s within %s per %s",
			max(a.Calls, 1), counted, cmp.Or(a.Within, "24h"), cmp.Or(a.Per, PerThread)))
	}
	return strings.Join(parts, ", ")
}

// Expired reports whether the rule has ended.
func (r *Rule) Expired(now time.Time) bool { return !r.ExpiresAt.IsZero() && !now.Before(r.ExpiresAt) }
