package effect

import (
	"regexp"
	"strings"

	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// A Host is where a connection goes.
type Host struct {
	address pattern.Address
	name    string
	// mayBeFile marks a guess from a word such as setup.py, which only a rule that names a host should meet.
	mayBeFile bool
}

const unknownHost = "…"

// ConnectionBySettings is what a command such as git push does. It is in no Set, since it can meet only a rule on
// every host, and no allow has to cover it.
func ConnectionBySettings() *Effect {
	return &Effect{Kind: Connects, Host: &Host{name: "a host from its own settings"}}
}

// costOfHost is the work of reading a host's name.
const costOfHost = 5000

// authority is the part of a URL that says where it leads.
var authority = regexp.MustCompile(`^(?i:[a-z][a-z\d+.-]*://|(?:https?|wss?|ftp):/*)?([^/?#]*)`)

// hostNamed reads a URL, or [user@]host[:port]. One with an unknown part may be any host, since that
// part could hold an "@".
func hostNamed(shape string) *Host {
	text := authority.FindStringSubmatch(strings.TrimSpace(strings.ReplaceAll(shape, shell.AnyChar, "?")))[1]
	if text = strings.TrimSuffix(text, ":"+shell.AnyNumber); strings.Count(text, ":") > 1 &&
		!strings.ContainsAny(text, "[@") {
		text = "[" + text + "]"
	}
	address := pattern.NewAddress("https://" + text + "/")
	if address.Host() == "" || shell.HasMarks(text) {
		return &Host{address: pattern.NewAddress(hole), name: unknownHost}
	}
	return &Host{address: address, name: address.Host()}
}

// fileURL is a URL that leads to a local file. Its host, if any, is not asked.
var fileURL = regexp.MustCompile(`(?is)^file:(?://[^/]*)?(.*)`)

func (f *Finder) addHosts(set *Set, folders []string, t target) {
	if file := fileURL.FindStringSubmatch(t.shape); file != nil {
		// Whether it is fetched or uploaded to is not known here.
		name, _, _ := strings.Cut(file[1], "#")
		name, _, _ = strings.Cut(name, "?")
		if strings.ContainsAny(name, "{[") {
			name = hole
		}
		t = target{shape: pattern.Unescape(name)}
		f.addFiles(set, Effect{Kind: Reads}, folders, t)
		f.addFiles(set, Effect{Kind: Writes, IsGuess: true}, folders, t)
		return
	}
	names := []string{t.shape}
	if !t.acts.Has(shell.ConnectsToURL) && !strings.Contains(t.shape, "://") {
		names = strings.Split(t.shape, ",")
	}
	for _, name := range names {
		isSocket := strings.HasPrefix(name, "/") && !t.acts.Has(shell.ConnectsToURL)
		if name != "" && !isSocket && f.Depth > KnownFiles && f.Spend(costOfHost+costOfByte*len(name)) {
			f.add(set, Effect{Kind: Connects, Host: hostNamed(name)})
		}
	}
}
