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

// changeFolder follows cd and pushd. The old folders stay possible, since the command may fail.
func (w *walker) changeFolder(c *Command) {
	target := Literal("~")
	if operands := c.Operands(); len(operands) > 0 {
		target = operands[0]
	}
	spelled, known := target.asPath()
	c.movesTo = []value{scalar(unknownWord("$PWD", One))}
	if known && spelled != "-" && (c.Name == "cd" || c.Name == "pushd" && len(c.Args) == 1) {
		c.movesTo = c.movesTo[:0]
		for _, folder := range c.workingFolders() {
			c.movesTo = append(c.movesTo, scalar(Literal(joinPath(folder, spelled))))
		}
	}
	w.vars.add(workingFolder, c.movesTo...)
}

// succeeded narrows the state to that in which the command just walked has succeeded.
func (w *walker) succeeded() {
	if commands := w.latest.commands; len(commands) == 1 && len(commands[0].movesTo) > 0 && commands[0].Stage == w.stage {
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
		case "$PWD":
			text = "." + rest
		}
	}
	return text, !strings.Contains(text, hole)
}

// joinPath leaves a path under "~" as it is, since where its ".." lead depends on the home folder.
func joinPath(folder, name string) string {
	switch {
	case strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~"):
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
	if len(folders) == 0 && (strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~")) {
		return []string{name}
	}
	for _, folder := range folders {
		if joined := joinPath(c.Place.Cwd, joinPath(c.Place.Start, joinPath(folder, name))); !slices.Contains(paths, joined) {
			paths = append(paths, joined)
		}
	}
	return paths
}
