//go:build unix

package cli

import "syscall"

// sameOwner is false for a file or a link that another user has put into a shared folder.
func sameOwner(own, other string) bool {
	var a, b syscall.Stat_t
	return syscall.Stat(own, &a) == nil && syscall.Lstat(other, &b) == nil && a.Uid == b.Uid
}
