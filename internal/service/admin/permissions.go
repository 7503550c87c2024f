package admin

import (
	"context"
	"fmt"
	"slices"
	"time"

	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/config/document"
	"pdp/internal/policy"
	"pdp/internal/text/mistake"
)

// threadCap is the longest that a thread allow lasts unless an admin wrote it.
const threadCap = 24 * time.Hour

// A Target is one set of rules. The global scope has no name.
type Target struct {
	Scope policy.Scope
	Name  string
}

// key finds the target's document, if the caller may read it or, with write set, change it.
func (t Target) key(caller auth.Caller, write bool) (config.Key, error) {
	key, role := config.Key{Kind: config.KindGlobal}, auth.Admin
	switch t.Scope {
	case policy.ScopeAgent:
		key, role = config.Key{Kind: config.KindAgent, Name: t.Name}, auth.Author
	case policy.ScopeThread:
		key, role = config.Key{Kind: config.KindThread, Name: t.Name}, auth.User
	case policy.ScopeGlobal:
	}
	if !write {
		role = auth.Reader
	}
	if err := caller.Require(role); err != nil || key.Kind == config.KindGlobal {
		return key, err
	}
	if write && key.Kind == config.KindAgent {
		if _, err := caller.Agent(t.Name); err != nil {
			return key, err
		}
	}
	return key, checkName(t.Name)
}

// Writable returns why the caller may not change the target's rules, or nil.
func (t Target) Writable(caller auth.Caller) error {
	_, err := t.key(caller, true)
	return err
}

// capped reports whether the caller's allows for this target are limited in reach and time.
func (t Target) capped(caller auth.Caller) bool {
	return t.Scope == policy.ScopeThread && !caller.Role.Includes(auth.Admin)
}

func (s *Service) ruleReader(caller auth.Caller, target Target) document.RuleReader {
	return document.RuleReader{Engine: s.Engine, Scope: target.Scope, Now: s.Now(), NamedToolsOnly: target.capped(caller)}
}

// Permissions returns the rules of a scope; one never written has none.
func (s *Service) Permissions(ctx context.Context, caller auth.Caller, target Target) (result Result[policy.Permissions], _ error) {
	key, err := target.key(caller, false)
	if err == nil {
		result.Version, err = s.load(ctx, caller, key, &result.Document)
	}
	dropLapsed(&result.Document, s.Now())
	return result, err
}

// PutPermissions replaces the rules of a scope. A global document that leaves
// out the confirm list keeps the stored one. A thread keeps only the grants that the body names.
func (s *Service) PutPermissions(ctx context.Context, caller auth.Caller, target Target, body []byte, options Options) (Result[policy.Permissions], error) {
	return s.putRules(ctx, caller, target, body, options, true)
}

// SavePermissions is PutPermissions for an editor's text, which keeps no list that it leaves out.
func (s *Service) SavePermissions(
	ctx context.Context, caller auth.Caller, target Target, text []byte, options Options,
) (Result[policy.Permissions], error) {
	return s.putRules(ctx, caller, target, wholeRules(text), options, false)
}

func (s *Service) putRules(
	ctx context.Context, caller auth.Caller, target Target, body []byte, options Options, keepConfirm bool,
) (result Result[policy.Permissions], _ error) {
	key, err := target.key(caller, true)
	if err != nil {
		return result, err
	}
	var namedGrants []string
	if target.Scope == policy.ScopeThread {
		body, namedGrants = splitGrants(body)
	}
	reader := s.ruleReader(caller, target)
	rules, err := reader.Read(body)
	if err != nil {
		return result, err
	}
	result.Document, result.Warnings = rules.Permissions, rules.Warnings
	if target.capped(caller) {
		result.Warnings = append(result.Warnings, capExpiry(&result.Document.ExpiresAt, reader.Now)...)
	}
	result.Version, err = s.update(ctx, caller, key, options, func(d *config.Document) error {
		if keepConfirm && target.Scope == policy.ScopeGlobal && !rules.HasConfirm {
			if err := s.keepConfirm(d, &result.Document); err != nil {
				return err
			}
		}
		result.Document.Grants = keptGrants(*d, namedGrants)
		return encodeRules(d, &result.Document)
	})
	if err == nil {
		warn(ctx, s, key, &result)
	}
	return result, err
}

func (s *Service) keepConfirm(d *config.Document, next *policy.Permissions) error {
	const advice = `the body leaves out "confirm", and the stored list cannot be kept: send it too, even if empty`
	var stored policy.Permissions
	if err := d.Decode(&stored); err != nil {
		return mistake.List{{Message: fmt.Sprintf("%s (%v)", advice, err)}}
	}
	if next.Confirm = stored.Confirm; len(next.Confirm) == 0 {
		return nil
	}
	if _, err := s.Engine.Compile(policy.ScopeGlobal, *next); err != nil {
		return mistake.List{{Message: fmt.Sprintf("%s (%v)", advice, err)}}
	}
	return nil
}

// PatchPermissions adds and removes single rules, losing no concurrent change.
func (s *Service) PatchPermissions(ctx context.Context, caller auth.Caller, target Target, body []byte, options Options) (result Result[policy.Permissions], _ error) {
	key, err := target.key(caller, true)
	if err != nil {
		return result, err
	}
	reader := s.ruleReader(caller, target)
	patch, err := reader.ReadPatch(body)
	if err != nil {
		return result, err
	}
	result.Version, err = s.update(ctx, caller, key, options, func(d *config.Document) error {
		next := &result.Document
		if err := d.Decode(next); err != nil {
			return err
		}
		dropLapsed(next, reader.Now)
		result.Warnings = patch.Add.Warnings
		if target.capped(caller) {
			result.Warnings = append(result.Warnings, capAdded(next, patch.Add.Allow, reader.Now)...)
		}
		removeGrants(next, &patch)
		result.Warnings = append(result.Warnings, patch.Apply(next, reader.Now)...)
		if target.Scope != policy.ScopeGlobal && len(next.Allow) == 0 {
			// An empty document's expiry would cut short what is added later.
			if next.ExpiresAt = (time.Time{}); len(next.Grants) == 0 {
				return remove(d)
			}
		}
		if _, err := s.Engine.Compile(target.Scope, *next); err != nil {
			return err
		}
		return encodeRules(d, next)
	})
	if err == nil {
		warn(ctx, s, key, &result)
	}
	return result, err
}

// DeletePermissions removes all the rules of a scope.
func (s *Service) DeletePermissions(ctx context.Context, caller auth.Caller, target Target, options Options) error {
	key, err := target.key(caller, true)
	if err == nil {
		_, err = s.update(ctx, caller, key, options, remove)
	}
	return err
}

// capExpiry brings an expiry within threadCap, and warns if a later one was asked for.
func capExpiry(expiresAt *time.Time, now time.Time) (warnings []string) {
	limit := now.Add(threadCap).UTC().Truncate(time.Millisecond)
	if expiresAt.After(limit) {
		warnings = []string{"only an admin may allow for more than 24 hours in a thread, so this ends at " + limit.Format(time.RFC3339)}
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
