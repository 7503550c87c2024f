//go:build unix

package upstream

import (
	"os"
	"syscall"
)

func endGroup(leader *os.Process, force bool) {
	signal := syscall.SIGTERM
	if force {
		signal = syscall.SIGKILL
	}
	_ = syscall.Kill(-leader.Pid, signal) // They may all have ended.
}

func statusOf(state *os.ProcessState) int {
	if status, known := state.Sys().(syscall.WaitStatus); known && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
