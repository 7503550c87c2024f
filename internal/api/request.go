package api

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-chi/chi/v5"

	"pdp/internal/audit"
	"pdp/internal/service/admin"
	"pdp/internal/text/mistake"
)

func bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// pathName returns the first variable part of the path, decoded; it is empty if there is none.
func pathName(r *http.Request) string { return pathPart(r, 0) }

func pathPart(r *http.Request, at int) string {
	values := chi.RouteContext(r.Context()).URLParams.Values
	if len(values) <= at {
		return ""
	}
	if r.URL.RawPath == "" {
		return values[at] // chi routed on the decoded path.
	}
	name, _ := url.PathUnescape(values[at]) // net/http has refused bad escapes.
	return name
}

// TraceOf reads the headers that tie a request to others.
func TraceOf(r *http.Request) audit.Trace {
	return audit.ParseTrace(r.Header.Get("Traceparent"),
		cmp.Or(r.Header.Get("X-Correlation-Id"), r.Header.Get("X-Request-Id")))
}

// A query reads parameters and gathers their mistakes.
type query struct {
	values   url.Values
	mistakes mistake.List
}

func parseQuery(r *http.Request) query {
	var q query
	if r.URL.RawQuery != "" {
		var err error
		if q.values, err = url.ParseQuery(r.URL.RawQuery); err != nil {
			q.mistakes.Add("query", "is not valid: %v", err)
		}
	}
	return q
}

// get finds a parameter in any spelling: overlooking ?dry_run would carry out the write.
func (q *query) get(name string) (value string, given bool) {
	for key, values := range q.values {
		if !spells(key, name) {
			continue
		}
		if given || len(values) > 1 {
			q.mistakes.Add(name, "is given more than once")
		}
		value, given = values[0], true
	}
	return value, given
}

// only refuses all other parameters but api-version, which Azure's scripts add.
func (q *query) only(what string, names ...string) {
	for _, key := range slices.Sorted(maps.Keys(q.values)) {
		isKey := func(name string) bool { return spells(key, name) }
		if !spells(key, "apiVersion") && !slices.ContainsFunc(names, isKey) {
			q.mistakes.Add("query", "%.40q is not a parameter of %s: use %s", key, what, strings.Join(names, ", "))
		}
	}
}

func spells(key, name string) bool {
	return strings.EqualFold(strings.ReplaceAll(strings.ReplaceAll(key, "_", ""), "-", ""), name)
}

func (q *query) flag(name string) bool {
	value, given := q.get(name)
	if value == "" {
		return given
	}
	set, err := strconv.ParseBool(value)
	if err != nil {
		q.mistakes.Add(name, "must be true or false")
	}
	return set
}

func writeOptions(r *http.Request) (admin.Options, error) {
	q := parseQuery(r)
	options := admin.Options{DryRun: q.flag("dryRun"), Trace: TraceOf(r)}
	for _, line := range r.Header.Values("If-Match") {
		for tag := range strings.SplitSeq(line, ",") {
			// A proxy that compresses replies marks their tags as weak.
			options.IfMatch = append(options.IfMatch,
				strings.Trim(strings.TrimPrefix(strings.TrimSpace(tag), "W/"), `"`))
		}
	}
	options.IfAbsent = strings.TrimSpace(r.Header.Get("If-None-Match")) == "*"
	// A misspelled dryRun must not turn a check into a write.
	q.only("a write", "dryRun")
	if len(options.IfMatch) == 1 && options.IfMatch[0] == "*" {
		options.IfMatch = nil
	}
	return options, q.mistakes.Err()
}

func (q *query) paging() (p admin.Paging) {
	p.Cursor, _ = q.get("cursor")
	if limit, given := q.get("limit"); given {
		var err error
		if p.Limit, err = strconv.Atoi(limit); err != nil || p.Limit < 1 || p.Limit > admin.MaxPage {
			q.mistakes.Add("limit", "must be a number from 1 to %d", admin.MaxPage)
		}
	}
	return p
}

// BaseURL is the service's public address if it has one, or else the one that a request came to.
func BaseURL(public string, r *http.Request) string {
	own := "http://" + r.Host
	if r.TLS != nil {
		own = "https://" + r.Host
	}
	return cmp.Or(strings.TrimRight(public, "/"), own)
}
