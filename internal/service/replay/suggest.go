package replay

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"pdp/internal/audit"
	"pdp/internal/config/snapshot"
	"pdp/internal/policy"
	"pdp/internal/policy/pattern"
)

const (
	// maxTracked bounds each of a Suggester's tables.
	maxTracked = 100_000
	// minValues is how many values of a flag must have been approved before a wildcard stands for them.
	minValues = 3
)

// A Suggestion is an allow rule, and how many approved asks it would have spared.
type Suggestion struct {
	Allow    string `json:"allow"`
	Approved int    `json:"approved"`
}

// A Suggester takes records newest first.
type Suggester struct {
	engine  *policy.Engine
	current *snapshot.Static
	now     time.Time
	// ran holds the calls that were seen to run, until their verdicts come by.
	ran      map[[2]string]bool
	approved map[string]int
	rejected []policy.Call
}

// NewSuggester suggests additions to the current documents.
func NewSuggester(engine *policy.Engine, current *snapshot.Static, now time.Time) *Suggester {
	return &Suggester{engine: engine, current: current, now: now, ran: map[[2]string]bool{}, approved: map[string]int{}}
}

// Add counts an ask that an admin approved, or that ran after the runtime's own prompt.
func (s *Suggester) Add(record *audit.Record) {
	id := [2]string{record.ThreadID, record.ToolUseID}
	switch record.Event {
	case audit.AgentToolExecution:
		if record.ToolUseID != "" && len(s.ran) < maxTracked {
			s.ran[id] = true
		}
	case audit.ToolDecision:
		if s.ran[id] && record.Decision == policy.Ask.String() && record.ApprovalID == "" {
			s.count(record)
		}
		delete(s.ran, id)
	case audit.ApprovalDecision:
		if record.Decision == "approve" {
			s.count(record)
		} else if len(s.rejected) < maxTracked {
			call := policy.Call{Tool: record.ToolName, Input: record.Input, Cwd: record.Cwd, Home: record.Home}
			s.rejected = append(s.rejected, call)
		}
	default:
	}
}

// count credits the exact rules that would settle a call that still needs approval.
func (s *Suggester) count(record *audit.Record) {
	call, view, why := recorded(s.engine, s.current, record)
	call.Explain, call.Mode = true, policy.Review
	verdict := s.engine.Evaluate(&view, call, s.now)
	if why != "" || verdict.Decision != policy.Ask {
		return
	}
	var allows []string
	for _, found := range verdict.Explanation.Commands {
		isAllow := func(m policy.Match) bool { return m.Effect == policy.EffectAllow }
		if found.Free || slices.ContainsFunc(found.Rules, isAllow) {
			continue
		}
		if found.Command == "" {
			allows = append(allows, call.Tool)
		} else {
			allows = append(allows, call.Tool+"("+pattern.Exact(found.Command)+")")
		}
	}
	if whole := s.engine.Remember(view, call, s.now); whole != "" &&
		(len(allows) != 1 || !s.settles(view, call, allows...)) {
		allows = []string{whole}
	}
	if len(allows) == 1 && !strings.Contains(call.Tool, "*") && s.settles(view, call, allows[0]) &&
		(s.approved[allows[0]] > 0 || len(s.approved) < maxTracked) {
		s.approved[allows[0]]++
	}
}

func (s *Suggester) settles(view policy.View, call policy.Call, allows ...string) bool {
	var rules policy.Permissions
	for _, allow := range allows {
		rules.Allow = append(rules.Allow, policy.Rule{Pattern: allow})
	}
	var err error
	view.Thread, err = s.engine.Compile(policy.ScopeThread, rules)
	verdict := s.engine.Evaluate(&view, call, s.now)
	return err == nil && verdict.Decision == policy.Allow && verdict.Rule != nil &&
		verdict.Rule.Scope == policy.ScopeThread
}

func (s *Suggester) allowsRejected(view policy.View, allow string) bool {
	return slices.ContainsFunc(s.rejected, func(call policy.Call) bool { return s.settles(view, call, allow) })
}

// Suggestions returns the best first, and none that would allow a call that was rejected.
func (s *Suggester) Suggestions(limit int) []Suggestion {
	counts, view := s.widened(), s.current.View("", "").View
	suggestions := []Suggestion{}
	mostFirst := func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	for _, allow := range slices.SortedFunc(maps.Keys(counts), mostFirst) {
		if len(suggestions) < limit && !s.allowsRejected(view, allow) {
			suggestions = append(suggestions, Suggestion{allow, counts[allow]})
		}
	}
	return suggestions
}

var (
	plainCommand = regexp.MustCompile(`^[\w/-]+\([\w./:=@ -]{1,400}\)$`)
	// nameFlag takes a name, and is known to take just one word.
	nameFlag = regexp.MustCompile(`^(?:-n|--name|--namespace|-g|--resource-group|-c|--container|-l|--selector|` +
		`--replicas|--tail|--since)$`)
)

// widened merges the commands that differ only in one flag's value.
func (s *Suggester) widened() map[string]int {
	counts, alike := maps.Clone(s.approved), map[string][]string{}
	for allow := range s.approved {
		words := strings.Split(strings.TrimSuffix(allow, ")"), " ")
		for i := 2; i < len(words) && plainCommand.MatchString(allow); i++ {
			if nameFlag.MatchString(words[i-1]) {
				wide := strings.Join(slices.Concat(words[:i], []string{"*"}, words[i+1:]), " ") + ")"
				alike[wide] = append(alike[wide], allow)
			}
		}
	}
	view := s.current.View("", "").View
	for _, wide := range slices.Sorted(maps.Keys(alike)) {
		members := slices.DeleteFunc(alike[wide], func(allow string) bool { return counts[allow] == 0 })
		if len(members) < minValues || s.allowsRejected(view, wide) {
			continue
		}
		// For a program that the table does not describe, a final * would cover any further words too.
		name, command, _ := strings.Cut(strings.TrimSuffix(members[0], ")"), "(")
		if tool, _ := view.Catalog.Lookup(name); tool.Kind != policy.KindShell ||
			s.settles(view, policy.Call{Tool: name, Input: policy.InputWith(tool.Argument, command+" more")}, wide) {
			continue
		}
		for _, allow := range members {
			counts[wide] += counts[allow]
			delete(counts, allow)
		}
	}
	return counts
}
