package pattern

import (
	"path"
	"strings"
)

// A File is a path, cleaned and resolved against the working directory.
type File struct {
	path, cwd string
	// folded is the path for generous matching, with backslashes as separators
	// and in lower case, as Windows and macOS would take it.
	folded string
}

// NewFile resolves a path. Without a working directory, a relative one stays relative.
func NewFile(name, cwd string) File {
	f := File{folded: resolve(foldPath(name), foldPath(cwd))}
	if hasDrive(name) || hasDrive(cwd) {
		name, cwd = slashes(name), slashes(cwd)
	}
	f.path, f.cwd = resolve(name, cwd), cwd
	return f
}

func (f File) String() string { return f.path }

func slashes(name string) string  { return strings.ReplaceAll(name, `\`, "/") }
func foldPath(name string) string { return strings.ToLower(slashes(name)) }

func hasDrive(name string) bool {
	return len(name) > 2 && name[1] == ':' && (name[2] == '/' || name[2] == '\\')
}

func isRooted(name string) bool {
	return strings.HasPrefix(name, "/") || name == "~" || strings.HasPrefix(name, "~/") || hasDrive(name)
}

func resolve(name, cwd string) string {
	if isRooted(name) {
		return path.Clean(name)
	}
	return path.Join(cwd, name)
}

// A Path pattern matches a File.
type Path struct {
	// up is the "../" that a relative pattern starts with, and strict the rest of it.
	up     string
	rooted bool
	strict textGlob
	// generous globs match the whole path; those of a relative pattern start with a wildcard.
	generous globs
}

// NewPath compiles an argument glob for a path.
func NewPath(argument string) *Path {
	if hasDrive(argument) {
		argument = slashes(argument)
	}
	text := readStars(argument)
	if strings.HasSuffix(text, "/") {
		text += star
	}
	text = path.Clean(text)
	p := &Path{rooted: isRooted(text)}
	for strings.HasPrefix(text, "../") {
		p.up, text = p.up+"../", text[len("../"):]
	}
	p.strict = newGlob(text)
	// We do not know the home folder, so it may be anywhere.
	text = foldPath(strings.TrimPrefix(text, "~/"))
	if !isRooted(text) {
		text = star + "/" + text
	}
	p.generous = globs{newGlob(text), newGlob(strings.ReplaceAll(text, "/"+star+star+"/", "/"))}
	return p
}

// Match is the generous reading. A pattern for a folder's contents matches the folder too.
func (p *Path) Match(f File) Outcome {
	matches := func(name string) bool { return p.generous.match(name) || p.generous.match(name+"/") }
	switch {
	case isRooted(f.folded) && matches(f.folded):
		return Yes
	case isRooted(f.folded):
		return No
	case !p.rooted:
		return yesIf(matches("/" + f.folded))
	}
	// With no working directory, a path that climbs may have reached the root.
	if rest := path.Clean("/" + f.folded); climbs(f.folded) && matches(rest) {
		return Possible
	}
	return No
}

// Covers is the strict reading.
func (p *Path) Covers(f File) bool {
	// A backslash or a NUL means different paths to different systems.
	if strings.Contains(f.path, star) || strings.Contains(f.path, `\`) && climbs(slashes(f.path)) {
		return false
	}
	if p.rooted {
		return p.strict.match(f.path)
	}
	rest, inside := f.path, !isRooted(f.path)
	if base := path.Join(f.cwd, p.up); base != "" && base != "." {
		rest, inside = strings.CutPrefix(f.path, strings.TrimSuffix(base, "/")+"/")
	}
	return inside && !climbs(rest) && p.strict.match(rest)
}
