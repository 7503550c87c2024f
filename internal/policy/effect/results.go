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
	// MayRunOn is set if other output may stand in front of a search's first line, as after echo -n.
	MayRunOn bool
	// Removed counts the lines taken out so far.
	Removed int

	// underHeading is set while the lines follow the name of a protected file.
	underHeading bool
	// afterCut is set between a runtime's mark for text that it has left out and the next text.
	afterCut bool
	verdicts map[string]bool
	starts   []string
}

var (
	// numberedLine is a match under a heading, as in "12:text" or "L12: text".
	numberedLine = regexp.MustCompile(`^\s*(?:L?\d+[:-]|--?$|$)`)
	// label is what a runtime or an echo puts before a line, as in "File: a" or "Output: a:text".
	label  = regexp.MustCompile(`^\w[\w ]*: `)
	colour = regexp.MustCompile(`\x1b\[[\d;]*[mK]`)
	// cutMark is how runtimes say that they have shortened a result, as in "…120 tokens truncated…".
	cutMark = regexp.MustCompile(`(?:…|\.\.\. ?\[?)\d[\d,. ]* (?:tokens|chars|characters|bytes|lines) ` +
		`(?:truncated|omitted)(?:…|\]? ?\.\.\.)`)
)

// Filter returns a text without those lines. A heading also holds for the next text, since a result may list lines.
func (l *LineFilter) Filter(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		plain := strings.TrimRight(line, "\r\n")
		if strings.Contains(plain, "\x1b") {
			plain = colour.ReplaceAllString(plain, "")
		}
		head, tail, isCut := cutAtMark(plain)
		switch {
		case l.afterCut && plain == "":
			kept.WriteString(line)
		case l.afterCut, l.underHeading && numberedLine.MatchString(plain), l.takesOut(plain):
			l.Removed++
			l.underHeading, l.afterCut = l.underHeading || l.afterCut, false
		case tail != "":
			l.Removed++
			kept.WriteString(head + "\n")
		default:
			kept.WriteString(line)
		}
		if isCut {
			// What follows has lost the start of its line, or its heading, and so may come from any file.
			l.underHeading, l.afterCut = true, tail == ""
		}
	}
	return kept.String()
}

// cutAtMark returns a line up to the end of a cutMark, and the rest.
func cutAtMark(line string) (head, tail string, found bool) {
	if strings.Contains(line, " truncated") || strings.Contains(line, " omitted") {
		if mark := cutMark.FindStringIndex(line); mark != nil {
			return line[:mark[1]], strings.TrimSpace(line[mark[1]:]), true
		}
	}
	return line, "", false
}

// takesOut reports whether a line comes from a protected file or names one, and notes if it is such a heading.
func (l *LineFilter) takesOut(line string) bool {
	readings := []string{line}
	if prefix := label.FindString(line); prefix != "" {
		readings = append(readings, line[len(prefix):])
	}
	found := false
	l.underHeading = false
	for _, reading := range readings {
		name := longestName(reading)
		isProtected := l.Protects(name)
		l.underHeading = l.underHeading || isProtected && name == reading
		// A sentence that ends in key.pem is no line of that file.
		isSentence := name == reading && strings.ContainsAny(name, " \t")
		found = found || isProtected && !isSentence || l.startsWithProtected(name)
	}
	return found || l.MayRunOn && l.namesProtectedLater(line)
}

// namesProtectedLater tries each word of a line that a colon follows.
func (l *LineFilter) namesProtectedLater(line string) bool {
	const longestField = 512
	for more := true; more; {
		var field string
		if field, line, more = strings.Cut(line, ":"); !more || !strings.ContainsAny(field, "./") {
			continue
		}
		field = field[max(0, len(field)-longestField):]
		name := field[strings.LastIndexAny(field, " \t")+1:]
		if at := strings.Index(name, "./"); l.Protects(name) || at > 0 && l.Protects(name[at:]) {
			return true
		}
	}
	return false
}

// longestName cuts a line at the first colon or NUL, where a file's name ends at the latest.
func longestName(line string) string {
	drive := 0
	if len(line) > 2 && line[1] == ':' && pattern.IsRooted(line[:3]) {
		drive = len("C:")
	}
	name := line[:min(len(line), pattern.MaxPath)]
	if end := strings.IndexAny(name[drive:], ":\x00"); end >= 0 {
		return name[:drive+end]
	}
	return name
}

// startsWithProtected tries the names that end at a dash, as in a line of context, or at the "=" of git grep -p.
func (l *LineFilter) startsWithProtected(text string) bool {
	const mostTries = 32
	for end, tries := 0, 0; tries < mostTries; tries++ {
		next := strings.IndexAny(text[end:], "-=")
		if next < 0 {
			break
		}
		if end += next + 1; l.Protects(text[:end-1]) {
			return true
		}
	}
	return false
}

// Protects reports whether a name, as a search spells it, is that of a protected file.
func (l *LineFilter) Protects(name string) bool {
	protected, known := l.verdicts[name]
	if known || name == "" || len(name) > pattern.MaxPath {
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
