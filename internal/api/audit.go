package api

import (
	"bufio"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"pdp/internal/audit"
	"pdp/internal/auth"
	"pdp/internal/config/document"
	"pdp/internal/service/admin"
)

const (
	jsonLines = "application/x-ndjson"
	// maxScan is how long a request may read the log before it has something to send.
	maxScan = 24 * time.Hour
)

func (a *api) routeAudit() {
	a.routeTicketed(http.MethodGet, adminRoot+"/audit", a.findRecords)
	a.routeTicketed(http.MethodGet, adminRoot+"/audit/verify", a.verifyAudit)
}

func (a *api) findRecords(r *http.Request, caller auth.Caller, t *ticket) (reply, error) {
	if err := t.enter(a.Limits.admin); err != nil {
		return reply{}, err
	}
	q := parseQuery(r)
	// A misspelled filter must not pass for one that everything matches.
	q.only("the audit log",
		append(audit.FilterNames(), "id", "decisionId", "verdict", "since", "until", "format", "cursor", "limit")...)
	selection, paging := q.auditQuery(a.Admin.Now()), q.paging()
	format, _ := q.get("format")
	if !slices.Contains([]string{"", "json", "jsonl"}, format) {
		q.mistakes.Add("format", "must be json or jsonl")
	}
	if len(q.mistakes) > 0 {
		return reply{}, q.mistakes
	}
	t.extend(maxScan)
	defer t.extend(0)
	if format == "jsonl" || format == "" && strings.Contains(r.Header.Get("Accept"), jsonLines) {
		return a.export(r, caller, selection, paging, t.waiter)
	}
	page, err := a.Admin.RecordPage(r.Context(), caller, selection, paging)
	return reply{status: http.StatusOK, body: page}, err
}

// export sends every record, unless there is a limit.
func (a *api) export(
	r *http.Request, caller auth.Caller, selection audit.Query, paging admin.Paging, wait waiter,
) (reply, error) {
	// Reading the first record here lets an outage get its proper status.
	if _, err := a.Admin.RecordPage(r.Context(), caller, selection,
		admin.Paging{Cursor: paging.Cursor, Limit: 1}); err != nil {
		return reply{}, err
	}
	records, err := a.Admin.Records(r.Context(), caller, selection, paging.Cursor)
	return reply{status: http.StatusOK, stream: func(w io.Writer) error {
		wait.extend(maxScan)
		defer wait.extend(0)
		out, count := bufio.NewWriterSize(patientWriter{w, wait}, 64<<10), 0
		for found, err := range records {
			if err != nil {
				return err
			}
			_, _ = out.Write(found.JSON) // The error stays, and comes back from the next write.
			if err := out.WriteByte('\n'); err != nil {
				return err
			}
			if count++; count == paging.Limit {
				break
			}
		}
		return out.Flush()
	}}, err
}

// A patientWriter gives each write its own time-out, so that only a client that has stalled is cut off.
type patientWriter struct {
	to   io.Writer
	wait waiter
}

func (p patientWriter) Write(data []byte) (int, error) {
	p.wait.extend(0)
	defer p.wait.extend(maxScan)
	return p.to.Write(data)
}

func (q *query) auditQuery(now time.Time) audit.Query {
	selection := audit.Query{
		ID: q.id("id"), Decision: q.id("decisionId"), Since: q.moment("since", now), Until: q.moment("until", now),
		Equal: map[string]string{},
	}
	if verdict, given := q.get("verdict"); given {
		selection.Equal["decision"] = verdict
	}
	for _, name := range audit.FilterNames() {
		if value, given := q.get(name); given {
			selection.Equal[name] = value
		}
	}
	event, given := selection.Equal["event"]
	isEvent := func(e audit.Event) bool { return strings.EqualFold(string(e), event) }
	if given && !slices.ContainsFunc(audit.Events(), isEvent) {
		q.mistakes.Add("event", "%.40q is not one of %v", event, audit.Events())
	}
	return selection
}

func (q *query) id(name string) uuid.UUID {
	text, given := q.get(name)
	if !given {
		return uuid.Nil
	}
	id, err := uuid.Parse(text)
	if err != nil || id == uuid.Nil {
		q.mistakes.Add(name, "is not the id of a record")
	}
	return id
}

// moment reads a time, a date in UTC, or a length of time before now.
func (q *query) moment(name string, now time.Time) time.Time {
	text, given := q.get(name)
	if !given {
		return time.Time{}
	}
	if ago, err := document.ParseDuration(text); err == nil {
		return now.Add(-ago)
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		// A zone's plus sign that was not escaped arrives as a space.
		if t, err := time.Parse(layout, strings.ReplaceAll(text, " ", "+")); err == nil {
			return t
		}
	}
	q.mistakes.Add(name, "%.40q is not a time such as 2030-01-31T18:00:00Z, a date, or a length of time such as 7d",
		text)
	return time.Time{}
}

func (a *api) verifyAudit(r *http.Request, caller auth.Caller, t *ticket) (reply, error) {
	if err := t.enter(a.Limits.admin); err != nil {
		return reply{}, err
	}
	q := parseQuery(r)
	q.only("verification", "head")
	var known []audit.Head
	for key, texts := range q.values {
		for i := 0; i < len(texts) && spells(key, "head"); i++ {
			head, err := audit.ParseHead(texts[i])
			if known = append(known, head); err != nil {
				q.mistakes.Add("head", "%v", err)
			}
		}
	}
	if len(q.mistakes) > 0 {
		return reply{}, q.mistakes
	}
	t.extend(maxScan)
	defer t.extend(0)
	report, err := a.Admin.VerifyAudit(r.Context(), caller, known)
	return reply{status: http.StatusOK, body: report}, err
}
