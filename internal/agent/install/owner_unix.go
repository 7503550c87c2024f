//go:build unix

package install

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives a new file the user and the group of the one that it has replaced, as far as this user may.
// Under sudo, a client could otherwise no longer read its own settings.
func keepOwner(path string, replaced fs.FileInfo) {
	if old, isKnown := replaced.Sys().(*syscall.Stat_t); isKnown {
		_, _ = os.Lchown(path, -1, int(old.Gid)), os.Lchown(path, int(old.Uid), -1)
	}
}
