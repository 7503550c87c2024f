package pattern

// A Key is what a command must have for a pattern to match it.
type Key struct {
	// program is empty where any may do.
	program string
	// needs holds the pattern's text that must be there, for each openness of the command.
	needs [allOpen + 1]sketch
}

// always is the key of a pattern that takes nothing unknown for its text.
func always(program string, needs sketch) Key { return Key{program, [...]sketch{needs, needs, needs}} }

// An Index files items by the keys of their patterns, so that a command meets few that cannot match it.
type Index[T comparable] struct {
	anyProgram sieve[T]
	byProgram  map[string]*sieve[T]
}

// A sieve keeps what its items need side by side, where it is quick to scan.
type sieve[T comparable] struct {
	operands [allOpen + 1][]uint64
	runs     [allOpen + 1][]runBits
	items    []T
}

// Add files an item under each of its keys.
func (x *Index[T]) Add(item T, keys ...Key) {
	for _, key := range keys {
		s := &x.anyProgram
		if key.program != "" {
			if x.byProgram == nil {
				x.byProgram = map[string]*sieve[T]{}
			}
			if x.byProgram[key.program] == nil {
				x.byProgram[key.program] = &sieve[T]{}
			}
			s = x.byProgram[key.program]
		}
		s.items = append(s.items, item)
		for i, needs := range key.needs {
			s.operands[i], s.runs[i] = append(s.operands[i], needs.operands), append(s.runs[i], needs.runs)
		}
	}
}

// Find appends the items that may match, some perhaps twice.
func (x *Index[T]) Find(found []T, p *Probe) []T {
	found = x.anyProgram.find(found, p)
	if s := x.byProgram[p.program]; s != nil {
		found = s.find(found, p)
	}
	return found
}

func (s *sieve[T]) find(found []T, p *Probe) []T {
	absent, runs := ^p.text.operands, s.runs[p.openness]
	for i, operands := range s.operands[p.openness] {
		if operands&absent == 0 && !p.text.runs.lacks(&runs[i]) && (len(found) == 0 || found[len(found)-1] != s.items[i]) {
			found = append(found, s.items[i])
		}
	}
	return found
}
