package effect

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// walkLimits say which of the files below a folder a command gets to.
type walkLimits struct {
	// names are globs of which a file's name fits one. With none, any name will do.
	names []string
	skips []pattern.Skip
	// shallow is set if the walk stays in the folder itself, and onlyBelow if it leaves that folder alone.
	shallow, onlyBelow bool
	// filtersFolder is set if the folder has to fit one of the names too.
	filtersFolder bool
}

func walkOf(folder, name string) string { return folder + "/" + shell.AnyDepth + "/" + name }

// walk returns a folder and the files below it.
func (l walkLimits) walk(folder target) (all []target) {
	folder.skips = nil
	fits := func(name string) bool { return mayFit(name, baseName(folder.shape)) }
	if !l.onlyBelow && (!l.filtersFolder || l.names == nil || slices.ContainsFunc(l.names, fits)) {
		all = append(all, folder)
	}
	names, start := l.names, strings.TrimSuffix(folder.shape, "/")
	if names == nil {
		names = []string{shell.AnyName}
	}
	// A path is skipped only if it is spelled from the folder as the program was given that.
	skips := slices.DeleteFunc(slices.Clone(l.skips), func(skip pattern.Skip) bool {
		return skip.Path != "" && !strings.HasPrefix(skip.Path, start+"/")
	})
	for _, name := range names {
		below := target{walkOf(start, name), folder.acts, skips, folder.isUnlikely}
		if l.shallow && name == shell.AnyName {
			below.shape = start + "/" + pattern.AnyEntry
		} else if l.shallow {
			below.shape = start + "/" + name
		}
		all = append(all, below)
	}
	return all
}

// mayFit reports whether a name, which may have wildcards itself, may fit a filter.
func mayFit(filter, name string) bool {
	fits, err := path.Match(strings.NewReplacer(shell.AnyName, "*", shell.AnyChar, "?", "[", "?", `\`, "?").Replace(
		strings.ToLower(filter)), strings.ToLower(name))
	return fits || err != nil || shell.HasMarks(name) || strings.Contains(name, hole)
}

func withoutPaths(skips []pattern.Skip) []pattern.Skip {
	return slices.DeleteFunc(slices.Clone(skips), func(skip pattern.Skip) bool { return skip.Path != "" })
}

// maxLimits bounds the filters and the exclusions of one walk. Further ones are not counted on.
const maxLimits = 32

func walkLimitsOf(c *shell.Command, words []named) (l walkLimits) {
	if c.Name == "find" {
		return findLimits(c)
	}
	unfiltered := false
	for _, word := range words {
		glob, excludes := strings.CutPrefix(word.shape, "!")
		switch {
		case word.acts.Has(shell.Filters) && excludes:
			l.skip(glob, shell.SkipsFile|shell.SkipsFolder)
		case word.acts.Has(shell.Filters):
			unfiltered = !l.filter(word.shape) || unfiltered
		case word.acts.Has(shell.SkipsFile | shell.SkipsFolder | shell.SkipsPath):
			// If its first such flag is an exclusion, grep also reads the files that no flag is about.
			unfiltered = unfiltered || l.names == nil && word.acts.Has(shell.SkipsFile)
			l.skip(word.shape, word.acts)
		}
	}
	if unfiltered && l.names != nil {
		l.names = append(l.names, shell.AnyName)
	}
	return l
}

// filter adds a glob that files must fit, and reports whether it could.
func (l *walkLimits) filter(glob string) bool {
	if strings.Contains(glob, hole) || len(l.names) >= maxLimits {
		l.skips = nil
		return false
	}
	for _, choice := range withoutBraces(glob) {
		name := ownWildcards(baseName(choice), shell.AnyName)
		l.names = append(l.names, name)
		// A later filter may bring back what was excluded.
		l.skips = slices.DeleteFunc(l.skips, func(skip pattern.Skip) bool {
			return skip.Path != "" || strings.Contains(choice, "/") || mayFit(name, skip.Name)
		})
	}
	return true
}

// skip adds an exclusion, if it is one that all programs read alike.
func (l *walkLimits) skip(glob string, acts shell.Act) {
	glob = strings.ReplaceAll(glob, shell.AnyText, "*")
	if shell.HasMarks(glob) || strings.ContainsAny(glob, hole+`?[\{`) || len(l.skips) >= maxLimits {
		return
	}
	name := strings.TrimPrefix(glob, "**/")
	folder := strings.TrimSuffix(strings.TrimRight(name, "*"), "/")
	switch {
	case !strings.Contains(name, "/") && acts.Has(shell.SkipsFile|shell.SkipsFolder):
		// Letter case matters to the program, and rules ignore it.
		if name == strings.ToLower(name) {
			l.skips = append(l.skips, pattern.Skip{Name: strings.ReplaceAll(name, "*", shell.AnyName),
				Files: acts.Has(shell.SkipsFile), Folders: acts.Has(shell.SkipsFolder)})
		}
	case strings.Contains(folder, "*") || folder != strings.ToLower(folder):
	case !strings.Contains(folder, "/") && acts.Has(shell.SkipsFolder) && (name != glob || name == folder+"/"):
		l.skips = append(l.skips, pattern.Skip{Name: folder, Folders: true})
	case acts.Has(shell.SkipsPath) && name == glob && (name == folder || strings.HasPrefix(name, folder+"/")):
		l.skips = append(l.skips, pattern.Skip{Path: folder})
	}
}

var oneBrace = regexp.MustCompile(`^([^{}]*)\{([^{}]*)\}([^{}]*)$`)

// withoutBraces reads *.{go,md} as two globs. With several pairs of braces, they stand for anything.
func withoutBraces(glob string) (globs []string) {
	parts := oneBrace.FindStringSubmatch(glob)
	if first, last := strings.IndexByte(glob, '{'), strings.LastIndexByte(glob, '}'); parts == nil ||
		strings.Count(parts[2], ",") > maxLimits {
		if first >= 0 && last > first {
			return []string{glob[:first] + "*" + glob[last+1:]}
		}
		return []string{glob}
	}
	for choice := range strings.SplitSeq(parts[2], ",") {
		globs = append(globs, parts[1]+choice+parts[3])
	}
	return globs
}

var globSyntax = regexp.MustCompile(`(?s)\\.|\*+|\?|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|` +
	shell.AnyText + `+|` + shell.AnyChar)

// ownWildcards marks the wildcards in a glob that a program expands itself, with the given mark for a star.
func ownWildcards(glob, star string) string {
	glob = globSyntax.ReplaceAllStringFunc(glob, func(syntax string) string {
		switch {
		case syntax[0] == '\\':
			return syntax[1:]
		case syntax[0] == '*' || strings.HasPrefix(syntax, shell.AnyText):
			return star
		}
		return shell.AnyChar
	})
	if strings.HasPrefix(glob, shell.AnyChar) {
		return star + glob
	}
	return glob
}

// programGlob reads a word such as git's 'src/*.go', whose star also crosses folders.
func programGlob(shape string) (shapes []string) {
	for _, glob := range withoutBraces(shape) {
		first := strings.IndexAny(glob, "*?[")
		if first < 0 {
			shapes = append(shapes, glob)
			continue
		}
		folder, name := path.Dir(glob[:first]+"x"), baseName(glob)
		inPlace := ownWildcards(strings.ReplaceAll(glob, "**/", ""), shell.AnyText)
		if star := strings.LastIndexByte(name, '*'); star > 0 && folder == path.Dir(glob) {
			// A star that has crossed into a folder leaves only the end of the name known.
			shapes = append(shapes, walkOf(path.Join(folder, ownWildcards(name[:star+1], shell.AnyName)),
				ownWildcards(name[star:], shell.AnyName)))
		} else {
			shapes = append(shapes, walkOf(folder, ownWildcards(name, shell.AnyName)))
		}
		shapes = append(shapes, inPlace)
	}
	if len(shapes) > 1 || shapes[0] != shape {
		shapes = append(shapes, shape)
	}
	return shapes
}
