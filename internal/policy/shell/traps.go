package shell

import (
	"slices"
	"strings"
)

// later walks code that may run between any two later commands.
func (w *walker) later(walk func()) {
	w.vars.subshell(func() {
		mark, traps := len(w.vars.changes), &w.vars.traps
		outer, changed := traps.trustedSince, traps.changed
		traps.trustedSince = w.vars.doubtVariables + 1
		w.vars.doubt()
		traps.changed = changed
		doubted := w.vars.doubtVariables
		walk()
		traps.trustedSince = outer
		for _, name := range w.vars.historySince(mark).names {
			w.vars.attributes[name] |= unstable
		}
		w.vars.hasReferences = w.vars.hasReferences || w.vars.doubtVariables != doubted
	})
}

// trapValues follows the variables that traps read. By the time that trap 'rm -r "$dir"' EXIT runs, dir may hold
// anything. As a file name it is still known if the rest of the script turns out to leave it alone.
type trapValues struct {
	// trustedSince is 0 outside a trap. Inside, only the trap itself casts doubt on a value that is as young.
	trustedSince int
	names        []string
	// changed is set once one of the names may have been given another value.
	changed bool
}

func (t *trapValues) noteChange(name string) {
	t.changed = t.changed || slices.Contains(t.names, name)
}

// valueInTrap gives an unknown value the shapes that its variable has now, for as long as they hold.
func (v *variables) valueInTrap(name string, b binding, unknown value) value {
	const mostNames = 16
	t := &v.traps
	if t.trustedSince == 0 || b.since < t.trustedSince || v.loops > 0 || len(unknown.words) != 1 ||
		unknown.words[0].Source() != Environment || len(t.names) == mostNames {
		return unknown
	}
	var shapes []string
	for _, held := range b.values {
		if len(held.words) != 1 || strings.ContainsAny(held.words[0].Text, " \t\n*?[") {
			return unknown
		}
		shapes = append(shapes, held.words[0].spelledShape())
	}
	if !slices.Contains(t.names, name) {
		t.names = append(t.names, name)
	}
	return scalar(unknown.words[0].shaped(unlessChanged + oneOfShapes(shapes)))
}

// trapValuesHold reports whether those shapes have held to the end of the script.
func (v *variables) trapValuesHold() bool {
	isUnstable := func(name string) bool { return v.attributes[name] != 0 }
	return !v.traps.changed && !v.hasReferences && !slices.ContainsFunc(v.traps.names, isUnstable)
}
