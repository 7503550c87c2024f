package effect

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// This file finds the files and hosts that a call names where it is not known what is done with them.

func guessedKinds(c *shell.Command) Kind {
	if c.Reads {
		return Reads
	}
	return Reads | Writes | Deletes
}

var (
	startsURL = regexp.MustCompile(`^(?i)[a-z][a-z\d+.-]*://`)
	// remoteName is a host as scp and git write it.
	remoteName = regexp.MustCompile(`^[\w.-]+@([\w-]+(?:\.[\w-]+)+)(?::|$)`)
	hostLike   = regexp.MustCompile(`^[\w-]+(?:\.[\w-]+)+(?::\d+)?$`)
	// To aws, file://.env is a relative path.
	awsFile = regexp.MustCompile(`^(?:fileb://|file://(?:localhost)?)([^%]+)$`)
)

// guessAtWord takes a word, and what follows an "=" or a leading "@" in it, for a file or a URL.
func (f *Finder) guessAtWord(set *Set, kinds Kind, folders []string, shape string) {
	if len(shape) > pattern.MaxPath || strings.Contains(shape, "\n") || strings.Trim(shape, hole) == "" {
		return
	}
	if _, value, found := strings.Cut(shape, "="); found && !startsURL.MatchString(shape) {
		f.guessAtName(set, kinds, folders, value)
	}
	f.guessAtName(set, kinds, folders, shape)
}

func (f *Finder) guessAtName(set *Set, kinds Kind, folders []string, shape string) {
	// An unknown part names nothing, so it is read as a name that no rule has.
	name := strings.ReplaceAll(strings.TrimPrefix(shape, "@"), hole, "…")
	if file := awsFile.FindStringSubmatch(name); file != nil {
		name = file[1]
	} else if file := fileURL.FindStringSubmatch(name); file != nil {
		name = pattern.Unescape(file[1])
	}
	switch remote := remoteName.FindStringSubmatch(name); {
	case name == "" || name == "…":
		return
	case strings.Contains(name, "://") && startsURL.MatchString(name):
		f.guessAtHost(set, strings.TrimPrefix(shape, "@"), false)
		return
	case remote != nil:
		f.guessAtHost(set, remote[1], !strings.Contains(name, ":"))
	case strings.Contains(name, ".") && hostLike.MatchString(name):
		f.guessAtHost(set, name, true)
	}
	if !strings.HasPrefix(name, "/dev/") {
		like := Effect{Kind: kinds, IsGuess: true}
		like.mayBeText = name[0] == '/' && !usualRoot.MatchString(name) && !sharesRoot(name, f.Place.Cwd)
		f.addFiles(set, like, knownOrFirst(folders), target{shape: name})
	}
}

// usualRoot is the root, or a folder that most machines have in it.
var usualRoot = regexp.MustCompile(`^(?i)/+(?:\.\.?|applications|boot|data|etc|home|lib\d*|library|media|mnt|opt|` +
	`private|proc|root|run|s?bin|srv|sys|system|tmp|users|usr|var|volumes|)(?:/|$)`)

// sharesRoot reports whether an absolute path starts in the same top folder as another.
func sharesRoot(name, other string) bool {
	top, _, _ := strings.Cut(name[1:], "/")
	return strings.HasPrefix(other+"/", "/"+top+"/")
}

// knownOrFirst keeps an unknown working folder from making every word a protected path.
func knownOrFirst(folders []string) []string {
	isUnknown := func(folder string) bool { return strings.Contains(folder, hole) }
	known := slices.DeleteFunc(slices.Clone(folders), isUnknown)
	if len(known) == 0 {
		return []string{shell.StartFolder}
	}
	return known
}

func (f *Finder) guessAtHost(set *Set, name string, mayBeFile bool) {
	if !f.Spend(costOfHost) {
		return
	}
	if host := hostNamed(name); host.name != unknownHost || !mayBeFile {
		host.mayBeFile = mayBeFile
		f.add(set, Effect{Kind: Connects, Host: host, IsGuess: true})
	}
}

// guessAtWords serves PowerShell and cmd.
func (f *Finder) guessAtWords(set *Set, c *shell.Command) {
	folders := f.workingFolders(c.FolderShapes())
	for _, arg := range c.Args {
		f.guessAtForeignWord(set, guessedKinds(c), folders, arg.Word, arg.Part == shell.Flag)
	}
}

// guessAtForeignWord reads a word whose paths may have backslashes and come in lists.
func (f *Finder) guessAtForeignWord(set *Set, kinds Kind, folders []string, word shell.Word, isFlag bool) {
	text := shell.ShapeOfText(word.Text)
	if shown := strings.ToLower(word.Shown()); strings.HasPrefix(shown, "$home") ||
		strings.HasPrefix(shown, "$env:userprofile") || strings.HasPrefix(shown, "%userprofile%") {
		text = "~" + strings.TrimLeft(text, hole)
	}
	if _, value, found := strings.Cut(text, ":"); found && isFlag {
		text = value
	}
	for name := range strings.SplitSeq(strings.ReplaceAll(text, `\`, "/"), ",") {
		f.guessAtWord(set, kinds, folders, ownWildcards(name, shell.AnyText))
	}
}

// guessAtAssignments finds the file in ENV_FILE=.env npm start.
func (f *Finder) guessAtAssignments(set *Set, c *shell.Command, folders []string) {
	for _, a := range c.Assignments {
		if f.Depth == Guesses && !a.Free && c.HasProgram() {
			for _, t := range f.targetsOf(a.Value) {
				f.guessAtWord(set, Reads, folders, t.shape)
			}
		}
	}
}

// nameInCode is a run of text that may be a URL, a path or a host.
var nameInCode = regexp.MustCompile(`(?i)[a-z][a-z\d+]*://[^\s'"` + "`" + `<>\\]*|` +
	`[\pL\pN_.~/*?+\x{100000}-\x{100007}-]+`)

// guessAtCode finds .env in open(".env").read(), but not in process.env or config().env.
func (f *Finder) guessAtCode(set *Set, folders []string, code string) {
	const costOfCodeByte, costOfCodeName, quotes = 150, 400, "'\"`"
	if !f.Spend(costOfCodeByte * len(code)) {
		return
	}
	code = " " + code + " "
	seen := map[string]bool{}
	for end := 0; f.Spend(costOfCodeName); {
		at := nameInCode.FindStringIndex(code[end:])
		if at == nil {
			return
		}
		start := end + at[0]
		end += at[1]
		name, before, after := code[start:end], code[start-1:start], code[end:end+1]
		isQuoted := strings.Contains(quotes, before) || strings.Contains(quotes, after)
		looksLikePath := strings.Contains(name, "/") ||
			strings.ContainsAny(name[:1], ".~") && !strings.ContainsAny(before, ")]")
		isCall := after == "(" && !strings.Contains(name, "/")
		if (isQuoted || looksLikePath) && !isCall && strings.Trim(name, "./*?+~-") != "" && !seen[name] {
			seen[name] = true
			if before == "}" || before == hole {
				// In f"{home}/.ssh" the path does not start at the root.
				name = "…" + name
			}
			f.guessAtName(set, Reads|Writes|Deletes, folders, ownWildcards(name, shell.AnyText))
			if rest := strings.TrimLeft(name, "…/"); strings.HasPrefix(rest, ".") && strings.Contains(rest, "/") {
				// Code often joins such a path to the home folder.
				f.guessAtName(set, Reads, folders, "~/"+strings.TrimLeft(path.Clean("/"+rest), "/"))
			}
		}
	}
}
