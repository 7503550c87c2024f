// Package replay runs recorded calls against a policy again: to see what a
// draft would change, and which rules would have spared people a question.
package replay

import (
	"cmp"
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

// A Report is what a draft would have changed.
type Report struct {
	// Replayed counts the calls that were judged again.
	Replayed int `json:"replayed"`
	// Unreliable counts the others, by why they were left out.
	Unreliable map[string]int `json:"unreliable"`
	// Comparison is with the recorded verdicts, which earlier policies may have given.
	Comparison `json:",embed"`
	// AgainstStored is with the verdicts that the stored policy gives to the same calls, if that was asked for.
	AgainstStored *Comparison `json:"againstStored,omitzero"`
}

// A Replay takes records one by one, newest first. Of those that it has judged, it keeps only the ones that
// meet a rule with after.
type Replay struct {
	// Reports, if set, chooses the calls to report on. The others still count towards rules with after.
	Reports func(*audit.Record) bool
	// KnowsThread says that the policies hold the allows of the reported thread, so that none is taken from a record.
	KnowsThread bool
	// Cores is how many batches of calls may be judged while the next is read. With none, Add does all the work.
	Cores int

	// policies are the draft, and then the stored one if there is one to compare with.
	policies []*snapshot.Static
	report   Report

	// filling is the batch being read, and judging has the earlier ones, oldest first.
	filling []heldCall
	judging []*batch

	lead      time.Duration
	ran       runs
	held      []heldCall
	heldBytes int
}

// New starts a replay of a draft.
func New(draft *snapshot.Static) *Replay {
	return &Replay{
		policies: []*snapshot.Static{draft}, report: Report{Unreliable: map[string]int{}},
		lead: draft.View("", "").Global.LongestWindow(), ran: runs{},
	}
}

// CompareWith has each call judged by the stored policy too. It must come before Lead and Add.
func (r *Replay) CompareWith(stored *snapshot.Static) {
	r.policies, r.report.AgainstStored = append(r.policies, stored), new(Comparison)
	r.lead = max(r.lead, stored.View("", "").Global.LongestWindow())
}

// Lead is how far before the first reported call the records must start, for its counts to be right. If it is not 0,
// records of all events and callers are needed. Otherwise those of the reported ToolDecisions will do.
func (r *Replay) Lead() time.Duration { return r.lead }

// Add judges a ToolDecision again, at its own time. The record must not change afterwards.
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
	r.enqueue(heldCall{record, isReported, wasApproved(record, ran)})
}

// judge returns a call's verdict under each policy, or nil if one of them needs counts. It changes nothing.
func (r *Replay) judge(record *audit.Record) []policy.Verdict {
	verdicts, call := make([]policy.Verdict, len(r.policies)), callOf(record).Repeated()
	for i, documents := range r.policies {
		view := r.viewOf(documents, record)
		if verdicts[i] = documents.Engine.Evaluate(&view, call, record.Time); len(verdicts[i].Tallies) > 0 {
			return nil
		}
	}
	return verdicts
}

func (r *Replay) viewOf(documents *snapshot.Static, record *audit.Record) policy.View {
	view := viewOf(documents, record)
	if r.KnowsThread {
		view.Thread = documents.View(record.AgentName, record.ThreadID).Thread
	}
	return view
}

// compare reports a call with its verdicts, which are in the order of the policies.
func (r *Replay) compare(record *audit.Record, verdicts []policy.Verdict) {
	r.report.Replayed++
	r.report.add(record.Call, outcome{record.Decision, record.Source, record.Rule}, outcomeOf(verdicts[0]))
	if stored := r.report.AgainstStored; stored != nil {
		stored.add(record.Call, outcomeOf(verdicts[1]), outcomeOf(verdicts[0]))
	}
}

// Report ends the replay.
func (r *Replay) Report() Report {
	r.dispatch(0)
	r.judgeHeld()
	r.report.sort()
	if stored := r.report.AgainstStored; stored != nil {
		stored.sort()
	}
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

// viewOf returns what governs the call of a record now.
func viewOf(documents *snapshot.Static, record *audit.Record) policy.View {
	view := documents.View(record.AgentName, record.ThreadID).View
	if rule := record.Rule; view.Thread == nil && rule != nil && rule.Scope == policy.ScopeThread {
		// The thread's allows are gone, but the one that decided is on record.
		view.Thread, _ = threadAllowing(documents.Engine, rule.Pattern)
	}
	return view
}

// callOf returns the call of a record, with no counts.
func callOf(record *audit.Record) policy.Call {
	mode, _ := policy.ParseMode(record.RunMode) // One that cannot be read is the strictest.
	// Records from before callers had groups hold the name only as the start of Caller.
	name, _, _ := strings.Cut(record.Caller, " (")
	return policy.Call{
		Tool: record.ToolName, Input: record.Input, Mode: mode, RequiresApproval: record.RequiresApproval,
		Cwd: record.Cwd, Home: record.Home, FixedResult: record.FixedResult, Preliminary: record.Preliminary,
		Caller: policy.Caller{ID: record.Caller, Name: cmp.Or(record.CallerName, name), Groups: record.CallerGroups},
		Agent:  record.AgentName, Thread: record.ThreadID, Context: record.Context, Counts: policy.NoCounts(),
		Proxied: record.Proxied,
	}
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
