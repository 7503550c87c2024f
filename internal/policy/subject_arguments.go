package policy

import (
	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// An argumentSubject is what a tool that is no shell acts on.
type argumentSubject struct {
	items []argument
	// reads is set for a reading tool.
	reads bool
}

// An argument is one path, URL, statement or text of a call.
type argument interface {
	String() string
	// cost is the work of trying one pattern.
	cost() int
	match(patterns argumentPatterns) pattern.Outcome
	covered(patterns argumentPatterns) bool
	// doubt explains a match that is only possible, given the argument as a verdict spells it.
	doubt(text string) (reason, remedy string)
	// mayWrite reports whether the argument can change things even through a reading tool.
	mayWrite() bool
	effects(finder *effect.Finder) effect.Set
}

func (s *argumentSubject) parts() (parts []part) {
	for _, item := range s.items {
		reads := s.reads && !item.mayWrite()
		parts = append(parts, part{reads: reads, toolReads: reads})
	}
	return parts
}

func (s *argumentSubject) text(part int) string { return shell.Shorten(s.items[part].String()) }

func (s *argumentSubject) doubt(part int) (reason, remedy string) {
	return s.items[part].doubt("`" + s.text(part) + "`")
}

func (s *argumentSubject) match(j *judgement, list *ruleList, found func(hit)) {
	for _, r := range j.forTool(&list.withArgument) {
		for i := 0; i < len(s.items) && j.work.Spend(s.items[i].cost()); i++ {
			found(hit{rule: r, part: i, outcome: s.items[i].match(r.others())})
		}
	}
}

func (s *argumentSubject) cover(j *judgement, list *ruleList, mark func(*rule, int)) {
	for _, r := range j.forTool(&list.withArgument) {
		for i := 0; i < len(s.items) && j.work.Spend(s.items[i].cost()); i++ {
			if s.items[i].covered(r.others()) && j.admits(r, i, j.parts[i].reads) {
				mark(r, i)
			}
		}
	}
}

func (s *argumentSubject) effects(finder *effect.Finder) []effect.Set {
	sets := make([]effect.Set, len(s.items))
	for i, item := range s.items {
		sets[i] = item.effects(finder)
	}
	return sets
}

// A missingArgument could have been anything.
type missingArgument struct{ tool *Tool }

func (missingArgument) String() string                         { return "" }
func (missingArgument) cost() int                              { return 0 }
func (missingArgument) match(argumentPatterns) pattern.Outcome { return pattern.Possible }
func (missingArgument) covered(argumentPatterns) bool          { return false }
func (missingArgument) mayWrite() bool                         { return false }

func (a missingArgument) doubt(string) (reason, remedy string) {
	return "the input has no usable `" + a.tool.Argument + "`", "send that field once, as text"
}

func (a missingArgument) effects(finder *effect.Finder) (set effect.Set) {
	if a.tool.Kind == KindURL || a.tool.Kind == KindShell {
		finder.AddURL(&set, string(shell.Hole))
	}
	if a.tool.Kind == KindPath || a.tool.Kind == KindShell {
		anything := effect.Effect{Kind: a.tool.kindOfEffect()}
		finder.AddPath(&set, effect.ToolPath{Name: pattern.Anywhere, Effect: anything})
	}
	return set
}
