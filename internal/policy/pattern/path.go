package pattern

import (
	"regexp"
	"slices"
	"strings"
)

// A Path pattern matches a File.
type Path struct {
	// root is where the pattern starts, as in a place, and up is the "/.." that it then takes.
	root, up string
	// bare is set for a pattern such as ".env" or "src/*", which names no folder to start from.
	bare bool
	// folded is the rest of the pattern in lower case, and exact is its glob as written.
	folded string
	exact  textGlob
	// below matches a path from the pattern's start, and anyDepth the end of any path.
	below, anyDepth globs
	// needle is text that every path which it matches has, unless a part of that path is not known.
	needle string
	// entrance is text in the first name of the pattern, if that has no star or is all of it. See liesElsewhere.
	entrance string
}

// windowsPattern starts a pattern whose backslashes are separators, even before a star.
var windowsPattern = regexp.MustCompile(`^(?:[A-Za-z]:[\\/]|(?:\\|~|\.\.?)\\)`)

// NewPath compiles an argument glob for a path.
func NewPath(argument string) *Path {
	if windowsPattern.MatchString(argument) {
		argument = withoutDevice(slashes(argument))
	}
	text := readStars(argument)
	if strings.HasSuffix(text, "/") {
		text += star
	}
	root, rest := splitRoot(text)
	whole := place{root: root}.join(rest)
	first, _, _ := strings.Cut(text, "/")
	p := &Path{root: root, bare: root == "." && first != "." && !whole.climbs()}
	for rest = whole.rest; leadsUp(rest); rest = rest[len("/.."):] {
		p.up += "/.."
	}
	p.exact, p.folded = newGlob(rest), foldPath(rest)
	p.below, p.anyDepth = folderGlobs(p.folded), folderGlobs(star+p.folded)
	if whole.rest = p.folded; whole.absolute() {
		p.below = folderGlobs(whole.driveAsFolder().rest, whole.canonical().rest)
	}
	if runs := letters.FindAllString(whole.canonical().rest, -1); len(runs) > 0 && whole.canonical() == whole {
		p.needle = runs[len(runs)-1]
		// No walk is taken to hold the folders that a leading ** stands for.
		named := strings.TrimPrefix(strings.TrimPrefix(p.folded, "/"), star+star+"/")
		if first, _, more := strings.Cut(named, "/"); !strings.Contains(first, star) ||
			p.bare && !more {
			p.entrance = letters.FindString(first)
		}
	}
	return p
}

// folderGlobs lets each "/**/" stand for no folder too.
func folderGlobs(texts ...string) (all globs) {
	for _, text := range slices.Compact(texts) {
		all = append(all, newGlob(text))
		if flat := strings.ReplaceAll(text, "/"+star+star+"/", "/"); flat != text {
			all = append(all, newGlob(flat))
		}
	}
	return all
}

// matchPath takes a path that may have holes. A pattern for a folder's contents matches the folder too.
func (all globs) matchPath(name string) Outcome {
	switch {
	case all.match(name) || all.match(name+"/"):
		return Yes
	case strings.Contains(name, star) && slices.ContainsFunc(all, func(g textGlob) bool { return g.mayMatch(name) }):
		return Possible
	}
	return No
}

// Match is the generous reading.
func (p *Path) Match(f *File) Outcome {
	outcome := No
	for _, name := range f.spellings {
		if f.isSpelledOut && (name.root == "" || p.bare) && !strings.Contains(name.rest, p.needle) {
			continue
		}
		outcome = max(outcome, p.matchPlace(name, f.at))
		if long := p.lengthen(name, f.shortNames); long != name {
			outcome = max(outcome, min(Possible, p.matchPlace(long, f.at)))
		}
	}
	return outcome
}

func (p *Path) matchPlace(name place, at *Folders) Outcome {
	switch {
	case p.bare:
		return p.anyDepth.matchPath(name.rest)
	case place{root: p.root}.absolute():
		return p.matchFromRoot(name)
	case p.root[0] == '~' && !at.folded.start(p.root).absolute() && p.folded != "":
		// A home folder that is not known may be anywhere.
		return p.anyDepth.matchPath(name.rest)
	}
	return max(
		p.matchFrom(at.folded.start(p.root).join(p.up).driveAsFolder(), name),
		p.matchFrom(at.canonical.start(p.root).join(p.up), name))
}

func (p *Path) matchFromRoot(name place) Outcome {
	fromRoot := place{}.join(name.rest).rest
	switch {
	case name.absolute():
		return p.below.matchPath(name.rest)
	case name.root != ".":
		// With no home folder, "~/a" may be any path that ends in "/a".
		return min(Possible, p.below.matchPath(star+fromRoot))
	case name.climbs():
		// With no working folder, a path that climbs may have reached the root.
		return min(Possible, p.below.matchPath(fromRoot))
	}
	return No
}

func (p *Path) matchFrom(folder, name place) Outcome {
	if rest, inside := name.under(folder); inside {
		return p.below.matchPath(rest)
	}
	known, _, hasHole := strings.Cut(name.rest, star)
	outside := folder.absolute() && name.absolute() && (!hasHole || !strings.HasPrefix(folder.rest, known))
	if outside || p.folded == "" {
		return No
	}
	// The path may still lead into the folder, so its end decides.
	return min(Possible, p.anyDepth.matchPath(name.rest))
}

// lengthen replaces each short name by a name in the pattern that it may stand for.
func (p *Path) lengthen(name place, shortNames []string) place {
	for _, short := range shortNames {
		stem, _, _ := strings.Cut(short[1:], "~")
		for long := range strings.SplitSeq(p.folded, "/") {
			if strings.HasPrefix(strings.ReplaceAll(strings.ReplaceAll(long, ".", ""), " ", ""), stem) {
				name.rest = strings.Replace(name.rest, short, "/"+strings.ReplaceAll(long, star, ""), 1)
				break
			}
		}
	}
	return name
}

// EndsLike reports whether a relative path spells out the end of what the pattern is about,
// as "db.yaml" does for "config/db.yaml", and "workflows/ci.yml" for ".github/workflows/*".
func (p *Path) EndsLike(suffix string) bool {
	suffix = foldPath(suffix)
	if !strings.Contains(suffix, "/") {
		last := p.folded[strings.LastIndexByte(p.folded, '/')+1:]
		return strings.Trim(last, star) != "" && newGlob(last).match(suffix)
	}
	folder, _, _ := strings.Cut(suffix, "/")
	for at := range len(p.folded) {
		if tail := p.folded[at:]; strings.HasPrefix(tail, folder+"/") && folderGlobs(tail).match(suffix) {
			return true
		}
	}
	return false
}

// Covers is the strict reading. A bare pattern starts at the working folder.
func (p *Path) Covers(f File) bool {
	rest, inside := f.exact.under(f.at.exact.start(p.root).join(p.up))
	if rest == "" && f.exact.absolute() && f.exact.rest == "" && p.exact.match("/") {
		rest = "/"
	}
	return inside && !f.ambiguous && p.exact.match(rest)
}
