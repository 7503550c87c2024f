package shell

import (
	"slices"
	"strings"
)

// A value is what a variable holds: one word, or an array's words. The zero
// value under a function's key means that there may be no such function.
type value struct {
	words    []Word
	function *function
}

func scalar(word Word) value { return value{words: []Word{word}} }

func scalars(words []Word) (values []value) {
	for _, word := range words {
		values = append(values, scalar(word))
	}
	return values
}

// text joins an array's words, as "$*" does.
func (v value) text() Word { return join(v.words, " ") }

func (v value) equal(other value) bool {
	return v.function == other.function && slices.Equal(v.words, other.words)
}

// A binding is every value that a variable may have at one point of the script.
type binding struct {
	values []value
	// since is the time of the oldest assignment that may still hold; 0 is the environment.
	since int
}

// An attribute changes what assigning to a variable does.
type attribute uint8

const (
	// readOnly variables may keep their value, since an assignment to one fails.
	readOnly attribute = 1 << iota
	// unstable variables can change behind our back: in a trap, or by declare -l.
	unstable
	// integer variables evaluate what they are given as arithmetic.
	integer
)

const (
	// positional is the name under which $1, $2, ... are kept.
	positional = "@"
	// functionPrefix keeps functions apart from variables.
	functionPrefix = "()"
	// maxValues bounds the values that merged branches leave in a variable.
	maxValues = 64
)

// variables tracks the values of a script's variables and functions. A mark is a length of its list of changes,
// and so names an earlier point of the walk.
type variables struct {
	names      *variableNames
	budget     *int
	bindings   map[string]binding
	attributes map[string]attribute
	// changes logs every change, so that a branch can be undone or merged.
	changes []change
	// lookups logs the reads inside loops, which decide whether one needs another pass.
	lookups []lookup
	loops   int
	// ownValueReads counts reads of values that the script itself set. A statement with one depends on the rest.
	ownValueReads int
	// clock ticks at each assignment.
	clock int
	// Variables and functions set before these times may have changed unseen.
	doubtVariables, doubtFunctions int
	// hasReferences is set once any name may be a reference to another, as after declare -n.
	hasReferences bool
	traps         trapValues
}

type change struct {
	name   string
	before binding
}

type lookup struct {
	name  string
	since int
}

// outside is the value of a variable that the script has not set.
func (v *variables) outside(name string) value {
	switch {
	case strings.HasPrefix(name, functionPrefix):
		return value{}
	case name == positional:
		return scalar(unknownWord("$@", Any))
	case name == "IFS":
		return scalar(Literal(" \t\n"))
	case name == workingFolder || name == pushedFolders:
		return scalar(Literal("."))
	}
	word := unknownWord("$"+name, One)
	word.obtained = v.names.Volatile.has(name) && !v.names.Numeric.has(name)
	switch {
	case v.hasReferences || v.attributes[name]&unstable != 0:
		// The script may have set it where we did not see.
		word.source = Computed
	case v.attributes[name]&integer != 0:
		word.source = Arithmetic
	case v.names.Numeric.has(name):
		word.source = Digits
	case v.names.Named.has(name):
		word.source, word.shape = Names, folderNamed(name)
	case word.obtained:
		word.source = Computed
	}
	return scalar(word)
}

// folderNamed returns the shape of a variable from the environment that holds a well-known folder, or "".
func folderNamed(variable string) string {
	switch variable {
	case "HOME":
		return HomeFolder
	case "TMPDIR":
		return "/tmp"
	}
	return ""
}

// isSet reports whether the script may have set a variable.
func (v *variables) isSet(name string) bool {
	if v.loops > 0 {
		v.lookups = append(v.lookups, lookup{name, v.bindings[name].since})
	}
	return v.bindings[name].values != nil
}

// get returns the values that a variable may have; there is at least one.
func (v *variables) get(name string) []value {
	if v.isSet(name) {
		v.ownValueReads++
	}
	return v.resolve(name, v.bindings[name])
}

func (v *variables) resolve(name string, b binding) []value {
	if b.values == nil {
		return []value{v.outside(name)}
	}
	doubt := v.doubtVariables
	if strings.HasPrefix(name, functionPrefix) {
		doubt = v.doubtFunctions
	} else if v.hasReferences || v.attributes[name]&(unstable|integer) != 0 || v.names.Volatile.has(name) {
		doubt = v.clock + 1
	}
	if b.since >= doubt {
		return b.values
	}
	*v.budget -= len(b.values)
	if outside := v.outside(name); !slices.ContainsFunc(b.values, outside.equal) {
		return append(slices.Clip(b.values), v.valueInTrap(name, b, outside))
	}
	return b.values
}

func (v *variables) bind(name string, b binding) {
	*v.budget -= wordCost
	v.changes = append(v.changes, change{name, v.bindings[name]})
	v.bindings[name] = b
}

// set assigns one of the values to a variable.
func (v *variables) set(name string, values ...value) {
	v.clock++
	v.traps.noteChange(name)
	b := binding{values: values, since: v.clock}
	if v.attributes[name]&readOnly != 0 {
		b = v.merge(name, v.bindings[name], b)
	}
	v.bind(name, b)
}

// add makes further values possible, and keeps the present ones.
func (v *variables) add(name string, values ...value) {
	v.clock++
	v.traps.noteChange(name)
	v.bind(name, v.merge(name, v.bindings[name], binding{values: values, since: v.clock}))
}

// doubt notes that any variable may have changed.
func (v *variables) doubt() {
	v.clock++
	v.doubtVariables = v.clock
	v.traps.changed = v.traps.changed || len(v.traps.names) > 0
}

// doubtAll notes that any variable or function may have changed.
func (v *variables) doubtAll() {
	v.doubt()
	v.doubtFunctions = v.clock
}

func (v *variables) merge(name string, bindings ...binding) binding {
	merged := binding{since: v.clock}
	for _, b := range bindings {
		merged.since = min(merged.since, b.since)
		for _, candidate := range v.resolve(name, b) {
			*v.budget -= len(merged.values) + len(candidate.words)
			if len(merged.values) == maxValues {
				merged.values = append(merged.values, scalar(computedWord("$"+name, Any)))
			}
			if len(merged.values) > maxValues {
				break
			}
			if !slices.ContainsFunc(merged.values, candidate.equal) {
				merged.values = append(merged.values, candidate)
			}
		}
	}
	return merged
}
