//go:build unix

package handoff

import (
	"os"
	"syscall"

	"pdp/internal/agent/owner"
)

func init() { //nolint:gochecknoinits // By main, the time is spent.
	if len(os.Args) < 2 || os.Args[1] != "hook" {
		return
	}
	if self, err := os.Executable(); err == nil && owner.Same(self, self+"-lite") {
		// If this fails, pdp gives the same answer itself.
		_ = syscall.Exec(self+"-lite", os.Args, os.Environ()) //nolint:gosec // Its owner could as well replace this program.
	}
}
