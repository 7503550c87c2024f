package console

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"pdp/internal/audit"
	"pdp/internal/config"
	"pdp/internal/policy"
	"pdp/internal/service/decide"
	"pdp/internal/text/duration"
	"pdp/internal/text/mistake"
)

const (
	listSize, topRules = 50, 8
	// bars is the chart's width, in the units that it is drawn in. Its height is 100.
	bars = 48
	// searchPatience bounds the search for one page of the list.
	searchPatience = 3 * time.Second
)

type decisions struct {
	Range  string
	Filter map[string]string

	audit.Summary
	// Idle are the global shadow rules that would have changed no verdict.
	Idle    []policy.Match
	Totals  map[string]int
	Bars    []bar
	Peak    int
	From    time.Time
	Records []audit.Record
	Older   string
	// Reached is set if the search for the list ran out of time there.
	Reached time.Time
}

// A bar is one bucket of the chart, with its parts stacked from the bottom.
type bar struct {
	X     int
	From  time.Time
	Parts []barPart
}

type barPart struct {
	Decision  policy.Decision
	Count     int
	Y, Height float64
}

// With links to this page with filters changed, given as names and values.
func (d decisions) With(pairs ...string) string {
	query := []string{"range", d.Range}
	for filter, kept := range d.Filter {
		query = append(query, filter, kept)
	}
	return link("/decisions", append(query, pairs...)...)
}

// Only links to this page narrowed to exactly one value of a filter, where a typed one takes any part.
func (d decisions) Only(filter, value string, more ...string) string {
	exact := append(strings.Fields(d.Filter["exact"]), filter)
	slices.Sort(exact)
	return d.With(append(more, filter, value, "exact", strings.Join(slices.Compact(exact), " "))...)
}

func showDecisions(v *visit) (page, error) {
	d := decisions{Range: cmp.Or(v.field("range"), "24h"), Filter: map[string]string{}}
	length, err := duration.Parse(d.Range)
	if err != nil {
		return page{}, mistake.List{{Place: "range", Message: err.Error()}}
	}
	for _, name := range []string{"decision", "toolName", "agentName", "threadId", "rule", "shadow", "shadowRule"} {
		if value := v.name(name); value != "" {
			d.Filter[name] = value
		}
	}
	// The last bar reaches a little ahead, so that it holds what was decided just now.
	until := v.Now().Add(time.Second)
	q := audit.Query{Equal: maps.Clone(d.Filter), Since: until.Add(-length), Until: until}
	q.Equal["event"], d.From = string(audit.ToolDecision), q.Since
	q.Command, q.Patience = v.field("command"), searchPatience
	q.Loosen(strings.Fields(v.field("exact"))...)
	for _, name := range []string{"command", "exact"} {
		if value := v.field(name); value != "" {
			d.Filter[name] = value
		}
	}
	if d.Summary, err = v.Admin.Summary(v.Context(), v.caller, q, bars); err != nil {
		return page{}, err
	}
	d.Rules = d.Rules[:min(len(d.Rules), topRules)]
	d.draw(length)
	if len(d.Filter) == 0 {
		d.Idle = v.idleShadowRules(d.Shadows)
	}
	var more bool
	if d.Records, more, err = v.records(q, v.field("cursor"), listSize); more {
		d.Older = d.With("cursor", d.Records[len(d.Records)-1].ID.String())
	}
	if unfinished, is := errors.AsType[*audit.UnfinishedError](err); is {
		d.Older, d.Reached, err = d.With("cursor", unfinished.After().String()), unfinished.Reached, nil
	}
	return page{template: "decisions", Title: "Decisions", Section: "decisions", Data: d}, err
}

func (d *decisions) draw(length time.Duration) {
	d.Totals = map[string]int{}
	for _, counts := range d.Buckets {
		d.Peak = max(d.Peak, counts.Total())
	}
	for i, counts := range d.Buckets {
		b, y := bar{X: i, From: d.From.Add(length / bars * time.Duration(i))}, 100.0
		for _, decision := range []policy.Decision{policy.Deny, policy.Ask, policy.Allow} {
			if count := counts[decision]; count > 0 {
				// One deny among thousands of allows must still show.
				height := min(max(98*float64(count)/float64(d.Peak), 1), y)
				y -= height
				b.Parts = append(b.Parts, barPart{decision, count, y, height})
				d.Totals[decision.String()] += count
			}
		}
		d.Bars = append(d.Bars, b)
	}
}

func (v *visit) records(q audit.Query, cursor string, limit int) (records []audit.Record, more bool, _ error) {
	all, err := v.Admin.Records(v.Context(), v.caller, q, cursor)
	if err != nil {
		return nil, false, err
	}
	for found, err := range all {
		if err != nil || len(records) == limit {
			return records, err == nil, err
		}
		record, err := found.Record()
		if err != nil {
			return nil, false, err
		}
		records = append(records, record)
	}
	return records, false, nil
}

type decision struct {
	audit.Record
	// Today is the verdict that the present policy gives, without hooks.
	Today    decide.Response
	Commands breakdown
	Drafts   []draftRow
	Control  string
	Related  []audit.Record
}

// controls says what each source of a verdict is.
func controls() map[policy.Source]string {
	return map[policy.Source]string{
		policy.SourceUnavailable: "The service had no usable policy or store, so it denied.",
		policy.SourceTool:        "The tool's entry in the catalog decided, before any rule.",
		policy.SourceGuard:       "A built-in guard decided, which nothing overrides.",
		policy.SourceMode:        "The run mode decided.",
		policy.SourceHook:        "A hook decided.",
		policy.SourcePolicy:      "A rule decided.",
		policy.SourceDefault:     "No rule decided, so the default did.",
		policy.SourceUnresolved:  "Part of the call was unknown, so a rule could not be ruled out.",
		policy.SourceIdentity:    "It would have been allowed, but the agent has no write role of its own.",
		policy.SourceApproval:    "An approval decided.",
	}
}

func (v *visit) record(id string) (audit.Record, error) {
	parsed, err := uuid.Parse(id)
	if err != nil || parsed == uuid.Nil {
		return audit.Record{}, config.ErrNotFound
	}
	found, _, err := v.records(audit.Query{ID: parsed}, "", 1)
	if err != nil || len(found) == 0 {
		return audit.Record{}, cmp.Or(err, config.ErrNotFound)
	}
	return found[0], nil
}

func showDecision(v *visit) (page, error) {
	record, err := v.record(v.field("id"))
	if err != nil {
		return page{}, err
	}
	id, d := record.ID, decision{Record: record, Control: controls()[record.Source]}
	if !d.GrantedUntil.IsZero() && d.Event == audit.ToolDecision {
		d.Control = "A grant decided, which counts as this rule:"
	}
	if d.Event == audit.ToolDecision && !d.Truncated {
		judged := d.Call
		if d.UpdatedInput != nil {
			judged.Input = d.UpdatedInput
		}
		// Conditions are to see who made the call, not who looks at it.
		caller := v.caller
		caller.Name, caller.Groups = d.CallerName, d.CallerGroups
		d.Today = v.explain(caller, judged)
		d.Commands, d.Drafts = breakdownOf(commandsOf(d.Today.Verdict)), v.draftRows(&record)
	}
	related := audit.Query{Decision: id}
	if d.ApprovalID != "" {
		related = audit.Query{Equal: map[string]string{"approvalId": d.ApprovalID}}
	}
	d.Related, _, err = v.records(related, "", listSize)
	d.Related = slices.DeleteFunc(d.Related, func(r audit.Record) bool { return r.ID == id })
	return page{template: "decision", Title: "Decision", Section: "decisions", Data: d}, err
}
