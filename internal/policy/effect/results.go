package effect

import (
	"regexp"
	"strings"

	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// A LineFilter takes out of a search's result the lines that came from protected files.
type LineFilter struct {
	Finder *Finder
	// Searches are the effects of the call that print lines behind file names.
	Searches []*Effect
	// IsProtected is asked about the reading of each file that a line may name.
	IsProtected func(*Effect) bool
	// Removed counts the lines taken out so far.
	Removed int

	verdicts map[string]bool
	starts   []string
}

var (
	// numberedLine is a match under a heading, as in "12:text" or "L12: text".
	numberedLine = regexp.MustCompile(`^\s*(?:L?\d+[:-]|--?$|$)`)
	colour       = regexp.MustCompile(`\x1b\[[\d;]*[mK]`)
)

// Filter returns a text without those lines.
func (l *LineFilter) Filter(text string) string {
	var kept strings.Builder
	underProtectedHeading := false
	for line := range strings.Lines(text) {
		plain := strings.TrimRight(line, "\r\n")
		if strings.Contains(plain, "\x1b") {
			plain = colour.ReplaceAllString(plain, "")
		}
		if underProtectedHeading && numberedLine.MatchString(plain) {
			l.Removed++
			continue
		}
		name := l.protectedName(strings.TrimPrefix(plain, "File: "))
		if underProtectedHeading = name != "" && strings.HasSuffix(plain, name); name != "" {
			l.Removed++
		} else {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// protectedName returns the start of a line that names a protected file, or "". A name ends at a colon or a NUL,
// or at a dash in a line of context.
func (l *LineFilter) protectedName(line string) string {
	const mostDashes = 32
	drive := 0
	if len(line) > 2 && line[1] == ':' && pattern.IsRooted(line[:3]) {
		drive = len("C:")
	}
	name := line[:min(len(line), pattern.MaxPath)]
	if end := strings.IndexAny(name[drive:], ":\x00"); end >= 0 {
		name = name[:drive+end]
	}
	for end, dashes := 0, 0; end < len(name) && dashes < mostDashes; dashes++ {
		next := strings.IndexByte(name[end:], '-')
		if next < 0 {
			break
		}
		if end += next + 1; l.isProtected(name[:end-1]) {
			return name[:end-1]
		}
	}
	if l.isProtected(name) {
		return name
	}
	return ""
}

func (l *LineFilter) isProtected(name string) bool {
	protected, known := l.verdicts[name]
	if known || name == "" {
		return protected
	}
	if l.verdicts == nil {
		l.verdicts, l.starts = map[string]bool{}, l.startingFolders()
	}
	for _, folder := range l.starts {
		for _, path := range l.Finder.resolve(folder + shell.ThenFrom + shell.ShapeOfText(name)) {
			// Once the work is used up, nothing more is let through.
			protected = protected || !l.Finder.Spend(costOfEffect+costOfByte*len(path)) ||
				l.IsProtected(&Effect{Kind: Reads, Files: l.Finder.at().Files(path)})
		}
	}
	const mostRemembered = 10_000
	if len(l.verdicts) < mostRemembered {
		l.verdicts[name] = protected
	}
	return protected
}

// startingFolders returns those from which the searches spell their names.
func (l *LineFilter) startingFolders() (folders []string) {
	seen := map[string]bool{}
	for _, e := range l.Searches {
		for _, folder := range e.searchedFrom {
			if !seen[folder] {
				seen[folder], folders = true, append(folders, folder)
			}
		}
	}
	return folders
}
