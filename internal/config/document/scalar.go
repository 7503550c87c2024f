package document

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"

	"pdp/internal/policy"
	"pdp/internal/text/duration"
	"pdp/internal/text/mistake"
)

// maxName is the longest name, in bytes, of a tool, an agent, a thread or a token.
const maxName = policy.MaxToolName

// CheckName records a mistake if a name cannot identify anything. It passes the empty name.
func CheckName(mistakes *mistake.List, place, name string) {
	switch {
	case len(name) > maxName:
		mistakes.Add(place, "is %d bytes long, and the limit is %d", len(name), maxName)
	case !utf8.ValidString(name):
		mistakes.Add(place, "is not valid UTF-8")
	case strings.ContainsFunc(name, unicode.IsControl):
		mistakes.Add(place, "holds a control character")
	}
}

// Text reads text, without the space around it.
func (v Value) Text() string { return strings.TrimSpace(v.verbatim()) }

func (v Value) verbatim() string {
	if !v.expect(text) {
		return ""
	}
	if v.node.misread != "" {
		v.Mistake("%s", v.node.misread)
	}
	return v.node.text
}

// Name reads text that passes CheckName and is not blank.
func (v Value) Name() string {
	name := v.Text()
	if name == "" && v.is(text) {
		v.Mistake("must not be blank")
	}
	var mistakes mistake.List
	CheckName(&mistakes, "", name)
	for _, m := range mistakes {
		v.Mistake("%s", m.Message)
	}
	return name
}

// Bool reads true or false.
func (v Value) Bool() bool { return v.expect(boolean) && v.node.text == "true" }

// optional reads a value that may be left out, and is nil if it is.
func optional[T any](v Value, read func(Value) T) *T {
	if !v.Given() {
		return nil
	}
	return new(read(v))
}

// Count reads a whole number from 1 to limit, also if it is in quotes.
func (v Value) Count(limit int, unit string) int {
	if !v.is(number) && !v.expect(text) {
		return 0
	}
	count, err := strconv.ParseFloat(strings.TrimSpace(v.node.text), 64)
	if err != nil || count < 1 || count > float64(limit) || count != math.Trunc(count) {
		v.Mistake("%.40s is not a whole number of %s from 1 to %d", v.node.text, unit, limit)
		return 0
	}
	return int(count)
}

// OneOf reads one of the options, in any letter case.
func OneOf[T ~string](v Value, options ...T) T {
	if !v.expect(text) {
		return ""
	}
	names := asStrings(options)
	i := indexFold(names, v.node.text)
	if i < 0 {
		v.Mistake("%.40q is not known: use %s", v.node.text, english.WordSeries(names, "or"))
		return ""
	}
	return options[i]
}

// Time reads an RFC 3339 time. One without a zone is refused, not guessed at.
func (v Value) Time() time.Time {
	v.refuseBlank()
	if !v.expect(text) {
		return time.Time{}
	}
	spelled := strings.Replace(strings.ToUpper(v.Text()), " ", "T", 1)
	t, err := time.Parse(time.RFC3339, spelled)
	if err != nil {
		t, err = time.Parse("2006-01-02T15:04:05Z0700", spelled) // As `date +%FT%T%z` prints it.
	}
	if err == nil {
		_, err = t.MarshalText() // Parse accepts some zones that cannot be written back.
	}
	// The zero time, which some serialisers write for "unset", would mean "never".
	if err != nil || t.Unix() < 0 {
		v.Mistake("%.40q is not a time after 1970 with its zone, such as 2030-01-31T18:00:00Z", v.node.text)
		return time.Time{}
	}
	return t
}

// refuseBlank catches a YAML key with nothing after it. For an expiry, that is
// more likely a template's missing value than a wish for "never".
func (v Value) refuseBlank() {
	if v.is(null) && v.node.text == "" {
		v.Mistake("is blank: give a value or remove the key")
	}
}

// Duration reads a positive length of time such as "90m", "2h" or "30d".
func (v Value) Duration() time.Duration {
	if !v.is(number) && !v.expect(text) {
		return 0
	}
	length, err := duration.Parse(v.node.text)
	v.Adopt(err)
	return length
}

// Expiry reads a pair of ttl and expiresAt fields. It is zero if neither is given.
func Expiry(ttl, expiresAt Value, now time.Time) time.Time {
	ttl.refuseBlank()
	if !ttl.Given() {
		return expiresAt.Time()
	}
	if expiresAt.Given() {
		ttl.Mistake("give ttl or expiresAt, not both")
	}
	return now.Add(ttl.Duration()).UTC().Truncate(time.Millisecond)
}

// Adopt records the mistakes that a later check, such as compiling, found in what was read from v. It skips places
// that have a mistake already: "allow": [7] is read as an empty pattern, which need not be reported as well.
func (v Value) Adopt(err error) {
	adopted, isList := errors.AsType[mistake.List](err)
	if err != nil && !isList {
		v.Mistake("%v", err)
	}
	if len(adopted) == 0 {
		return
	}
	reported := map[string]bool{}
	for _, m := range v.found.mistakes {
		reported[strings.TrimSuffix(m.Place, ".pattern")] = true
	}
	for _, m := range adopted {
		inner := Value{place: join(v.place, m.Place), at: v.at, found: v.found}
		if inner.place != v.place && reported[strings.TrimSuffix(inner.place, ".pattern")] {
			continue
		}
		if n, _ := v.node.descend(m.Place); n != v.node {
			inner.at = n.patternOrSelf().at
		}
		inner.Mistake("%s", m.Message)
	}
}
