//go:build unix

package pgtest

import (
	"os"
	"os/exec"
	"syscall"
)

const nobody = 65534

// leaveRoot hands a command and its folder to another user, since PostgreSQL refuses to run as root.
func leaveRoot(command *exec.Cmd) error {
	if os.Geteuid() != 0 {
		return nil
	}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return os.Chown(command.Dir, nobody, nobody)
}
