package replay_test

import (
	"fmt"
	"testing"
	"time"

	"pdp/internal/audit"
	"pdp/internal/config"
	"pdp/internal/config/snapshot"
	"pdp/internal/policy"
	"pdp/internal/service/replay"
)

func TestSuggestions(t *testing.T) {
	engine, err := policy.NewEngine()
	if err != nil {
		t.Fatal(err)
	}
	rules := config.Document{
		Key:  config.Key{Kind: config.KindGlobal},
		Body: []byte(`{"allow": ["Bash(make lint)"], "confirm": ["Bash(make deploy)"]}`),
	}
	current, err := snapshot.Compile(engine, time.Now(), rules)
	if err != nil {
		t.Fatal(err)
	}
	const restart = "kubectl rollout restart deploy/web -n "
	for _, c := range []struct {
		name               string
		approved, rejected []string
		want               string
	}{
		{"the most approved first", []string{"make a", "make b", "make b"}, nil, "[{Bash(make b) 2} {Bash(make a) 1}]"},
		{"only the command that asks", []string{"make a && make lint"}, nil, "[{Bash(make a) 1}]"},
		{"the same after an allowed one", []string{"make lint && make a"}, nil, "[{Bash(make a) 1}]"},
		{"nothing that was rejected after an allowed one", []string{"make a"}, []string{"make lint && make a"}, "[]"},
		{"a rejected call that is allowed by now bars nothing", []string{"make a"}, []string{"make lint"}, "[{Bash(make a) 1}]"},
		{"the script if two commands ask", []string{"make a && make b"}, nil, "[{Bash(make a && make b) 1}]"},
		{"nothing that is allowed by now", []string{"make lint"}, nil, "[]"},
		{"nothing that no allow settles", []string{"make deploy"}, nil, "[]"},
		{"nothing that was rejected", []string{"make a"}, []string{"make a"}, "[]"},
		{"a wildcard for three values", []string{restart + "a", restart + "b", restart + "c"}, nil, "[{Bash(" + restart + "*) 3}]"},
	} {
		suggester := replay.NewSuggester(current)
		for decision, commands := range map[string][]string{"approve": c.approved, "reject": c.rejected} {
			for _, command := range commands {
				var record audit.Record
				record.Event, record.Decision = audit.ApprovalDecision, decision
				record.ToolName, record.RunMode = "Bash", "Review"
				record.Input = policy.InputWith("command", command)
				suggester.Add(&record)
			}
		}
		if got := fmt.Sprint(suggester.Suggestions(10)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
