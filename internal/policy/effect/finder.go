package effect

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// hole stands in a shape for text that is not known, and so by itself for any file or host.
const hole = string(shell.Hole)

// A Budget bounds the work on a call. Once either method returns false, the effects are cut short and
// the caller must deny the call.
type Budget interface {
	// Spend is charged work, in about nanoseconds.
	Spend(cost int) bool
	// Admit is told the number of paths and hosts so far.
	Admit(count int) bool
}

// A Depth says which effects are wanted. Most policies need few, and the others are not worked out.
type Depth uint8

// The depths. Each takes in those before it.
const (
	// KnownFiles are the reads, writes and deletes of files that are known, which is what a guard looks at.
	KnownFiles Depth = iota
	// AllCertain is what an allow has to cover.
	AllCertain
	// Guesses are for deny, confirm and ask rules.
	Guesses
)

// An Origin says where a tool starts a relative path.
type Origin uint8

// The origins.
const (
	// WorkingFolder is the call's.
	WorkingFolder Origin = iota
	// LikelyWorkingFolder is enough for an allow, but a restricting rule reckons with any folder.
	LikelyWorkingFolder
	// AnyFolder is one that the tool chooses.
	AnyFolder
)

// A Finder works out the effects of one call.
type Finder struct {
	Place  shell.Place
	Depth  Depth
	Origin Origin
	// FixedResult is set if no lines can be taken out of a search's result.
	FixedResult bool
	Budget

	folders *pattern.Folders
	count   int

	script *shell.Script
	// listed caches the names that commands print.
	listed map[*shell.Command][]target
	// globsTakeDots is set if the script may have told the shell that * matches a leading dot.
	globsTakeDots bool
}

// A target is a file or a host that a word names, and what is done with it.
type target struct {
	// shape may have wildcards, and starts from the command's own folder.
	shape string
	acts  shell.Act
	skips []pattern.Skip
	// isUnlikely is passed on to the effect.
	isUnlikely bool
}

const (
	fileActs = shell.Lists | shell.ReadsFile | shell.WritesFile | shell.DeletesFile
	hostActs = shell.ConnectsToHost | shell.ConnectsToURL
)

func kindOf(acts shell.Act) (kind Kind) {
	for _, pair := range [...]struct {
		act  shell.Act
		kind Kind
	}{{shell.Lists, Lists}, {shell.ReadsFile, Reads}, {shell.WritesFile, Writes}, {shell.DeletesFile, Deletes}} {
		if acts.Has(pair.act) {
			kind |= pair.kind
		}
	}
	return kind
}

// What finding effects costs.
const (
	costOfEffect = 1500
	costOfByte   = 30
)

func (f *Finder) at() *pattern.Folders {
	if f.folders == nil {
		f.folders = pattern.NewFolders(f.Place.Cwd, f.Place.Home)
	}
	return f.folders
}

func (f *Finder) add(set *Set, e Effect) {
	// A walk gives one path several effects.
	const effectsOfPath = 3
	if f.count++; f.Admit(f.count / effectsOfPath) {
		set.Effects = append(set.Effects, e)
	}
}

// addFiles adds an effect like the given one for a target, from each folder that it may start in.
func (f *Finder) addFiles(set *Set, like Effect, folders []string, t target) {
	if f.Depth == KnownFiles && (like.Kind == Lists || like.IsGuess || like.IsIncidental) {
		return
	}
	for _, folder := range folders {
		for _, shape := range f.resolve(folder + shell.ThenFrom + t.shape) {
			// The end of "$PROJECT/.claude/settings.json" is known well enough.
			if f.Depth == KnownFiles && strings.Contains(shape, hole) && strings.Count(shape, "/") < 3 {
				continue
			}
			if !f.Spend(costOfEffect + costOfByte*(len(shape)+len(f.Place.Cwd))) {
				return
			}
			e := like
			e.IsUnlikely = t.isUnlikely
			// A walk with a filter meets the names that the filter selects.
			e.IsUnfiltered = e.IsUnfiltered && strings.HasSuffix(shape, shell.AnyDepth+"/"+shell.AnyName)
			if e.IsSearch && e.searchedFrom == nil {
				e.searchedFrom = folders
			}
			if f.Origin != WorkingFolder {
				e.Relative = pattern.NewRelative(t.shape)
				e.startsAnywhere = f.Origin == AnyFolder && e.Relative.IsGiven()
			}
			e.Files = f.at().Files(shape)
			e.Files.Reach, e.Files.Skips = like.Files.Reach, f.skipsFrom(folder, t.skips)
			if e.Files.Reach == pattern.NoFurther && (f.FixedResult || !e.Files.InWorkingFolder()) {
				e.Files.Reach = pattern.IntoFolders
			}
			f.add(set, e)
		}
	}
}

func (f *Finder) skipsFrom(folder string, skips []pattern.Skip) []pattern.Skip {
	skips = slices.Clone(skips)
	for i, skip := range skips {
		if skip.Path != "" {
			skips[i].Path = f.resolve(folder + shell.ThenFrom + skip.Path)[0]
		}
	}
	return skips
}

// resolve follows a chain of folders to a path that is absolute or starts from the call's working folder.
// It returns further paths if the chain can be read in several ways.
func (f *Finder) resolve(chain string) []string {
	joined := ""
	for step := range strings.SplitSeq(chain, shell.ThenFrom) {
		if joined = f.follow(joined, step); len(joined) > pattern.MaxPath {
			joined = hole
		}
	}
	paths := []string{joined}
	if plain := strings.ReplaceAll(chain, shell.ThenFrom+"~", shell.ThenFrom+"./~"); plain != chain &&
		strings.Contains(joined, "..") {
		// In quotes, a tilde is a folder's name like any other.
		paths = append(paths, f.resolve(plain)...)
	}
	if shell.HasMarks(joined) {
		paths = f.readGlob(joined, paths)
	}
	for i, name := range paths {
		paths[i] = afterUnknown(name)
	}
	return paths
}

// ownFolder is a way to a process's working folder or to a folder that it has open.
var ownFolder = regexp.MustCompile(`^/+(?:proc/+[^/]+/+(?:cwd\b|(?:task/+[^/]+/+)?fd/+[^/]+/)|dev/+fd/+[^/]+/)`)

// follow takes one step from a folder.
func (f *Finder) follow(folder, step string) string {
	if rest, found := strings.CutPrefix(step, shell.StartFolder); found {
		folder, step = shell.ShapeOfText(f.Place.Start), "."+rest
		if rest != "" && rest[0] != '/' {
			step = shell.StartFolder + rest
		}
	} else if rest, found := strings.CutPrefix(step, shell.HomeFolder); found && (rest == "" || rest[0] == '/') {
		step = "~" + rest
	}
	if shell.HasMarks(step) {
		step = strings.ReplaceAll(step, shell.HomeFolder, absoluteOrUnknown(f.Place.Home))
		step = strings.ReplaceAll(step, shell.StartFolder, hole)
	}
	switch rest, isOwn := strings.CutPrefix(step, "/proc/self/cwd"); {
	case isOwn && (rest == "" || rest[0] == '/'):
		step = "." + rest
	case strings.Contains(step, "/fd/") || strings.Contains(step, "/cwd"):
		step = ownFolder.ReplaceAllLiteralString(step, hole+"/")
	}
	if folder == "" || folder == "." || pattern.IsRooted(step) {
		return step
	}
	return folder + "/" + step
}

func absoluteOrUnknown(folder string) string {
	if strings.HasPrefix(folder, "/") {
		return shell.ShapeOfText(folder)
	}
	return hole
}

// readGlob adds what only some shells make of a glob.
func (f *Finder) readGlob(glob string, paths []string) []string {
	if twoStars := shell.AnyText + shell.AnyText + "/"; strings.Contains(glob, twoStars) {
		// To zsh, and to bash with globstar, ** stands for any number of folders.
		paths = append(paths, strings.ReplaceAll(glob, twoStars, shell.AnyText+"/"+shell.AnyDepth+"/"),
			strings.ReplaceAll(glob, twoStars, ""))
	}
	if f.globsTakeDots {
		withDots := strings.NewReplacer(shell.AnyText, shell.AnyName, shell.AnyChar, shell.AnyName)
		paths = append(paths, withDots.Replace(glob))
	}
	// To sh, and to bash before 5.2, .* also matches the parent folder.
	segments := strings.Split(glob, "/")
	for i, segment := range segments {
		rest := strings.ReplaceAll(segment, shell.AnyText, "")
		if segment != ".." && segment != "." && strings.HasPrefix(segment, ".") &&
			(rest == "." || rest == ".." || rest == "."+shell.AnyChar) && i < len(segments)-1 && f.Spend(len(glob)) {
			segments[i] = ".."
			paths = append(paths, strings.Join(segments, "/"))
		}
	}
	return paths
}

// afterUnknown keeps only what follows a path's last unknown part, since that part may hold any number of "..".
func afterUnknown(name string) string {
	if _, below, isWalk := strings.Cut(name, shell.AnyDepth); isWalk && strings.HasPrefix(path.Clean("."+below), "..") {
		return pattern.Anywhere
	}
	at := strings.LastIndexByte(name, shell.Hole)
	if at < 0 {
		return name
	}
	rest := name[at+1:]
	if up := strings.LastIndex(rest+"/", "/../"); up >= 0 {
		rest = rest[up+len("/.."):]
	}
	return pattern.Anywhere + rest
}
