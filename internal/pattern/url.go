package pattern

import (
	"net/netip"
	"net/url"
	"path"
	"strings"

	"golang.org/x/net/idna"

	"pdp/internal/lazy"
)

// An Address is a URL in the form that a client would request.
type Address struct {
	raw string
	// host is empty if clients may disagree on it.
	host, origin, rest string
	// folded are the spellings that a generous pattern is tried on.
	folded []string
}

// webScheme starts a URL in which browsers find a host however many slashes follow.
var webScheme = lazy.Regexp(`^(?i:https?|wss?|ftp|file):`)

// NewAddress reads a URL; one with no scheme is taken as https.
func NewAddress(raw string) Address {
	a := Address{raw: strings.TrimSpace(raw)}
	a.folded = []string{strings.ToLower(a.raw)}
	full := a.raw
	if !strings.Contains(full, "://") && !webScheme().MatchString(full) {
		full = "https://" + full
	}
	u, err := url.Parse(full)
	// Browsers read a backslash as a slash, and other clients do not.
	if err != nil || strings.Contains(u.Path, `\`) {
		return a
	}
	if a.host = canonicalHost(u.Hostname()); a.host == "" {
		return a
	}
	a.origin = u.Scheme + "://" + a.host
	if strings.Contains(a.host, ":") {
		a.origin = u.Scheme + "://[" + a.host + "]"
	}
	portless := a.origin
	if port := strings.TrimLeft(u.Port(), "0"); port != "" && u.Scheme+port != "https443" && u.Scheme+port != "http80" {
		a.origin += ":" + port
	}
	if a.rest = path.Clean("/" + u.Path); strings.HasSuffix(u.Path, "/") && a.rest != "/" {
		a.rest += "/"
	}
	if u.RawQuery != "" {
		a.rest += "?" + u.RawQuery
	}
	rest := strings.ToLower(a.rest)
	a.folded = append(a.folded, a.origin+rest, portless+rest, a.host+rest, a.origin+strings.TrimSuffix(rest, "/"))
	return a
}

func (a Address) String() string { return a.raw }

// numericLabel ends a host that clients read as an IPv4 address, such as 0x7f.1.
var numericLabel = lazy.Regexp(`(?:^|\.)(?:\d+|0x[0-9a-f]*)$`)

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
		return ip.Unmap().String()
	}
	if numericLabel().MatchString(host) {
		return ""
	}
	return host
}

// A URL pattern matches an Address.
type URL struct {
	// domain is set by the form domain:example.com.
	domain textGlob
	// origin and rest are matched apart, so that a wildcard in the host cannot match a path.
	origin, rest textGlob
	generous     textGlob
}

// NewURL compiles an argument glob for a URL.
func NewURL(argument string) *URL {
	text := readStars(argument)
	if domain, ok := strings.CutPrefix(strings.ToLower(text), "domain:"); ok {
		domain = strings.TrimSpace(domain)
		name := strings.TrimPrefix(domain, star+".")
		if host := canonicalHost(name); host != "" && !strings.Contains(name, star) {
			domain = strings.TrimSuffix(domain, name) + host
		}
		return &URL{domain: newGlob(domain)}
	}
	p := &URL{generous: newGlob(strings.ToLower(text))}
	scheme, address, hasScheme := strings.Cut(text, "://")
	if !hasScheme {
		scheme, address = "http"+star, text
	}
	host, rest, hasPath := strings.Cut(address, "/")
	if !hasPath && strings.HasSuffix(host, star) {
		rest = star
	}
	p.origin, p.rest = newGlob(strings.ToLower(scheme+"://"+host)), newGlob("/"+rest)
	return p
}

// Match is the generous reading.
func (p *URL) Match(a Address) Outcome {
	switch {
	case p.domain != nil && a.host != "":
		return yesIf(p.domain.match(a.host))
	case p.domain == nil:
		for _, text := range a.folded {
			if p.generous.match(text) {
				return Yes
			}
		}
	}
	if a.host == "" {
		return Possible
	}
	return No
}

// Covers is the strict reading.
func (p *URL) Covers(a Address) bool {
	if p.domain != nil {
		return a.host != "" && p.domain.match(a.host)
	}
	return a.host != "" && p.origin.match(a.origin) && p.rest.match(a.rest)
}
