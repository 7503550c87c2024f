package admin

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"pdp/internal/config"
	"pdp/internal/config/bundle"
	"pdp/internal/config/lint"
	"pdp/internal/policy"
)

// maxViewed is more documents than are open in editors at one time.
const maxViewed = 16

type digest = [sha256.Size]byte

// Viewed remembers the text and the lint findings of stored documents, which an editor would otherwise have worked
// out at each view. Both are filed under a digest of what they were made from, so a change needs no notice.
type Viewed struct {
	texts    *lru.Cache[digest, string]
	findings *lru.Cache[digest, *linted]
}

// NewViewed remembers nothing yet.
func NewViewed() *Viewed {
	// These fail only for a size below one.
	texts, _ := lru.New[digest, string](maxViewed)
	findings, _ := lru.New[digest, *linted](maxViewed)
	return &Viewed{texts, findings}
}

// YAML spells a document that Stored has returned, for an editor.
func (s *Service) YAML(stored config.Document) string {
	d := bundle.From(stored)
	key := digestOf(d.Key(), bundle.Bundle{d})
	text, found := s.Viewed.texts.Get(key)
	if !found {
		text = string(bundle.Reader{Engine: s.Engine}.YAML(d))
		s.Viewed.texts.Add(key, text)
	}
	return text
}

// linted is a document's findings, with all that they depend on beside the documents.
type linted struct {
	findings []lint.Finding
	at       time.Time
	// expiries are the only times at which findings change by themselves.
	expiries []time.Time
	// usage asks the audit log again what lint has asked it, and reports whether the answer is the same.
	usage []func(lint.Usage) bool
}

// lint is d.Lint for rules that are among all, of which the linter has the view.
func (v *Viewed) lint(
	ctx context.Context, linter lint.Linter, d config.Document, all bundle.Bundle,
) (_ []lint.Finding, err error) {
	key := digestOf(d.Key, all)
	if l, found := v.findings.Get(key); found && l.holdsFor(linter) {
		return slices.Clone(l.findings), nil
	}
	l := &linted{at: linter.Now, expiries: expiriesOf(d.Key, all)}
	linter.Usage = l.noting(linter.Usage)
	if l.findings, err = d.Lint(ctx, linter); err == nil && ctx.Err() == nil {
		v.findings.Add(key, l)
	}
	return slices.Clone(l.findings), err
}

func (l *linted) holdsFor(linter lint.Linter) bool {
	hasCrossed := func(expiry time.Time) bool { return l.at.Before(expiry) != linter.Now.Before(expiry) }
	differs := func(isSame func(lint.Usage) bool) bool { return !isSame(linter.Usage) }
	return !slices.ContainsFunc(l.expiries, hasCrossed) && !slices.ContainsFunc(l.usage, differs)
}

// noting returns a Usage that leaves its questions and answers in l.
func (l *linted) noting(usage lint.Usage) lint.Usage {
	note := func(ask func(lint.Usage) bool) bool {
		answer := ask(usage)
		l.usage = append(l.usage, func(later lint.Usage) bool { return ask(later) == answer })
		return answer
	}
	return lint.Usage{
		Tool:       func(name string) bool { return note(func(u lint.Usage) bool { return u.Tool(name) }) },
		Autonomous: func() bool { return note(func(u lint.Usage) bool { return u.Autonomous() }) },
	}
}

func digestOf(key config.Key, all bundle.Bundle) digest {
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%q %q", key.Kind, key.Name) // A hash takes every write.
	for _, d := range all {
		_, _ = fmt.Fprintf(hash, "%q %q %d %d %s%s", d.Kind, d.Name, len(d.Body), len(d.Text), []byte(d.Body), d.Text)
	}
	return digest(hash.Sum(nil))
}

// expiriesOf returns when the rules of a document end, and the global ones that it is checked against.
func expiriesOf(key config.Key, all bundle.Bundle) (expiries []time.Time) {
	for _, d := range all {
		if d.Key() != key && d.Kind != config.KindGlobal {
			continue
		}
		var rules policy.Permissions
		_ = config.Document{Key: d.Key(), Body: d.Body}.Decode(&rules) // They have compiled.
		expiries = append(expiries, rules.ExpiresAt)
		for _, rule := range slices.Concat(rules.Allow, rules.Ask, rules.Confirm, rules.Deny) {
			expiries = append(expiries, rule.ExpiresAt)
		}
	}
	return slices.DeleteFunc(expiries, time.Time.IsZero)
}
