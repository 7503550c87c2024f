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

// workingFolder is the name under which the folders that cd may have led to are kept among the variables.
const workingFolder = "."

// folders returns the working folders that the shell may be in, less those that are not known.
// They are relative to the script's first one, or start with "/" or "~".
func (w *walker) folders() (folders []string) {
	if !w.vars.isSet(workingFolder) {
		return nil
	}
	folders = []string{}
	for _, v := range w.vars.bindings[workingFolder].values {
		if w.spend(len(v.words[0].Text)) && v.words[0].Known() {
			folders = append(folders, v.words[0].Text)
		}
	}
	return folders
}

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

// changeFolder follows cd and pushd. The old folders stay possible, since the command may fail.
func (w *walker) changeFolder(c *Command) {
	target := Literal("~")
	if operands := c.Operands(); len(operands) > 0 {
		target = operands[0]
	}
	if target.Text == "-" || c.Name != "cd" && (c.Name != "pushd" || len(c.Args) != 1) {
		target = unknownWord("$OLDPWD", One)
	}
	c.movesTo = c.foldersAt(target)
	w.vars.add(workingFolder, c.movesTo...)
}

// startInFolder follows a wrapper's --chdir, as in env -C .. ls.
func (w *walker) startInFolder(wrapper *Command) {
	for _, target := range wrapper.Values("--chdir") {
		if w.spend(len(target.Text)) {
			w.vars.set(workingFolder, wrapper.foldersAt(target)...)
		}
	}
}

// foldersAt returns the folders that a path may lead to from those that the command may run in.
func (c *Command) foldersAt(target Word) (folders []value) {
	spelled, known := target.asPath()
	if !known {
		return []value{scalar(unknownWord("$PWD", One))}
	}
	from := c.workingFolders()
	if len(from) == 0 && isRooted(spelled) {
		from = []string{"."}
	}
	for _, folder := range from {
		folders = append(folders, scalar(Literal(joinPath(folder, spelled))))
	}
	return folders
}

func isRooted(name string) bool { return strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~") }

// succeeded narrows the state to that in which the command just walked has succeeded.
func (w *walker) succeeded() {
	commands := w.latest.commands
	if len(commands) == 1 && len(commands[0].movesTo) > 0 && commands[0].Stage == w.stage {
		w.vars.set(workingFolder, commands[0].movesTo...)
	}
}

func (c *Command) workingFolders() []string {
	if c.folders == nil {
		return []string{"."}
	}
	return c.folders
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
