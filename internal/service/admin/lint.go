package admin

import (
	"context"
	"time"

	"pdp/internal/audit"
	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/config/bundle"
	"pdp/internal/config/hookdef"
	"pdp/internal/config/lint"
	"pdp/internal/policy"
)

const (
	// recentUse is how far back the audit log says what is in use.
	recentUse = 30 * 24 * time.Hour
	// warnTimeout bounds the linting of one write, and lintTimeout that of everything.
	warnTimeout, lintTimeout = 3 * time.Second, 30 * time.Second
)

// Lint checks all that Documents returns.
func (s *Service) Lint(ctx context.Context, caller auth.Caller) (page Page[lint.Finding], _ error) {
	documents, err := s.Documents(ctx, caller)
	if err != nil {
		return page, err
	}
	ctx, cancel := context.WithTimeout(ctx, lintTimeout)
	defer cancel()
	page.Value, err = bundle.Bundle(documents.Value).Lint(ctx, s.linter(ctx))
	return page, err
}

// LintHook checks one hook under the policy in force.
func (s *Service) LintHook(ctx context.Context, caller auth.Caller, h *hookdef.Hook) (found []lint.Finding, _ error) {
	if err := caller.Require(auth.Reader); err != nil {
		return nil, err
	}
	linter := s.linter(ctx)
	// A damaged document, which may be a hook's, must not keep anyone from the list of hooks.
	if view, status := s.Replica.View("", "", linter.Now); status.Err == nil {
		linter.View = view.View
		found = linter.Hooks(hookdef.Set{h})
	}
	return found, nil
}

func (s *Service) linter(ctx context.Context) lint.Linter {
	now := s.Now()
	used := func(field, value string) bool {
		recent := audit.Query{Equal: map[string]string{field: value}, Since: now.Add(-recentUse)}
		for _, err := range audit.Find(ctx, s.Store, recent) {
			return err == nil
		}
		return false
	}
	return lint.Linter{Engine: s.Engine, Now: now, HooksUnavailable: s.HooksUnavailable, Usage: lint.Usage{
		Tool:       func(name string) bool { return used("toolName", name) },
		Autonomous: func() bool { return used("runMode", policy.Autonomous.String()) },
	}}
}

// lintWrite returns lint's findings on a document that has just been written, as warnings.
func (s *Service) lintWrite(ctx context.Context, d config.Document, dryRun bool) (warnings []string) {
	ctx, cancel := context.WithTimeout(ctx, warnTimeout)
	defer cancel()
	linter := s.linter(ctx)
	view, status := s.Replica.View("", "", linter.Now)
	if status.Err != nil {
		return nil
	}
	linter.View, linter.MaxWork = view.View, policy.MaxWork/2
	linter.ViewHasChecked = !dryRun && status.Revision == d.Version.Revision
	findings, _ := d.Lint(ctx, linter) // The write has checked the document.
	for _, f := range findings {
		warnings = append(warnings, f.String())
	}
	return warnings
}
