package pattern

import (
	"cmp"
	"encoding/hex"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/idna"
)

// An Address is a URL, in each form in which a server may take it.
type Address struct {
	raw string
	// host is empty if clients may disagree on it, or if the path has too many readings.
	scheme, host, port, query string
	// paths are the readings of the path; the first is what a client sends.
	paths []string
	// targets are the paths with and without the query, and texts are whole URLs. Both are in lower case.
	targets, texts []string
}

// A URL whose readings pass one of these limits is left unresolved.
const (
	maxReadings = 64
	maxBytes    = 1 << 20
)

// hasScheme also finds those after which browsers look for a host however many slashes follow.
var hasScheme = regexp.MustCompile(`^(?i:[a-z][a-z\d+.-]*://|(?:https?|wss?|ftp|file):)`)

// NewAddress reads a URL; one with no scheme is taken as https.
func NewAddress(raw string) Address {
	a := Address{raw: strings.TrimSpace(raw)}
	a.texts = []string{strings.ToLower(a.raw)}
	full := a.raw
	if !hasScheme.MatchString(full) {
		full = "https://" + full
	}
	u, err := url.Parse(full)
	if err != nil {
		return a
	}
	a.paths = pathReadings(cmp.Or(u.RawPath, u.EscapedPath(), "/"))
	if a.paths == nil || len(a.paths)*len(u.RawQuery) > maxBytes {
		return a
	}
	a.scheme, a.host, a.query = u.Scheme, canonicalHost(u.Hostname()), u.RawQuery
	a.port = cmp.Or(strings.TrimLeft(u.Port(), "0"), defaultPort(a.scheme))
	return a.spelled()
}

// blobPath starts the path of the page on which GitHub shows a file.
var blobPath = regexp.MustCompile(`^(/[^/]+/[^/]+)/blob/`)

// RawFile returns the address that Gemini CLI fetches in place of a file's page on GitHub.
func (a Address) RawFile() (_ Address, isPage bool) {
	inBlob := func(path string) bool { return strings.Contains(path, "/blob/") }
	if a.host != "github.com" || !slices.ContainsFunc(a.paths, inBlob) {
		return a, false
	}
	file := Address{raw: a.raw, scheme: a.scheme, host: "raw.githubusercontent.com", port: a.port, query: a.query}
	for _, path := range a.paths {
		file.paths = append(file.paths, blobPath.ReplaceAllString(path, "$1/"))
	}
	return file.spelled(), true
}

// spelled adds the targets and texts that follow from the other parts.
func (a Address) spelled() Address {
	queries := []string{""}
	if a.query != "" {
		queries = slices.Compact([]string{"", "?" + strings.ToLower(a.query), "?" + strings.ToLower(Unescape(a.query))})
	}
	for _, path := range a.paths {
		path = strings.ToLower(strings.TrimSuffix(path, "/"))
		for _, query := range queries {
			a.targets = append(a.targets, path+query, path+"/"+query)
		}
	}
	for _, target := range a.targets {
		a.texts = append(a.texts, a.scheme+"://"+a.host+target)
	}
	return a
}

func (a Address) String() string { return a.raw }

// Host is the host in its usual spelling, or "" if clients may disagree on it.
func (a Address) Host() string { return a.host }

func defaultPort(scheme string) string {
	switch scheme {
	case "http", "ws":
		return "80"
	case "https", "wss":
		return "443"
	}
	return ""
}

var (
	hostName = regexp.MustCompile(`^[a-z\d._-]+$`)
	// numericLabel ends a host that clients read as an IPv4 address, such as 0x7f.1.
	numericLabel = regexp.MustCompile(`(?:^|\.)(?:\d+|0x[0-9a-f]*)$`)
)

func canonicalHost(host string) string {
	const maxHost = 1024
	if len(host) > maxHost {
		return ""
	}
	host, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(host)
	if err != nil {
		return ""
	}
	host = strings.TrimRight(host, ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.WithZone("").Unmap().String()
	}
	if !hostName.MatchString(host) || numericLabel.MatchString(host) {
		return ""
	}
	return host
}

var (
	parameters = regexp.MustCompile(`;[^/]*`)
	slashRun   = regexp.MustCompile(`//+`)
	pathEnd    = regexp.MustCompile(`(?s)(?:[?#]|%00).*`)
)

// pathReadings returns the paths that clients, proxies and servers may make of an escaped one,
// each of which takes some of the same steps, in an order of its own. It returns nil if there are too many.
func pathReadings(escaped string) []string {
	// An escape that could change where the path leads is left for the steps.
	escaped = unescapeBut(escaped, `/\.;%?#`)
	if !strings.ContainsAny(escaped, `\;%`) && !strings.Contains(escaped, "//") {
		return []string{resolveDots(escaped)}
	}
	var readings []string
	add := func(reading string) {
		if !slices.Contains(readings, reading) {
			readings = append(readings, reading)
		}
	}
	// Every client resolves dots. Browsers take a backslash for a slash, and %2E for a dot, before that.
	add(resolveDots(escaped))
	add(resolveDots(strings.ReplaceAll(slashes(escaped), "%2E", ".")))
	for i := 0; i < len(readings); i++ { //nolint:intrange // The list grows on the way.
		if len(readings) > maxReadings || len(readings)*len(escaped) > maxBytes {
			return nil
		}
		path := readings[i]
		add(Unescape(path))
		add(slashes(path))
		add(resolveDots(path))
		add(parameters.ReplaceAllString(path, ""))
		add(slashRun.ReplaceAllString(path, "/"))
		add(pathEnd.ReplaceAllString(path, ""))
	}
	return readings
}

// resolveDots differs from path.Clean in that it keeps empty segments, as clients do: "/a//../b" is "/a/b".
func resolveDots(path string) string {
	var kept []string
	segments := strings.Split(strings.TrimPrefix(path, "/"), "/")
	for i, segment := range segments {
		if segment == ".." && len(kept) > 0 {
			kept = kept[:len(kept)-1]
		}
		if segment != "." && segment != ".." {
			kept = append(kept, segment)
		} else if i == len(segments)-1 {
			kept = append(kept, "")
		}
	}
	return "/" + strings.Join(kept, "/")
}

var escape = regexp.MustCompile(`%[[:xdigit:]]{2}`)

// Unescape decodes each well-formed percent escape but %00, and leaves the rest of the text as it is.
func Unescape(text string) string { return unescapeBut(text, "") }

func unescapeBut(text, kept string) string {
	return escape.ReplaceAllStringFunc(text, func(escaped string) string {
		decoded, _ := hex.DecodeString(escaped[1:]) // The expression has checked the digits.
		if strings.IndexByte(kept+star, decoded[0]) >= 0 {
			return strings.ToUpper(escaped)
		}
		return string(decoded)
	})
}
