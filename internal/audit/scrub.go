package audit

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/policy"
	"pdp/internal/policy/mask"
	"pdp/internal/text/visible"
)

// The most that a record keeps of an input, a result, a command or the groups; of its reason; and of each hook's.
// A context is bounded when it comes in.
const (
	maxValue      = 64 << 10
	maxReason     = 8 << 10
	maxHookReason = 1 << 10
)

// Mask hides the secrets in the records of one request. It changes nothing that they share with the reply.
func Mask(masker mask.Masker, records ...*Record) {
	secrets := mask.Secrets{Masker: masker}
	for _, r := range records {
		r.Input, r.UpdatedInput = secrets.JSON(r.Input), secrets.JSON(r.UpdatedInput)
		r.Context = maskContext(&secrets, r.Context)
		r.Masked = secrets.Any()
		r.Result, r.Command = secrets.EchoesInJSON(r.Result), secrets.Echoes(r.Command)
		// Without hooks, the rest only quotes the input and the policy.
		if !secrets.Any() && len(r.Hooks) == 0 {
			continue
		}
		r.Reason, r.Hooks = secrets.Echoes(r.Reason), slices.Clone(r.Hooks)
		for i := range r.Hooks {
			r.Hooks[i].Reason = secrets.Echoes(r.Hooks[i].Reason)
		}
		r.Rule = maskMatch(&secrets, r.Rule)
		if r.Shadow != nil {
			r.Shadow = &policy.Shadow{Decision: r.Shadow.Decision, Rule: maskMatch(&secrets, r.Shadow.Rule)}
		}
	}
}

func maskMatch(secrets *mask.Secrets, match *policy.Match) *policy.Match {
	if match == nil {
		return nil
	}
	masked := *match
	masked.Pattern, masked.Matched = secrets.Echoes(match.Pattern), secrets.Echoes(match.Matched)
	return &masked
}

// maskContext masks a context as it would an input, in which a key can give a secret away.
func maskContext(secrets *mask.Secrets, context map[string]string) (masked map[string]string) {
	if len(context) == 0 {
		return nil
	}
	plain, _ := json.Marshal(context, jsontext.AllowInvalidUTF8(true)) // What does not encode is left out.
	hidden := secrets.JSON(plain)
	if len(plain) > 0 && bytes.Equal(hidden, plain) {
		return context
	}
	_ = json.Unmarshal(hidden, &masked)
	return masked
}

// Shorten cuts a masked record's long values down. Cutting first could split a secret from its name.
func (r *Record) Shorten() {
	r.Truncated = len(r.Input) > maxValue || len(r.UpdatedInput) > maxValue
	room := maxValue
	for i, group := range r.CallerGroups {
		if room -= len(group); room < 0 {
			r.CallerGroups, r.Truncated = r.CallerGroups[:i], true
			break
		}
	}
	r.Input, r.UpdatedInput, r.Result = excerpt(r.Input), excerpt(r.UpdatedInput), excerpt(r.Result)
	r.Command, r.Reason = visible.Clip(r.Command, maxValue), visible.Clip(r.Reason, maxReason)
	for i := range r.Hooks {
		r.Hooks[i].Reason = visible.Clip(r.Hooks[i].Reason, maxHookReason)
	}
}

// excerpt returns a long value as its start and a hash of the whole. That is the
// hash of the masked value, so that it cannot be used to guess a password.
func excerpt(value jsontext.Value) jsontext.Value {
	if len(value) <= maxValue {
		return value
	}
	sum := sha256.Sum256(value)
	short, _ := json.Marshal(struct { // Valid text always encodes.
		SHA256 string `json:"sha256"`
		Bytes  int    `json:"bytes"`
		Start  string `json:"start"`
	}{hex.EncodeToString(sum[:]), len(value), strings.ToValidUTF8(string(value[:maxValue]), "")})
	return short
}
