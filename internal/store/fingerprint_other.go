//go:build !linux

package store

// fingerprint is not known here, so every start is taken for a restore.
func fingerprint(string) string { return "" }
