package config

import (
	"context"
	"errors"

	"pdp/internal/config/hookdef"
	"pdp/internal/config/lint"
	"pdp/internal/policy"
)

// Compile returns the form in which a snapshot holds the document, which must exist.
func (d Document) Compile(engine *policy.Engine) (any, error) {
	if compile := d.Kind.Spec().compile; compile != nil {
		return compile(engine, d)
	}
	return nil, errors.New("its kind is unknown to this release, and may restrict calls: upgrade pdp")
}

// Lint checks a document against the policy that the linter has. Only rules and hooks have checks.
func (d Document) Lint(ctx context.Context, linter lint.Linter) (findings []lint.Finding, _ error) {
	if d.Kind.Spec().Governs == OneAgent && d.Body != nil {
		findings = lint.AgentName(d.Name)
	}
	if d.Kind.Spec().HoldsRules {
		var stored policy.Permissions
		if err := d.Decode(&stored); err != nil {
			return nil, err
		}
		return append(findings, linter.Permissions(ctx, policy.Scope(d.Kind), stored)...), nil
	}
	compiled, err := d.Compile(linter.Engine)
	hooks, _ := compiled.(hookdef.Set)
	return append(findings, linter.Hooks(hooks)...), err
}

// compileWith decodes a document as a T, and hands it to a function that needs no engine.
func compileWith[T, R any](compile func(T) (R, error)) func(*policy.Engine, Document) (any, error) {
	return func(_ *policy.Engine, d Document) (any, error) {
		var stored T
		if err := d.Decode(&stored); err != nil {
			return nil, err
		}
		return compile(stored)
	}
}

func asStored[T any](stored T) (T, error) { return stored, nil }

// Rules are the compiled rules of one scope. Only a thread has grants.
type Rules struct {
	Set    *policy.RuleSet
	Grants []policy.Grant
}

func compileRules(engine *policy.Engine, d Document) (any, error) {
	var stored policy.Permissions
	if err := d.Decode(&stored); err != nil {
		return nil, err
	}
	set, err := engine.Compile(policy.Scope(d.Kind), stored)
	return Rules{set, stored.Grants}, err
}

func compileSettings(_ *policy.Engine, d Document) (any, error) {
	settings := policy.DefaultSettings()
	return &settings, d.Decode(&settings)
}

// checkTool tries one change by itself, so that a bad one is blamed on its own document.
func checkTool(change policy.ToolChange) (policy.ToolChange, error) {
	_, err := policy.NewCatalog([]policy.ToolChange{change})
	return change, err
}

// compileHook gives an empty set for a hook that is switched off.
func compileHook(definition hookdef.Definition) (hookdef.Set, error) {
	hook, err := definition.Compile()
	if err != nil || !definition.Properties.Enabled {
		return nil, err
	}
	return hookdef.Set{hook}, nil
}
