package api

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"pdp/internal/service/admin"
	"pdp/internal/text/duration"
	"pdp/internal/text/mistake"
)

// A query reads parameters and gathers their mistakes.
type query struct {
	values   url.Values
	mistakes mistake.List
}

func parseQuery(raw string) (q query) {
	if raw == "" {
		return q
	}
	var err error
	if q.values, err = url.ParseQuery(raw); err != nil {
		q.mistakes.Add("query", "is not valid: %v", err)
	}
	return q
}

// all finds a parameter's values in any spelling: overlooking ?dry_run would carry out the write.
func (q *query) all(name string) (found []string) {
	for key, values := range q.values {
		if spells(key, name) {
			found = append(found, values...)
		}
	}
	return found
}

// get is for a parameter that may be given only once.
func (q *query) get(name string) (value string, given bool) {
	values := q.all(name)
	if len(values) == 0 {
		return "", false
	}
	if len(values) > 1 {
		q.mistakes.Add(name, "is given more than once")
	}
	return values[0], true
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

// duration reads a length of time such as 30s, or a number of seconds.
func (q *query) duration(name string) time.Duration {
	text, given := q.get(name)
	if _, err := strconv.ParseUint(text, 10, 32); err == nil {
		text += "s"
	}
	length, err := time.ParseDuration(text)
	if given && (err != nil || length < 0) {
		q.mistakes.Add(name, "must be a length of time, such as 30s")
	}
	return length
}

// moment reads a time, a date in UTC, or a length of time before now.
func (q *query) moment(name string, now time.Time) time.Time {
	text, given := q.get(name)
	if !given {
		return time.Time{}
	}
	if ago, err := duration.Parse(text); err == nil {
		return now.Add(-ago)
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		// A zone's plus sign that was not escaped arrives as a space.
		if t, err := time.Parse(layout, strings.ReplaceAll(text, " ", "+")); err == nil {
			return t
		}
	}
	const forms = "a time such as 2030-01-31T18:00:00Z, a date, or a length of time such as 7d"
	q.mistakes.Add(name, "%.40q is not %s", text, forms)
	return time.Time{}
}
