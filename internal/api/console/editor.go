package console

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"pdp/internal/config"
	"pdp/internal/config/lint"
	"pdp/internal/service/admin"
)

// An editor is a document's text, and what checking it has shown.
type editor struct {
	Key config.Key
	// Version is the one that the text started from.
	Text, Version string
	Exists        bool
	MayWrite      bool
	Draft         *admin.Draft
	// Overtaken says that someone else has saved since the text was opened.
	Overtaken bool
	// Latest is the stored version, if the page was first opened at another.
	Latest string
	// Unsaved says that the text is not the stored one, so that leaving the page would lose it.
	Unsaved bool

	// offered, if set, is what the editor opens with in place of the stored text.
	offered []byte
}

var errOvertaken = fmt.Errorf("%w. Nothing was saved, and your text is still here", admin.ErrChanged)

// Digest ties a check to the text that it was made of.
func (e *editor) Digest() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(e.Version+e.Text))) }

// Address is that of the editor, with the stored text.
func (e *editor) Address() string {
	if e.Key.Kind == config.KindHook {
		return link("/hook", "name", e.Key.Name)
	}
	return link("/policy", "scope", string(e.Key.Kind), "name", e.Key.Name)
}

// load fills the editor from the form if one was sent, or else from the store, and checks the text.
//
// The version is part of the page's address. After Back, a browser fetches the page anew and puts the old typing into
// it, so a version that came with the page would not be the one that the text started from.
func (v *visit) load(e *editor, p *page, blank string) error {
	stored, err := v.Admin.Stored(v.Context(), v.caller, e.Key)
	e.Text, e.Version = v.text("text"), v.field("version")
	e.Exists = stored.Body != nil
	version := stored.Version.String()
	if err != nil {
		return err
	}
	if v.Method == http.MethodGet && e.Version == "" {
		query := v.URL.Query()
		query.Set("version", version)
		p.redirect = (&url.URL{Path: v.URL.Path, RawQuery: query.Encode()}).String()
		return nil
	}
	typed := v.PostForm.Has("text")
	saved := blank
	if e.Exists {
		saved = v.Admin.YAML(stored)
	}
	if !typed {
		e.Text = cmp.Or(string(e.offered), saved)
		if e.Version != version {
			e.Latest = version
		}
		if err := v.addDraft(e, p); err != nil {
			return err
		}
	}
	e.Unsaved = e.Text != saved
	if e.Draft, err = v.Admin.Draft(v.Context(), v.caller, e.Key, []byte(e.Text)); err != nil || !typed {
		return err
	}
	if e.Version != e.Draft.Document.Version {
		// The differences are now against the other person's version, so saving after reading them is a choice.
		e.Overtaken, e.Version = true, e.Draft.Document.Version
		return errOvertaken
	}
	return e.Draft.Lost.Err()
}

// save stores the text and leads back to the editor, or shows who came first.
func (v *visit) save(e *editor, p *page) error {
	written, failure := v.Admin.Save(v.Context(), v.caller, e.Key, []byte(e.Text), v.options())
	if errors.Is(failure, admin.ErrChanged) {
		return cmp.Or(v.load(e, p, ""), failure)
	} else if failure != nil {
		return failure
	}
	p.redirect, p.Done = e.Address(), "Saved."
	p.Warnings = slices.DeleteFunc(written.Warnings, func(warning string) bool {
		return slices.ContainsFunc(e.Draft.Findings, func(f lint.Finding) bool { return f.String() == warning })
	})
	return nil
}
