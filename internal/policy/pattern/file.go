package pattern

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A place is a cleaned path, split where it starts.
type place struct {
	// root is "" for "/", a drive such as "c:", or a folder that is not known: ".", "~" or "~user".
	root string
	// rest is empty or starts with a slash. Only from an unknown folder can it start with "/..".
	rest string
}

// userHome starts a path in another user's home. It spares file names such as "~notes.txt".
var userHome = regexp.MustCompile(`^~[A-Za-z_](?:[\w.-]*/|[\w-]*$)`)

func splitRoot(name string) (root, rest string) {
	first, rest, _ := strings.Cut(name, "/")
	switch {
	case strings.HasPrefix(name, "/"):
		return "", rest
	case len(first) == 2 && hasDrive(first):
		return strings.ToLower(first), rest
	case first == "~", strings.HasPrefix(first, "~") && userHome.MatchString(name):
		return first, rest
	}
	return ".", name
}

func hasDrive(name string) bool {
	return len(name) >= 2 && name[1] == ':' && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z'
}

func isWindows(name string) bool  { return hasDrive(name) || strings.HasPrefix(name, `\\`) }
func slashes(name string) string  { return strings.ReplaceAll(name, `\`, "/") }
func foldPath(name string) string { return norm.NFC.String(strings.ToLower(slashes(name))) }

func (p place) absolute() bool { return p.root == "" || hasDrive(p.root) }
func (p place) climbs() bool   { return leadsUp(p.rest) }

func leadsUp(rest string) bool { return rest == "/.." || strings.HasPrefix(rest, "/../") }

func (p place) join(name string) place {
	switch {
	case name == "":
	case p.absolute():
		p.rest = strings.TrimSuffix(path.Clean(p.rest+"/"+name), "/")
	default:
		p.rest = strings.TrimSuffix("/"+path.Clean("."+p.rest+"/"+name), "/.")
	}
	return p
}

// under returns what is left of a place below a folder: "" for the folder itself, or a path with a slash first.
func (p place) under(folder place) (string, bool) {
	rest, found := strings.CutPrefix(p.rest, folder.rest)
	return rest, found && p.root == folder.root && (rest == "" || rest[0] == '/') && !leadsUp(rest)
}

// anchors are the places that "." and "~" stand for.
type anchors struct{ cwd, home place }

func newAnchors(cwd, home string) anchors {
	a := anchors{cwd: place{root: "."}, home: place{root: "~"}}
	if given := a.locate(home); given.absolute() {
		a.home = given
	}
	a.cwd = a.locate(cwd)
	return a
}

func (a anchors) start(root string) place {
	switch root {
	case ".":
		return a.cwd
	case "~":
		return a.home
	}
	return place{root: root}
}

func (a anchors) locate(name string) place {
	root, rest := splitRoot(name)
	return a.start(root).join(rest)
}

// Folders are the working and the home folder of a call, from which its paths and the patterns for them start.
type Folders struct {
	// exact serves strict matching. folded serves generous matching, with backslashes
	// as separators and in lower case, as Windows and macOS would take a path.
	exact, folded anchors
	// canonical is folded, with each folder under its usual name.
	canonical anchors
	windows   bool
}

// NewFolders takes the two folders; each may be empty if it is not known.
func NewFolders(cwd, home string) *Folders {
	at := &Folders{windows: isWindows(cwd) || isWindows(home)}
	if at.windows {
		cwd, home = slashes(cwd), slashes(home)
	}
	at.exact = newAnchors(withoutDevice(cwd), withoutDevice(home))
	at.folded = newAnchors(withoutDevice(foldPath(cwd)), withoutDevice(foldPath(home)))
	at.canonical = anchors{cwd: at.folded.cwd.canonical(), home: at.folded.home.canonical()}
	return at
}

// A File is a path, resolved against the folders of its call.
type File struct {
	at    *Folders
	exact place
	// ambiguous is set if systems would disagree on where the path leads, so that no allow covers it.
	ambiguous bool
	// spellings are all the places that some system may take the path for.
	spellings []place
	// shortNames are those in the path, each with the slash before it.
	shortNames []string
	// isSpelledOut is set if no spelling has an unknown part or a short name.
	isSpelledOut bool
}

// shortName is what Windows also calls a file with a long name, such as "secret~1.jso".
var shortName = regexp.MustCompile(`/[^/.~ ]{1,6}~\d{1,6}(?:\.[^/.]{1,3})?`)

// MaxPath is the longest path, in bytes, that is read. A longer one may lead anywhere.
const MaxPath = 4096

// Anywhere is the path of which nothing is known.
const Anywhere = "/" + star

// File resolves a path. A shell.Hole in it stands for a part that is not known.
func (at *Folders) File(name string) File {
	f := File{at: at, spellings: at.spellings(withoutDevice(foldPath(name)))}
	if whole := f.spellings[0].rest; strings.Contains(whole, "~") {
		const most = 8
		if f.shortNames = shortName.FindAllString(whole, most+1); len(f.shortNames) > most {
			return at.File(Anywhere)
		}
	}
	isVague := func(p place) bool { return strings.ContainsAny(p.rest, star+"~") }
	f.isSpelledOut = !slices.ContainsFunc(f.spellings, isVague)
	if at.windows || isWindows(name) {
		name = withoutDevice(slashes(name))
	}
	f.exact = at.exact.locate(name)
	f.ambiguous = strings.Contains(name, star) || isDriveRelative(name) || strings.HasPrefix(name, `\`) ||
		strings.Contains(name, "..") && disguisedParent.MatchString(name)
	return f
}

// disguisedParent finds a name that is ".." on Windows, and an ordinary one elsewhere.
var disguisedParent = regexp.MustCompile(`\\\.\.(?:[/\\ ]|$)|(?:^|/)\.\.(?:\\| +(?:[/\\]|$))`)

// isDriveRelative reports whether a path is like "C:a", which starts at that drive's own working folder.
func isDriveRelative(name string) bool { return hasDrive(name) && len(name) > 2 && name[2] != '/' }

func (f File) String() string {
	if f.exact.root == "." && f.exact.rest != "" {
		return f.exact.rest[1:]
	}
	if f.exact.absolute() && f.exact.rest == "" {
		return f.exact.root + "/"
	}
	return f.exact.root + f.exact.rest
}

func (at *Folders) spellings(name string) []place {
	names := []string{name}
	switch {
	case isDriveRelative(name):
		names = append(names, name[2:], name[:2]+"/"+name[2:])
	case strings.HasPrefix(name, "/") && hasDrive(at.folded.cwd.root):
		names = append(names, at.folded.cwd.root+name)
	}
	var found []place
	add := func(p place) {
		for _, spelling := range [...]place{p.driveAsFolder(), p.canonical()} {
			if !slices.Contains(found, spelling) {
				found = append(found, spelling)
			}
		}
	}
	for _, name := range names {
		p := at.folded.locate(name)
		add(p)
		if rest, ok := p.under(place{rest: "/proc/self/cwd"}); ok {
			add(at.folded.cwd.join(rest))
		}
		if opened := asWindowsOpens(name); opened != name {
			add(at.folded.locate(opened))
		}
	}
	return found
}

// device starts the long form of a Windows path, as in \\?\C:\a and \\?\UNC\server\share.
var device = regexp.MustCompile(`^/(?:/[?.]|\?\?)/(?:(?i:unc)(/))?`)

func withoutDevice(name string) string {
	if !strings.Contains(name, "?/") && !strings.HasPrefix(name, "//") {
		return name
	}
	return device.ReplaceAllString(name, "$1$1")
}

// asWindowsOpens drops what Windows ignores in each name: final dots and spaces, and a stream such as "::$DATA".
func asWindowsOpens(name string) string {
	if !strings.ContainsAny(name, ": ") && !strings.Contains(strings.TrimLeft(name, "./")+"/", "./") {
		return name
	}
	segments := strings.Split(name, "/")
	for i, segment := range segments {
		if i > 0 || !hasDrive(segment) {
			segment, _, _ = strings.Cut(segment, ":")
		}
		if segment = strings.TrimRight(segment, " "); segment != "." && segment != ".." {
			segment = strings.TrimRight(segment, ". ")
		}
		if segment != "" {
			segments[i] = segment
		}
	}
	return strings.Join(segments, "/")
}

// driveAsFolder writes "c:/a" as "/c:/a", so that all absolute places have one root.
func (p place) driveAsFolder() place {
	if hasDrive(p.root) {
		return place{rest: "/" + p.root + p.rest}
	}
	return p
}

var (
	// otherRoot is a way to the root folder on Linux, from Windows into WSL, or on macOS.
	otherRoot = regexp.MustCompile(`^(?:/proc/[^/]+/root|/wsl(?:\$|\.localhost)/[^/]+|/system/volumes/data)+(/|$)` +
		`|^/private(/(?:etc|tmp|var)(?:/|$))`)
	// otherDrive is a drive as Git Bash, WSL, Cygwin or an administrative share names it.
	otherDrive = regexp.MustCompile(`^/(?:(?:mnt/|cygdrive/)?([a-z])|[^/]+/([a-z])\$)(/|$)`)
)

// canonical gives a folded place its usual name.
func (p place) canonical() place {
	if p.root == "" && mayHaveOtherName(p.rest) {
		p.rest = otherDrive.ReplaceAllString(otherRoot.ReplaceAllString(p.rest, "$1$2"), "/$1$2:$3")
	}
	return p.driveAsFolder()
}

// mayHaveOtherName spares most paths the two expressions.
func mayHaveOtherName(path string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return len(first) == 1 || strings.Contains(path, "$") ||
		slices.Contains([]string{"proc", "wsl.localhost", "system", "private", "mnt", "cygdrive"}, first)
}

// IsRooted reports whether a path starts from the root, a drive or a home folder, and not from the working folder.
func IsRooted(name string) bool {
	root, _ := splitRoot(name)
	return root != "." || isWindows(name)
}
