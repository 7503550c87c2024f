package shell

import (
	"path"
	"slices"
	"strings"
)

// A Place is where a script starts. Each field is empty if the runtime did not say.
type Place struct {
	Cwd, Home string
	// Start is the folder that the call itself asks for, which may be relative to Cwd.
	Start string
}

// These are the names under which folders are kept among the variables: those that cd may have led to,
// those that cd - may lead back to, and those that popd may.
const (
	workingFolder  = "."
	previousFolder = ".previous"
	pushedFolders  = ".pushed"
)

// folders returns the working folders that the shell may be in, or nil if there was no cd.
// They are relative to the script's first one, or start with "/" or "~".
func (w *walker) folders() []value {
	if w.vars.attributes[workingFolder]&unstable != 0 {
		// A trap may change the folder at any time.
		return append(slices.Clip(w.vars.resolve(workingFolder, w.vars.bindings[workingFolder])),
			scalar(unknownWord("$PWD", One)))
	}
	if !w.vars.isSet(workingFolder) {
		return nil
	}
	folders := w.vars.bindings[workingFolder].values
	for _, v := range folders {
		w.spend(len(v.words[0].Text) + len(v.words[0].shape))
	}
	return folders
}

func (w *walker) folderShape() string { return (&Command{folders: w.folders()}).folderShape() }

func (c *Command) folderShape() string {
	if c.folders == nil {
		return StartFolder
	}
	shapes := make([]string, len(c.folders))
	for i, folder := range c.folders {
		shapes[i] = folder.words[0].spelledShape()
	}
	return StartFolder + ThenFrom + oneOfShapes(shapes)
}

// FolderShapes returns the shapes of the folders that the command may run in.
func (c *Command) FolderShapes() []string { return expandShape(c.folderShape()) }

// spendOnPaths charges for the paths that rules will build from each word and each working folder.
// A few words in a folder of ordinary length are free.
func (w *walker) spendOnPaths(c *Command) {
	const freeWords, freeLength = 16, 256
	length := 0
	for _, folder := range c.workingFolders() {
		length += wordCost + len(w.place.Cwd) + len(w.place.Start) + len(folder)
	}
	w.spend(max(0, len(c.Args)+len(w.redirections)-freeWords) * max(0, length-freeLength))
}

// changeFolder follows cd, pushd and popd. The old folders stay possible, since the command may fail.
func (w *walker) changeFolder(c *Command) {
	operands, elsewhere := c.Operands(), []value{scalar(unknownWord("$PWD", One))}
	target := append(slices.Clip(operands), Literal("~"))[0]
	searched := w.vars.isSet("CDPATH") && !isRooted(target.Text) || len(operands) == 0 && w.vars.isSet("HOME")
	switch {
	case c.Name == "popd" && len(c.Args) == 0 && w.pushes > 0 && w.vars.isSet(pushedFolders):
		w.pushes--
		c.movesTo = w.vars.bindings[pushedFolders].values
	case c.Name == "cd" && target.Text == "-" && w.vars.isSet(previousFolder) && !w.vars.isSet("OLDPWD"):
		c.movesTo = w.vars.bindings[previousFolder].values
	case target.Text == "-" || c.Name != "cd" && (c.Name != "pushd" || len(c.Args) != 1) || searched:
		c.movesTo = elsewhere
	default:
		c.movesTo = c.foldersAt(target)
	}
	w.vars.set(previousFolder, c.foldersOrFirst()...)
	if c.Name == "pushd" {
		w.vars.set(pushedFolders, slices.Concat(w.vars.bindings[pushedFolders].values, c.foldersOrFirst())...)
		w.spend(len(w.vars.bindings[pushedFolders].values))
		w.pushes++
	}
	w.vars.add(workingFolder, c.movesTo...)
}

// startInFolder follows a wrapper's flag for the folder of its inner command, as in env -C .. ls.
func (w *walker) startInFolder(wrapper *Command) {
	for _, use := range wrapper.Flags {
		changes := use.Is("--chdir") || use.changesFolder()
		if changes && len(use.Values) > 0 && w.spend(len(use.Values[0].Text)) {
			w.vars.set(workingFolder, wrapper.foldersAt(use.Values[0])...)
		}
	}
}

// foldersAt returns the folders that a path may lead to from those that the command may run in.
func (c *Command) foldersAt(target Word) (folders []value) {
	spelled, known := target.asPath()
	for _, from := range c.foldersOrFirst() {
		folder := from.words[0]
		if known && (folder.Known() || isRooted(spelled)) {
			folder = Literal(joinPath(folder.Text, spelled))
		} else {
			folder = unknownWord("$PWD", One).shaped(folder.spelledShape() + ThenFrom + oneOfShapes(target.Shapes()))
		}
		folders = append(folders, scalar(folder))
	}
	return folders
}

func (c *Command) foldersOrFirst() []value {
	if c.folders == nil {
		return []value{scalar(Literal("."))}
	}
	return c.folders
}

func isRooted(name string) bool { return strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~") }

// succeeded narrows the state to that in which a simple command, given as its expansions, has succeeded.
func (w *walker) succeeded(commands []*Command) {
	var folders []value
	for _, c := range commands {
		if len(c.movesTo) == 0 || c.Stage != w.stage {
			return
		}
		folders = append(folders, c.movesTo...)
	}
	if folders != nil {
		w.vars.set(workingFolder, w.vars.merge(workingFolder, binding{values: folders, since: w.vars.clock}).values...)
	}
}

func (c *Command) endsShell() bool {
	return c.Program.Text == "exit" && !c.callsBody && len(c.Args) <= 1 && len(c.Redirections) == 0
}

// workingFolders returns those of the command's folders that are known.
func (c *Command) workingFolders() (known []string) {
	if c.folders == nil {
		return []string{"."}
	}
	for _, folder := range c.folders {
		if folder.words[0].Known() {
			known = append(known, folder.words[0].Text)
		}
	}
	return known
}

// asPath spells a word with "~" for a leading $HOME and "." for $PWD, and reports whether all the rest is known.
func (w Word) asPath() (string, bool) {
	text := w.Text
	if rest, leads := strings.CutPrefix(text, hole); leads && (rest == "" || rest[0] == '/') {
		switch variable, _, _ := strings.Cut(w.Shown(), "/"); variable {
		case "$HOME":
			text = "~" + rest
		case "$PWD", "$(pwd)", "~+":
			text = "." + rest
		}
	}
	return text, !strings.Contains(text, hole)
}

// joinPath leaves a path under "~" as it is, since where its ".." lead depends on the home folder.
func joinPath(folder, name string) string {
	switch {
	case isRooted(name):
		return name
	case strings.HasPrefix(folder, "~"):
		return folder + "/" + name
	}
	return path.Join(folder, name)
}

// Paths returns the paths that a word may name, from each folder that the command may run in. One is relative
// only if the script's first folder is not known. Unknown parts after the start are spelled as in the script.
func (c *Command) Paths(word Word) (paths []string) {
	name, _ := word.asPath()
	if strings.HasPrefix(name, hole) && word.start() != FileNames {
		return nil
	}
	if name != word.Text {
		_, rest, found := strings.Cut(word.Shown(), "/")
		if name = name[:1]; found {
			name += "/" + rest
		}
	} else {
		name = word.Shown()
	}
	folders := c.workingFolders()
	if len(folders) == 0 && isRooted(name) {
		return []string{name}
	}
	for _, folder := range folders {
		joined := joinPath(c.Place.Cwd, joinPath(c.Place.Start, joinPath(folder, name)))
		if !slices.Contains(paths, joined) {
			paths = append(paths, joined)
		}
	}
	return paths
}
