package replay

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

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
	current *snapshot.Static
	ran     runs
	// approved counts the approved calls that each allow rule would have spared.
	approved map[string]int
	rejected []policy.Call
}

// NewSuggester suggests additions to the current documents.
func NewSuggester(current *snapshot.Static) *Suggester {
	return &Suggester{current: current, ran: runs{}, approved: map[string]int{}}
}

// Add counts an ask that an admin approved, or that ran after the runtime's own prompt.
func (s *Suggester) Add(record *audit.Record) {
	ran := s.ran.follow(record)
	switch record.Event {
	case audit.ToolDecision:
		if record.Decision == policy.Ask.String() && wasApproved(record, ran) {
			s.count(record)
		}
	case audit.ApprovalDecision:
		if record.Decision == "approve" {
			s.count(record)
		} else if len(s.rejected) < maxTracked {
			call := callOf(record)
			call.Mode, call.RequiresApproval = policy.Review, nil
			s.rejected = append(s.rejected, call)
		}
	default:
	}
}

// count credits the one rule that would allow an approved call, if that still needs approval.
func (s *Suggester) count(record *audit.Record) {
	if whyUnreliable(record) != "" || strings.Contains(record.ToolName, "*") {
		return
	}
	call, view := callOf(record), viewOf(s.current, record)
	call.Explain, call.Mode = true, policy.Review
	verdict := s.current.Engine.Evaluate(&view, call, s.current.Now)
	if verdict.Decision != policy.Ask {
		return
	}
	// A rule for the one command that asks is better than a rule for the whole script around it.
	allow := missingAllow(call.Tool, verdict)
	if !s.settles(view, call, allow) {
		allow = s.current.Engine.Remember(view, call, s.current.Now)
	}
	hasRoom := s.approved[allow] > 0 || len(s.approved) < maxTracked
	if hasRoom && s.settles(view, call, allow) {
		s.approved[allow]++
	}
}

// missingAllow returns the exact rule for the command that makes a call ask, or nothing if there are several.
func missingAllow(tool string, verdict policy.Verdict) string {
	var asking []string
	isAllow := func(m policy.Match) bool { return m.Effect == policy.EffectAllow }
	for _, found := range verdict.Explanation.Commands {
		if !found.Free && !slices.ContainsFunc(found.Rules, isAllow) {
			asking = append(asking, found.Command)
		}
	}
	switch {
	case len(asking) != 1:
		return ""
	case asking[0] == "":
		return tool
	}
	return tool + "(" + pattern.Exact(asking[0]) + ")"
}

// settles reports whether a rule is what would allow a call. One that does not compile, as the empty one, is not.
func (s *Suggester) settles(view policy.View, call policy.Call, allow string) bool {
	isAllowed := func() bool { return s.current.Engine.Evaluate(&view, call, s.current.Now).Decision == policy.Allow }
	var err error
	if view.Thread, err = threadAllowing(s.current.Engine, allow); err != nil || !isAllowed() {
		return false
	}
	view.Thread = nil
	return !isAllowed()
}

func (s *Suggester) allowsRejected(view policy.View, allow string) bool {
	return slices.ContainsFunc(s.rejected, func(call policy.Call) bool { return s.settles(view, call, allow) })
}

// Suggestions returns the best first, and none that would allow a call that was rejected.
func (s *Suggester) Suggestions(limit int) []Suggestion {
	view := s.current.View("", "").View
	counts := s.widened(view)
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
	plainCommand = regexp.MustCompile(`^[\w/-]+\([\w./:=@ -]+\)$`)
	// nameFlag finds the flags whose value is a single word, such as a name or a count.
	nameFlag = regexp.MustCompile(`^(?:-n|--name|--namespace|-g|--resource-group|-c|--container|-l|--selector|` +
		`--replicas|--tail|--since)$`)
)

// widened merges the commands that differ only in one flag's value: three rules for helm test -n a, b and c
// become one for helm test -n *.
func (s *Suggester) widened(view policy.View) map[string]int {
	counts, alike := maps.Clone(s.approved), map[string][]string{}
	for allow := range s.approved {
		const longest = 400
		_, command, _ := strings.Cut(allow, "(")
		if len(command)-len(")") > longest || !plainCommand.MatchString(allow) {
			continue
		}
		words := strings.Split(strings.TrimSuffix(allow, ")"), " ")
		for i := 2; i < len(words); i++ {
			if nameFlag.MatchString(words[i-1]) {
				wide := strings.Join(slices.Concat(words[:i], []string{"*"}, words[i+1:]), " ") + ")"
				alike[wide] = append(alike[wide], allow)
			}
		}
	}
	for _, wide := range slices.Sorted(maps.Keys(alike)) {
		members := slices.DeleteFunc(alike[wide], func(allow string) bool { return counts[allow] == 0 })
		if len(members) < minValues || s.allowsRejected(view, wide) {
			continue
		}
		// For a program that the table does not describe, a final * would cover any further words too.
		name, command, _ := strings.Cut(strings.TrimSuffix(members[0], ")"), "(")
		tool, _ := view.Catalog.Lookup(name)
		longer := policy.Call{
			Tool: name, Input: policy.InputWith(tool.Argument, command+" more"), Counts: policy.NoCounts(),
		}
		if tool.Kind != policy.KindShell || s.settles(view, longer, wide) {
			continue
		}
		for _, allow := range members {
			counts[wide] += counts[allow]
			delete(counts, allow)
		}
	}
	return counts
}
