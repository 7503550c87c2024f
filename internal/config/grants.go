package config

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"pdp/internal/config/document"
	"pdp/internal/policy"
	"pdp/internal/text/mistake"
)

// A thread's document holds its grants beside its allows. Only Remember adds one.
// Every other write can keep a grant as it is stored, or take it back.

// Remember returns the edit that adds a grant to its thread.
func Remember(grant policy.Grant, now time.Time) Edit {
	return func(d *Document) ([]string, error) {
		next, err := d.rulesInForce(now)
		if err != nil {
			return nil, err
		}
		next.Grants = append(next.Grants, grant)
		if len(next.Grants) > policy.MaxPatterns {
			return nil, mistake.List{{
				Place: "rememberFor", Message: "the thread has too many grants: approve this call once",
			}}
		}
		return nil, encodeRules(d, &next)
	}
}

// TakeBack returns the edit that removes the grant of an approval from its thread.
func TakeBack(approvalID string, now time.Time) Edit {
	return func(d *Document) ([]string, error) {
		next, err := d.rulesInForce(now)
		at := slices.IndexFunc(next.Grants, func(g policy.Grant) bool { return g.ApprovalID == approvalID })
		if err != nil || at < 0 {
			return nil, cmp.Or(err, fmt.Errorf("%w: this thread has no such grant in force", ErrNotFound))
		}
		next.Grants = slices.Delete(next.Grants, at, at+1)
		defer d.RemoveIfEmpty()
		return nil, encodeRules(d, &next)
	}
}

// DropLapsed removes a thread's expired allows and grants. They are still stored while a later grant lasts.
func (d *Document) DropLapsed(now time.Time) error {
	if len(d.Grants()) == 0 {
		return nil
	}
	rules, err := d.rulesInForce(now)
	return cmp.Or(err, encodeRules(d, &rules))
}

// splitGrants lets the reply to a GET of a thread be sent back in a PUT. It returns the body without its
// "grants", and their approval ids. Nothing else in a grant is read, so a body cannot forge one.
func splitGrants(body []byte) (rest []byte, ids []string) {
	fields := document.TopFields(body)
	var named []struct {
		ApprovalID string `json:"approvalId"`
	}
	// A body with no grants, or with malformed ones, goes on whole: the reader of rules reports any mistake.
	if json.Unmarshal(fields["grants"], &named) != nil {
		return body, nil
	}
	delete(fields, "grants")
	rest, err := json.Marshal(fields)
	if err != nil {
		return body, nil
	}
	for _, grant := range named {
		ids = append(ids, grant.ApprovalID)
	}
	return rest, ids
}

// Grants returns a thread's grants. A damaged document has none, since it denies every call.
func (d Document) Grants() []policy.Grant {
	var stored policy.Permissions
	if d.Kind != KindThread || d.Decode(&stored) != nil {
		return nil
	}
	return stored.Grants
}

// removeGrants takes back the grants whose pattern a patch removes.
func removeGrants(p *policy.Permissions, patch *document.Patch) {
	removed := map[string]bool{}
	for _, rule := range patch.Remove.Allow {
		removed[rule.Pattern] = true
	}
	p.Grants = slices.DeleteFunc(p.Grants, func(g policy.Grant) bool {
		if removed[g.Pattern] {
			// The patch now has a rule to remove, and so does not warn that there is none.
			p.Allow = append(p.Allow, policy.Rule{Pattern: g.Pattern})
		}
		return removed[g.Pattern]
	})
}
