package effect

import (
	"errors"
	"strings"

	"pdp/internal/policy/pattern"
)

// A Pattern is a rule on effects, such as writes(/etc/*) or connects(*.example.com).
type Pattern struct {
	kind Kind
	// One of these is set, unless the pattern is about all files.
	path *pattern.Path
	host *pattern.URL
	// namesHost is set if the pattern is about some hosts, not all.
	namesHost bool
	glob      string
}

// NewPattern compiles the glob of a rule on one kind of effect.
func NewPattern(kind Kind, glob string) *Pattern {
	p := &Pattern{kind: kind, glob: glob}
	switch {
	case kind == Connects:
		p.host, p.namesHost = pattern.NewURL("domain:"+glob), strings.Trim(glob, "*.") != ""
	case glob != "*":
		p.path = pattern.NewPath(glob)
	}
	return p
}

// Check finds a pattern that would look right and match nothing, or not what it says.
func (p *Pattern) Check() error {
	switch {
	case p.kind == Connects && strings.ContainsAny(p.glob, "/@, "):
		return errors.New("connects takes one host, such as connects(*.example.com), with no scheme or path")
	case p.kind != Connects && strings.HasPrefix(p.glob, "$"):
		return errors.New("a path has no variables: write ~/ for the home folder and ./ for the working folder")
	}
	return nil
}

// Kinds are those that the pattern restricts: one on writes also holds for deleting.
func (p *Pattern) Kinds() Kind {
	if p.kind == Writes {
		return Writes | Deletes
	}
	return p.kind
}

// TakesEveryHost reports whether the pattern is connects(*).
func (p *Pattern) TakesEveryHost() bool { return p.kind == Connects && strings.Trim(p.glob, "*") == "" }

// Cost is the work of trying the pattern on an effect, in about nanoseconds.
func (p *Pattern) Cost(e *Effect) int {
	const least, perPair = 60, 10
	if e.Host != nil || e.Kind&p.Kinds() == 0 || p.path == nil {
		return least
	}
	if p.path.IsFarFrom(&e.Files) {
		return 4*least + e.Relative.Cost(p.path)
	}
	return least + perPair*(len(p.glob)+1)*e.Files.Size() + e.Relative.Cost(p.path)
}

// Match is how a deny, confirm or ask rule reads the pattern.
func (p *Pattern) Match(e *Effect) (outcome pattern.Outcome) {
	switch {
	case e.Kind&p.Kinds() == 0:
		return pattern.No
	case e.Host != nil && e.Host.mayBeFile && !p.namesHost:
		return pattern.No
	case e.Host != nil:
		outcome = p.host.Match(e.Host.address)
	case p.path == nil && e.mayBeText:
		return pattern.No
	case p.path == nil:
		outcome = pattern.Yes
	default:
		outcome = p.path.Meets(&e.Files)
		if e.Suffix != "" && p.path.EndsLike(e.Suffix) || outcome == pattern.No && e.Relative.MayLeadTo(p.path) {
			outcome = max(outcome, pattern.Possible)
		}
	}
	if e.IsGuess {
		return min(outcome, pattern.Possible)
	}
	return outcome
}

// MatchesOnlyElsewhere reports whether a match is owed to a relative path that starts outside the working folder.
func (p *Pattern) MatchesOnlyElsewhere(e *Effect) bool {
	return e.Relative.IsGiven() && p.path != nil && p.path.Meets(&e.Files) == pattern.No
}

// Allows returns the kinds of an effect that the pattern covers as an allow rule.
func (p *Pattern) Allows(e *Effect) Kind {
	if p.kind == Reads {
		return p.covers(e, Reads|Lists)
	}
	return p.covers(e, p.kind)
}

// Excepts returns the kinds of an effect that the pattern takes out of a rule as its exception.
func (p *Pattern) Excepts(e *Effect) Kind { return p.covers(e, p.Kinds()) | p.Allows(e) }

func (p *Pattern) covers(e *Effect, kinds Kind) Kind {
	switch kinds &= e.Kind; {
	case kinds == 0:
	case e.Host != nil && p.host.Covers(e.Host.address):
		return kinds
	case e.Host != nil, e.startsAnywhere && p.path != nil:
	case p.path == nil && (e.Files.AreKnown() || kinds == Lists),
		p.path != nil && p.path.CoversAll(&e.Files, false):
		return kinds
	case p.path != nil && p.path.CoversAll(&e.Files, true):
		// A rule for all in a folder lets that folder be read and written into, but not removed.
		if e.IsGuess {
			return kinds
		}
		return kinds &^ Deletes
	}
	return 0
}
