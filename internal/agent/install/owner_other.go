//go:build !unix

package install

import "io/fs"

// keepOwner has nothing to do here, where a new file takes its folder's access list.
func keepOwner(string, fs.FileInfo) {}
