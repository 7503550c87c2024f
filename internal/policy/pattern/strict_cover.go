package pattern

import (
	"path"
	"slices"
	"strings"

	"pdp/internal/policy/shell"
)

// Cover returns the commands that the pattern covers from c: itself, its inner commands where the
// pattern answers for them, and for a pattern with operators the commands that lead up to it.
func (s *Strict) Cover(script *shell.Script, c *shell.Command) []*shell.Command {
	switch {
	case s.exact != "" && s.exact == c.Spelling && c.Unresolved == nil:
		return script.Within(c)
	case len(s.forms) == 1:
		return s.forms[0].cover(script, c)
	}
	return s.coverChain(script, c)
}

func (s *Strict) coverChain(script *shell.Script, c *shell.Command) (marked []*shell.Command) {
	for i, f := range slices.Backward(s.forms) {
		if c == nil || i > 0 && c.Operator != f.operator {
			return nil
		}
		// The pattern "cd build && rm *" does not cover x || cd build && rm a, in which the cd may not run.
		if i == 0 && (c.Operator == shell.Or || c.Operator == shell.Pipe) {
			return nil
		}
		covered := f.cover(script, c)
		if covered == nil {
			return nil
		}
		marked = append(marked, covered...)
		// A pattern that spells out "... | sh" means the script that sh gets.
		inner := script.Inner(c)
		if f.operator == shell.Pipe && !f.wildcard && len(inner) == 1 && inner[0].Unresolved != nil {
			marked = append(marked, inner[0])
		}
		c = c.Previous
	}
	return marked
}

// cover returns the commands that a clause covers from c, which then come first.
func (f *form) cover(script *shell.Script, c *shell.Command) []*shell.Command {
	self := script.Commands[c.Index : c.Index+1]
	if f.matches(c, len(c.Args)) {
		if c.Role() == shell.Elsewhere {
			return slices.Concat(self, script.Inner(c))
		}
		if f.inner == nil {
			return self
		}
	}
	if f.inner == nil || !c.InnerIsCommand() || !f.outer.matches(c, c.InnerAt) {
		return nil
	}
	covered := map[*shell.Command]bool{}
	for _, inner := range script.Inner(c) {
		for _, marked := range f.inner.Cover(script, inner) {
			covered[marked] = true
		}
	}
	marked := slices.Clone(self)
	for _, inner := range script.Inner(c) {
		switch {
		case covered[inner]:
			marked = append(marked, inner)
		case c.Role() == shell.Elsewhere && inner.Certainty == shell.Certain && !inner.NeedsNoRule():
			// A rule for the bare command says nothing about running it as someone else.
			return nil
		}
	}
	if len(marked) == 1 {
		return nil
	}
	return marked
}

// matches reports whether the clause covers a command up to an argument.
func (f *form) matches(c *shell.Command, end int) bool {
	switch {
	case c.Unresolved != nil, c.ProgramUnknown(), c.MayHideRiskyFlag() && f.wildcard,
		f.needsInput && len(c.Input) == 0:
		return false
	case c.HasProgram() != (f.words != nil), f.words != nil && !f.matchesWords(c, end):
		return false
	case f.action != "" && c.ActsOtherwise(f.action):
		return false
	}
	return f.namesFlags(c) && f.coversAssignments(c) && f.coversRedirections(c)
}

// namesFlags checks the flags that a wildcard does not cover: a risky one, and
// one that would cancel a flag of the pattern or override its value.
func (f *form) namesFlags(c *shell.Command) bool {
	for _, want := range f.pattern.Flags {
		at := slices.IndexFunc(c.Flags, func(use shell.FlagUse) bool { return use.Is(want.Name) })
		if at >= 0 && !f.pattern.Cancels(&want) && c.Cancels(&c.Flags[at]) {
			return false
		}
	}
	for i := range c.Flags {
		use := &c.Flags[i]
		named, fixed, agrees := false, false, false
		for _, want := range f.pattern.Flags {
			if !use.Is(strings.TrimSuffix(want.Name, star)) {
				continue
			}
			named = true
			if len(want.Values) == 1 && len(use.Values) == 1 && (use.Listed() || f.fixes(use)) {
				wanted, value := want.Values[0].Text, use.Values[0]
				fixed, agrees = true, agrees || newGlob(wanted).match(value.Text) || wanted == value.Shown()
			}
		}
		if use.Risky() && !named || fixed && !agrees {
			return false
		}
	}
	return true
}

func (f *form) coversAssignments(c *shell.Command) bool {
	return pairUp(f.assignments, c.Assignments,
		func(want assignmentGlob, a shell.Assignment) bool {
			return want.name.match(a.Name) && want.value.match(a.Value.Text) && staysInside(want.value, a.Value)
		},
		func(a shell.Assignment) bool { return a.Free })
}

func (f *form) coversRedirections(c *shell.Command) bool {
	return pairUp(f.redirections, c.Redirections,
		func(want redirectionGlob, r shell.Redirection) bool {
			// "> logs/*" covers >> too, but a pattern that names one file means just what it says.
			appends := want.direction == shell.Write && r.Direction == shell.Append && len(want.target) > 1
			sameWay := want.direction == r.Direction || appends
			cleaned := r.Target
			cleaned.Text = path.Clean(cleaned.Text)
			return sameWay && slices.ContainsFunc([]shell.Word{cleaned, r.Target}, func(target shell.Word) bool {
				return want.target.match(target.Text) && staysInside(want.target, target)
			})
		},
		func(r shell.Redirection) bool { return !r.Writes() })
}

// staysInside reports whether a word that matches a glob such as /tmp/* cannot leave its folder or its host.
func staysInside(glob textGlob, word shell.Word) bool {
	b := boundOf(&shell.Invocation{}, 0, strings.Join(glob, star))
	return b == nil || b.fits(word)
}

// pairUp reports whether all that is wanted is there, and all that is there is wanted or free.
func pairUp[W, T any](wanted []W, present []T, matches func(W, T) bool, free func(T) bool) bool {
	for _, want := range wanted {
		if !slices.ContainsFunc(present, func(item T) bool { return matches(want, item) }) {
			return false
		}
	}
	for _, item := range present {
		if !free(item) && !slices.ContainsFunc(wanted, func(want W) bool { return matches(want, item) }) {
			return false
		}
	}
	return true
}
