package console

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"pdp/internal/admin"
	"pdp/internal/bundle"
	"pdp/internal/lint"
	"pdp/internal/store"
)

// An editor is a document's text, and what checking it has shown.
type editor struct {
	Key store.Key
	// Version is the one that the text started from.
	Text, Version string
	Exists        bool
	MayWrite      bool
	Draft         *admin.Draft
	// Overtaken says that someone else has saved since the text was opened.
	Overtaken bool
}

var errOvertaken = fmt.Errorf("%w. Nothing was saved, and your text is still here", admin.ErrChanged)

// Digest ties a check to the text that it was made of.
func (e *editor) Digest() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(e.Version+e.Text))) }

// load fills the editor from the form if one was sent, or else from the store, and checks the text.
func (c *console) load(v *visit, e *editor, blank string) error {
	stored, err := c.Admin.Stored(v.Context(), v.caller, e.Key)
	e.Text, e.Version, e.Exists = v.text("text"), v.field("version"), stored.Body != nil
	if err != nil {
		return err
	}
	if !v.PostForm.Has("text") {
		if e.Text, e.Version = blank, stored.Version; e.Exists {
			e.Text = string(bundle.Reader{Engine: c.Admin.Engine}.YAML(stored))
		}
	}
	if e.Draft, err = c.Admin.Draft(v.Context(), v.caller, e.Key, []byte(e.Text)); err == nil && e.Version != e.Draft.Document.Version {
		// The differences are now against the other person's version, so saving after reading them is a choice.
		e.Overtaken, e.Version, err = true, e.Draft.Document.Version, errOvertaken
	}
	return err
}

// saved reloads the editor after a write.
func (c *console) saved(v *visit, e *editor, p *page, warnings []string, failure error) error {
	if failure == nil {
		v.PostForm.Del("text")
		p.Done = "Saved."
	} else if !errors.Is(failure, admin.ErrChanged) {
		return failure
	}
	err := c.load(v, e, "")
	if e.Draft != nil {
		p.Warnings = slices.DeleteFunc(warnings, func(warning string) bool {
			return slices.ContainsFunc(e.Draft.Findings, func(f lint.Finding) bool { return f.String() == warning })
		})
	}
	return cmp.Or(err, failure)
}
