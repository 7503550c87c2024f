package surroundings

import (
	"path/filepath"
	"slices"
	"strings"
)

// gitBranch is none outside a repository, and on a detached HEAD.
func (m machine) gitBranch(cwd string) string {
	folder := m.variable("GIT_DIR")
	if folder == "" {
		folder = findRepository(cwd)
	}
	if folder == none || folder == unknown {
		return folder
	}
	data, err := readFile(filepath.Join(folder, "HEAD"))
	head := strings.TrimSpace(string(data))
	branch, onBranch := strings.CutPrefix(head, "ref: refs/heads/")
	isCommit := len(head) >= 40 && strings.Trim(head, "0123456789abcdef") == ""
	has := func(name string) bool { return mayExist(filepath.Join(folder, name)) }
	switch {
	case err != nil:
	case onBranch && branch != ".invalid": // That stands in for a name kept in a reftable.
		return branch
	// A rebase or a bisection goes back to its branch when it ends.
	case isCommit && !slices.ContainsFunc([]string{"rebase-merge", "rebase-apply", "BISECT_START"}, has):
		return none
	}
	return unknown
}

// findRepository returns the folder that has the HEAD for cwd. As git does, it goes up from where links lead.
func findRepository(cwd string) string {
	folder, err := filepath.EvalSymlinks(cwd)
	if err != nil || !filepath.IsAbs(folder) {
		return unknown
	}
	for below := ""; folder != below; below, folder = folder, filepath.Dir(folder) {
		has := func(name string) bool { return mayExist(filepath.Join(folder, name)) }
		if has(".git") {
			return followGitFile(filepath.Join(folder, ".git"))
		}
		if has("HEAD") && has("objects") && has("refs") {
			return folder // It is bare.
		}
	}
	return none
}

// followGitFile returns the folder that a worktree's or a submodule's .git file names, or else the path itself.
func followGitFile(path string) string {
	data, _ := readFile(path) // If it is no folder either, its HEAD cannot be read.
	target, isLink := strings.CutPrefix(strings.TrimRight(string(data), "\r\n"), "gitdir: ")
	switch {
	case !isLink:
		return path
	case filepath.IsAbs(target):
		return target
	}
	return filepath.Join(filepath.Dir(path), target)
}
