package pattern

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"pdp/internal/policy/shell"
)

// usualHome finds the home folder at the start of a path, for a call that does not say which it is.
var usualHome = regexp.MustCompile(`^(?i:/home/[^/]+|/users/[^/]+|/root)(?:/|$)`)

// A rootedPaths describes the words of a pattern that start at the root, the home folder or the call's folder.
// A command may spell such a path in other ways: ~, $HOME, or relative to its working folder.
type rootedPaths struct {
	any bool
	// absolute is set by a word such as /etc/* or ~/.ssh, and relative by one such as ./secrets/*.
	absolute, relative bool
	// home is the home folder that the pattern names, if it does.
	home string
	// wholeRoot and wholeHome are set by /* and ~/*, which are written with the shell's glob in mind.
	// They are not meant for rm -rf build, although the working folder lies under both.
	wholeRoot, wholeHome bool
}

// add takes in a word of the pattern, and returns it with "~" for $HOME.
func (r *rootedPaths) add(word string) string {
	for _, spelling := range [...]string{"$home", "${home}"} {
		if rest, ok := strings.CutPrefix(word, spelling); ok && (rest == "" || rest[0] == '/') {
			word = "~" + rest
		}
	}
	if !strings.HasPrefix(word, "/") && !strings.HasPrefix(word, "~") {
		return word
	}
	r.any, r.absolute = true, true
	r.wholeRoot, r.wholeHome = r.wholeRoot || word == "/"+star, r.wholeHome || word == "~/"+star
	if home := usualHome.FindString(word); home != "" {
		r.home = strings.ReplaceAll(strings.TrimSuffix(home, "/"), star, "user")
	}
	return word
}

// addRelative takes in a word that starts at the call's folder: one with "./", or any that is sure to be a file.
// The word ./* is left out, as /* is.
func (r *rootedPaths) addRelative(word string, isFile bool) {
	name, dotted := strings.CutPrefix(word, "./")
	if (dotted || isFile) && strings.IndexAny(name, "/~"+star) != 0 {
		r.any, r.relative = true, true
	}
}

// fromCwd spells a path from the call's folder, with and without "./", if it lies there.
func fromCwd(name, cwd string) []string {
	if cwd != "" {
		if cwd = path.Clean(cwd); !isUnder(name, cwd) {
			return nil
		}
		name = path.Join(".", name[len(cwd):])
	}
	return []string{name, "./" + name}
}

// spellings returns each path that a word may name, once from the root and once from "~" if it lies there.
func (r *rootedPaths) spellings(c *shell.Command, word shell.Word) (all []string) {
	if !r.any {
		return nil
	}
	home := strings.TrimSuffix(c.Place.Home, "/")
	for _, name := range c.Paths(word) {
		if name = r.expandHome(name, home); r.relative {
			all = append(all, fromCwd(name, c.Place.Cwd)...)
		}
		if !r.absolute || !strings.HasPrefix(name, "/") || r.wholeRoot && name != "/*" {
			continue
		}
		all = append(all, name)
		start := cmp.Or(home, strings.TrimSuffix(usualHome.FindString(name), "/"))
		if start == "" || !isUnder(name, start) {
			continue
		}
		isRelative := strings.IndexAny(word.Text, "/~") != 0
		isProjectFile := isRelative && c.Place.Cwd != "" && isUnder(name, path.Clean(c.Place.Cwd))
		if fromHome := "~" + name[len(start):]; !r.wholeHome || !isProjectFile || fromHome == "~/*" {
			all = append(all, fromHome)
		}
	}
	return all
}

// expandHome cleans a path, and puts the home folder, or a likely one, in the place of "~".
func (r *rootedPaths) expandHome(name, home string) string {
	first, rest, _ := strings.Cut(name, "/")
	switch user, found := strings.CutPrefix(first, "~"); {
	case !found:
		return path.Clean(name)
	case user == "root":
		home = "/root"
	case user != "" && user != path.Base(home):
		home = "/home/" + user
	case home == "" && r.home != "":
		home = r.home
	case home == "":
		home = "/home/user"
	}
	return path.Join(home, rest)
}

func isUnder(name, folder string) bool {
	return name == folder || strings.HasPrefix(name, strings.TrimSuffix(folder, "/")+"/")
}
