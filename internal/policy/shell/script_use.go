package shell

import (
	"regexp"
	"slices"
)

// A scriptUse is what a script for sed or awk does besides printing.
type scriptUse struct {
	// reads and writes are the files that it opens. One that is not known has a Hole in its name.
	reads, writes []string
	// opaque is set if it may run a command or print the environment, or is not understood.
	opaque bool
}

func (u scriptUse) onlyPrints() bool { return !u.opaque && len(u.reads)+len(u.writes) == 0 }

// language returns sedCode or awkCode if the first operand is such a script, and otherwise nothing.
func (e *entry) language() Act {
	if e == nil || len(e.Effects) == 0 || len(e.Effects[0].roles) == 0 {
		return 0
	}
	return e.Effects[0].roles[0].Acts & (sedCode | awkCode)
}

// fragileHole finds a hole that changes the meaning of the next character if it is empty.
var fragileHole = regexp.MustCompile(`(?:\\|\[\^?)\x00`)

// readCode reads a script that may be given in pieces, as with sed -e. Only numbers in it may be unknown.
func readCode(language Act, pieces []Word) scriptUse {
	read := readSed
	if language == awkCode {
		read = readAwk
	}
	script := join(pieces, "\n")
	found := read(script.Text)
	if !script.Known() && (!script.Source().Only(Digits|Arithmetic) || fragileHole.MatchString(script.Text)) {
		found.opaque = true
	}
	isStream := func(name string) bool { return isOneOf(name, "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/null") }
	found.reads, found.writes = slices.DeleteFunc(found.reads, isStream), slices.DeleteFunc(found.writes, isStream)
	return found
}
