// Package bundle treats the documents that govern all threads as one set, which
// can be kept in a folder, compared with a service's, and checked.
package bundle

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/config"
	"pdp/internal/config/document"
	"pdp/internal/config/history"
	"pdp/internal/config/lint"
	"pdp/internal/config/snapshot"
	"pdp/internal/policy"
)

// Kinds lists the kinds of document in a bundle: those that have a place in a folder. Tokens and threads have none.
func Kinds() []config.Kind {
	kinds := slices.DeleteFunc(config.Kinds(), func(kind config.Kind) bool { return kind.Spec().Places == nil })
	slices.SortFunc(kinds, func(a, b config.Kind) int { return a.Spec().Order - b.Spec().Order })
	return kinds
}

// A Document is a stored document in the form that GET and POST of a whole bundle use.
type Document struct {
	Kind config.Kind `json:"kind"`
	Name string      `json:"name,omitzero"`
	// Body is empty for a deletion.
	Body jsontext.Value `json:"document,omitzero"`
	// Version is the stored document's, which a write expects to find unchanged. It is empty if there is none.
	Version string `json:"version,omitzero"`
	// Text is the document with its author's comments, if it has any. Only Body is enforced.
	Text string `json:"text,omitzero"`

	// File is where it was read from.
	File string `json:"-"`
	// source is the text that it was read from.
	source []byte
	// put is set for rules. Over uses it so that, as in a PUT, rules with no confirm list keep the stored one.
	put config.Edit
}

// Key identifies the document.
func (d Document) Key() config.Key { return config.Key{Kind: d.Kind, Name: d.Name} }

func (d Document) stored() config.Document { return config.Document{Key: d.Key(), Body: d.Body} }

// From returns a stored document as a bundle has it.
func From(d config.Document) Document {
	return Document{Kind: d.Kind, Name: d.Name, Body: d.Body, Version: d.Version.String(), Text: d.AuthorsText()}
}

// A Bundle has at most one document under a key.
type Bundle []Document

// Sort puts the documents in the order of Kinds, and then of their names.
func (b Bundle) Sort() {
	slices.SortFunc(b, func(x, y Document) int {
		return cmp.Or(x.Kind.Spec().Order-y.Kind.Spec().Order, strings.Compare(x.Name, y.Name))
	})
}

func (b Bundle) byKey() map[config.Key]Document {
	index := make(map[config.Key]Document, len(b))
	for _, d := range b {
		index[d.Key()] = d
	}
	return index
}

// A Reader reads documents as a PUT does where nothing is stored, so a field that is left out has its default.
type Reader config.Reader

// Read returns a body in its stored form, and when it expires. A mistake.List says what is wrong with it.
func (r Reader) Read(key config.Key, body []byte) (_ Document, expiresAt time.Time, _ error) {
	spec, next := key.Kind.Spec(), config.Document{Key: key.Folded()}
	edit, err := config.Reader(r).Read(spelledIn(body, key), body)
	if err == nil {
		_, err = edit(&next)
	}
	d := Document{Kind: next.Kind, Name: next.Name, Body: next.Body, Text: next.AuthorsText(), source: body}
	if spec.HoldsRules {
		d.put = edit
	}
	return d, next.ExpiresAt, err
}

// spelledIn returns a key as a body spells it: the file tools/deploy.yaml may call its tool "Deploy".
func spelledIn(body []byte, key config.Key) config.Key {
	if key.Kind.Spec().IgnoresCase {
		if own := document.NameIn(body); strings.EqualFold(own, key.Name) {
			key.Name = own
		}
	}
	return key
}

// Over returns what a service would have after the bundle is applied to it.
func (b Bundle) Over(stored Bundle) (Bundle, error) {
	merged := stored.byKey()
	for _, d := range b {
		old := merged[d.Key()]
		d.Version = old.Version
		if d.put != nil {
			next := old.stored()
			if _, err := d.put(&next); err != nil {
				return nil, err
			}
			d.Body = next.Body
		}
		merged[d.Key()] = d
	}
	result := Bundle(slices.Collect(maps.Values(merged)))
	result.Sort()
	return result, nil
}

// A Difference is how one document would change.
type Difference struct {
	Kind config.Kind `json:"kind"`
	Name string      `json:"name,omitzero"`
	// Action is create, update or delete.
	Action  string           `json:"action"`
	Changes []history.Change `json:"changes"`
}

// Plan returns the writes that give a service the bundle, and what they change.
// Only with prune does it delete what the bundle lacks.
func (b Bundle) Plan(stored Bundle, prune bool) (writes Bundle, differences []Difference, _ error) {
	merged, err := b.Over(stored)
	before, wanted := stored.byKey(), b.byKey()
	for _, d := range merged {
		old, existed := before[d.Key()]
		action := "create"
		if existed {
			action = "update"
		}
		if _, kept := wanted[d.Key()]; !kept && prune {
			action, d.Body, d.Text = "delete", nil, ""
		}
		changes := history.Diff(old.Body, d.Body)
		if len(changes) == 0 {
			changes = append(changes, history.DiffComments(old.Text, d.Text)...)
		}
		if len(changes) > 0 || action != "update" {
			writes = append(writes, d)
			differences = append(differences, Difference{d.Kind, d.Name, action, changes})
		}
	}
	return writes, differences, err
}

// Compile makes the bundle ready to judge calls.
func (b Bundle) Compile(engine *policy.Engine, now time.Time) (*snapshot.Static, error) {
	documents := make([]config.Document, len(b))
	for i, d := range b {
		documents[i] = d.stored()
	}
	return snapshot.Compile(engine, now, documents...)
}

// Lint checks every document against the others. The linter needs no View.
func (b Bundle) Lint(ctx context.Context, linter lint.Linter) ([]lint.Finding, error) {
	compiled, err := b.Compile(linter.Engine, linter.Now)
	if err != nil {
		return nil, err
	}
	linter.View, linter.ViewHasChecked = compiled.View("", "").View, true
	findings := []lint.Finding{}
	for _, d := range b {
		found, err := d.stored().Lint(ctx, linter)
		if err != nil {
			return nil, err
		}
		lint.Locate(found, d.source)
		for _, f := range found {
			f.Document = cmp.Or(d.File, d.Key().String())
			findings = append(findings, f)
		}
	}
	return findings, nil
}
