package upstream

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{HideWindow: true} }

// endGroup acts only while the server runs, since afterwards its id may be another process's.
func endGroup(leader *os.Process, force bool) {
	if force {
		_ = leader.Kill() // It may have ended.
		return
	}
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
}

func statusOf(state *os.ProcessState) int { return state.ExitCode() }
