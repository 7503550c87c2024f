package pattern

import (
	"path"
	"strings"
)

// A Relative is a path whose start is not known, as with an MCP server that has folders of its own.
// The zero value is none.
type Relative struct {
	// rest is folded, starts with a slash, and has no "..".
	rest   string
	isWalk bool
}

// NewRelative takes a name or a shape. It returns the zero value if that says where it starts.
func NewRelative(shape string) Relative {
	folder, _, isWalk := strings.Cut(shape, depth)
	// Cleaning comes first, since to most systems c:/../a is the relative path a.
	if folder = path.Clean(foldPath(folder)); IsRooted(folder) {
		return Relative{}
	}
	return Relative{rest: asWindowsOpens(path.Clean("/" + folder)), isWalk: isWalk}
}

// IsGiven reports whether there is such a path.
func (r Relative) IsGiven() bool { return r.rest != "" }

// Cost is the work of MayLeadTo, in about nanoseconds.
func (r Relative) Cost(p *Path) int {
	const perFolder = 300
	if !r.IsGiven() {
		return 0
	}
	return strings.Count(p.folded, "/") * (perFolder + len(p.folded) + len(r.rest))
}

// MayLeadTo reports whether the path spells out the pattern from one of its folders on, as secrets/a does for
// /srv/secrets/*. A star alone does not count, or every name would meet every pattern.
func (r Relative) MayLeadTo(p *Path) bool {
	if len(r.rest) <= len("/") {
		return false
	}
	for at := range len(p.folded) {
		tail := p.folded[at:]
		if tail[0] != '/' || strings.Trim(tail, "/"+star) == "" {
			continue
		}
		if folderGlobs(tail).matchPath(r.rest) != No {
			return true
		}
		first, _, _ := strings.Cut(tail[1:], "/")
		if r.isWalk && !strings.Contains(first, star) && newGlob(tail).mayMatch(r.rest+"/"+star) {
			return true
		}
	}
	return false
}
