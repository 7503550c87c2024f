package console

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"
)

const (
	noticeCookie cookie[notice] = "pdp_notice"
	// These keep the cookie below the 4 KiB that browsers take, even if JSON doubles each byte.
	noticeBytes, noticeLineBytes = 1200, 400
)

// A notice carries the outcome of a change to the page that follows it, so that reloading repeats nothing.
type notice struct {
	// Path is the page that it is for. The inbox, which another tab may be polling, must not take that of another.
	Path     string
	Done     string
	Warnings []string
}

// leaveNotice returns where to go after a change: by default, to the page's section.
func (v *visit) leaveNotice(p page) (string, error) {
	next, err := url.Parse(cmp.Or(p.redirect, link("/"+p.Section)))
	if err != nil {
		return "", err
	}
	n := notice{Path: next.Path, Done: shorten(p.Done)}
	room := noticeBytes - len(n.Done)
	for i, warning := range p.Warnings {
		warning = shorten(warning)
		if room -= len(warning); room < 0 {
			n.Warnings = append(n.Warnings, fmt.Sprintf("There are %d more warnings.", len(p.Warnings)-i))
			break
		}
		n.Warnings = append(n.Warnings, warning)
	}
	return next.String(), noticeCookie.set(v, n, v.Now().Add(time.Minute))
}

// takeNotice shows a notice once.
func (v *visit) takeNotice(p *page) {
	if n := noticeCookie.read(v).Value; n.Path == v.URL.Path {
		noticeCookie.clear(v)
		p.Done, p.Warnings = n.Done, append(n.Warnings, p.Warnings...)
	}
}

func shorten(text string) string {
	if len(text) > noticeLineBytes {
		text = text[:noticeLineBytes] + "…"
	}
	return strings.ToValidUTF8(text, "")
}
