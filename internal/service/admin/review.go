package admin

import (
	"context"
	"errors"
	"time"

	"pdp/internal/audit"
	"pdp/internal/auth"
	"pdp/internal/config"
	"pdp/internal/config/bundle"
	"pdp/internal/config/document"
	"pdp/internal/config/history"
	"pdp/internal/config/lint"
	"pdp/internal/config/snapshot"
	"pdp/internal/service/replay"
	"pdp/internal/text/mistake"
)

// auditReadLimit is how long a page reads the audit log before it makes do with what it has.
const auditReadLimit = 3 * time.Second

// Stored returns a document as it is stored, with its author's text. It has no body if there is none.
func (s *Service) Stored(ctx context.Context, caller auth.Caller, key config.Key) (config.Document, error) {
	if err := errors.Join(caller.Require(auth.Reader), checkNames(key.Name)); err != nil {
		return config.Document{}, err
	}
	if key.Kind == config.KindToken {
		return config.Document{}, config.ErrNoToken
	}
	return s.withText(ctx, caller, key)
}

// withText is read with the author's text.
func (s *Service) withText(ctx context.Context, caller auth.Caller, key config.Key) (config.Document, error) {
	d, err := s.read(ctx, caller, key)
	if err != nil || d.Body == nil {
		return d, err
	}
	text, err := s.Store.Text(ctx, d)
	d.Text = &text
	return d, err
}

// A Draft is a document laid over the stored ones. Nothing is written.
type Draft struct {
	// Document has the version of the one that it would replace.
	Document bundle.Document
	Changes  []history.Change
	Findings []lint.Finding
	// Lost is what the text holds that saving would drop, or store to no effect.
	Lost mistake.List
	// Compiled is all the documents, with this one among them.
	Compiled *snapshot.Static

	// stored is all the documents as they are, with a thread's own if that is the one drafted.
	stored bundle.Bundle
}

// Draft reads and checks a body as the whole document. Any reader may.
func (s *Service) Draft(ctx context.Context, caller auth.Caller, key config.Key, body []byte) (*Draft, error) {
	stored, err := s.Stored(ctx, caller, key)
	if err != nil {
		return nil, err
	}
	edit, err := readWhole(s.reader(), key, body)
	if err != nil {
		return nil, err
	}
	next := stored
	if _, err := edit(&next); err != nil {
		return nil, err
	}
	others, err := s.Documents(ctx, caller)
	if err != nil {
		return nil, err
	}
	draft := &Draft{
		Document: bundle.From(next),
		Changes: append(history.Diff(stored.Body, next.Body),
			history.DiffComments(stored.AuthorsText(), next.AuthorsText())...),
		Lost:   document.Parse(body).Relocate(lostParts(body, stored, next, s.Now())),
		stored: withStored(others.Value, stored),
	}
	all, err := bundle.Bundle{draft.Document}.Over(others.Value)
	if err != nil {
		return nil, err
	}
	if draft.Compiled, err = all.Compile(s.Engine, s.Now()); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, warnTimeout)
	defer cancel()
	linter := s.linter(ctx)
	linter.View = draft.Compiled.View("", "").View
	draft.Findings, err = next.Lint(ctx, linter)
	lint.Locate(draft.Findings, body)
	return draft, err
}

// StoredPolicy returns the stored documents, ready to judge calls. A thread's is among them only if the key names it.
func (s *Service) StoredPolicy(ctx context.Context, caller auth.Caller, key config.Key) (*snapshot.Static, error) {
	stored, err := s.Stored(ctx, caller, key)
	if err != nil {
		return nil, err
	}
	others, err := s.Documents(ctx, caller)
	if err != nil {
		return nil, err
	}
	return withStored(others.Value, stored).Compile(s.Engine, s.Now())
}

func withStored(others bundle.Bundle, d config.Document) bundle.Bundle {
	if d.Body == nil || d.Kind.Spec().Places != nil {
		return others
	}
	return append(others, bundle.From(d))
}

// Replay judges the calls since a time by a draft and by what is stored, newest first. If it runs out of
// time, it also returns the moment that it got back to.
func (s *Service) Replay(ctx context.Context, d *Draft, since time.Time) (_ replay.Report, reached time.Time, _ error) {
	run, began := replay.New(d.Compiled), time.Now()
	// A damaged document judges nothing, and must not stand in the way of the draft that repairs it.
	if stored, err := d.stored.Compile(s.Engine, s.Now()); err == nil {
		run.CompareWith(stored)
	}
	q := audit.Query{Since: since.Add(-run.Lead())}
	governs, name := d.Document.Kind.Spec().Governs, d.Document.Name
	run.KnowsThread = governs == config.OneThread
	run.Reports = func(r *audit.Record) bool {
		isOthers := governs == config.OneAgent && r.AgentName != name ||
			governs == config.OneThread && r.ThreadID != name
		return !isOthers && !r.Time.Before(since)
	}
	if run.Lead() == 0 {
		q.Equal = map[string]string{"event": string(audit.ToolDecision)}
		fields := map[config.Reach]string{config.OneAgent: "agentName", config.OneThread: "threadId"}
		if field, narrow := fields[governs]; narrow {
			q.Equal[field] = name
		}
	}
	for found, err := range audit.Find(ctx, s.Store, q) {
		var record audit.Record
		if err == nil {
			record, err = found.Record()
		}
		if err != nil {
			return replay.Report{}, reached, err
		}
		run.Add(&record)
		if time.Since(began) > auditReadLimit {
			if record.Time.After(since) {
				reached = record.Time
			}
			break
		}
	}
	return run.Report(), reached, nil
}

// Summary counts the verdicts that a query selects.
func (s *Service) Summary(ctx context.Context, caller auth.Caller, q audit.Query, buckets int) (audit.Summary, error) {
	if err := s.admit(ctx, caller, auth.Reader); err != nil {
		return audit.Summary{}, err
	}
	return s.Tallies.Summarize(ctx, s.Store, q, buckets, auditReadLimit)
}
