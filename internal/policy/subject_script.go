package policy

import (
	"slices"
	"strings"

	"pdp/internal/policy/effect"
	"pdp/internal/policy/pattern"
	"pdp/internal/policy/shell"
)

// A scriptSubject is the commands of a call to a shell tool.
type scriptSubject struct {
	*shell.Script
	tool *Tool
	// queries has one for each command.
	queries []pattern.Query
}

func (j *judgement) scriptOf(argv []string, input *toolInput) *scriptSubject {
	s := &scriptSubject{tool: j.tool}
	place := shell.Place{Cwd: j.call.Cwd, Home: j.call.Home, Start: startingFolder(input)}
	if s.isPowerShell() && len(argv) == 1 {
		s.Script = j.programs.AnalyzePowerShell(argv[0], place)
	} else {
		s.Script = j.programs.AnalyzeArgv(argv, place)
	}
	j.work.Spend(costOfScriptUnit * s.Work)
	if len(argv) == 1 {
		j.source = strings.Trim(argv[0], " \t\n")
	}
	if len(s.Commands) == 0 {
		s.Commands = shell.Nothing().Commands
		s.Commands[0].Place = &place
	}
	s.queries = make([]pattern.Query, len(s.Commands))
	for i, c := range s.Commands {
		s.queries[i].Command = c
	}
	return s
}

// startingFolder returns the folder that a call asks its command to run in, as several runtimes let it.
// It is unknown if the fields disagree, or one is no path.
func startingFolder(input *toolInput) (folder string) {
	fields := []string{"workdir", "dir_path", "directory", "working_directory", "cwd"}
	for _, member := range input.members {
		switch {
		case !slices.Contains(fields, member.name), member.kind == 'n', member.kind == '"' && member.text == "":
		case member.kind != '"', len(member.text) > MaxCwd, folder != "" && folder != member.text:
			return "/" + string(shell.Hole)
		default:
			folder = member.text
		}
	}
	return folder
}

// isPowerShell reports whether the script is one whose reading is good enough to deny by, but not to allow by.
func (s *scriptSubject) isPowerShell() bool { return s.tool.dialect == powerShell }

func (s *scriptSubject) parts() []part {
	parts := make([]part, len(s.Commands))
	for i, c := range s.Commands {
		p := &parts[i]
		p.command = c
		if !s.isPowerShell() {
			p.free, p.reads = c.NeedsNoRule(), c.OnlyReads()
			p.incidental = c.Certainty != shell.Certain || c.Delegates()
			p.toolReads = p.free || p.reads && (s.tool.program == "" || s.tool.program == c.Name)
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

// usualCandidates is room for the rules that an index finds for most commands.
const usualCandidates = 32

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

func (s *scriptSubject) match(j *judgement, list *ruleList, found func(hit)) {
	for i, c := range s.Commands {
		if hidesAnything(c) && j.work.Spend(2*costOfMatch*len(list.all)) {
			for _, r := range j.forTool(&list.withArgument) {
				found(hit{rule: r, part: i, outcome: pattern.Possible})
			}
		}
		rules := j.keepInForce(list.byCommand.Find(make([]*rule, 0, usualCandidates), &s.queries[i]))
		if len(rules) > 0 && !j.work.Spend(len(rules)*costOf(c)) {
			return
		}
		for _, r := range rules {
			found(hit{rule: r, part: i, outcome: r.generous.Match(c)})
		}
	}
	for _, r := range j.inForce(list.chains) {
		if !j.work.Spend(costOfScriptUnit * s.Work / 4) {
			return
		}
		for i, outcome := range r.generous.MatchChain(s.Script) {
			found(hit{rule: r, part: i, outcome: outcome})
		}
	}
}

func (s *scriptSubject) cover(j *judgement, list *ruleList, mark func(*rule, int)) {
	if s.isPowerShell() {
		return
	}
	for _, r := range j.inForce(list.byText[j.source]) {
		for i := range s.Commands {
			if j.admits(r, i, j.parts[i].reads) {
				mark(r, i)
			}
		}
	}
	for _, c := range s.Commands {
		s.coverCommand(j, list, c, mark)
	}
}

func (s *scriptSubject) coverCommand(j *judgement, list *ruleList, c *shell.Command, mark func(*rule, int)) {
	if list == nil || j.work.usedUp() {
		return
	}
	// A command's redirections do not decide which allows it may meet.
	rules := list.byCommand.Find(make([]*rule, 0, usualCandidates), &s.queries[c.Index])
	rules = j.keepInForce(append(rules, list.byText[c.Spelling]...))
	if len(rules) > 0 && !j.work.Spend(len(rules)*(costOf(c)+costOfMatch*len(s.Within(c)))) {
		return
	}
	for _, r := range rules {
		for _, covered := range r.strict.Cover(s.Script, c) {
			// The command at hand may have been stripped of its redirections.
			if covered.Index == c.Index {
				covered = c
			}
			if j.admits(r, covered.Index, r.ReadOnly != nil && covered.OnlyReads()) {
				covered = s.Commands[covered.Index]
				s.markWithOtherNames(r, covered, mark)
			}
		}
	}
}

func (s *scriptSubject) effects(finder *effect.Finder) []effect.Set {
	return finder.OfScript(s.Script, !s.isPowerShell())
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
