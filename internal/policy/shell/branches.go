package shell

import "slices"

// A history lists, for each variable changed since some point, the bindings it
// had before each change. The names keep the order of their first change.
type history struct {
	names  []string
	before map[string][]binding
}

func (h *history) add(name string, b binding) {
	if h.before[name] == nil {
		h.names = append(h.names, name)
	}
	h.before[name] = append(h.before[name], b)
}

func (v *variables) historySince(mark int) history {
	if mark == len(v.changes) || *v.budget < 0 {
		return history{}
	}
	h := history{before: map[string][]binding{}}
	for _, c := range v.changes[mark:] {
		h.add(c.name, c.before)
	}
	*v.budget -= len(v.changes) - mark
	return h
}

// subshell runs walk and undoes what it did to variables.
func (v *variables) subshell(walk func()) {
	mark, variables, functions := len(v.changes), v.doubtVariables, v.doubtFunctions
	walk()
	for _, c := range slices.Backward(v.changes[mark:]) {
		v.bindings[c.name] = c.before
	}
	v.changes, v.doubtVariables, v.doubtFunctions = v.changes[:mark], variables, functions
}

// maybe runs walk as code that may stop at any point, or not run at all.
func (v *variables) maybe(walk func()) {
	mark := len(v.changes)
	walk()
	v.keepEarlier(mark)
}

// keepEarlier lets each variable hold any value that it has had since mark, as after code that may stop halfway.
func (v *variables) keepEarlier(mark int) history {
	h := v.historySince(mark)
	for _, name := range h.names {
		v.bind(name, v.merge(name, append(h.before[name], v.bindings[name])...))
	}
	return h
}

// oneOf runs each walk from the same state, and merges the states that they end in.
func (v *variables) oneOf(walks ...func()) {
	ends := history{before: map[string][]binding{}}
	for _, walk := range walks {
		mark := len(v.changes)
		walk()
		h := v.historySince(mark)
		for _, name := range h.names {
			ends.add(name, v.bindings[name])
			// Undone by a new change, so that the list keeps the values for a break to find.
			v.bind(name, h.before[name][0])
		}
	}
	for _, name := range ends.names {
		bindings := ends.before[name]
		if len(bindings) < len(walks) {
			bindings = append(bindings, v.bindings[name])
		}
		v.bind(name, v.merge(name, bindings...))
	}
}

// loop walks a loop's body until it has been seen with every value that an
// earlier round can leave behind.
func (w *walker) loop(body func()) {
	// A value that grows with each round never settles, so it is given up on.
	const exactRounds = 2
	v := &w.vars
	v.loops++
	defer func() { v.loops-- }()
	givenUp := map[string]bool{}
	for round := 1; !w.stopped(); round++ {
		v.clock++
		start, mark, lookups, commands := v.clock, len(v.changes), len(v.lookups), len(w.commands)
		doubted, hasReferences, inputCut := v.doubtVariables, v.hasReferences, w.inputCut
		body()
		changed := v.keepEarlier(mark)
		lostTrack := v.doubtVariables != doubted || v.hasReferences != hasReferences
		again := round == 1 && lostTrack || w.inputCut != inputCut
		// Another round is needed if the body read a value from before it, and may now find a new one there.
		w.spend(len(v.lookups) - lookups)
		for _, read := range v.lookups[lookups:] {
			before := changed.before[read.name]
			if read.since >= start || before == nil || givenUp[read.name] || !v.grew(read.name, before[0]) {
				continue
			}
			delete(changed.before, read.name)
			again = true
			if round >= exactRounds {
				givenUp[read.name] = true
				v.giveUp(read.name)
			}
		}
		if !again || w.stopped() {
			return
		}
		// The next round finds these commands again.
		w.commands = w.commands[:commands]
	}
}

// grew reports whether a variable may now hold a value that it could not before.
func (v *variables) grew(name string, before binding) bool {
	old := v.resolve(name, before)
	*v.budget -= len(old) * maxValues
	return !all(v.bindings[name].values, func(now value) bool { return slices.ContainsFunc(old, now.equal) })
}

// giveUp lets a variable hold anything of the sort that it has held.
func (v *variables) giveUp(name string) {
	anything := unknownWord("$"+name, One).comingFrom(Digits)
	for _, held := range v.bindings[name].values {
		if len(held.words) > 1 {
			anything.Spread = Any
		}
		anything.source |= sourceOfText(held.words...)
		anything.obtained = anything.obtained || slices.ContainsFunc(held.words, Word.mayBeExpression)
	}
	v.add(name, scalar(anything))
}
