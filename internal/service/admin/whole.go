package admin

import (
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/config"
	"pdp/internal/config/document"
	"pdp/internal/policy"
	"pdp/internal/text/mistake"
	"pdp/internal/wire"
)

// An editor's text is the whole document: what it leaves out goes, and what it holds is stored or refused.

func readWhole(reader config.Reader, key config.Key, text []byte) (config.Edit, error) {
	body := text
	if key.Kind.Spec().HoldsRules {
		body = wholeRules(text)
	}
	reader.Whole = true
	edit, err := reader.Read(key, body)
	return edit.KeepText(text), err
}

// wholeRules turns a text such as "allow:", whose lists are all null, into one that says that there are no rules.
// As it stands, it would be refused for naming no list.
func wholeRules(text []byte) []byte {
	fields := document.TopFields(text)
	for name, value := range fields {
		if value.Kind() != 'n' || !slices.Contains([]string{"allow", "ask", "confirm", "deny"}, name) {
			return text
		}
	}
	if len(fields) == 0 {
		return text
	}
	return []byte(`{"allow": []}`)
}

// lostParts lists what a text holds that saving it as next would drop, or store to no effect.
func lostParts(text []byte, stored, next config.Document, now time.Time) (mistakes mistake.List) {
	fields := document.TopFields(text)
	var before, after policy.Permissions
	if !next.Kind.Spec().HoldsRules || json.Unmarshal(next.Body, &after) != nil {
		return mistakes
	}
	_ = json.Unmarshal(stored.Body, &before) // An absent or damaged document has no rules.

	const past = "is in the past: give a later time, or remove it"
	if !after.ExpiresAt.IsZero() && !after.ExpiresAt.After(now) {
		mistakes.Add("expiresAt", past)
	}
	// A rule that has run out since it was stored must not stand in the way of other changes.
	lapsed := map[string]bool{}
	identity := func(r policy.Rule) string { return fmt.Sprint(r.ExpiresAt.UnixMilli(), " ", r.Pattern) }
	for _, rule := range slices.Concat(before.Allow, before.Ask, before.Confirm, before.Deny) {
		if rule.Expired(now) {
			lapsed[identity(rule)] = true
		}
	}
	for _, list := range after.Lists() {
		for i, place := range list.Rules.Places(list.Effect) {
			if rule := list.Rules[i]; rule.Expired(now) && !lapsed[identity(rule)] {
				mistakes.Add(place.Rule+".expiresAt", past)
			}
		}
	}
	return append(mistakes, changedGrants(fields["grants"], after.Grants)...)
}

// changedGrants lists the grants of a text that are not as they are stored, since only their ids are read.
func changedGrants(list jsontext.Value, kept []policy.Grant) (mistakes mistake.List) {
	stored := map[string]jsontext.Value{}
	for _, grant := range kept {
		stored[grant.ApprovalID], _ = json.Marshal(grant) // It was read from JSON.
	}
	var written []jsontext.Value
	_ = json.Unmarshal(list, &written) // The text may have no grants.
	for i, text := range written {
		var grant policy.Grant
		if json.Unmarshal(text, &grant) != nil || !wire.SameJSON(text, stored[grant.ApprovalID]) {
			mistakes.Add(fmt.Sprintf("grants[%d]", i),
				"can be kept or removed, but only an approval makes or changes one")
		}
	}
	return mistakes
}
