package admin

import (
	"context"
	"time"

	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/config/document"
	"pdp/internal/policy"
	"pdp/internal/policy/azure"
)

// Locks are the stored Azure resource locks.
type Locks struct {
	Value []azure.Lock `json:"value"`
}

// Settings returns the enforcement settings.
func (s *Service) Settings(ctx context.Context, caller auth.Caller) (result Result[policy.Settings], err error) {
	if err = caller.Require(auth.Reader); err == nil {
		result.Document = policy.DefaultSettings()
		result.Version, err = s.load(ctx, caller, config.Key{Kind: config.KindEnforcement}, &result.Document)
	}
	return result, err
}

// PutSettings changes the enforcement settings that body names.
func (s *Service) PutSettings(ctx context.Context, caller auth.Caller, body []byte, options Options) (result Result[policy.Settings], _ error) {
	if err := caller.Require(auth.Admin); err != nil {
		return result, err
	}
	parsed, err := document.Parse(body)
	if err != nil {
		return result, err
	}
	result.Version, err = s.update(ctx, caller, config.Key{Kind: config.KindEnforcement}, options, func(d *config.Document) error {
		result.Document, result.Warnings = decodeOr(d, policy.DefaultSettings())
		if err := document.ApplySettings(parsed, &result.Document); err != nil {
			return err
		}
		return encode(d, result.Document, time.Time{})
	})
	return result, err
}

// DeleteSettings brings back the default settings.
func (s *Service) DeleteSettings(ctx context.Context, caller auth.Caller, options Options) error {
	return s.reset(ctx, caller, config.Key{Kind: config.KindEnforcement}, options)
}

// Locks returns the resource locks.
func (s *Service) Locks(ctx context.Context, caller auth.Caller) (result Result[Locks], err error) {
	if err = caller.Require(auth.Reader); err == nil {
		result.Version, err = s.load(ctx, caller, config.Key{Kind: config.KindLocks}, &result.Document.Value)
	}
	return result, err
}

// PutLocks replaces the resource locks.
func (s *Service) PutLocks(ctx context.Context, caller auth.Caller, body []byte, options Options) (result Result[Locks], err error) {
	if err := caller.Require(auth.Admin); err != nil {
		return result, err
	}
	if result.Document.Value, err = document.ReadLocks(body); err != nil {
		return result, err
	}
	result.Version, err = s.update(ctx, caller, config.Key{Kind: config.KindLocks}, options, func(d *config.Document) error {
		return encode(d, result.Document.Value, time.Time{})
	})
	return result, err
}

// DeleteLocks forgets all resource locks.
func (s *Service) DeleteLocks(ctx context.Context, caller auth.Caller, options Options) error {
	return s.reset(ctx, caller, config.Key{Kind: config.KindLocks}, options)
}
