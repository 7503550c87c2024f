package admin

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/config/document"
	"pdp/internal/policy"
	"pdp/internal/text/mistake"
)

// toolKey folds a name as the catalog does, so that any spelling is one document.
func toolKey(caller auth.Caller, role auth.Role, name string) (config.Key, error) {
	return config.Key{Kind: config.KindTool, Name: strings.ToLower(strings.TrimSpace(name))}, admit(caller, role, name)
}

// Catalog returns the built-in tools with the stored changes.
func (s *Service) Catalog(ctx context.Context, caller auth.Caller) (*policy.Catalog, error) {
	if err := caller.Require(auth.Reader); err != nil {
		return nil, err
	}
	documents, err := s.list(ctx, caller, config.KindTool)
	if err != nil {
		return nil, err
	}
	return catalogOf(documents...)
}

// Tools lists the catalog by name.
func (s *Service) Tools(ctx context.Context, caller auth.Caller, paging Paging) (Page[policy.Tool], error) {
	catalog, err := s.Catalog(ctx, caller)
	if err != nil {
		return Page[policy.Tool]{}, err
	}
	return paginate(catalog.Tools(), paging, func(tool policy.Tool) string { return strings.ToLower(tool.Name) })
}

// SwitchTools turns tools of the catalog on or off, all or none.
func (s *Service) SwitchTools(ctx context.Context, caller auth.Caller, names []string, enabled bool, options Options) error {
	if err := caller.Require(auth.Admin); err != nil {
		return err
	}
	return s.write(ctx, caller, options, func(ctx context.Context, w *writer) error {
		for _, name := range names {
			key, err := toolKey(caller, auth.Admin, name)
			if err == nil {
				_, err = w.change(ctx, key, func(d *config.Document) error {
					tool, err := toolOf(*d)
					change := policy.ToolChange{Name: tool.Name}
					if err := cmp.Or(err, d.Decode(&change)); err != nil {
						return err
					}
					change.Enabled = &enabled
					return encode(d, change, time.Time{})
				})
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Tool returns one entry of the catalog.
func (s *Service) Tool(ctx context.Context, caller auth.Caller, name string) (result Result[policy.Tool], _ error) {
	key, err := toolKey(caller, auth.Reader, name)
	if err != nil {
		return result, err
	}
	d, err := s.read(ctx, caller, key)
	if err != nil {
		return result, err
	}
	result.Version = d.Version.String()
	result.Document, err = toolOf(d)
	return result, err
}

// PutTool adds a tool to the catalog, or changes the fields that body names.
func (s *Service) PutTool(ctx context.Context, caller auth.Caller, name string, body []byte, options Options) (result Result[policy.Tool], _ error) {
	key, err := toolKey(caller, auth.Admin, name)
	if err != nil {
		return result, err
	}
	if strings.Contains(name, "*") {
		return result, mistake.List{{Place: "name", Message: "a catalog entry is one tool, and has no wildcard: use a rule for a family of tools"}}
	}
	parsed, err := document.Parse(body)
	if err != nil {
		return result, err
	}
	result.Version, err = s.update(ctx, caller, key, options, func(d *config.Document) (err error) {
		var change policy.ToolChange
		change, result.Warnings = decodeOr(d, policy.ToolChange{Name: strings.TrimSpace(name)})
		if result.Document, err = document.ApplyTool(parsed, &change); err != nil {
			return err
		}
		return encode(d, change, time.Time{})
	})
	return result, err
}

// DeleteTool removes an added tool, or undoes the changes to a built-in one.
func (s *Service) DeleteTool(ctx context.Context, caller auth.Caller, name string, options Options) error {
	key, err := toolKey(caller, auth.Admin, name)
	if err != nil {
		return err
	}
	_, err = s.update(ctx, caller, key, options, func(d *config.Document) error {
		if d.Body != nil {
			return remove(d)
		}
		_, err := toolOf(*d)
		return err
	})
	return err
}

func toolOf(d config.Document) (policy.Tool, error) {
	catalog, err := catalogOf(d)
	if err != nil {
		return policy.Tool{}, err
	}
	tool, listed := catalog.Lookup(d.Name)
	if !listed {
		return policy.Tool{}, fmt.Errorf("%w: the catalog has no tool %q", ErrNotFound, d.Name)
	}
	return tool, nil
}

func catalogOf(documents ...config.Document) (*policy.Catalog, error) {
	var changes []policy.ToolChange
	for _, d := range documents {
		if d.Body == nil {
			continue
		}
		var change policy.ToolChange
		if err := d.Decode(&change); err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	catalog, err := policy.NewCatalog(changes)
	if err != nil {
		return nil, &config.DamagedError{Key: config.Key{Kind: config.KindTool}, Cause: err}
	}
	return catalog, nil
}
