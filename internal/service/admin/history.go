package admin

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/config/history"
	"pdp/internal/config/snapshot"
	"pdp/internal/store"
	"pdp/internal/text/mistake"
)

// A Revision is one change of a document: who made it, and the difference.
type Revision struct {
	Revision int64            `json:"revision"`
	Time     time.Time        `json:"time"`
	Author   string           `json:"author"`
	Kind     config.Kind      `json:"kind"`
	Name     string           `json:"name,omitzero"`
	Deleted  bool             `json:"deleted,omitzero"`
	Changes  []history.Change `json:"changes"`
	// Document is as the change left it. Lists leave it out.
	Document jsontext.Value `json:"document,omitzero"`
	// Version is the one that the change gave the document.
	Version string `json:"-"`
}

func revisionOf(r store.Revision) Revision {
	changes := append(history.Diff(r.Before, r.Body), history.DiffComments(r.TextBefore, r.AuthorsText())...)
	if r.Kind == config.KindToken {
		changes = slices.DeleteFunc(changes, func(c history.Change) bool { return c.Path == "hash" })
	}
	return Revision{
		Revision: r.Version.Revision, Time: r.Time, Author: r.Author, Kind: r.Kind, Name: r.Name,
		Deleted: r.Body == nil, Changes: changes, Version: r.Version.String(),
	}
}

// Revisions lists changes, newest first. Empty parts of the key select all.
func (s *Service) Revisions(
	ctx context.Context, caller auth.Caller, key config.Key, paging Paging,
) (page Page[Revision], err error) {
	filter := store.RevisionFilter{Key: key, Below: math.MaxInt64, Limit: paging.limit(logPage)}
	if paging.Cursor != "" {
		if filter.Below, err = strconv.ParseInt(paging.Cursor, 10, 64); err != nil {
			return page, errCursor
		}
	}
	found, more, err := s.revisions(ctx, caller, filter)
	const maxChanges = 20_000
	changes := 0
	for _, r := range found {
		if changes > maxChanges {
			more = true
			break
		}
		shown := revisionOf(r)
		page.Value = append(page.Value, shown)
		changes += len(shown.Changes)
	}
	if more && err == nil {
		page.NextCursor = strconv.FormatInt(page.Value[len(page.Value)-1].Revision, 10)
	}
	return page, err
}

// revisions leaves out sign-outs, and reads on past them until the page is full.
// It shows the revisions of tokens only to an admin, as the tokens themselves are.
func (s *Service) revisions(
	ctx context.Context, caller auth.Caller, filter store.RevisionFilter,
) (found []store.Revision, more bool, _ error) {
	if err := s.admit(ctx, caller, auth.Reader, filter.Name); err != nil {
		return nil, false, err
	}
	filter.WithoutTokens = !caller.Role.Includes(auth.Admin)
	const furtherBatch = 200
	wanted := filter.Limit
	for filter.Limit++; ; filter.Limit = furtherBatch {
		batch, more, err := s.Store.Revisions(ctx, filter)
		if err != nil || len(batch) == 0 {
			return found, false, err
		}
		filter.Below = batch[len(batch)-1].Version.Revision
		// The store cuts a batch short when its documents are large, and that ends the page too.
		short := len(batch) < filter.Limit
		found = append(found, slices.DeleteFunc(batch, isSignOut)...)
		switch {
		case len(found) > wanted:
			return found[:wanted], true, nil
		case !more || short && len(found) > 0:
			return found, more, nil
		}
	}
}

func (s *Service) revision(ctx context.Context, caller auth.Caller, number string) (store.Revision, error) {
	n, _ := strconv.ParseInt(number, 10, 63) // What is no number names no revision.
	found, _, err := s.revisions(ctx, caller, store.RevisionFilter{AtLeast: n, Below: n + 1, Limit: 1})
	if err != nil {
		return store.Revision{}, err
	}
	if len(found) == 0 {
		return store.Revision{}, fmt.Errorf("%w: there is no revision %.40q", config.ErrNotFound, number)
	}
	return found[0], nil
}

// Revision returns one change, with the whole document.
func (s *Service) Revision(ctx context.Context, caller auth.Caller, number string) (Revision, error) {
	r, err := s.revision(ctx, caller, number)
	shown := revisionOf(r)
	if r.Kind != config.KindToken {
		shown.Document = r.Body
	}
	return shown, err
}

// Restore puts a revision's document back, or repeats its deletion, as a new revision.
func (s *Service) Restore(
	ctx context.Context, caller auth.Caller, number string, options Options,
) (Result[Revision], error) {
	return s.revert(ctx, caller, number, options, func(old store.Revision, options *Options) config.Edit {
		options.restoredFrom = old.Version.Revision
		return overwrite(old.Document)
	})
}

// Undo takes one revision's change out of its document and keeps the later ones, as a new revision.
func (s *Service) Undo(
	ctx context.Context, caller auth.Caller, number string, options Options,
) (Result[Revision], error) {
	return s.revert(ctx, caller, number, options, func(old store.Revision, options *Options) config.Edit {
		options.undoes = old.Version.Revision
		return func(d *config.Document) ([]string, error) {
			// The comments go back too, unless a later change has touched them.
			untouched := d.AuthorsText() == old.AuthorsText()
			warnings, err := config.Undo(old.Before, old.Body)(d)
			if untouched && d.Body != nil {
				d.Text = &old.TextBefore
			}
			return warnings, err
		}
	})
}

// revert writes what an edit makes of a revision's document. That is checked outside the transaction, since
// it may start a parser, so an undo fails if the document changes in between.
func (s *Service) revert(
	ctx context.Context, caller auth.Caller, number string, options Options,
	editFor func(store.Revision, *Options) config.Edit,
) (result Result[Revision], _ error) {
	if err := caller.Require(auth.Admin); err != nil {
		return result, err
	}
	old, err := s.revision(ctx, caller, number)
	if err != nil {
		return result, err
	}
	if old.Kind == config.KindToken {
		return result, mistake.List{{Message: "a token is not restored, since whoever it was revoked from may " +
			"still hold it: issue a new one, or revoke this one"}}
	}
	stored, err := s.withText(ctx, caller, old.Key)
	if err != nil {
		return result, err
	}
	if options.IfMatch != nil && !slices.Contains(options.IfMatch, stored.Version.String()) {
		return result, ErrChanged
	}
	next := stored
	if _, err := editFor(old, &options)(&next); err != nil {
		return result, err
	}
	if err := s.checkRestorable(next); err != nil {
		return result, err
	}
	if options.undoes != 0 {
		options.IfMatch = []string{stored.Version.String()}
	}
	err = s.write(ctx, caller, options, func(ctx context.Context, w *writer) error {
		made := store.Revision{Document: next, Author: caller.String(), Time: s.Now().UTC().Truncate(time.Millisecond)}
		written, err := w.change(ctx, old.Key, func(d *config.Document) ([]string, error) {
			made.Before, made.TextBefore = d.Body, stored.AuthorsText()
			return overwrite(next)(d)
		})
		result.Version = written.Version.String()
		made.Version.Revision = w.tx.Revision()
		result.Document = revisionOf(made)
		if bytes.Equal(made.Before, made.Body) && len(result.Document.Changes) == 0 {
			result.Warnings = []string{"this changes nothing: the document is like that already"}
		}
		return err
	})
	return result, err
}

func (s *Service) checkRestorable(d config.Document) error {
	var mistakes mistake.List
	switch _, err := snapshot.Compile(s.Engine, s.Now(), d); {
	case d.Body != nil && !d.Live(s.Now()):
		mistakes.Add("", "that document expired at %s: PUT it with a new expiry", d.ExpiresAt.Format(time.RFC3339))
	case err != nil:
		mistakes.Add("", "that document is not valid in this release: %v", err)
	case d.Body != nil && (d.Kind == config.KindHook || d.Kind == config.KindCustomAgent):
		// Compiling parses no script, so that what is stored always loads.
		_, err := s.reader().Read(d.Key, d.Body)
		return err
	}
	return mistakes.Err()
}
