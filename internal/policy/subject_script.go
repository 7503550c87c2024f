package policy

import (
	"slices"
	"strings"

	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// A scriptSubject is the commands of a call to a shell tool.
type scriptSubject struct {
	*shell.Script
	// source is the script as sent; it is empty for an argv array.
	source string
	tool   *Tool
	// probes has one entry for each command.
	probes []pattern.Probe
}

func (j *judgement) scriptOf(programs *shell.Table, argv []string, input *toolInput) *scriptSubject {
	s := &j.script
	place := shell.Place{Cwd: j.call.Cwd, Home: j.call.Home}
	// Several runtimes let a call name the folder that its command runs in.
	for _, field := range [...]string{"workdir", "dir_path", "directory", "working_directory", "cwd"} {
		if folder, found := input.member(field); found && len(folder) <= MaxCwd {
			place.Start = folder
		}
	}
	if s.tool = j.tool; s.foreign() && len(argv) == 1 {
		s.Script = programs.AnalyzePowerShell(argv[0], place)
	} else {
		s.Script = programs.AnalyzeArgv(argv, place)
	}
	j.work.spend(costOfScriptUnit * s.Work)
	if len(argv) == 1 {
		s.source = strings.Trim(argv[0], " \t\n")
	}
	if len(s.Commands) == 0 {
		s.Script = shell.Nothing()
	}
	s.probes = append(j.probeRoom[:0], make([]pattern.Probe, len(s.Commands))...)
	for i, c := range s.Commands {
		s.probes[i].Describe(c)
	}
	return s
}

// foreign reports whether the script is PowerShell, whose reading is good
// enough to deny by but not to allow by.
func (s *scriptSubject) foreign() bool { return s.tool.dialect == powerShell }

func (s *scriptSubject) parts(parts []part) []part {
	parts = append(parts, make([]part, len(s.Commands))...)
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
	if c.Unresolved != nil {
		return c.Unresolved.Reason, c.Unresolved.Remedy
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
	remedy = "spell that word out"
	if slices.ContainsFunc(c.Args, func(arg shell.Arg) bool { return arg.AsFlag != 0 && arg.Word == unknown }) {
		remedy += ", or show that it is no flag by putting it after -- or quoting it behind a literal start such as ./"
	}
	return "`" + shell.Shorten(unknown.Shown()) + "` in `" + c.Origin().String() + "` is not known", remedy
}

// costOf is the work of trying one pattern on a command.
func costOf(c *shell.Command) int {
	cost := 4 * costOfMatch
	for i := range c.Args {
		cost += costOfWord + 4*len(c.Args[i].Text)
	}
	for _, text := range c.Input {
		cost += 4 * len(text.Text)
	}
	return cost
}

// hidesAnything reports whether any command at all could run here.
func hidesAnything(c *shell.Command) bool {
	return c.Certainty <= shell.Implied && (c.ProgramUnknown() || c.Unresolved != nil && !c.Unresolved.Remote)
}

func (s *scriptSubject) match(j *judgement, list *ruleList, wanted func(hit) bool, found func(hit)) {
	var room candidates
	for i, c := range s.Commands {
		if hidesAnything(c) && j.work.spend(2*costOfMatch*len(list.all)) {
			for _, r := range j.forTool(&room, &list.withArgument) {
				found(hit{r, i, pattern.Possible})
			}
		}
		cost := costOf(c)
		for _, r := range j.forCommand(&room, list, &s.probes[i]) {
			if !wanted(hit{r, i, pattern.Yes}) || !j.work.spend(cost) {
				continue
			}
			if outcome := r.generous.Match(c); outcome != pattern.No {
				found(hit{r, i, outcome})
			}
		}
	}
	for _, r := range j.among(&room, list.chains) {
		if !j.work.spend(costOfScriptUnit * s.Work / 4) {
			return
		}
		r.generous.MatchChain(s.Script, func(c *shell.Command, outcome pattern.Outcome) { found(hit{r, c.Index, outcome}) })
	}
}

func (s *scriptSubject) cover(j *judgement, list *ruleList, known coverage, mark func(*rule, int)) {
	if s.foreign() {
		return
	}
	var room candidates
	for _, r := range j.among(&room, list.byText[s.source]) {
		for i := range s.Commands {
			mark(r, i)
		}
	}
	for i, c := range s.Commands {
		alone := len(s.Within(c)) == 1 && c.Previous == nil
		if alone && known != nil && known[i] != nil && known[i].scope != list.all[0].scope {
			continue
		}
		cost := costOf(c) + costOfMatch*len(s.Within(c))
		try := func(rules []*rule) {
			for _, r := range rules {
				if (known == nil || known.wants(r, i) || !r.strict.CoversAlone(s.Script, c)) && j.work.spend(cost) {
					r.strict.Cover(s.Script, c, func(covered *shell.Command) { s.markWithOtherNames(r, covered, mark) })
				}
			}
		}
		try(j.among(&room, list.byText[c.Spelling]))
		try(j.forCommand(&room, list, &s.probes[i]))
	}
}

// markWithOtherNames lets what covers a command, such as an exception for "tofu plan", cover its other names too.
func (s *scriptSubject) markWithOtherNames(r *rule, c *shell.Command, mark func(*rule, int)) {
	mark(r, c.Index)
	for _, other := range s.Inner(c) {
		if other.Origin() == c {
			mark(r, other.Index)
		}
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
