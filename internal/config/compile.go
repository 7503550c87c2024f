package config

import (
	"context"
	"errors"

	"pdp/internal/config/hookdef"
	"pdp/internal/config/lint"
	"pdp/internal/policy"
)

// Compile returns a document that exists in the form that a snapshot holds.
func (d Document) Compile(engine *policy.Engine) (any, error) {
	if compile := d.Kind.Spec().compile; compile != nil {
		return compile(engine, d)
	}
	return nil, errors.New("its kind is unknown to this release, and may restrict calls: upgrade pdp")
}

// Lint checks a document against the policy that the linter has.
func (d Document) Lint(ctx context.Context, linter lint.Linter) ([]lint.Finding, error) {
	if check := d.Kind.Spec().lint; check != nil {
		return check(ctx, linter, d)
	}
	return nil, nil
}

// decodeThen decodes a document as a T, and hands it on.
func decodeThen[T, R any](d Document, then func(T) (R, error)) (none R, _ error) {
	var stored T
	if err := d.Decode(&stored); err != nil {
		return none, err
	}
	return then(stored)
}

func compileWith[T, R any](compile func(T) (R, error)) func(*policy.Engine, Document) (any, error) {
	return func(_ *policy.Engine, d Document) (any, error) { return decodeThen(d, compile) }
}

func compileAsStored[T any](_ *policy.Engine, d Document) (any, error) {
	return decodeThen(d, func(stored T) (T, error) { return stored, nil })
}

// Rules are the compiled rules of one scope. Only a thread has grants.
type Rules struct {
	Set    *policy.RuleSet
	Grants []policy.Grant
}

func compileRules(engine *policy.Engine, d Document) (any, error) {
	return decodeThen(d, func(stored policy.Permissions) (Rules, error) {
		set, err := engine.Compile(policy.Scope(d.Kind), stored)
		return Rules{set, stored.Grants}, err
	})
}

func lintRules(ctx context.Context, linter lint.Linter, d Document) ([]lint.Finding, error) {
	return decodeThen(d, func(stored policy.Permissions) ([]lint.Finding, error) {
		return linter.Permissions(ctx, policy.Scope(d.Kind), stored), nil
	})
}

func compileSettings(_ *policy.Engine, d Document) (any, error) {
	settings := policy.DefaultSettings()
	return &settings, d.Decode(&settings)
}

func compileTool(_ *policy.Engine, d Document) (any, error) {
	return decodeThen(d, func(change policy.ToolChange) (policy.ToolChange, error) {
		_, err := policy.NewCatalog([]policy.ToolChange{change})
		return change, err
	})
}

// compileHook gives an empty set for a hook that is switched off.
func compileHook(definition hookdef.Definition) (hookdef.Set, error) {
	hook, err := definition.Compile()
	if err != nil || !definition.Properties.Enabled {
		return nil, err
	}
	return hookdef.Set{hook}, nil
}

func lintHooksWith[T any](
	compile func(T) (hookdef.Set, error),
) func(context.Context, lint.Linter, Document) ([]lint.Finding, error) {
	return func(_ context.Context, linter lint.Linter, d Document) ([]lint.Finding, error) {
		set, err := decodeThen(d, compile)
		return linter.Hooks(set), err
	}
}
