//go:build unix

// Package owner tells whether a program that stands beside this one is as trustworthy.
// It imports only syscall, since pdp needs it before other packages are initialised.
package owner

import "syscall"

// Same is false for a file or a link that another user has put into a shared folder.
func Same(own, other string) bool {
	var a, b syscall.Stat_t
	return syscall.Stat(own, &a) == nil && syscall.Lstat(other, &b) == nil && a.Uid == b.Uid
}
