package pattern

import (
	"slices"
	"strings"

	"pdp/internal/policy/shell"
)

// Files are all that a path with wildcards may name, such as a shell's src/*.go, or the walk src/**/* of rm -r src.
type Files struct {
	// File takes each wildcard for an ordinary character.
	File
	Skips []Skip
	Reach Reach
	// shape is the path as it was given.
	shape string
}

// A Skip is something that a walk leaves out.
type Skip struct {
	// Name is a glob, with shell.AnyName for a star, for the names of Files, of Folders, or both.
	Name           string
	Files, Folders bool
	// Path is set instead for one place and all below it.
	Path string
}

// A Reach says which of the patterns for files below its folder a walk meets.
// Any walk meets those that match its folder, and those whose name its filter selects.
type Reach uint8

// The reaches.
const (
	// IntoFolders meets the patterns that name a folder inside the walked one.
	IntoFolders Reach = iota
	// IntoNames also looks for a bare name, such as .env, in the working folder.
	IntoNames
	// IntoKeptNames is IntoNames, except that an exclusion such as .env* rules out a pattern such as .env.*.
	IntoKeptNames
	// NoFurther is for a search whose result is filtered afterwards.
	NoFurther
)

// Files resolves a shape, which may have the wildcards of package shell.
func (at *Folders) Files(shape string) Files { return Files{File: at.File(shape), shape: shape} }

// Size bounds the work of meeting one pattern, for each byte of that pattern.
func (f *Files) Size() int {
	if !shell.HasMarks(f.shape) {
		return 1
	}
	size := (len(f.spellings[0].rest) + len(f.Skips)) * (1 + strings.Count(f.shape, shell.AnyDepth))
	if !f.IsWalk() {
		// Spelling pattern and path alike takes as long as comparing this many bytes. Most walks are spared it.
		const preparation = 30
		size += preparation
	}
	return len(f.spellings) * size
}

// AreKnown reports whether no part of the path is unknown.
func (f *Files) AreKnown() bool { return !f.ambiguous }

// IsWalk reports whether the files are found by going down into a folder.
func (f *Files) IsWalk() bool { return strings.Contains(f.shape, shell.AnyDepth) }

// StartsInAnyFolder reports whether a walk starts in a folder of whose name nothing is known, as in cp -r a/* b.
func (f *Files) StartsInAnyFolder() bool {
	folder, _, isWalk := strings.Cut(f.shape, depth)
	return isWalk && (strings.HasSuffix(folder, "/"+shell.AnyText) || strings.HasSuffix(folder, "/"+AnyEntry))
}

// StartsInDotFolder reports whether a walk starts in a folder that is spelled out and hidden, such as .git.
func (f *Files) StartsInDotFolder() bool {
	folder, _, _ := strings.Cut(f.exact.rest, depth)
	name := folder[strings.LastIndexByte(folder, '/')+1:]
	return strings.HasPrefix(name, ".") && !shell.HasMarks(name) && folder != f.at.exact.cwd.rest
}

// InWorkingFolder reports whether the files surely lie in the call's working folder, or are that folder.
func (f *Files) InWorkingFolder() bool {
	_, inside := f.exact.under(f.at.exact.cwd)
	return inside && !f.ambiguous
}

// unnamed takes the place of a wildcard that says nothing about a name. Only a pattern's own star matches it.
const unnamed = "\x01"

// AnyEntry stands for any name in a folder, hidden ones too. Like a walk, it meets no bare name.
const AnyEntry = shell.AnyName + shell.AnyText

// depth is the segment of a walk that stands for any number of folders.
const depth = "/" + shell.AnyDepth

// Meets is the generous reading: some of the files may match.
func (p *Path) Meets(f *Files) Outcome {
	if !shell.HasMarks(f.shape) {
		return p.Match(&f.File)
	}
	outcome := No
	for _, name := range f.spellings {
		if p.liesElsewhere(name, f) {
			continue
		}
		for _, way := range p.comparisons(name, f) {
			if way.outcome > outcome && way.meets(f) {
				outcome = way.outcome
			}
		}
	}
	return outcome
}

// IsFarFrom reports whether Meets can tell at a glance that the files do not meet the pattern.
func (p *Path) IsFarFrom(f *Files) bool {
	return shell.HasMarks(f.shape) &&
		!slices.ContainsFunc(f.spellings, func(name place) bool { return !p.liesElsewhere(name, f) })
}

// liesElsewhere is a quick test for the usual walk, which has no filter and starts in a folder that is spelled out.
// To meet the pattern, that folder must have its first name on the way, or hold the place where it starts.
func (p *Path) liesElsewhere(name place, f *Files) bool {
	folder, isPlain := strings.CutSuffix(name.rest, depth+"/"+shell.AnyName)
	if !isPlain || name.root != "" || shell.HasMarks(folder) || strings.Contains(folder, star) ||
		strings.Contains(folder, p.entrance) || p.up != "" {
		return false
	}
	holds := func(start place) bool {
		_, inside := start.under(place{rest: folder})
		return inside || !start.absolute() && (folder == "" || start.root != "." && usualHome.MatchString(folder+"/a"))
	}
	return !holds(f.at.folded.start(p.root).driveAsFolder()) && !holds(f.at.canonical.start(p.root).driveAsFolder())
}

// A comparison is a pattern and a path that are spelled from the same root.
type comparison struct {
	pattern, path string
	// anyDepth is set if the pattern may start anywhere. isName is set if it is no more than a name.
	anyDepth, isName bool
	// outcome is what it means if they meet.
	outcome Outcome
}

// usualHomes stand in for a home folder that the call does not name.
func usualHomes() []string {
	return []string{"/home/" + shell.AnyName, "/users/" + shell.AnyName, "/root"}
}

func (p *Path) comparisons(name place, f *Files) (all []comparison) {
	paths, outcome := []string{name.root + name.rest}, Yes
	switch {
	case name.climbs():
		paths[0], outcome = "/"+star+place{}.join(name.rest).rest, Possible
	case strings.Contains(name.rest, star):
		outcome = Possible
	case strings.HasPrefix(name.root, "~"):
		for _, home := range usualHomes() {
			paths = append(paths, home+name.rest)
		}
	}
	add := func(pattern string, anyDepth bool, best Outcome) {
		for i, path := range paths {
			way := comparison{pattern, path, anyDepth, anyDepth && strings.Count(pattern, "/") == 1, min(best, outcome)}
			if i > 0 {
				way.outcome = Possible
			}
			if !slices.Contains(all, way) {
				all = append(all, way)
			}
		}
	}
	rest, start := p.folded, f.at.folded.start(p.root).join(p.up).driveAsFolder()
	if p.bare {
		rest = withoutLeadingStars(rest)
		if add(rest, true, Yes); strings.Count(rest, "/") == 1 && f.Reach != IntoNames &&
			f.Reach != IntoKeptNames {
			return all
		}
	}
	add(start.root+start.rest+rest, false, Yes)
	if canonical := f.at.canonical.start(p.root).join(p.up + rest).canonical(); canonical.absolute() {
		add(canonical.rest, false, Yes)
	}
	if !start.absolute() && start.root != name.root && rest != "" {
		add(rest, true, Possible)
		for _, home := range usualHomes() {
			if start.root != "." {
				add(home+rest, false, Yes)
			}
		}
	}
	return all
}

// withoutLeadingStars reads **/.env as .env, which matches at any depth too.
func withoutLeadingStars(folded string) string {
	for {
		first, rest, found := strings.Cut(strings.TrimPrefix(folded, "/"), "/")
		if !found || strings.Trim(first, star) != "" {
			return folded
		}
		folded = "/" + rest
	}
}

func (c comparison) meets(f *Files) bool {
	folder, below, isWalk := strings.Cut(c.path, depth)
	named := folder
	if c.isName || f.Reach == NoFurther {
		named = mapSegments(folder, func(segment string) string {
			if segment == AnyEntry || segment != "" && strings.ReplaceAll(segment, shell.AnyText, "") == "" {
				return unnamed
			}
			return segment
		})
	}
	if !isWalk {
		return c.overlaps(named)
	}
	selected := mapSegments(depth+below, func(filter string) string { return c.selected(filter, f.Reach) })
	return c.overlaps(named+selected) || c.overlaps(named+strings.ReplaceAll(selected, depth, "")) ||
		!c.isName && f.Reach != NoFurther && c.liesInside(folder, below, f)
}

func (c comparison) overlaps(path string) bool {
	pattern := c.pattern
	if c.anyDepth {
		pattern = star + pattern
	}
	flat := strings.ReplaceAll(pattern, "/"+star+star+"/", "/")
	return overlap(pattern, path) || flat != pattern && overlap(flat, path)
}

func mapSegments(path string, change func(segment string) string) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		segments[i] = change(segment)
	}
	return strings.Join(segments, "/")
}

// selected turns a walk's filter into a name: the pattern's own if the filter selects that, as .e* does .env.
// Otherwise its wildcards say nothing, so that *.py does not meet .env.* through a file named .env.py.
func (c comparison) selected(filter string, reach Reach) string {
	if !strings.ContainsFunc(filter, isWildcard) {
		return filter
	}
	// A search through all *.json is not after auth.json, whose lines are taken out anyway.
	isAnyOfAKind := reach == NoFurther && strings.HasPrefix(filter, shell.AnyName+".") &&
		!strings.HasSuffix(c.pattern, "/"+filter[len(shell.AnyName):])
	if strings.ReplaceAll(strings.ReplaceAll(filter, shell.AnyName, ""), shell.AnyText, "") != "" && !isAnyOfAKind {
		name := strings.ReplaceAll(c.pattern[strings.LastIndexByte(c.pattern, '/')+1:], star, "")
		if name != "" && overlap(name, filter) {
			return name
		}
	}
	return strings.Map(func(r rune) rune {
		if isWildcard(r) {
			return rune(unnamed[0])
		}
		return r
	}, filter)
}

// liesInside reports whether the pattern's first folders are the walked one, and the walk may find the rest.
func (c comparison) liesInside(folder, below string, f *Files) bool {
	segments, start := strings.Split(c.pattern, "/"), ""
	if c.anyDepth {
		start = star
	}
	for i, segment := range segments[:len(segments)-1] {
		if i > 0 {
			start += "/"
		}
		if segment == star+star {
			start += star
			continue
		}
		// Here a star stays in its segment, or every folder might hold /home/*/.ssh.
		start += strings.ReplaceAll(segment, star, shell.AnyName)
		rest := segments[i+1:]
		if start != star && overlap(start, folder) && !c.isSkipped(rest, f) &&
			overlap("/"+strings.Join(rest, "/"), strings.ReplaceAll(depth+below, depth, star)) {
			return true
		}
	}
	return false
}

// isSkipped reports whether a walk leaves out all that the rest of a pattern may match.
func (c comparison) isSkipped(rest []string, f *Files) bool {
	folders, name := rest[:len(rest)-1], rest[len(rest)-1]
	return slices.ContainsFunc(f.Skips, func(skip Skip) bool {
		if skip.Path != "" {
			left := f.at.folded.locate(foldPath(skip.Path))
			return !c.anyDepth && strings.HasPrefix(c.pattern+"/", left.root+left.rest+"/")
		}
		glob := newGlob(strings.ReplaceAll(skip.Name, shell.AnyName, star))
		// A star in the pattern crosses folders, so only one that starts the name leaves its end known.
		return skip.Folders && slices.ContainsFunc(folders, glob.match) ||
			skip.Files && (strings.LastIndex(name, star) <= 0 || f.Reach == IntoKeptNames) && glob.match(name)
	})
}

// CoversAll is the strict reading: each of the files fits. With orFolder, a pattern for all in a folder
// covers that folder too.
func (p *Path) CoversAll(f *Files, orFolder bool) bool {
	flat := f.File
	flat.exact.rest = strings.ReplaceAll(flat.exact.rest, depth, "")
	if p.Covers(f.File) && (flat.exact == f.exact || p.Covers(flat)) {
		return true
	}
	flat.exact.rest += "/"
	isFolder := len(p.exact) == 2 && p.exact[1] == "" && !f.IsWalk()
	return orFolder && isFolder && p.Covers(flat)
}

// shownWildcards spells a shape for people.
func shownWildcards(shape string) string {
	if !shell.HasMarks(shape) && !strings.Contains(shape, star) {
		return shape
	}
	return strings.NewReplacer("/"+star, "…", star, "…", AnyEntry, "*", shell.AnyText, "*", shell.AnyName, "*",
		shell.AnyChar, "?", shell.AnyNumber, "*", shell.AnyDepth, "**").Replace(shape)
}

func (f *Files) String() string { return shownWildcards(f.File.String()) }
