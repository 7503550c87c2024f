//go:build !unix

package cli

// sameOwner cannot compare owners here, where the folder's access list has to protect both files.
func sameOwner(_, _ string) bool { return true }
