// Package handoff turns "pdp hook" into "pdp-lite hook" if that program stands beside this one.
//
// A runtime starts the hook for every tool call, and the server's libraries take longer to
// initialise than the hook takes to run. Go initialises a package as soon as its imports are
// ready, so this one runs before them for as long as it imports nothing but os and syscall.
package handoff

import (
	"os"
	"syscall"
)

func init() { //nolint:gochecknoinits // By main, the time is spent.
	if len(os.Args) < 2 || os.Args[1] != "hook" {
		return
	}
	if self, err := os.Executable(); err == nil {
		// If this fails, as it always does on Windows, pdp gives the same answer itself.
		_ = syscall.Exec(self+"-lite", os.Args, os.Environ()) //nolint:gosec // Whoever can write that file can replace this one.
	}
}
