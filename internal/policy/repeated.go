package policy

import (
	"slices"

	"pdp/internal/policy/effect"
)

// Repeated returns the call for judging under several views in turn, which then parse its script and find its
// effects once. Each verdict is as it would be alone, and is charged the same work. The call must not be changed.
func (c Call) Repeated() Call {
	c.memory = new(scriptMemory)
	return c
}

// A scriptMemory has what no rule changes about a call's script, and the work that finding it took.
type scriptMemory struct {
	// A view's catalog chooses argv, and may lock the field that start comes from.
	argv          []string
	start, source string
	script        *scriptSubject
	scriptWork    int

	depth       effect.Depth
	effects     []effect.Set
	effectsWork int
}

// scriptOnce is scriptOf, for a call that may be repeated.
func (j *judgement) scriptOnce(argv []string, input *toolInput) *scriptSubject {
	m, before := j.call.memory, j.work.spent
	if m == nil {
		return j.scriptOf(argv, input)
	}
	start := startingFolder(input)
	if m.script == nil || m.script.tool.dialect != j.tool.dialect || m.start != start || !slices.Equal(m.argv, argv) {
		script := j.scriptOf(argv, input)
		*m = scriptMemory{argv: argv, start: start, source: j.source, script: script, scriptWork: j.work.spent - before}
		return script
	}
	j.work.Spend(m.scriptWork)
	script := *m.script
	j.source, script.tool = m.source, j.tool
	return &script
}

// effectsOnce returns the effects of the subject.
func (j *judgement) effectsOnce(finder *effect.Finder) []effect.Set {
	m, before := j.call.memory, j.work.spent
	// The effects that a catalog declares are added to those of the script.
	if _, isScript := j.subject.(*scriptSubject); m == nil || !isScript || j.isGuess || j.tool.Effects != nil {
		return j.subject.effects(finder)
	}
	if m.effects != nil && m.depth == finder.Depth {
		j.work.Spend(m.effectsWork)
		return m.effects
	}
	sets := j.subject.effects(finder)
	if !j.work.usedUp() {
		m.depth, m.effects, m.effectsWork = finder.Depth, sets, j.work.spent-before
	}
	return sets
}
