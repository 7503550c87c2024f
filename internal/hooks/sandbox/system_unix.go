//go:build unix

package sandbox

import (
	"path/filepath"
	"runtime"
	"syscall"
)

func systemFolders() []string {
	folders := []string{"/usr", "/bin", "/sbin", "/lib", "/lib64"}
	if runtime.GOOS == "darwin" {
		folders = append(folders, "/opt/homebrew", "/Library/Frameworks")
	}
	return folders
}

func searchPath() string {
	const common = "/usr/local/bin:/usr/bin:/bin"
	if runtime.GOOS == "darwin" {
		return "/opt/homebrew/bin:" + common
	}
	return common
}

func systemEnvironment() []string { return []string{"PATH=" + searchPath()} }

func interpreterPaths(lang language) []string {
	var paths []string
	for _, folder := range filepath.SplitList(searchPath()) {
		paths = append(paths, filepath.Join(folder, string(lang)))
	}
	return paths
}

// ownSession parts a process from the server's terminal, and makes it the
// leader of a group that can be killed as one.
func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func killGroup(leader int) {
	_ = syscall.Kill(-leader, syscall.SIGKILL) // the group is usually empty by now
}
