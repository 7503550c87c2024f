package pattern

import (
	"path"
	"slices"
	"strings"

	"pdp/internal/policy/shell"
)

// Match tries the pattern on one command.
func (g *Generous) Match(c *shell.Command) Outcome { return bestOf(g.readings, c) }

func bestOf(readings []*reading, c *shell.Command) Outcome {
	best := No
	for _, s := range readings {
		if best = max(best, s.match(c)); best == Yes {
			break
		}
	}
	return best
}

// MatchChain says of each command whether it ends a match of a pattern with operators.
// Other commands may stand between those that it names, and any operator but
// a pipe asks only that they come in order.
func (g *Generous) MatchChain(script *shell.Script) []Outcome {
	reached := make([]Outcome, len(script.Commands))
	for n, l := range g.chain {
		earlier, upstream := No, upstreams{}
		for i, c := range script.Commands {
			previous, before := reached[i], earlier
			if n == 0 {
				before = Yes
			} else if l.piped {
				before = upstream.best(c.Stage)
			}
			if reached[i] = No; before != No {
				reached[i] = min(before, bestOf(l.readings, c))
			}
			earlier = max(earlier, previous)
			upstream.add(c.Stage, previous)
		}
	}
	return reached
}

// upstreams holds the first position in each pipeline at which an outcome was reached.
type upstreams map[upstream]int

type upstream struct {
	pipeline int
	outcome  Outcome
}

func (u upstreams) add(stage *shell.Stage, outcome Outcome) {
	for ; stage != nil && outcome != No; stage = stage.Outer {
		if _, seen := u[upstream{stage.Pipeline, outcome}]; !seen {
			u[upstream{stage.Pipeline, outcome}] = stage.Position
		}
	}
}

func (u upstreams) best(stage *shell.Stage) Outcome {
	best := No
	for ; stage != nil; stage = stage.Outer {
		for _, outcome := range [...]Outcome{Possible, Yes} {
			if position, seen := u[upstream{stage.Pipeline, outcome}]; seen && position < stage.Position {
				best = max(best, outcome)
			}
		}
	}
	return best
}

func (s *reading) match(c *shell.Command) Outcome {
	named := s.key.program != ""
	switch {
	case c.Unresolved != nil, named && s.key.program != c.Name:
		return No
	case s.needsPath && c.Bare != "" && !strings.Contains(c.Program.Text, "/"):
		return No
	case !named && s.flags != nil && c.IsBuiltin() && c.TakesData():
		return No
	case c.Certainty == shell.Suspected && !named:
		return No
	}
	outcome, takenAsFlag := s.matchFlags(c)
	if c.Certainty == shell.Suspected && !s.namesOperand {
		outcome = min(outcome, isRun(c))
	}
	if outcome != No && s.words != nil {
		outcome = min(outcome, s.matchWords(c, takenAsFlag))
	}
	if outcome != No {
		outcome = min(outcome, s.matchSurroundings(c))
	}
	// Any unknown word could be the text of a pattern such as *secret*, so only one that names a program is Possible.
	if outcome == Possible && !named {
		return No
	}
	return outcome
}

// isRun tells the kubectl of "retry kubectl delete ns a" from that of "asdf install kubectl latest".
func isRun(suspect *shell.Command) Outcome {
	isVerb := func(arg shell.Arg) bool { return arg.MayBeOperand() && suspect.IsVerb(arg.Text) }
	switch {
	case suspect.SubcommandEnd() > 0, slices.ContainsFunc(suspect.Args, isVerb), suspect.IsAnnounced,
		suspect.Wrapper != nil && suspect.Wrapper.Certainty == shell.Suspected:
		return Yes
	case suspect.SubcommandUnknown():
		return Possible
	}
	return No
}

// matchSurroundings tries what stands around the words: assignments, redirections and wrappers.
func (s *reading) matchSurroundings(c *shell.Command) Outcome {
	outcome := Yes
	for _, want := range s.assignments {
		best := No
		for _, a := range assignmentsOf(c) {
			if want.name.match(strings.ToLower(a.Name)) {
				best = max(best, matchWord(want.value, a.Value))
			}
		}
		outcome = min(outcome, best)
	}
	for _, want := range s.redirections {
		best := No
		for _, r := range c.Redirections {
			best = max(best, s.matchRedirection(want, c, r))
		}
		outcome = min(outcome, best)
	}
	for _, wrapper := range s.under {
		best := No
		for outer := c.Wrapper; outer != nil && best != Yes; outer = outer.Wrapper {
			best = max(best, bestOf(wrapper, outer))
		}
		outcome = min(outcome, best)
	}
	return outcome
}

func (s *reading) matchRedirection(want redirectionGlob, c *shell.Command, r shell.Redirection) Outcome {
	reads, wildcard := r.Direction == shell.Read, len(want.target) > 1
	// "> *" is about files, and so not about > /dev/null.
	if reads != (want.direction == shell.Read) || !reads && !r.Writes() && wildcard {
		return No
	}
	for _, name := range append(s.paths.spellings(c, r.Target), path.Clean(r.Target.Shown())) {
		if want.target.match(fold(name)) {
			return Yes
		}
	}
	return matchWord(want.target, r.Target)
}

// assignmentsOf returns a command's assignments, and those that it makes if it is export.
func assignmentsOf(c *shell.Command) []shell.Assignment {
	all := slices.Clip(c.Assignments)
	for i := 0; c.Name == "export" && i < len(c.Args); i++ {
		if name, value, found := strings.Cut(c.Args[i].Shown(), "="); found {
			all = append(all, shell.Assignment{Name: name, Value: shell.Literal(value)})
		}
	}
	return all
}

func matchWord(g textGlob, word shell.Word) Outcome {
	if g.match(fold(word.Shown())) {
		return Yes
	}
	if !word.Known() && g.mayMatch(fold(word.Text)) {
		return Possible
	}
	return No
}
