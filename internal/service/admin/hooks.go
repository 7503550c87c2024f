package admin

import (
	"context"
	"fmt"
	"slices"
	"time"

	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/config/document"
	"pdp/internal/config/hookdef"
)

// Hooks lists the agent-level hooks by name.
func (s *Service) Hooks(ctx context.Context, caller auth.Caller, paging Paging) (Page[hookdef.Definition], error) {
	return listNamed(ctx, s, caller, config.KindHook, paging, func(d hookdef.Definition) string { return d.Name })
}

// Hook returns an agent-level hook.
func (s *Service) Hook(ctx context.Context, caller auth.Caller, name string) (Result[hookdef.Definition], error) {
	return getNamed[hookdef.Definition](ctx, s, caller, config.Key{Kind: config.KindHook, Name: name})
}

// PutHook creates or replaces an agent-level hook.
func (s *Service) PutHook(ctx context.Context, caller auth.Caller, name string, body []byte, options Options) (Result[hookdef.Definition], error) {
	reader := document.HookReader{Name: name, Unavailable: s.HooksUnavailable}
	result, err := putNamed(ctx, s, caller, config.Key{Kind: config.KindHook, Name: name}, options,
		func() (hookdef.Definition, error) { return reader.ReadHook(body) })
	result.Warnings = slices.Concat(reader.Warnings, result.Warnings)
	return result, err
}

// DeleteHook removes an agent-level hook.
func (s *Service) DeleteHook(ctx context.Context, caller auth.Caller, name string, options Options) error {
	return s.deleteNamed(ctx, caller, config.Key{Kind: config.KindHook, Name: name}, options)
}

// Agents lists the custom agents by name.
func (s *Service) Agents(ctx context.Context, caller auth.Caller, paging Paging) (Page[hookdef.Agent], error) {
	return listNamed(ctx, s, caller, config.KindCustomAgent, paging, func(a hookdef.Agent) string { return a.Name })
}

// Agent returns a custom agent.
func (s *Service) Agent(ctx context.Context, caller auth.Caller, name string) (Result[hookdef.Agent], error) {
	return getNamed[hookdef.Agent](ctx, s, caller, config.Key{Kind: config.KindCustomAgent, Name: name})
}

// PutAgent creates or replaces a custom agent with its hooks.
func (s *Service) PutAgent(ctx context.Context, caller auth.Caller, name string, body []byte, options Options) (Result[hookdef.Agent], error) {
	reader := document.HookReader{Name: name, Unavailable: s.HooksUnavailable}
	result, err := putNamed(ctx, s, caller, config.Key{Kind: config.KindCustomAgent, Name: name}, options,
		func() (hookdef.Agent, error) { return reader.ReadAgent(body) })
	result.Warnings = slices.Concat(reader.Warnings, result.Warnings)
	return result, err
}

// DeleteAgent removes a custom agent and its hooks, but not its allows.
func (s *Service) DeleteAgent(ctx context.Context, caller auth.Caller, name string, options Options) error {
	return s.deleteNamed(ctx, caller, config.Key{Kind: config.KindCustomAgent, Name: name}, options)
}

// ActiveHooks returns the on-demand hooks that are switched on in a thread.
func (s *Service) ActiveHooks(ctx context.Context, caller auth.Caller, thread string) (result Result[hookdef.Active], err error) {
	if err = admit(caller, auth.Reader, thread); err == nil {
		result.Version, err = s.load(ctx, caller, config.Key{Kind: config.KindThreadHooks, Name: thread}, &result.Document)
	}
	return result, err
}

// PutActiveHooks replaces the on-demand hooks that are switched on in a thread.
func (s *Service) PutActiveHooks(ctx context.Context, caller auth.Caller, thread string, body []byte, options Options) (Result[hookdef.Active], error) {
	return putNamed(ctx, s, caller, config.Key{Kind: config.KindThreadHooks, Name: thread}, options, func() (hookdef.Active, error) {
		documents, err := s.list(ctx, caller, config.KindHook)
		if err != nil {
			return hookdef.Active{}, err
		}
		exists := map[string]bool{}
		for _, d := range documents {
			exists[d.Name] = true
		}
		return document.ReadActiveHooks(body, func(name string) bool { return exists[name] })
	})
}

// DeleteActiveHooks switches off a thread's on-demand hooks.
func (s *Service) DeleteActiveHooks(ctx context.Context, caller auth.Caller, thread string, options Options) error {
	if err := admit(caller, auth.Admin, thread); err != nil {
		return err
	}
	return s.reset(ctx, caller, config.Key{Kind: config.KindThreadHooks, Name: thread}, options)
}

func admit(caller auth.Caller, role auth.Role, name string) error {
	if err := caller.Require(role); err != nil {
		return err
	}
	return checkName(name)
}

// The functions below serve documents that readers may see and only admins change.

func listNamed[T any](ctx context.Context, s *Service, caller auth.Caller, kind config.Kind, paging Paging, name func(T) string) (Page[T], error) {
	if err := caller.Require(auth.Reader); err != nil {
		return Page[T]{}, err
	}
	documents, err := s.list(ctx, caller, kind)
	items := make([]T, len(documents))
	for i := 0; i < len(documents) && err == nil; i++ {
		err = documents[i].Decode(&items[i])
	}
	if err != nil {
		return Page[T]{}, err
	}
	return paginate(items, paging, name)
}

func getNamed[T any](ctx context.Context, s *Service, caller auth.Caller, key config.Key) (result Result[T], _ error) {
	if err := admit(caller, auth.Reader, key.Name); err != nil {
		return result, err
	}
	d, err := s.read(ctx, caller, key)
	if err != nil {
		return result, err
	}
	if d.Body == nil {
		return result, notFound(key)
	}
	result.Version = d.Version.String()
	return result, d.Decode(&result.Document)
}

func putNamed[T any](ctx context.Context, s *Service, caller auth.Caller, key config.Key, options Options, read func() (T, error)) (result Result[T], err error) {
	if err = admit(caller, auth.Admin, key.Name); err != nil {
		return result, err
	}
	if result.Document, err = read(); err != nil {
		return result, err
	}
	result.Version, err = s.update(ctx, caller, key, options, func(d *config.Document) error { return encode(d, result.Document, time.Time{}) })
	if err == nil {
		warn(ctx, s, key, &result)
	}
	return result, err
}

func (s *Service) deleteNamed(ctx context.Context, caller auth.Caller, key config.Key, options Options) error {
	if err := admit(caller, auth.Admin, key.Name); err != nil {
		return err
	}
	_, err := s.update(ctx, caller, key, options, func(d *config.Document) error {
		if d.Body == nil {
			return notFound(key)
		}
		return remove(d)
	})
	return err
}

func notFound(key config.Key) error { return fmt.Errorf("%w: there is no %s", ErrNotFound, key) }
