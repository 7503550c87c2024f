package upstream

import "syscall"

// ownGroup also has the kernel end the server if the proxy is killed.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
