package effect

import (
	"regexp"
	"slices"
	"strings"

	"pdp/internal/policy/shell"
)

// This file handles redirections, and the names under /dev that are no files.

func (f *Finder) ofRedirection(set *Set, r shell.Redirection) {
	if r.Target.Text == "/dev/null" || !f.Spend(costOfEffect) {
		return
	}
	like, folders := Effect{Kind: Writes, IsRedirection: true}, f.workingFolders(r.FolderShapes())
	if r.Direction == shell.Read {
		like.Kind = Reads
	}
	for _, t := range f.targetsOf(r.Target) {
		if socket := socketPath.FindStringSubmatch(t.shape); socket != nil {
			// Whatever is written goes to the host, which is more than an allow on connects covers.
			f.add(set, Effect{Kind: Connects, Host: hostNamed(socket[1]), IsRedirection: true})
			set.Complete, set.RunsElsewhere = false, true
			continue
		}
		start, _, isUnknown := strings.Cut(t.shape, hole)
		if isUnknown && r.Target.Source().Has(shell.Computed) && f.Depth == Guesses && mayStartSocket(start) {
			f.add(set, Effect{Kind: Connects, Host: hostNamed(hole), IsGuess: true})
		}
		f.addOpened(set, like, folders, t)
	}
}

var (
	socketPath = regexp.MustCompile(`^/dev/(?:tcp|udp)/([^/]*)`)
	// descriptorPath is a name for a file that is open already.
	descriptorPath = regexp.MustCompile(`^/(?:dev/std(?:in|out|err)|(?:dev|proc/self)/fd/\d+)$`)
)

func mayStartSocket(text string) bool {
	startsWithText := func(folder string) bool { return strings.HasPrefix(folder, text) }
	return slices.ContainsFunc([]string{"/dev/tcp/", "/dev/udp/"}, startsWithText)
}

// addOpened adds the effect of opening a target, which may be a stream and no file.
func (f *Finder) addOpened(set *Set, like Effect, folders []string, t target) {
	onlyReads, onlyWrites := like.Kind&^(Reads|Lists) == 0, like.Kind == Writes
	// Next to a stream there is no tree to walk.
	switch name, _, _ := strings.Cut(t.shape, "/"+shell.AnyDepth); {
	case t.shape == "", name == "-" && !like.IsRedirection && (onlyReads || t.acts.Has(shell.OrStream)):
	case !strings.HasPrefix(name, "/dev/") && !strings.HasPrefix(name, "/proc/") || like.Kind&Deletes != 0:
		f.addFiles(set, like, folders, t)
	case slices.Contains([]string{"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/tty"}, name):
	case name == "/dev/fd/"+shell.AnyNumber: // A process substitution gives this.
	case name == "/dev/stdin" && onlyReads, (name == "/dev/stdout" || name == "/dev/stderr") && onlyWrites:
	case descriptorPath.MatchString(name):
		f.addReopened(set, like)
	default:
		f.addFiles(set, like, folders, t)
	}
}

// addReopened serves /dev/fd/3, through which a file that the script has opened to read can be written, and the
// other way round.
func (f *Finder) addReopened(set *Set, like Effect) {
	for _, c := range f.script.Commands {
		for _, r := range c.Redirections {
			sameWay := r.Direction == shell.Read && like.Kind == Reads ||
				r.Direction != shell.Read && like.Kind == Writes
			if !f.Spend(costOfByte) {
				return
			}
			if sameWay || strings.HasPrefix(r.Target.Text, "/dev/") {
				continue
			}
			for _, t := range f.targetsOf(r.Target) {
				f.addFiles(set, like, f.workingFolders(r.FolderShapes()), t)
			}
		}
	}
}
