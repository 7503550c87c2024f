package main

import (
	"os/exec"
	"testing"

	"pdp/internal/testing/pdptest"
)

// A running is a pdp process that serves on a free port.
type running struct {
	*pdptest.Process
	address string
}

// startServer runs pdp until the test ends, when it must stop cleanly on SIGTERM.
func startServer(t testing.TB, folder string, env []string, args ...string) *running {
	t.Helper()
	command := exec.Command("pdp", args...)
	command.Dir, command.Env = folder, env
	process := pdptest.Launch(t, command)
	return &running{process, process.Address()}
}
