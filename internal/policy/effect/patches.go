package effect

import (
	"strings"
	"unicode"

	"pdp/internal/policy/shell"
)

// Edits is what a patch does to a file that it updates.
const Edits = Reads | Writes

// IsSpace is what Rust or JavaScript trims.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

// PatchedFiles returns the paths in the headers of a patch for apply_patch, and what is done with each.
func PatchedFiles(patch string) (names []string, kinds []Kind) {
	for line := range strings.Lines(patch) {
		header, name, _ := strings.Cut(strings.TrimLeftFunc(line, IsSpace), ":")
		kind := Writes
		switch header {
		case "*** Add File":
		case "*** Update File":
			kind = Edits
		case "*** Delete File":
			kind = Deletes
		case "*** Move to":
			if len(kinds) > 0 {
				kinds[len(kinds)-1] |= Reads | Deletes
			}
		default:
			continue
		}
		names = append(names, strings.TrimPrefix(strings.TrimRightFunc(name, unicode.IsSpace), " "))
		kinds = append(kinds, kind)
	}
	return names, kinds
}

// addPatch serves apply_patch as a command, which is how Codex may send a patch through its shell tool.
func (f *Finder) addPatch(set *Set, folders []string, patch string) {
	if !f.Spend(costOfByte * len(patch)) {
		return
	}
	names, kinds := PatchedFiles(patch)
	if names == nil && strings.ContainsRune(patch, shell.Hole) {
		names, kinds = []string{hole}, []Kind{Edits | Deletes}
	}
	for i, name := range names {
		f.addFiles(set, Effect{Kind: kinds[i]}, folders, target{shape: name})
	}
}
