package effect

import (
	"slices"
	"strings"

	"pdp/internal/policy/shell"
)

// maxTargets bounds the files that one word may stand for. With more it is unknown.
const maxTargets = 256

// A reading is a command's words, turned into the files and hosts that they name.
type reading struct {
	targets []target
	// operands are those of the targets that come from operands. A command that prints file names prints these.
	operands []target
	// switches are the acts of all its flags.
	switches shell.Act
	// folderChanges has, for each flag such as git -C, the paths that it may lead on by.
	folderChanges [][]string
}

// A named is a target, with the place of the word that names it.
type named struct {
	target
	at        int
	isOperand bool
}

func (f *Finder) read(c *shell.Command, usage shell.Usage) reading {
	r := reading{switches: usage.Switches}
	var words []named
	for _, use := range usage.Uses {
		if use.Role.Acts == shell.MayUse && use.Role.Forms == nil && f.Depth < Guesses {
			continue
		}
		for _, t := range f.targetsOfUse(use) {
			for _, t := range f.inRole(t, use) {
				words = append(words, named{t, use.At, use.IsOperand})
				r.switches |= t.acts
			}
		}
	}
	if r.switches.Has(shell.ChangesFolder) {
		r.folderChanges = foldersIn(words, shell.ChangesFolder, shell.AfterAll)
	}
	if r.switches.Has(shell.Into | shell.Links) {
		words = f.withDestinations(words, usage)
	}
	limits := walkLimitsOf(c, words)
	for _, word := range words {
		if word.isOperand && r.switches.Has(shell.Recursive) && word.acts.Has(fileActs) && !word.acts.Has(shell.Into) {
			word.acts |= shell.Tree
		}
		for _, t := range f.spread(word, words, r.switches, limits) {
			if r.targets = append(r.targets, t); word.isOperand && t.acts.Has(fileActs) {
				r.operands = append(r.operands, t)
			}
		}
	}
	return r
}

// targetsOfUse also follows the script's own TMPDIR, where the table supplies a name in /tmp.
func (f *Finder) targetsOfUse(use shell.WordUse) []target {
	all := f.targetsOf(use.Word)
	name, isTemporary := strings.CutPrefix(use.Word.Text, "/tmp")
	if !isTemporary || use.At != shell.AfterAll || !f.Spend(costOfByte*len(f.script.Commands)) {
		return all
	}
	for _, c := range f.script.Commands {
		for _, a := range c.Assignments {
			if a.Name == "TMPDIR" && len(all) < maxTargets {
				// The value may come from this very command, so its output is not looked into.
				for _, shape := range a.Value.Shapes() {
					if _, lister, _ := f.script.CutListing(shape); lister != nil {
						shape = hole
					}
					all = append(all, target{shape: shape + name})
				}
			}
		}
	}
	return all
}

// targetsOf returns all that a word may be.
func (f *Finder) targetsOf(word shell.Word) (all []target) {
	for _, shape := range word.Shapes() {
		all = append(all, f.withListings(shape)...)
	}
	if len(all) > maxTargets {
		return []target{{shape: hole}}
	}
	return all
}

// withListings puts the names that commands print in their places in a shape.
func (f *Finder) withListings(shape string) (all []target) {
	before, lister, after := f.script.CutListing(shape)
	if lister == nil {
		return []target{{shape: before}}
	}
	names, ends := f.listing(lister), f.withListings(after)
	if len(names)*len(ends) > maxTargets || !f.Spend(costOfByte*len(names)*len(ends)*len(shape)) {
		return []target{{shape: hole}}
	}
	for _, name := range names {
		if after != "" || before != "" && !strings.HasSuffix(before, shell.ThenFrom) {
			name.skips = nil
		}
		for _, end := range ends {
			all = append(all, target{shape: before + name.shape + end.shape, skips: name.skips})
		}
	}
	return all
}

// listing returns the shapes of the names that a command prints.
func (f *Finder) listing(c *shell.Command) []target {
	if names, done := f.listed[c]; done {
		return names
	}
	usage := c.Usage()
	names := f.read(c, usage).operands
	if usage.Listing == shell.ListsNames {
		// ls prints the names in a folder without it, and a loop often puts it back in front.
		for _, t := range names {
			names = append(names, target{shape: walkOf(t.shape, shell.AnyName)})
		}
		names = append(names, target{shape: shell.AnyText})
		if slices.ContainsFunc(c.Flags, func(use shell.FlagUse) bool {
			return use.Is("-a") || use.Is("-A") || use.Is("-f")
		}) {
			names = append(names, target{shape: "." + shell.AnyText})
		}
	}
	if len(names) == 0 {
		names = []target{{shape: hole}}
	}
	if f.listed == nil {
		f.listed = map[*shell.Command][]target{}
	}
	f.listed[c] = names
	return names
}

// inRole gives a target its acts, and cuts the file or host out of a word such as of=FILE.
func (f *Finder) inRole(t target, use shell.WordUse) (all []target) {
	role := use.Role
	if role.Forms == nil {
		t.acts = role.Acts
		return []target{t}
	}
	matched, mayHaveAnyForm := false, strings.HasPrefix(t.shape, hole) && !isTrustedText(use)
	for _, form := range role.Forms {
		if form.Match == nil || !f.Spend(costOfByte*len(t.shape)) {
			continue
		}
		shape := hole
		if groups := form.Match.FindStringSubmatchIndex(t.shape); groups != nil {
			shape, matched = string(form.Match.ExpandString(nil, templateOf(form), t.shape, groups)), true
			if form.As == "" && form.Match.NumSubexp() == 0 {
				shape = t.shape
			}
		} else if !mayHaveAnyForm {
			continue
		}
		all = append(all, target{shape: shape, acts: role.Acts | form.Acts})
	}
	for _, form := range role.Forms {
		if form.Match == nil && (!matched || strings.HasPrefix(t.shape, hole)) {
			other := target{shape: t.shape, acts: role.Acts | form.Acts, skips: t.skips}
			if form.As != "" {
				other.shape = form.As
			}
			all = append(all, other)
		}
	}
	return all
}

// isTrustedText reports whether a word is text unless it starts with a sign such as "@", and comes from where no
// script can put one: the environment, or a name that a vouched command prints. That spares az vm show -g "$GROUP".
func isTrustedText(use shell.WordUse) bool {
	opens := func(form shell.WordForm) bool {
		return form.Match == nil && (use.Role.Acts | form.Acts).Has(fileActs|hostActs)
	}
	isText := func(form shell.WordForm) bool { return form.Match == nil }
	return use.Word.Source().Only(shell.Environment|shell.Identifiers|shell.Names) &&
		!slices.ContainsFunc(use.Role.Forms, opens) && (!use.IsOperand || slices.ContainsFunc(use.Role.Forms, isText))
}

func templateOf(form shell.WordForm) string {
	if form.As == "" {
		return "${1}"
	}
	return form.As
}

// foldersIn returns the paths of each word with an act that stands before a place.
func foldersIn(words []named, act shell.Act, before int) (changes [][]string) {
	last := -1
	for _, word := range words {
		if !word.acts.Has(act) || word.at >= before && before != shell.AfterAll {
			continue
		}
		if word.at != last {
			changes, last = append(changes, nil), word.at
		}
		changes[len(changes)-1] = append(changes[len(changes)-1], word.shape)
	}
	return changes
}

// spread returns the targets that one word leads to, under the command's other words.
func (f *Finder) spread(word named, words []named, switches shell.Act, limits walkLimits) (all []target) {
	if !word.acts.Has(fileActs) {
		return []target{word.target}
	}
	shapes := []string{word.shape}
	if word.acts.Has(shell.Globs) {
		shapes = programGlob(word.shape)
	}
	if word.acts.Has(shell.Parents) {
		shapes = append(shapes, foldersOnTheWay(word.shape, !word.acts.Has(shell.WritesFile))...)
	}
	if word.acts.Has(shell.WritesFile) && switches.Has(shell.AddsSuffix) && f.Spend(len(words)) {
		shapes = append(shapes, backupsOf(word.shape, words)...)
	}
	if word.isOperand && switches.Has(shell.EntersFolder) && f.Spend(len(words)) {
		for _, change := range slices.Backward(foldersIn(words, shell.EntersFolder, word.at)) {
			shapes, limits.skips = f.thenFrom(change, shapes), withoutPaths(limits.skips)
		}
	}
	for _, shape := range shapes {
		t := word.target
		t.shape = shape
		if word.acts.Has(shell.Tree) {
			all = append(all, limits.walk(t)...)
		} else {
			all = append(all, t)
		}
	}
	return all
}

// foldersOnTheWay returns the folders that mkdir -p a/../b makes and leaves again, or all, which rmdir -p removes.
func foldersOnTheWay(shape string, all bool) (folders []string) {
	const most = 16
	for at := 1; at < len(shape); at++ {
		isLeft := strings.HasPrefix(shape[at:], "/../") || shape[at:] == "/.."
		if !isLeft && (!all || shape[at] != '/') {
			continue
		}
		if len(folders) == most {
			return []string{hole}
		}
		if name := baseName(shape[:at]); name != ".." && name != "." {
			folders = append(folders, shape[:at])
		}
	}
	return folders
}

func backupsOf(shape string, words []named) (backups []string) {
	for _, word := range words {
		switch {
		case !word.acts.Has(shell.AddsSuffix) || word.shape == "":
		case strings.ContainsAny(word.shape, "/*") || shell.HasMarks(word.shape):
			// To sed, a star is the file's name and the rest may lead to another folder.
			backups = append(backups, hole)
		default:
			backups = append(backups, shape+word.shape)
		}
	}
	return backups
}

func baseName(shape string) string {
	shape = strings.TrimRight(shape, "/")
	return shape[strings.LastIndexByte(shape, '/')+1:]
}
