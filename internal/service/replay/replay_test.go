package replay_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pdp/internal/audit"
	"pdp/internal/config"
	"pdp/internal/config/snapshot"
	"pdp/internal/policy"
	"pdp/internal/service/replay"
	"pdp/internal/testing/need"
)

type edit = func(*audit.Record)

var noon = time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC)

// allowed is the record of a command that was allowed some minutes after noon.
func allowed(minute int, command string, edits ...edit) *audit.Record {
	r := audit.New(audit.ToolDecision, noon.Add(time.Duration(minute)*time.Minute), "ci (1)", audit.Trace{})
	r.ToolName, r.RunMode, r.ThreadID, r.ToolUseID = "Bash", "Review", "t", command
	r.Input, r.Decision, r.Source = policy.InputWith("command", command), "allow", policy.SourcePolicy
	for _, edit := range edits {
		edit(&r)
	}
	return &r
}

func was(decision string, source policy.Source, approvalID string) edit {
	return func(r *audit.Record) { r.Decision, r.Source, r.ApprovalID = decision, source, approvalID }
}

func TestReplayWithConditionsAndCounts(t *testing.T) {
	engine, err := policy.NewEngine()
	if err != nil {
		t.Fatal(err)
	}
	const (
		twice = `"deny": [{"pattern": "bash(make *)", "after": {"calls": 2, "within": "1h"}}]`
		seen  = `"confirm": ["bash(make read)"], "deny": [{"pattern": "bash(make send)", "after": {"pattern": ["bash(make read)"]}}]`
	)
	when := func(condition string) string {
		return `"deny": [{"pattern": "bash(make *)", "when": "` + condition + `"}]`
	}
	asked, denied := was("ask", policy.SourcePolicy, ""), was("deny", policy.SourcePolicy, "")
	for _, c := range []struct {
		name, rules string
		log         []*audit.Record
		// want has the changed calls.
		want string
	}{
		{"its own time", when(`now.getHours() == 13`),
			[]*audit.Record{allowed(0, "make a"), allowed(70, "make b")}, "deny make b"},
		{"its own groups", when(`'x' in caller.groups`), []*audit.Record{
			allowed(0, "make a", func(r *audit.Record) { r.CallerGroups = []string{"x"} }), allowed(1, "make b"),
		}, "deny make a"},
		{"its own name, also in an old record", when(`caller.name == 'ci'`), []*audit.Record{
			allowed(0, "make a"), allowed(1, "make b", func(r *audit.Record) { r.CallerName = "ci (eu)" }),
		}, "deny make a"},
		{"a denied call does not count, and the window slides", twice, []*audit.Record{
			allowed(0, "make a"), allowed(30, "make b"), allowed(59, "make c"), allowed(60, "make d"), allowed(61, "make e"),
		}, "deny make c, deny make e"},
		{"threads count apart", twice, []*audit.Record{
			allowed(0, "make a; make b"), allowed(1, "make c", func(r *audit.Record) { r.ThreadID = "u" }), allowed(2, "make d"),
		}, "deny make d"},
		{"what the draft allows counts", twice,
			[]*audit.Record{allowed(0, "make a", denied), allowed(1, "make b"), allowed(2, "make c")}, "allow make a, deny make c"},
		{"earlier and masked calls count unreported", twice, []*audit.Record{
			allowed(-5, "make a", denied), allowed(1, "make b", func(r *audit.Record) { r.Masked = true }), allowed(2, "make c"),
		}, "deny make c"},
		{"a call in an outage does not count", twice, []*audit.Record{
			allowed(0, "make a", was("deny", policy.SourceUnavailable, "")), allowed(1, "make b"), allowed(2, "make c"),
		}, ""},
		{"a call that waited counts once", twice, []*audit.Record{
			allowed(0, "make a", was("ask", policy.SourcePolicy, "1")), allowed(1, "make a", was("allow", policy.SourceApproval, "1")),
			allowed(2, "make b"), allowed(3, "make c"),
		}, "allow make a, deny make c"},
		{"an unanswered ask does not count", seen, []*audit.Record{allowed(0, "make read", asked), allowed(1, "make send")}, ""},
		{"an approved ask counts", seen, []*audit.Record{
			allowed(0, "make read", was("allow", policy.SourceApproval, "1")), allowed(1, "make send"),
		}, "deny make send"},
		{"an ask that ran counts", seen, []*audit.Record{
			allowed(0, "make read", asked), allowed(1, "make read", func(r *audit.Record) { r.Event = audit.AgentToolExecution }),
			allowed(2, "make send"),
		}, "deny make send"},
	} {
		draft, err := snapshot.Compile(engine, time.Now(), config.Document{
			Key: config.Key{Kind: config.KindGlobal}, Body: []byte(`{"allow": ["bash(make *)"], ` + c.rules + `}`),
		})
		if err != nil {
			t.Fatal(err)
		}
		run := replay.New(draft)
		run.Reports = func(r *audit.Record) bool { return !r.Time.Before(noon) }
		run.CompareWith(draft)
		for _, record := range slices.Backward(c.log) {
			run.Add(record)
		}
		if same := run.Report().AgainstStored; same.Changed != 0 {
			t.Errorf("%s: the policy differs from itself: %+v", c.name, same.Groups[0])
		}
		var changed []string
		for _, group := range run.Report().Groups {
			for _, example := range group.Examples {
				changed = append(changed, group.To+strings.TrimPrefix(example, "Bash:"))
			}
		}
		if slices.Sort(changed); strings.Join(changed, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, changed, c.want)
		}
	}
}

func TestReplayLeavesPinsOut(t *testing.T) {
	engine, err := policy.NewEngine()
	need.NoError(t, err)
	entry := `{"name": "mcp__a__b", "digest": "sha256:` + strings.Repeat("0", 64) + `"}`
	draft, err := snapshot.Compile(engine, noon,
		config.Document{Key: config.Key{Kind: config.KindGlobal}, Body: []byte(`{"allow": ["a/*", "writes(./*)"]}`)},
		config.Document{Key: config.Key{Kind: config.KindTool, Name: "mcp__a__b"}, Body: []byte(entry)},
		config.Document{Key: config.Key{Kind: config.KindTool, Name: "mcp__c__d"},
			Body: []byte(`{"name": "mcp__c__d", "effects": {"command": "writes"}}`)})
	need.NoError(t, err)
	proxied := func(tool, reason string) edit {
		return func(r *audit.Record) { r.ToolName, r.Reason, r.Proxied = tool, reason, true }
	}
	again := replay.New(draft)
	again.Add(allowed(2, "x", proxied("mcp__c__d", ""), was("ask", policy.SourceDefault, "")))
	again.Add(allowed(1, "x", proxied("mcp__a__b", "b"+policy.RedefinedReason), was("deny", policy.SourceTool, "")))
	again.Add(allowed(0, "x", proxied("mcp__a__b", "")))
	if got := again.Report(); got.Replayed != 2 || got.Changed != 0 || len(got.Unreliable) != 1 {
		t.Errorf("%+v", got)
	}
}

func TestTheReportIsTheSameOnAnyNumberOfCores(t *testing.T) {
	engine, err := policy.NewEngine()
	need.NoError(t, err)
	const rules = `{"allow": ["bash(make *)"], "deny": ["bash(make *7)", {"pattern": "bash(make *3)", "after": {"calls": 20}}]}`
	draft, err := snapshot.Compile(engine, noon, config.Document{Key: config.Key{Kind: config.KindGlobal}, Body: []byte(rules)})
	need.NoError(t, err)
	reportOn := func(cores int) replay.Report {
		run := replay.New(draft)
		run.Cores = cores
		for minute := 1000; minute > 0; minute-- {
			run.Add(allowed(minute, fmt.Sprint("make t", minute)))
		}
		return run.Report()
	}
	if one, four := reportOn(0), reportOn(4); one.Changed != 100+80 || !reflect.DeepEqual(one, four) {
		t.Errorf("one core reports %+v, and four %+v", one, four)
	}
}
