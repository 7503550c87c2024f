package effect

import (
	"slices"
	"strings"

	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// withDestinations works out what cp a b writes: b if that is no folder, and b/a if it is one.
func (f *Finder) withDestinations(words []named, usage shell.Usage) (all []named) {
	var sources []target
	count, isTree := 0, usage.Switches.Has(shell.Recursive)
	for _, use := range usage.Uses {
		isDestination := func(word named) bool { return word.at == use.At && word.acts.Has(shell.Into) }
		isOnlyDestination := use.Role.Acts.Has(shell.Into) ||
			use.Role.Forms != nil && f.Spend(len(words)) && slices.ContainsFunc(words, isDestination)
		if use.IsOperand && !isOnlyDestination {
			sources, count = append(sources, f.targetsOf(use.Word)...), count+1
			isTree = isTree || use.Role.Acts.Has(shell.Tree)
		}
	}
	for _, word := range words {
		if !word.acts.Has(shell.Into) || !word.acts.Has(fileActs) {
			all = append(all, word)
			continue
		}
		if isTree {
			word.acts |= shell.Tree
		}
		isFolder := !word.isOperand || count > 1 || isSurelyFolder(word.shape, isTree)
		if isFolder && word.acts.Has(shell.Parents) && !isSurelyFolder(word.shape, true) {
			// With install -D -t a, the folder itself may be made.
			folder := word
			folder.acts &^= shell.Tree | shell.DeletesFile
			all = append(all, folder)
		}
		if fills := isTree && slices.ContainsFunc(sources, givesContents) || len(sources) == 0; fills || !isFolder {
			itself := word
			itself.isUnlikely = !fills && strings.HasSuffix(word.shape, "/")
			all = append(all, itself)
		}
		for _, source := range sources {
			inside := word
			inside.isUnlikely = strings.HasSuffix(source.shape, hole)
			inside.shape += "/" + nameInFolder(source.shape)
			if !givesContents(source) || baseName(source.shape) != "." {
				all = append(all, inside)
			}
		}
		all = append(all, f.linkTargets(words, word, isFolder)...)
	}
	return all
}

// isSurelyFolder cannot trust a final slash where a whole folder is moved, since mv a b/ renames a if there is no b.
func isSurelyFolder(shape string, isTree bool) bool {
	return strings.HasSuffix(shape, "/") && !isTree ||
		slices.Contains([]string{"", ".", "..", "~", "tmp", shell.HomeFolder, shell.StartFolder}, baseName(shape)) &&
			(baseName(shape) != "tmp" || strings.TrimRight(shape, "/") == "/tmp")
}

// givesContents reports whether a source may stand for what is in it, as src/. does, and src/ to rsync.
func givesContents(source target) bool {
	return strings.HasSuffix(source.shape, "/") || baseName(source.shape) == "." || baseName(source.shape) == ".."
}

// nameInFolder returns the name that a source gets in a folder.
func nameInFolder(source string) string {
	name := baseName(source)
	if _, remote, found := strings.Cut(name, ":"); found {
		return shell.AnyName + remote
	}
	switch {
	case name == shell.AnyName || name == ".." || name == "~" || name == shell.HomeFolder || name == shell.StartFolder:
		return pattern.AnyEntry
	case strings.Contains(name, shell.ThenFrom):
		return nameInFolder(name[strings.LastIndex(name, shell.ThenFrom)+len(shell.ThenFrom):])
	case strings.Contains(name, hole):
		return shell.AnyName + name[strings.LastIndexByte(name, shell.Hole)+1:]
	}
	return name
}

// linkTargets reads the target of a symbolic link from the link's own folder.
func (f *Finder) linkTargets(words []named, link named, isFolder bool) (all []named) {
	for _, word := range words {
		if !f.Spend(costOfByte) || !word.acts.Has(shell.Links) || pattern.IsRooted(word.shape) {
			continue
		}
		inside, beside := word, word
		inside.shape, beside.shape = link.shape+shell.ThenFrom+word.shape, link.shape+"/.."+shell.ThenFrom+word.shape
		if all = append(all, inside); !isFolder {
			all = append(all, beside)
		}
	}
	return all
}
