//go:build unix

package handoff

import (
	"os"
	"syscall"
)

func init() { //nolint:gochecknoinits // By main, the time is spent.
	if len(os.Args) < 2 || os.Args[1] != "hook" {
		return
	}
	if self, err := os.Executable(); err == nil && sameOwner(self, self+"-lite") {
		// If this fails, pdp gives the same answer itself.
		_ = syscall.Exec(self+"-lite", os.Args, os.Environ()) //nolint:gosec // Its owner could as well replace this program.
	}
}

// sameOwner keeps out a file or a link that another user has put into a shared folder.
func sameOwner(own, other string) bool {
	var a, b syscall.Stat_t
	return syscall.Stat(own, &a) == nil && syscall.Lstat(other, &b) == nil && a.Uid == b.Uid
}
