package admin

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/config/bundle"
	"pdp/internal/text/mistake"
)

// Documents returns everything but tokens and threads, as stored.
func (s *Service) Documents(ctx context.Context, caller auth.Caller) (page Page[bundle.Document], _ error) {
	for _, kind := range bundle.Kinds() {
		documents, err := s.list(ctx, caller, kind)
		if err != nil {
			return page, err
		}
		for _, d := range documents {
			page.Value = append(page.Value, bundle.From(d))
		}
	}
	bundle.Bundle(page.Value).Sort()
	return page, nil
}

// DocumentsWithTexts is Documents with the authors' comments.
func (s *Service) DocumentsWithTexts(ctx context.Context, caller auth.Caller) (Page[bundle.Document], error) {
	page, err := s.Documents(ctx, caller)
	texts := map[config.Kind]map[string]string{}
	for i := 0; i < len(page.Value) && err == nil; i++ {
		d := &page.Value[i]
		if texts[d.Kind] == nil {
			texts[d.Kind], err = s.Store.Texts(ctx, d.Kind)
		}
		if d.Text = texts[d.Kind][d.Name]; d.Text != "" {
			d.Text = string(bundle.Reader{Engine: s.Engine}.YAML(*d))
		}
	}
	return page, err
}

// Applied is the result of Apply.
type Applied struct {
	Revision int64 `json:"revision"`
}

// Apply writes and deletes documents, all or none. Each must be at the version that it names.
func (s *Service) Apply(ctx context.Context, caller auth.Caller, body []byte, options Options) (Applied, error) {
	var result Applied
	if err := caller.Require(auth.Admin); err != nil {
		return result, err
	}
	var request Page[bundle.Document]
	if json.Unmarshal(body, &request, json.RejectUnknownMembers(true)) != nil {
		const form = `{"value": [{"kind", "name", "version", "document", "text"}]}`
		return result, mistake.List{{Message: "the body must be JSON of the form " + form}}
	}
	next, err := s.readAll(request.Value)
	if err != nil {
		return result, err
	}
	err = s.write(ctx, caller, options, func(ctx context.Context, w *writer) error {
		for i, d := range next {
			w.options.IfMatch, w.options.IfAbsent = nil, true
			if version := request.Value[i].Version; version != "" {
				w.options.IfMatch, w.options.IfAbsent = []string{version}, false
			}
			edit := overwrite(d)
			if d.Body != nil {
				edit = edit.KeepText([]byte(request.Value[i].Text))
			}
			if _, err := w.change(ctx, d.Key, edit); err != nil {
				return err
			}
		}
		result.Revision = w.tx.Revision()
		return nil
	})
	return result, err
}

func (s *Service) readAll(sent []bundle.Document) (documents []config.Document, _ error) {
	var mistakes mistake.List
	reader := bundle.Reader(s.reader())
	for i, d := range sent {
		var expiresAt time.Time
		err := checkKey(d.Key())
		if err == nil && len(d.Body) > 0 {
			d, expiresAt, err = reader.Read(d.Key(), d.Body)
		}
		if found, isList := errors.AsType[mistake.List](err); isList {
			for _, f := range found {
				place := strings.TrimSuffix(fmt.Sprintf("value[%d].document.%s", i, f.Place), ".")
				mistakes.Add(place, "in %.80s: %s", d.Key(), f.Message)
			}
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, config.Document{Key: d.Key(), Body: d.Body, ExpiresAt: expiresAt})
	}
	return documents, mistakes.Err()
}

func checkKey(key config.Key) error {
	spec := key.Kind.Spec()
	switch {
	case spec.Places == nil:
		return mistake.List{{Message: fmt.Sprintf("the kind must be one of %v", bundle.Kinds())}}
	case !spec.Named && key.Name != "":
		return mistake.List{{Message: "this kind has no name"}}
	case key.Kind == config.KindTool && (strings.Contains(key.Name, "*") || key.Name != strings.TrimSpace(key.Name)):
		return mistake.List{{Message: "a tool's name has no wildcard, and no blanks around it"}}
	case !spec.Named:
		return nil
	}
	return checkName(key.Name)
}
