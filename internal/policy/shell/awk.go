package shell

// readAwk takes every script for one that is not understood.
func readAwk(string) scriptUse { return scriptUse{opaque: true} }
