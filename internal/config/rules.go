package config

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"pdp/internal/config/document"
	"pdp/internal/policy"
	"pdp/internal/text/mistake"
)

// threadCap is the longest that a thread allow lasts unless an admin wrote it.
const threadCap = 24 * time.Hour

func (r Reader) ruleReader(kind Kind) document.RuleReader {
	capped := r.Capped && kind == KindThread
	return document.RuleReader{Engine: r.Engine, Scope: policy.Scope(kind), Now: r.Now, NamedToolsOnly: capped}
}

// readRules replaces the rules of a scope. Global rules that leave out the confirm list keep the stored one.
// A thread keeps only the grants that the body names.
func (r Reader) readRules(key Key, body []byte) (Edit, error) {
	var named []string
	rest := body
	if key.Kind == KindThread {
		rest, named = splitGrants(body)
	}
	reader := r.ruleReader(key.Kind)
	rules, err := reader.Read(rest)
	if mistakes, found := errors.AsType[mistake.List](err); found && !bytes.Equal(rest, body) {
		err = document.Parse(body).Relocate(mistakes)
	}
	if reader.NamedToolsOnly {
		rules.Warnings = append(rules.Warnings, capExpiry(&rules.ExpiresAt, r.Now)...)
	}
	return func(d *Document) ([]string, error) {
		next := rules.Permissions
		if key.Kind == KindGlobal && !rules.HasConfirm && !r.Whole {
			if err := r.keepConfirm(*d, &next); err != nil {
				return nil, mistake.List{{Message: fmt.Sprintf(`the body leaves out "confirm", `+
					`and the stored list cannot be kept: send it too, even if empty (%v)`, err)}}
			}
		}
		unnamed := func(g policy.Grant) bool { return !slices.Contains(named, g.ApprovalID) }
		next.Grants = slices.DeleteFunc(d.Grants(), unnamed)
		return rules.Warnings, encodeRules(d, &next)
	}, err
}

// keepConfirm copies the stored confirm list into the next rules. Azure's scripts know no such list,
// and must not wipe it.
func (r Reader) keepConfirm(d Document, next *policy.Permissions) error {
	var stored policy.Permissions
	if err := d.Decode(&stored); err != nil || len(stored.Confirm) == 0 {
		return err
	}
	next.Confirm = stored.Confirm
	_, err := r.Engine.Compile(policy.ScopeGlobal, *next)
	return err
}

// ReadPatch is Read for a body that adds and removes single rules, and so loses no concurrent change.
func (r Reader) ReadPatch(key Key, body []byte) (Edit, error) {
	reader := r.ruleReader(key.Kind)
	patch, err := reader.ReadPatch(body)
	return func(d *Document) ([]string, error) {
		next, err := d.rulesInForce(r.Now)
		if err != nil {
			return nil, err
		}
		var warnings []string
		if reader.NamedToolsOnly {
			warnings = capAdded(&next, patch.Add.Allow, r.Now)
		}
		removeGrants(&next, &patch)
		warnings = append(warnings, patch.Apply(&next, r.Now)...)
		if key.Kind != KindGlobal && len(next.Allow) == 0 {
			// An empty document's expiry would cut short what is added later.
			next.ExpiresAt = time.Time{}
			if len(next.Grants) == 0 {
				d.Remove()
				return warnings, nil
			}
		}
		if _, err := r.Engine.Compile(reader.Scope, next); err != nil {
			return nil, err
		}
		return warnings, encodeRules(d, &next)
	}, err
}

// rulesInForce decodes a scope without the allows and grants that have ended.
func (d Document) rulesInForce(now time.Time) (p policy.Permissions, _ error) {
	err := d.Decode(&p)
	if !p.ExpiresAt.IsZero() && !now.Before(p.ExpiresAt) {
		p.Allow, p.ExpiresAt = nil, time.Time{}
	}
	p.Grants = slices.DeleteFunc(p.Grants, func(g policy.Grant) bool { return g.Expired(now) })
	return p, err
}

// encodeRules stores a scope until the last of its allows and grants ends.
func encodeRules(d *Document, p *policy.Permissions) error {
	hasNoExpiry := func(r policy.Rule) bool { return r.ExpiresAt.IsZero() }
	allowsForever := p.ExpiresAt.IsZero() && slices.ContainsFunc(p.Allow, hasNoExpiry)
	if len(p.Grants) == 0 || allowsForever {
		return d.Encode(p, p.ExpiresAt)
	}
	ends := []time.Time{p.ExpiresAt}
	for _, rule := range p.Allow {
		ends = append(ends, rule.ExpiresAt)
	}
	for _, grant := range p.Grants {
		ends = append(ends, grant.ExpiresAt)
	}
	return d.Encode(p, slices.MaxFunc(ends, time.Time.Compare))
}

// capExpiry brings an expiry within threadCap, and warns if a later one was asked for.
func capExpiry(expiresAt *time.Time, now time.Time) (warnings []string) {
	limit := now.Add(threadCap).UTC().Truncate(time.Millisecond)
	if expiresAt.After(limit) {
		warnings = []string{
			"only an admin may allow for more than 24 hours in a thread, so this ends at " + limit.Format(time.RFC3339),
		}
	}
	if expiresAt.IsZero() || expiresAt.After(limit) {
		*expiresAt = limit
	}
	return warnings
}

// capAdded limits the rules that a patch adds, without cutting short those that
// an admin has put in the same thread.
func capAdded(stored *policy.Permissions, added []policy.Rule, now time.Time) (warnings []string) {
	if len(stored.Allow) == 0 {
		capExpiry(&stored.ExpiresAt, now)
	}
	outlastsCap := stored.ExpiresAt.IsZero() || stored.ExpiresAt.After(now.Add(threadCap))
	for i := range added {
		if outlastsCap || !added[i].ExpiresAt.IsZero() {
			warnings = append(warnings, capExpiry(&added[i].ExpiresAt, now)...)
		}
	}
	return slices.Compact(warnings)
}
