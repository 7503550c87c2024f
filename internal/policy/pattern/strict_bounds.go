package pattern

import (
	"regexp"
	"slices"
	"strings"

	"pdp/internal/policy/shell"
	"pdp/internal/policy/sqltext"
)

// A bound is a word of an allow that stands for paths, URLs or SQL, such as /tmp/* in rm /tmp/*.
// Its stars take in only the operands that fit it, each by itself.
type bound interface {
	fits(word shell.Word) bool
}

// boundOf returns nil for a word whose stars may take in anything, such as a lone star or the end of git log*.
// Index 0 is the program, and the others follow inv.Args.
func boundOf(inv *shell.Invocation, index int, word string) bound {
	isOperand, isContent := index > 0 && inv.Args[index-1].MayBeOperand(), false
	if index > 0 && !isOperand {
		use := flagAt(inv, index-1)
		isContent = use.CarriesContent() && !use.GivesOperand()
		if hasAttachedValue(use) {
			word = use.Values[0].Text
		}
	}
	hasFolder := strings.ContainsAny(word, `/\`)
	switch {
	case strings.Trim(word, star) == "" || !strings.Contains(word, star):
		return nil
	case inv.TakesSQL() && (isContent || isOperand && !hasFolder) && word[0] != '\\':
		return newSQLBound(inv, word)
	case isContent || index > inv.InnerAt && inv.InnerIsCommand():
		return nil
	case startsURL.MatchString(word) || isOperand && inv.TakesURLs():
		return newURLBound(inv, word)
	case hasFolder, isOperand && (inv.ActsOnEachOperand() || strings.HasPrefix(word, star+".") || word[0] == '~'):
		bound := newPathBound(word)
		kind, _, _ := strings.Cut(word, "/")
		_, isNoun := inv.Noun(kind)
		bound.isResource = isNoun && isOperand
		return bound
	}
	return nil
}

// flagAt returns the flag that an argument is, or is a value of. Of a cluster it returns the last letter.
func flagAt(inv *shell.Invocation, index int) *shell.FlagUse {
	after, _ := slices.BinarySearchFunc(inv.Flags, index+1, func(use shell.FlagUse, at int) int { return use.At - at })
	return &inv.Flags[after-1]
}

// hasAttachedValue is true for --context=staging and -nweb.
func hasAttachedValue(use *shell.FlagUse) bool {
	return use.End == use.At+1 && len(use.Values) == 1 && !use.Unsure
}

// staysOneName are the sources of unknown text that cannot lead out of a folder, such as the glob *.log or $$.
const staysOneName = shell.FileNames | shell.Digits | shell.Arithmetic

type pathBound struct {
	// host is set by a remote path such as me@*.example:/tmp/*, and glob then holds what follows the colon.
	host, glob textGlob
	// folder is the start of the word that has no star, up to its last slash.
	folder string
	// inFolder is false for a bare name such as *.log, which no path can leave.
	inFolder bool
	// isResource is set by a word such as deploy/*, which is no path.
	isResource bool
}

func newPathBound(word string) *pathBound {
	b := &pathBound{inFolder: strings.ContainsAny(word, `/\`)}
	host, rest, found := strings.Cut(word, ":")
	if found && strings.Contains(host, star) && !strings.Contains(host, "/") {
		b.host, word = newGlob(host), rest
	}
	start, _, _ := strings.Cut(word, star)
	b.glob, b.folder = newGlob(word), start[:strings.LastIndexAny(start, `/\`)+1]
	return b
}

func (b *pathBound) fits(word shell.Word) bool {
	text := strictText(word)
	if b.host != nil {
		var host string
		if host, text, _ = strings.Cut(text, ":"); !b.host.match(host) || strings.ContainsAny(host, "/"+star) {
			return false
		}
	}
	if !b.glob.match(text) {
		return false
	}
	if !word.Source().Only(staysOneName) && (word.Splits() || b.inFolder && !b.isResource) {
		return false
	}
	return !b.inFolder || !mayClimb(strings.TrimPrefix(word.Text, b.folder))
}

// mayClimb reports whether a path has a "..", or a glob such as .* that older shells expand to one.
func mayClimb(name string) bool {
	for segment := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' || r == '\\' }) {
		if segment[0] == '.' && newGlob(segment).match("..") {
			return true
		}
	}
	return false
}

// startsURL finds the start of a URL, perhaps after a star that stands for flags.
var startsURL = regexp.MustCompile(`^\x00*[a-zA-Z][\w+.\x00-]*://`)

type urlBound struct {
	url *URL
	// wholeHost is set if the word takes any path, so that none can climb out of it.
	wholeHost bool
	// expandsBraces is set for curl, to which {a,b} means two URLs.
	expandsBraces bool
}

func newURLBound(inv *shell.Invocation, word string) *urlBound {
	b := &urlBound{expandsBraces: inv.TakesURLs()}
	if startsURL.MatchString(word) {
		word = strings.TrimLeft(word, star)
	}
	_, address, found := strings.Cut(word, "://")
	if !found {
		address = word
	}
	_, rest, hasPath := strings.Cut(address, "/")
	b.wholeHost = rest == star || !hasPath && strings.HasSuffix(address, star)
	b.url = NewURL(strings.ReplaceAll(Exact(word), star, "*"))
	return b
}

func (b *urlBound) fits(word shell.Word) bool {
	text, harmless := strictText(word), word.Source().Only(staysOneName)
	if word.Splits() && !harmless {
		return false
	}
	_, address, found := strings.Cut(text, "://")
	if !found {
		address = text
	}
	beforeQuery, _, _ := strings.Cut(address, "?")
	host, rest, _ := strings.Cut(beforeQuery, "/")
	unknownPath := strings.Contains(rest, star) && !harmless || b.expandsBraces && strings.Contains(rest, "{")
	if strings.ContainsAny(host, star+"{") || unknownPath && !b.wholeHost {
		return false
	}
	// The caller's glob has checked that each unknown part lies under a star.
	return b.url.Covers(NewAddress(strings.ReplaceAll(text, star, "0")))
}

// An sqlBound has a glob for each statement of the word.
type sqlBound struct {
	statements globs
	split      func(text string) ([]sqltext.Statement, bool)
}

func newSQLBound(inv *shell.Invocation, word string) *sqlBound {
	b := &sqlBound{split: sqltext.Split}
	if inv.TalksToPostgres() {
		b.split = sqltext.SplitPostgres
	}
	for statement := range strings.SplitSeq(word, ";") {
		if statement = strings.TrimSpace(statement); statement != "" {
			b.statements = append(b.statements, newGlob(statement))
		}
	}
	return b
}

func (b *sqlBound) fits(word shell.Word) bool {
	if !word.Source().Only(shell.Digits | shell.Arithmetic) {
		return false
	}
	// To MySQL's client, \G ends a statement as a semicolon does.
	text := strings.TrimSuffix(strings.TrimRight(word.Text, "; \n"), `\G`)
	statements, ok := b.split(strings.ReplaceAll(text, star, "0"))
	return ok && !slices.ContainsFunc(statements, func(s sqltext.Statement) bool { return !b.statements.match(s.Text) })
}

// strictText is the text that an allow is tried on. An unquoted ? or [ ] is covered by a pattern that has the same.
func strictText(word shell.Word) string {
	if word.Source() == shell.FileNames && !strings.ContainsAny(word.Shown(), "*$…") {
		return word.Shown()
	}
	return word.Text
}
