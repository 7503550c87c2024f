package effect

import (
	"slices"
	"strings"

	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// OfScript returns the effects of each command of a script. If the script is not in bash's language, the table's
// roles may not hold for it, so that every word is guessed at too.
func (f *Finder) OfScript(script *shell.Script, isBash bool) []Set {
	f.Place = *script.Commands[0].Place
	f.script, f.globsTakeDots = script, slices.ContainsFunc(script.Commands, changesGlobs)
	sets := make([]Set, len(script.Commands))
	keptOpen := inputsOfExec(script)
	for i, c := range script.Commands {
		set := &sets[i]
		for wrapper := c.Wrapper; wrapper != nil; wrapper = wrapper.Wrapper {
			set.RunsElsewhere = set.RunsElsewhere || wrapper.Role() == shell.Elsewhere
		}
		if f.Depth == Guesses || c.Free && f.Depth == AllCertain || !c.Free && c.HasRoles() {
			f.ofProgram(set, c)
		}
		if f.Depth == Guesses && (!isBash || c.Wrapper != nil && c.Certainty == shell.Implied && !c.HasRoles()) {
			f.guessAtWords(set, c)
		}
		for _, r := range c.Redirections {
			f.ofRedirection(set, r)
		}
		if set.Complete && !c.Free {
			// After exec < a, any command may be reading a, and exec itself needs no rule.
			for _, r := range keptOpen {
				f.ofRedirection(set, r)
			}
		}
		if set.Complete = set.Complete && isBash && c.Unresolved == nil; c.Certainty > shell.Implied {
			// A reading that is probably not the right one leaves no rule unresolved.
			set.Effects = slices.DeleteFunc(set.Effects, func(e Effect) bool { return e.IsGuess || !e.isKnown() })
		}
	}
	for i := 0; f.Depth == Guesses && i < len(script.LooseTexts); i++ {
		f.guessAtForeignWord(&sets[0], Reads|Writes|Deletes, []string{shell.StartFolder}, script.LooseTexts[i], false)
	}
	return sets
}

func inputsOfExec(script *shell.Script) (inputs []shell.Redirection) {
	for _, c := range script.Commands {
		for _, r := range c.Redirections {
			if c.Name == "exec" && r.Direction == shell.Read {
				inputs = append(inputs, r)
			}
		}
	}
	return inputs
}

func (e *Effect) isKnown() bool {
	if e.Host != nil {
		return e.Host.name != unknownHost
	}
	return e.Files.AreKnown()
}

// changesGlobs reports whether a command may let * match a leading dot, as shopt -s dotglob does.
func changesGlobs(c *shell.Command) bool {
	isOption := func(arg shell.Arg) bool {
		return !arg.Known() || strings.Contains(strings.ToLower(arg.Text), "dot")
	}
	setsOptions := c.Name == "shopt" || c.Name == "setopt" || c.Role() != "" && len(c.Values("-O", "-o")) > 0
	return setsOptions && slices.ContainsFunc(c.Args, isOption) ||
		slices.ContainsFunc(c.Assignments, func(a shell.Assignment) bool {
			return a.Name == "GLOBIGNORE" || a.Name == "BASHOPTS"
		})
}

func (f *Finder) ofProgram(set *Set, c *shell.Command) {
	usage := c.Usage()
	set.Complete = usage.Complete && !usage.Switches.Has(shell.Opaque)
	if len(usage.Uses) == 0 && len(c.Assignments) == 0 && !c.ChangesItsFolder() {
		return
	}
	r := f.read(c, usage)
	set.Complete = set.Complete && !r.switches.Has(shell.Opaque)
	folders := f.workingFolders(c.FolderShapes())
	f.guessAtAssignments(set, c, folders)
	for _, change := range r.folderChanges {
		folders = f.thenFrom(folders, change)
	}
	if f.Depth == Guesses && c.ChangesItsFolder() {
		f.addOtherFolders(set, folders)
	}
	isComputed := func(arg shell.Arg) bool { return arg.Source().Has(shell.Computed) }
	hasComputedWord := slices.ContainsFunc(c.Args, isComputed)
	for _, t := range r.targets {
		switch {
		case t.acts.Has(shell.MayUse) && t.acts.Has(fileActs|hostActs) && strings.Contains(t.shape, hole):
			// A script's argument is a file only if it names one.
			if f.Depth == Guesses {
				f.guessAtWord(set, kindOf(t.acts), folders, t.shape)
			}
		case t.acts.Has(hostActs):
			f.addHosts(set, folders, t)
			// With "$(cat a)" in its URL or a header, a fetch sends a file.
			set.Complete = set.Complete && !hasComputedWord
		case t.acts.Has(fileActs):
			f.addOpened(set, f.effectOf(c, &r, t), folders, t)
		case t.acts.Has(shell.AppliesPatch):
			f.addPatch(set, folders, t.shape)
		case f.Depth < Guesses:
		case t.acts.Has(shell.RunsCode):
			f.guessAtCode(set, folders, t.shape)
		case t.acts.Has(shell.MayUse) && !f.isKnownByOtherName(c):
			f.guessAtWord(set, guessedKinds(c), folders, t.shape)
		}
	}
}

// addOtherFolders has git -C ../other commit write there. In the working folder it has only the effects that it names.
func (f *Finder) addOtherFolders(set *Set, folders []string) {
	var found Set
	f.addFiles(&found, Effect{Kind: Writes, IsIncidental: true}, folders, target{shape: shell.AnyText})
	isInside := func(e Effect) bool { return e.Files.InWorkingFolder() }
	// The top of the working folder's own repository is that folder or any above it.
	mayBeTop := slices.ContainsFunc(found.Effects, isInside)
	set.Effects = append(set.Effects, slices.DeleteFunc(found.Effects, func(e Effect) bool {
		folder := strings.TrimSuffix(e.Files.String(), "*")
		return isInside(e) || mayBeTop && (strings.HasPrefix(f.Place.Cwd, folder) || strings.Trim(folder, "./") == "")
	})...)
}

func (f *Finder) effectOf(c *shell.Command, r *reading, t target) Effect {
	e := Effect{Kind: kindOf(t.acts), IsSearch: t.acts.Has(shell.Searches)}
	if !e.IsSearch || !strings.Contains(t.shape, shell.AnyDepth) {
		return e
	}
	reachesResult := f.printsToResult(c)
	e.IsUnfiltered, e.skipsHidden = (f.FixedResult || !reachesResult) && !c.PrintsNoLines(), skipsHidden(c)
	switch {
	case r.switches.Has(shell.HidesNames):
		e.Files.Reach = pattern.IntoNames
	case (t.acts.Has(shell.Tree) || r.switches.Has(shell.ShowsNames)) && c.AllFlagsListed() && reachesResult:
		e.Files.Reach = pattern.NoFurther
	}
	return e
}

// skipsHidden reports whether a search leaves out hidden files. With rg, a glob or a type can bring them back.
func skipsHidden(c *shell.Command) bool {
	unhides := func(use shell.FlagUse) bool { return use.Is("--hidden") || use.Is("--unrestricted") }
	selects := func(glob shell.Word) bool { return !strings.HasPrefix(glob.Text, "!") }
	hasDotEnv := func(kind shell.Word) bool { return !kind.Known() || kind.Text == "sh" || kind.Text == "all" }
	return c.Name == "rg" && c.AllFlagsListed() && !slices.ContainsFunc(c.Flags, unhides) &&
		!slices.ContainsFunc(c.Values("--glob", "--iglob"), selects) &&
		!slices.ContainsFunc(c.Values("--type"), hasDotEnv)
}

// printsToResult reports whether a command's lines reach the tool's result as they are, if they reach anything.
func (f *Finder) printsToResult(c *shell.Command) bool {
	isPlain := func(c *shell.Command) bool {
		return !c.Captured && !c.Redirects()
	}
	for wrapper := c.Wrapper; wrapper != nil; wrapper = wrapper.Wrapper {
		if !isPlain(wrapper) || !wrapper.Delegates() && !wrapper.Usage().Complete {
			return false
		}
	}
	spoils := func(other *shell.Command) bool {
		redirectsAll := other.Name == "exec" && len(other.Redirections) > 0
		return redirectsAll || isDownstream(other, c) && other.Certainty == shell.Certain &&
			(!other.KeepsLines() || !isPlain(other))
	}
	const costOfLook = 20
	return isPlain(c) && f.Spend(costOfLook*len(f.script.Commands)) && !slices.ContainsFunc(f.script.Commands, spoils)
}

func isDownstream(reader, writer *shell.Command) bool {
	for from := writer.Stage; from != nil; from = from.Outer {
		for to := reader.Stage; to != nil; to = to.Outer {
			if to.Pipeline == from.Pipeline && to.Position > from.Position {
				return true
			}
		}
	}
	return false
}

// isKnownByOtherName reports whether the table has roles for the command under another name, as for python3.12.
func (f *Finder) isKnownByOtherName(c *shell.Command) bool {
	inner := f.script.Inner(c)
	return len(inner) > 0 && inner[0].Origin() == c.Origin() && inner[0].Certainty == shell.Implied &&
		inner[0].HasRoles()
}

// workingFolders fills in the names that commands print, as in cd "$(mktemp -d)".
func (f *Finder) workingFolders(shapes []string) (folders []string) {
	for _, shape := range shapes {
		for _, t := range f.withListings(shape) {
			folders = append(folders, t.shape)
		}
	}
	return folders
}

// thenFrom returns each way to go on from one of the folders by one of the paths.
func (f *Finder) thenFrom(folders, paths []string) (chains []string) {
	if len(folders)*len(paths) > maxTargets {
		return []string{hole}
	}
	for _, folder := range folders {
		for _, path := range paths {
			if f.Spend(len(folder) + len(path)) {
				chains = append(chains, folder+shell.ThenFrom+path)
			}
		}
	}
	return chains
}
