package api

import (
	"bufio"
	"net/http"
	"slices"
	"strings"
	"time"

	"pdp/internal/audit"
	"pdp/internal/service/admin"
)

const (
	jsonLines = "application/x-ndjson"
	// maxScan is how long a request may read the log before it has something to send.
	maxScan = 24 * time.Hour
)

// auditFilters names the parameters that both searching and following take.
func auditFilters() []string {
	return append(audit.FilterNames(), "id", "decisionId", "verdict", "command", "partial", "since")
}

func (a *api) findRecords(r *request) (reply, error) {
	// A misspelled filter must not pass for one that everything matches.
	r.only("the audit log", append(auditFilters(), "until", "format", "cursor", "limit")...)
	selection, paging := r.auditQuery(a.Admin.Now()), r.paging()
	format, _ := r.get("format")
	if !slices.Contains([]string{"", "json", "jsonl"}, format) {
		r.mistakes.Add("format", "must be json or jsonl")
	}
	if len(r.mistakes) > 0 {
		return reply{}, r.mistakes
	}
	r.extend(maxScan)
	defer r.extend(0)
	if format == "jsonl" || format == "" && strings.Contains(r.Header.Get("Accept"), jsonLines) {
		return a.export(r, selection, paging)
	}
	return ok(a.Admin.RecordPage(r.Context(), r.caller, selection, paging))
}

// export sends every record, unless there is a limit.
func (a *api) export(r *request, selection audit.Query, paging admin.Paging) (reply, error) {
	// Reading the first record here lets an outage get its proper status.
	firstRecord := admin.Paging{Cursor: paging.Cursor, Limit: 1}
	if _, err := a.Admin.RecordPage(r.Context(), r.caller, selection, firstRecord); err != nil {
		return reply{}, err
	}
	records, err := a.Admin.Records(r.Context(), r.caller, selection, paging.Cursor)
	return reply{status: http.StatusOK, stream: func() error {
		r.extend(maxScan)
		defer r.extend(0)
		out, count := bufio.NewWriterSize(patientWriter{r}, 64<<10), 0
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

// A patientWriter gives each write of a reply its own time-out, so that only a client that has stalled is cut off.
type patientWriter struct{ to *request }

func (p patientWriter) Write(data []byte) (int, error) {
	p.to.extend(0)
	defer p.to.extend(maxScan)
	return p.to.w.Write(data)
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
	if selection.Command, _ = q.get("command"); q.flag("partial") {
		selection.Loosen()
	}
	event, given := selection.Equal["event"]
	isEvent := func(e audit.Event) bool { return strings.EqualFold(string(e), event) }
	if given && !slices.ContainsFunc(audit.Events(), isEvent) {
		q.mistakes.Add("event", "%.40q is not one of %v", event, audit.Events())
	}
	if shadow, given := selection.Equal["shadow"]; given && shadow != "true" {
		q.mistakes.Add("shadow", "must be true; to select a verdict, add shadowDecision")
	}
	return selection
}

func (a *api) verifyAudit(r *request) (reply, error) {
	r.only("verification", "head")
	var known []audit.Head
	for _, text := range r.all("head") {
		head, err := audit.ParseHead(text)
		if err != nil {
			r.mistakes.Add("head", "%v", err)
		}
		known = append(known, head)
	}
	if len(r.mistakes) > 0 {
		return reply{}, r.mistakes
	}
	r.extend(maxScan)
	defer r.extend(0)
	return ok(a.Admin.VerifyAudit(r.Context(), r.caller, known))
}
