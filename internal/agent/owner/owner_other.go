//go:build !unix

package owner

// Same cannot compare owners here, where the folder's access list has to protect both files.
func Same(_, _ string) bool { return true }
