package sandbox

import (
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// nobody is the uid and gid of a script when the server is root, whom
// RLIMIT_NPROC does not bind and who owns the system's files.
const nobody = 65534

func isRoot() bool { return os.Getuid() == 0 || os.Geteuid() == 0 }

// checkCanLeaveRoot refuses a root that could not start a script as nobody,
// or could not kill it and remove its files afterwards.
func checkCanLeaveRoot() error {
	if !isRoot() {
		return nil
	}
	var held [2]unix.CapUserData
	if err := unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &held[0]); err != nil {
		return os.NewSyscallError("capget", err)
	}
	const needed = 1<<unix.CAP_CHOWN | 1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_KILL |
		1<<unix.CAP_SETGID | 1<<unix.CAP_SETUID
	if held[0].Effective&needed != needed {
		return errors.New("run the server as an ordinary user, or as a root that has CAP_CHOWN, CAP_DAC_OVERRIDE, " +
			"CAP_KILL, CAP_SETGID and CAP_SETUID")
	}
	return nil
}

// handOver opens a process's workspace to the user it will run as. The pipes
// go too, since opening /dev/stderr checks their owner.
func handOver(p *process) error {
	if !isRoot() {
		return nil
	}
	folder := string(p.workspace)
	err := errors.Join(os.Chown(folder, -1, nobody),
		os.Chmod(folder, 0o710), //nolint:gosec // the group must enter the folder
		os.Chown(p.workspace.scratch(), nobody, nobody))
	for _, stream := range p.streams() {
		err = errors.Join(err, stream.theirs.Chown(nobody, nobody))
	}
	return err
}

func dropPrivileges() error {
	if isRoot() {
		err := errors.Join(syscall.Setgroups(nil), syscall.Setresgid(nobody, nobody, nobody),
			syscall.Setresuid(nobody, nobody, nobody))
		if err != nil {
			return err
		}
	}
	// An ordinary user can have capabilities too, from systemd for one.
	var none [2]unix.CapUserData
	return unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0])
}
