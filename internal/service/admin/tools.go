package admin

import (
	"cmp"
	"context"
	"strings"
	"time"

	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/policy"
)

// Catalog returns the built-in tools with the stored changes.
func (s *Service) Catalog(ctx context.Context, caller auth.Caller) (*policy.Catalog, error) {
	documents, err := s.list(ctx, caller, config.KindTool)
	if err != nil {
		return nil, err
	}
	return config.Catalog(documents...)
}

// Tools lists the catalog by name.
func (s *Service) Tools(ctx context.Context, caller auth.Caller, paging Paging) (Page[policy.Tool], error) {
	catalog, err := s.Catalog(ctx, caller)
	if err != nil {
		return Page[policy.Tool]{}, err
	}
	tools := map[string]policy.Tool{}
	for _, tool := range catalog.Tools() {
		tools[strings.ToLower(tool.Name)] = tool
	}
	return paginate(tools, paging)
}

// SwitchTools turns tools of the catalog on or off, all or none.
func (s *Service) SwitchTools(
	ctx context.Context, caller auth.Caller, names []string, enabled bool, options Options,
) error {
	if err := caller.Require(auth.Admin); err != nil {
		return err
	}
	//nolint:unparam // An edit may warn, and this one has no cause to.
	flip := func(d *config.Document) ([]string, error) {
		tool, err := d.Tool()
		change := policy.ToolChange{Name: tool.Name}
		if err := cmp.Or(err, d.Decode(&change)); err != nil {
			return nil, err
		}
		change.Enabled = &enabled
		return nil, d.Encode(change, time.Time{})
	}
	return s.write(ctx, caller, options, func(ctx context.Context, w *writer) error {
		for _, name := range names {
			if err := checkName(name); err != nil {
				return err
			}
			key := trimmed(config.Key{Kind: config.KindTool, Name: name}).Folded()
			if _, err := w.change(ctx, key, flip); err != nil {
				return err
			}
		}
		return nil
	})
}
