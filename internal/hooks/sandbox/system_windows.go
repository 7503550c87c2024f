package sandbox

import (
	"os"
	"path/filepath"
	"syscall"
)

func systemFolders() []string { return []string{os.Getenv("ProgramFiles"), os.Getenv("SystemRoot")} }

func systemEnvironment() []string {
	root := os.Getenv("SystemRoot")
	return []string{"SystemRoot=" + root, "PATH=" + filepath.Join(root, "System32")}
}

// interpreterPaths knows Git for Windows and the Python launcher.
func interpreterPaths(lang language) []string {
	if lang == python {
		return []string{filepath.Join(os.Getenv("SystemRoot"), "py.exe")}
	}
	return []string{filepath.Join(os.Getenv("ProgramFiles"), "Git", "bin", "bash.exe")}
}

func ownSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// killGroup does nothing: Windows cannot kill a process group, so only the
// interpreter is ended.
func killGroup(int) {}
