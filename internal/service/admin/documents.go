package admin

import (
	"context"
	"strings"

	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/config/hookdef"
	"pdp/internal/text/mistake"
)

// A Written is a document as a write has left it. After a dry run, its version is the stored one.
type Written struct {
	config.Document
	// Warnings tell of parts of the write that will not act as written.
	Warnings []string
}

// mayUse returns why a caller may not use a document as a role, or nil.
func mayUse(caller auth.Caller, role auth.Role, key config.Key) error {
	if err := caller.Require(role); err != nil || !key.Kind.Spec().Named {
		return err
	}
	return checkName(key.Name)
}

// MayWrite returns why a caller may not change a document, or nil.
func MayWrite(caller auth.Caller, key config.Key) error {
	spec := key.Kind.Spec()
	if spec.Governs == config.OneAgent && caller.Require(spec.Writer) == nil {
		if _, err := caller.Agent(key.Name); err != nil {
			return err
		}
	}
	return mayUse(caller, spec.Writer, key)
}

// trimmed drops the blanks around a tool's name, as the catalog does. Other names are exact.
func trimmed(key config.Key) config.Key {
	if key.Kind.Spec().IgnoresCase {
		key.Name = strings.TrimSpace(key.Name)
	}
	return key
}

// Get returns a document, with no body if there is none.
func (s *Service) Get(ctx context.Context, caller auth.Caller, key config.Key) (config.Document, error) {
	if err := mayUse(caller, key.Kind.Spec().Reader, key); err != nil {
		return config.Document{}, err
	}
	d, err := s.read(ctx, caller, trimmed(key).Folded())
	if err == nil {
		err = d.DropLapsed(s.Now())
	}
	return d, err
}

// List returns the documents of a kind by name, as config.Document.Show gives them.
func (s *Service) List(ctx context.Context, caller auth.Caller, kind config.Kind, paging Paging) (Page[any], error) {
	documents, err := s.list(ctx, caller, kind)
	if err != nil {
		return Page[any]{}, err
	}
	shown := map[string]any{}
	for _, d := range documents {
		if shown[d.Name], err = d.Show(); err != nil {
			return Page[any]{}, err
		}
	}
	return paginate(shown, paging)
}

// Put writes a document from a body.
func (s *Service) Put(
	ctx context.Context, caller auth.Caller, key config.Key, body []byte, options Options,
) (Written, error) {
	return s.edit(ctx, caller, key, body, options, readPut)
}

func readPut(reader config.Reader, key config.Key, body []byte) (config.Edit, error) {
	if key.Kind == config.KindTool && strings.Contains(key.Name, "*") {
		const advice = "a catalog entry is one tool, and has no wildcard: use a rule for a family of tools"
		return nil, mistake.List{{Place: "name", Message: advice}}
	}
	return reader.Read(key, body)
}

// Save is Put for an editor's text, which is the whole document: a list that it leaves out is emptied.
func (s *Service) Save(
	ctx context.Context, caller auth.Caller, key config.Key, text []byte, options Options,
) (Written, error) {
	return s.edit(ctx, caller, key, text, options, readWhole)
}

// Patch adds and removes single rules of a kind that holds rules.
func (s *Service) Patch(
	ctx context.Context, caller auth.Caller, key config.Key, body []byte, options Options,
) (Written, error) {
	return s.edit(ctx, caller, key, body, options, config.Reader.ReadPatch)
}

// edit authorises a write, reads its body, carries it out and lints the result.
func (s *Service) edit(
	ctx context.Context, caller auth.Caller, key config.Key, body []byte, options Options,
	read func(config.Reader, config.Key, []byte) (config.Edit, error),
) (Written, error) {
	if err := MayWrite(caller, key); err != nil {
		return Written{}, err
	}
	reader := s.reader()
	reader.Capped = !caller.Role.Includes(auth.Admin)
	reader.List = func(kind config.Kind) ([]config.Document, error) { return s.list(ctx, caller, kind) }
	edit, err := read(reader, trimmed(key), body)
	if err != nil {
		return Written{}, err
	}
	written, err := s.update(ctx, caller, trimmed(key).Folded(), options, func(d *config.Document) ([]string, error) {
		defer d.RemoveIfEmpty()
		return edit(d)
	})
	if err == nil {
		written.Warnings = append(written.Warnings, s.lintWrite(ctx, written.Document, options.DryRun)...)
	}
	return written, err
}

func (s *Service) reader() config.Reader {
	// Parsing has a time limit of its own.
	parse := func(h *hookdef.Hook) (string, error) { return s.HookSyntax(context.Background(), h) }
	return config.Reader{Engine: s.Engine, Now: s.Now(), Unavailable: s.HooksUnavailable, SyntaxMistake: parse}
}

// Delete removes a document, which brings back its kind's defaults. If there are none, the document must exist.
func (s *Service) Delete(ctx context.Context, caller auth.Caller, key config.Key, options Options) error {
	if err := MayWrite(caller, key); err != nil {
		return err
	}
	_, err := s.update(ctx, caller, trimmed(key).Folded(), options, func(d *config.Document) (_ []string, err error) {
		if d.Body == nil {
			_, err = d.Show() // This fails for an absent document whose kind has no defaults.
		}
		d.Remove()
		return nil, err
	})
	return err
}
