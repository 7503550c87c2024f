package admin

import (
	"context"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"pdp/internal/config"
	"pdp/internal/config/bundle"
	"pdp/internal/config/document"
	"pdp/internal/policy"
	"pdp/internal/service/approval"
	"pdp/internal/text/mistake"
)

// A thread's document holds its grants beside its allows. Only remember adds one.
// Every other write can keep a grant as it is stored, or take it back.

// remember adds a grant to its thread.
func (s *Service) remember(grant policy.Grant) edit {
	return func(d *config.Document) error {
		var next policy.Permissions
		if err := d.Decode(&next); err != nil {
			return err
		}
		dropLapsed(&next, s.Now())
		if next.Grants = append(next.Grants, grant); len(next.Grants) > policy.MaxPatterns {
			return mistake.List{{Place: "rememberFor", Message: "the thread has too many grants: approve this call once"}}
		}
		return encodeRules(d, &next)
	}
}

// dropLapsed removes what has ended in a document that the rest keeps alive.
func dropLapsed(p *policy.Permissions, now time.Time) {
	if !p.ExpiresAt.IsZero() && !now.Before(p.ExpiresAt) {
		p.Allow, p.ExpiresAt = nil, time.Time{}
	}
	p.Grants = slices.DeleteFunc(p.Grants, func(g policy.Grant) bool { return g.Expired(now) })
}

// encodeRules stores a scope until the last of its allows and grants ends.
func encodeRules(d *config.Document, p *policy.Permissions) error {
	forever := func(r policy.Rule) bool { return r.ExpiresAt.IsZero() }
	if len(p.Grants) == 0 || p.ExpiresAt.IsZero() && slices.ContainsFunc(p.Allow, forever) {
		return encode(d, p, p.ExpiresAt)
	}
	ends := []time.Time{p.ExpiresAt}
	for _, rule := range p.Allow {
		ends = append(ends, rule.ExpiresAt)
	}
	for _, grant := range p.Grants {
		ends = append(ends, grant.ExpiresAt)
	}
	return encode(d, p, slices.MaxFunc(ends, time.Time.Compare))
}

// splitGrants lets a thread be sent back as it was read. It returns the body
// without its grants, and their approvals' ids; nothing else in them is read.
func splitGrants(body []byte) (rest []byte, ids []string) {
	// Where the body stays as it is, the reader of rules says what is wrong with it, if anything.
	root, err := document.Parse(body)
	if err != nil {
		return body, nil
	}
	fields := root.RawObject()
	var named []struct {
		ApprovalID string `json:"approvalId"`
	}
	if root.Err() != nil || json.Unmarshal(fields["grants"], &named) != nil {
		return body, nil
	}
	delete(fields, "grants")
	if rest, err = json.Marshal(fields); err != nil {
		return body, nil
	}
	for _, grant := range named {
		ids = append(ids, grant.ApprovalID)
	}
	return rest, ids
}

// keptGrants returns the stored grants that a body has named.
func keptGrants(stored config.Document, ids []string) []policy.Grant {
	return slices.DeleteFunc(grantsIn(stored), func(g policy.Grant) bool { return !slices.Contains(ids, g.ApprovalID) })
}

// readDraft returns a body as a PUT would store it.
func (s *Service) readDraft(stored bundle.Document, body []byte) (bundle.Document, error) {
	var named []string
	if stored.Kind == config.KindThread {
		body, named = splitGrants(body)
	}
	reader := bundle.Reader{Engine: s.Engine, Now: s.Now(), Unavailable: s.HooksUnavailable}
	next, _, err := reader.Read(stored.Key(), body)
	if err != nil || len(named) == 0 {
		return next, err
	}
	var rules policy.Permissions
	if err := json.Unmarshal(next.Body, &rules); err != nil {
		return next, err
	}
	rules.Grants = keptGrants(config.Document{Key: stored.Key(), Body: stored.Body}, named)
	next.Body, err = json.Marshal(rules)
	return next, err
}

// grantsIn returns a thread's grants. A damaged document has none, since it denies every call.
func grantsIn(d config.Document) []policy.Grant {
	var stored policy.Permissions
	if d.Kind != config.KindThread || d.Decode(&stored) != nil {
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

// withdrawApprovals ends the approval of each grant that a change has taken back.
func (w *writer) withdrawApprovals(ctx context.Context, before, after config.Document) error {
	kept := map[string]bool{}
	for _, grant := range grantsIn(after) {
		kept[grant.ApprovalID] = true
	}
	for _, grant := range grantsIn(before) {
		if kept[grant.ApprovalID] {
			continue
		}
		if err := approval.Withdraw(ctx, w.tx, grant); err != nil {
			return err
		}
	}
	return nil
}
