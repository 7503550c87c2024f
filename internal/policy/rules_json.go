package policy

import (
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Rules are one list of a scope. A rule that is written with a list of patterns stands here once for each,
// and is put together again in JSON.
type Rules []Rule

// HasSameLimits reports whether two rules narrow their patterns in the same way.
func (r *Rule) HasSameLimits(other *Rule) bool {
	return reflect.DeepEqual(r.ReadOnly, other.ReadOnly) && slices.Equal(r.Except, other.Except) &&
		r.When == other.When && reflect.DeepEqual(r.After, other.After) &&
		slices.Equal(r.Approvers, other.Approvers) && r.Shadow == other.Shadow
}

// IsPlain reports whether the rule holds wherever its pattern matches, for as long as it lasts.
func (r *Rule) IsPlain() bool { return r.HasSameLimits(&Rule{}) }

// continues reports whether a rule is written as one with the rule before it.
func (rules Rules) continues(i int) bool {
	if i == 0 || i >= len(rules) || !rules[i].InList {
		return false
	}
	r, before := &rules[i], &rules[i-1]
	return r.HasSameLimits(before) && r.Reason == before.Reason && r.ExpiresAt.Equal(before.ExpiresAt) &&
		maps.Equal(r.Silence, before.Silence)
}

// A Place says where a rule is written, as in "deny[3]", and where its pattern is, as in "deny[3].pattern[1]".
type Place struct{ Rule, Pattern string }

// Places yields the index and the place of each rule.
func (rules Rules) Places(list Effect) iter.Seq2[int, Place] {
	return func(yield func(int, Place) bool) {
		written, first := -1, 0
		for i := range rules {
			if !rules.continues(i) {
				written, first = written+1, i
			}
			rule := fmt.Sprintf("%s[%d]", list, written)
			place := Place{rule, rule}
			if i > first || rules.continues(i+1) {
				place.Pattern = fmt.Sprintf("%s.pattern[%d]", rule, i-first)
			}
			if !yield(i, place) {
				return
			}
		}
	}
}

// writtenRule is the object form of a rule. Its pattern is a text or a list of them.
type writtenRule struct {
	Pattern jsontext.Value `json:"pattern"`
	Rule
}

// MarshalJSONTo writes each rule in the form that it was written in.
func (rules Rules) MarshalJSONTo(enc *jsontext.Encoder) error {
	err := enc.WriteToken(jsontext.BeginArray)
	for i := 0; i < len(rules) && err == nil; i++ {
		r, patterns := rules[i], []string{rules[i].Pattern}
		for ; rules.continues(i + 1); i++ {
			patterns = append(patterns, rules[i+1].Pattern)
		}
		switch written := (writtenRule{Rule: r}); {
		case len(patterns) > 1:
			if written.Pattern, err = json.Marshal(patterns); err == nil {
				err = json.MarshalEncode(enc, written)
			}
		case r.Object || r.Reason != "" || !r.IsPlain() || !r.ExpiresAt.IsZero() || len(r.Silence) > 0:
			err = json.MarshalEncode(enc, r)
		default:
			err = enc.WriteToken(jsontext.String(r.Pattern))
		}
	}
	if err != nil {
		return err
	}
	return enc.WriteToken(jsontext.EndArray)
}

// UnmarshalJSONFrom reads all the forms.
func (rules *Rules) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	var items []jsontext.Value
	if err := json.UnmarshalDecode(dec, &items); err != nil {
		return err
	}
	*rules = make(Rules, 0, len(items))
	for _, item := range items {
		written, patterns := writtenRule{Pattern: item}, []string{""}
		if item.Kind() == '{' {
			written = writtenRule{Pattern: jsontext.Value(`""`), Rule: Rule{Object: true}}
			if err := json.Unmarshal(item, &written, dec.Options()); err != nil {
				return err
			}
		}
		var err error
		if written.Object && written.Pattern.Kind() == '[' {
			err = json.Unmarshal(written.Pattern, &patterns)
		} else {
			err = json.Unmarshal(written.Pattern, &patterns[0])
		}
		if err != nil {
			return err
		}
		for i, pattern := range patterns {
			written.Rule.Pattern, written.InList = pattern, i > 0
			*rules = append(*rules, written.Rule)
		}
	}
	return nil
}
