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

// patience is how long a page reads the audit log before it makes do with what it has.
const patience = 3 * time.Second

// Stored returns a document as it is stored, with no body if there is none.
func (s *Service) Stored(ctx context.Context, caller auth.Caller, key config.Key) (bundle.Document, error) {
	if err := errors.Join(caller.Require(auth.Reader), checkNames(key.Name)); err != nil {
		return bundle.Document{}, err
	}
	if key.Kind == config.KindToken {
		return bundle.Document{}, errNoToken
	}
	d, err := s.read(ctx, caller, key)
	return bundle.Document{Kind: key.Kind, Name: key.Name, Body: d.Body, Version: d.Version.String()}, err
}

// A Draft is a document laid over the stored ones. Nothing is written.
type Draft struct {
	// Document has the version of the one that it would replace.
	Document bundle.Document
	Changes  []history.Change
	Findings []lint.Finding
	// Lost is what the text holds that saving would drop, or store to no effect.
	Lost mistake.List

	compiled *snapshot.Static
}

// Draft reads and checks a body as the whole document. Any reader may.
func (s *Service) Draft(ctx context.Context, caller auth.Caller, key config.Key, body []byte) (*Draft, error) {
	stored, err := s.Stored(ctx, caller, key)
	if err != nil {
		return nil, err
	}
	if holdsRules(key.Kind) {
		body = wholeRules(body)
	}
	next, err := s.readDraft(stored, body)
	if err != nil {
		return nil, err
	}
	others, err := s.Documents(ctx, caller)
	if err != nil {
		return nil, err
	}
	// The body alone is laid over them: as it was read, it would keep a confirm list that it leaves out.
	all, err := bundle.Bundle{{Kind: next.Kind, Name: next.Name, Body: next.Body}}.Over(append(others.Value, stored))
	if err != nil {
		return nil, err
	}
	draft := &Draft{Document: all.Get(key), Lost: lostParts(body, stored, next, s.Now())}
	if draft.compiled, err = all.Compile(s.Engine); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, warnTimeout)
	defer cancel()
	linter := s.linter(ctx)
	linter.View, draft.Changes = draft.compiled.View("", "").View, history.Diff(stored.Body, draft.Document.Body)
	draft.Findings, err = bundle.Lint(ctx, linter, config.Document{Key: key, Body: draft.Document.Body})
	return draft, err
}

// Try judges an example by a draft.
func (s *Service) Try(d *Draft, example document.Example) (replay.Trial, error) {
	return replay.Try(s.Engine, d.compiled, example, s.Now())
}

// Replay judges the calls since a time by a draft, newest first. If it runs out of
// patience, it also returns the time that it got back to.
func (s *Service) Replay(ctx context.Context, d *Draft, since time.Time) (_ replay.Report, reached time.Time, _ error) {
	q := audit.Query{Since: since, Equal: map[string]string{"event": string(audit.ToolDecision)}}
	if field, narrow := map[config.Kind]string{config.KindAgent: "agentName", config.KindThread: "threadId"}[d.Document.Kind]; narrow {
		q.Equal[field] = d.Document.Name
	}
	run, began := replay.New(s.Engine, d.compiled, s.Now()), time.Now()
	for found, err := range audit.Find(ctx, s.Store, q) {
		var record audit.Record
		if err == nil {
			record, err = found.Record()
		}
		if err != nil {
			return replay.Report{}, reached, err
		}
		if run.Add(&record); time.Since(began) > patience {
			return run.Report(), record.Time, nil
		}
	}
	return run.Report(), reached, nil
}

// Summary counts the verdicts that a query selects.
func (s *Service) Summary(ctx context.Context, caller auth.Caller, q audit.Query, buckets int) (audit.Summary, error) {
	if err := s.admitReader(ctx, caller); err != nil {
		return audit.Summary{}, err
	}
	return audit.Summarize(ctx, s.Store, q, buckets, patience)
}
