package pattern

import (
	"regexp"
	"slices"
	"strings"
)

// A URL pattern matches an Address. Its parts are matched apart, so that a wildcard stays in its own.
type URL struct {
	// scheme is nil for http and https, and port for the scheme's own.
	scheme, host, port, query textGlob
	// paths are the readings of the path; the first is as written.
	paths globs
	// target is the path and the query in lower case.
	target globs
	// text is set if the pattern does not plainly start with a host, as "*token=*" does not.
	// The generous reading then tries it on the whole URL.
	text textGlob
}

var (
	// urlParts are the scheme, the host, the port, and the path with the query.
	urlParts = regexp.MustCompile(`(?s)^(?:([^/]*)://)?(\[[^/\]]*\]|[^/?]*?)(?::([\d\x00]+))?([/?].*)?$`)
	// plainHost starts a pattern such as "https://*.a.example/" or "*.a.example/".
	plainHost = regexp.MustCompile(`^(?:(?:[a-z]+|\x00)://[^/@]*[^/@\x00][^/@]*|\x00\.[^/@\x00]+\.[^/@\x00]+)/`)
)

// NewURL compiles an argument glob for a URL.
func NewURL(argument string) *URL {
	text, anything := readStars(argument), newGlob(star)
	domain, isDomain := strings.CutPrefix(strings.ToLower(text), "domain:")
	if isDomain {
		text = star + "://" + strings.TrimSpace(domain)
		if strings.Count(domain, ":") > 1 && !strings.Contains(domain, "[") {
			text = star + "://[" + strings.TrimSpace(domain) + "]"
		}
	}
	parts := urlParts.FindStringSubmatch(text) // Any text has these parts.
	scheme, host, port, target := strings.ToLower(parts[1]), strings.ToLower(parts[2]), parts[3], parts[4]
	p := &URL{host: hostGlob(host), target: globs{anything}}
	if scheme != "" {
		p.scheme = newGlob(scheme)
	}
	if port != "" {
		p.port = newGlob(port)
	} else if isDomain || strings.HasSuffix(host, star) {
		p.port = anything
	}
	if !isDomain && !plainHost.MatchString(strings.ToLower(text)) {
		p.text = newGlob(strings.ToLower(text))
	}
	if target == "" && (isDomain || strings.HasSuffix(text, star)) {
		target = "/" + star
	}
	if target != "" {
		target = "/" + strings.TrimPrefix(target, "/")
		p.target = globs{newGlob(strings.ToLower(target)), newGlob(strings.ToLower(Unescape(target)))}
	}
	path, query, hasQuery := strings.Cut(target, "?")
	for _, reading := range pathReadings(path) {
		p.paths = append(p.paths, newGlob(reading))
	}
	if p.query = newGlob(query); !hasQuery && strings.HasSuffix(path, star) {
		p.query = anything
	}
	return p
}

func hostGlob(host string) textGlob {
	host = strings.Trim(host, "[]")
	name := strings.TrimPrefix(host, star+".")
	if canonical := canonicalHost(name); canonical != "" {
		host = strings.TrimSuffix(host, name) + canonical
	}
	return newGlob(host)
}

func (p *URL) hasScheme(scheme string) bool {
	if p.scheme == nil {
		return scheme == "http" || scheme == "https"
	}
	return p.scheme.match(scheme)
}

// Match is the generous reading: any reading of the URL counts.
func (p *URL) Match(a Address) Outcome {
	// Some runtimes fetch an http URL by https.
	scheme := p.scheme == nil || p.hasScheme(a.scheme) || a.scheme == "http" && p.hasScheme("https")
	switch {
	case p.text != nil && slices.ContainsFunc(a.texts, p.text.match):
		return Yes
	case a.host == "":
		return Possible
	}
	origin := scheme && p.host.match(a.host) && (p.port == nil || p.port.match(a.port))
	return yesIf(origin && slices.ContainsFunc(a.targets, p.target.match))
}

// Covers is the strict reading: every reading of the URL must fit.
func (p *URL) Covers(a Address) bool {
	port := p.port == nil && a.port == defaultPort(a.scheme) || p.port != nil && p.port.match(a.port)
	// In a file URL, the host is no part of where it leads.
	if a.host == "" || a.scheme == "file" || !p.hasScheme(a.scheme) || !p.host.match(a.host) || !port {
		return false
	}
	return len(p.paths) > 0 && p.paths[0].match(a.paths[0]) && p.query.match(a.query) &&
		!slices.ContainsFunc(a.paths, func(path string) bool { return !p.paths.match(path) })
}
