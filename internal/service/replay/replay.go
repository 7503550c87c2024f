// Package replay runs recorded calls against a policy again: to see what a
// draft would change, and which rules would have spared people a question.
package replay

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"pdp/internal/audit"
	"pdp/internal/config/snapshot"
	"pdp/internal/hooks"
	"pdp/internal/policy"
	"pdp/internal/policy/shell"
)

const maxExamples = 3

// A Report is what a draft would have changed.
type Report struct {
	// Replayed counts the calls that were judged again, and Changed those that got another verdict.
	Replayed int `json:"replayed"`
	Changed  int `json:"changed"`
	// Unreliable counts the others, by why they were left out.
	Unreliable map[string]int `json:"unreliable"`
	Groups     []*Group       `json:"groups"`
}

// A Group is the calls that change in the same way for the same reason.
type Group struct {
	Change   `json:",embed"`
	Count    int      `json:"count"`
	Examples []string `json:"examples"`
}

// A Change is two verdicts, and the rule or control behind each.
type Change struct {
	From string `json:"from"`
	To   string `json:"to"`
	// By decides now. Was is the rule that decided before, where no rule does now.
	By  string `json:"by"`
	Was string `json:"was,omitzero"`
}

// A Replay takes records one by one, newest first. It keeps only those that meet a rule with after.
type Replay struct {
	// Reports, if set, chooses the calls to report on. The others still count towards rules with after.
	Reports func(*audit.Record) bool

	draft  *snapshot.Static
	report Report
	groups map[Change]*Group

	lead      time.Duration
	ran       runs
	held      []heldCall
	heldBytes int
}

// New starts a replay of a draft.
func New(draft *snapshot.Static) *Replay {
	return &Replay{
		draft: draft, report: Report{Unreliable: map[string]int{}}, groups: map[Change]*Group{},
		lead: draft.View("", "").Global.LongestWindow(), ran: runs{},
	}
}

// Lead is how far before the first reported call the records must start, for its counts to be right. If it is not 0,
// records of all events and callers are needed. Otherwise those of the reported ToolDecisions will do.
func (r *Replay) Lead() time.Duration { return r.lead }

// Add judges a ToolDecision again, at its own time.
func (r *Replay) Add(record *audit.Record) {
	ran := r.ran.follow(record)
	if record.Event != audit.ToolDecision {
		return
	}
	isReported := r.Reports == nil || r.Reports(record)
	if why := whyUnreliable(record); why != "" && isReported {
		r.report.Unreliable[why]++
		isReported = false
	}
	if !isReported && r.lead == 0 {
		return
	}
	call, view := rebuild(r.draft, record)
	verdict := r.draft.Engine.Evaluate(&view, call, record.Time)
	if len(verdict.Tallies) > 0 {
		r.hold(heldCall{*record, isReported, wasApproved(record, ran)})
	} else if isReported {
		r.compare(record, verdict)
	}
}

// compare reports a call, and whether its verdict has changed.
func (r *Replay) compare(record *audit.Record, verdict policy.Verdict) {
	r.report.Replayed++
	if verdict.Decision.String() == record.Decision {
		return
	}
	change := Change{From: record.Decision, To: verdict.Decision.String(), By: grounds(verdict.Source, verdict.Rule)}
	if verdict.Rule == nil {
		change.Was = grounds(record.Source, record.Rule)
	}
	// The log can name any number of rules that are long gone, so past a limit they share a group.
	if len(r.groups) > 4*policy.MaxPatterns && r.groups[change] == nil {
		change.Was = ""
	}
	group := r.groups[change]
	if group == nil {
		group = &Group{Change: change}
		r.groups[change] = group
	}
	r.report.Changed++
	group.Count++
	if len(group.Examples) < maxExamples && !slices.Contains(group.Examples, Describe(record.Call)) {
		group.Examples = append(group.Examples, Describe(record.Call))
	}
}

// Report ends the replay. It returns the largest groups first.
func (r *Replay) Report() Report {
	r.judgeHeld()
	r.report.Groups = slices.SortedFunc(maps.Values(r.groups), func(a, b *Group) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.By+a.Was+a.From, b.By+b.Was+b.From))
	})
	return r.report
}

// whyUnreliable says why judging a record again would mislead, or returns nothing.
func whyUnreliable(record *audit.Record) string {
	_, badMode := policy.ParseMode(record.RunMode)
	hadSay := func(run hooks.Run) bool { return run.Outcome != hooks.NoOpinion || run.Rewrote }
	switch {
	case record.Masked:
		return "secrets were masked"
	case record.Truncated || badMode != nil:
		return "the input was cut short"
	case slices.ContainsFunc(record.Hooks, hadSay):
		return "a hook had a say"
	case record.Source == policy.SourceApproval, record.ApprovedBy != "" && record.Event == audit.ToolDecision:
		return "an approval decided"
	case record.Source == policy.SourceTool && strings.HasSuffix(record.Reason, policy.RedefinedReason):
		return "the tool's definition had changed"
	case record.Source == policy.SourceUnavailable:
		return "the service was unavailable"
	}
	return ""
}

// rebuild returns the call of a record with no counts, and what governs it now.
func rebuild(documents *snapshot.Static, record *audit.Record) (policy.Call, policy.View) {
	view := documents.View(record.AgentName, record.ThreadID).View
	if rule := record.Rule; view.Thread == nil && rule != nil && rule.Scope == policy.ScopeThread {
		// The thread's allows are gone, but the one that decided is on record.
		view.Thread, _ = threadAllowing(documents.Engine, rule.Pattern)
	}
	mode, _ := policy.ParseMode(record.RunMode) // One that cannot be read is the strictest.
	// Records from before callers had groups hold the name only as the start of Caller.
	name, _, _ := strings.Cut(record.Caller, " (")
	return policy.Call{
		Tool: record.ToolName, Input: record.Input, Mode: mode, RequiresApproval: record.RequiresApproval,
		Cwd: record.Cwd, Home: record.Home, FixedResult: record.FixedResult, Preliminary: record.Preliminary,
		Caller: policy.Caller{ID: record.Caller, Name: cmp.Or(record.CallerName, name), Groups: record.CallerGroups},
		Agent:  record.AgentName, Thread: record.ThreadID, Context: record.Context, Counts: policy.NoCounts(),
		Proxied: record.Proxied,
	}, view
}

func threadAllowing(engine *policy.Engine, allow string) (*policy.RuleSet, error) {
	return engine.Compile(policy.ScopeThread, policy.Permissions{Allow: []policy.Rule{{Pattern: allow}}})
}

// grounds names what decided: a rule, as in "deny bash(rm *)", or else the control.
func grounds(source policy.Source, rule *policy.Match) string {
	switch {
	case rule == nil:
		return string(source)
	case rule.Possible:
		return "doubt about " + string(rule.Effect) + " " + rule.Pattern
	}
	return string(rule.Effect) + " " + rule.Pattern
}

// Describe spells a call for a list.
func Describe(call audit.Call) string { return shell.Shorten(call.ToolName) + ": " + Argument(call) }

// Argument is what a call is about, in short.
func Argument(call audit.Call) string {
	var input struct {
		Command string `json:"command"`
		Path    string `json:"file_path"`
		URL     string `json:"url"`
	}
	_ = json.Unmarshal(call.Input, &input) // Any other input is shown whole.
	return shell.Shorten(cmp.Or(input.Command, input.Path, input.URL, string(call.Input), "{}"))
}
