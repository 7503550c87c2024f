package policy

import (
	"slices"
	"strings"

	"pdp/internal/pattern"
	"pdp/internal/shell"
)

// A scriptSubject is the commands of a call to a shell tool.
type scriptSubject struct {
	*shell.Script
	// source is the script as sent; it is empty for an argv array.
	source string
	tool   *Tool
}

func (e *Engine) scriptOf(tool *Tool, argv []string) *scriptSubject {
	s := &scriptSubject{Script: e.programs.AnalyzeArgv(argv), tool: tool}
	if len(argv) == 1 {
		s.source = strings.Trim(argv[0], " \t\n")
	}
	if len(s.Commands) == 0 {
		s.Script = shell.Nothing()
	}
	return s
}

// foreign reports whether reading the script as bash is only a guess, good
// enough to deny by but not to allow by.
func (s *scriptSubject) foreign() bool { return s.tool.dialect == powerShell }

func (s *scriptSubject) parts() []part {
	parts := make([]part, len(s.Commands))
	for i, c := range s.Commands {
		if s.foreign() {
			continue
		}
		free, reads := c.NeedsNoRule(), c.OnlyReads()
		parts[i] = part{
			free:       free,
			incidental: c.Certainty != shell.Certain || c.Delegates(),
			reads:      reads,
			toolReads:  free || reads && (s.tool.program == "" || s.tool.program == c.Name),
		}
	}
	return parts
}

func (s *scriptSubject) text(part int) string { return s.Commands[part].String() }

func (s *scriptSubject) doubt(part int) (reason, remedy string) {
	c := s.Commands[part]
	if c.Gap != nil {
		return c.Gap.Reason, c.Gap.Remedy
	}
	unknown := c.Program
	if !c.ProgramUnknown() {
		// An operand is the likelier cause than a flag's value.
		at := slices.IndexFunc(c.Args, func(arg shell.Arg) bool { return !arg.Known() && arg.Part != shell.Value })
		if at < 0 {
			at = slices.IndexFunc(c.Args, func(arg shell.Arg) bool { return !arg.Known() })
		}
		if at < 0 {
			return "`" + c.String() + "` depends on a word that is not known", "spell every word out"
		}
		unknown = c.Args[at].Word
	}
	return "`" + shell.Shorten(unknown.Shown()) + "` in `" + c.String() + "` is not known", "spell that word out"
}

// hidesAnything reports whether any command at all could run here.
func hidesAnything(c *shell.Command) bool {
	return c.Certainty == shell.Certain && (c.ProgramUnknown() || c.Gap != nil && !c.Gap.Remote)
}

func (s *scriptSubject) match(j *judgement, list *ruleList, found func(hit)) {
	for i, c := range s.Commands {
		if hidesAnything(c) {
			j.forTool(&list.withArgument, func(r *rule) { found(hit{r, i, pattern.Possible}) })
		}
		j.forCommand(list, c, func(r *rule) {
			if outcome := r.generous.Match(c); outcome != pattern.No {
				found(hit{r, i, outcome})
			}
		})
	}
	j.visit(list.chains, func(r *rule) {
		r.generous.MatchChain(s.Script, func(c *shell.Command, outcome pattern.Outcome) { found(hit{r, c.Index, outcome}) })
	})
}

func (s *scriptSubject) cover(j *judgement, list *ruleList, mark func(*rule, int)) {
	if s.foreign() {
		return
	}
	j.visit(list.byText[s.source], func(r *rule) {
		for i := range s.Commands {
			mark(r, i)
		}
	})
	for _, c := range s.Commands {
		try := func(r *rule) { r.strict.Cover(s.Script, c, func(covered *shell.Command) { mark(r, covered.Index) }) }
		j.visit(list.byText[c.Spelling], try)
		j.forCommand(list, c, try)
	}
}

// firstCloudWrite returns the first part that may change something with the
// agent's cloud identity, or -1.
func (j *judgement) firstCloudWrite() int {
	script, ok := j.subject.(*scriptSubject)
	if !ok {
		if j.tool.Kind == KindShell {
			return 0
		}
		return -1
	}
	return slices.IndexFunc(script.Commands, func(c *shell.Command) bool {
		return c.UsesCloudIdentity() && !c.Reads || hidesAnything(c) && !j.spelledOut(c.Index)
	})
}
