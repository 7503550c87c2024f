package snapshot

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"pdp/internal/config"
	"pdp/internal/policy"
)

func threadWith(name, body string) config.Document {
	return config.Document{Key: config.Key{Kind: config.KindThread, Name: name}, Body: []byte(body)}
}

// crowd has more threads than stay compiled, each allowed a tool of its own, and last a damaged one.
func crowd(t *testing.T) (engine *policy.Engine, documents []config.Document) {
	t.Helper()
	engine, err := policy.NewEngine()
	if err != nil {
		t.Fatal(err)
	}
	for i := range maxCompiledThreads + 10 {
		documents = append(documents, threadWith(strconv.Itoa(i), fmt.Sprintf(`{"allow": ["tool%d"]}`, i)))
	}
	return engine, append(documents, threadWith("damaged", `{"allow": [""]}`))
}

func TestThreadsKeepTheirRulesWhetherOrNotTheyStayCompiled(t *testing.T) {
	engine, documents := crowd(t)
	s, err := new(Snapshot).With(engine, config.Changes{Whole: true, Documents: documents}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		for _, d := range documents[:len(documents)-1] {
			view, err := s.View("", d.Name)
			verdict := engine.Evaluate(&view.View, policy.Call{Tool: "tool" + d.Name, Input: []byte("{}")}, time.Now())
			if err != nil || verdict.Decision != policy.Allow || verdict.Rule == nil {
				t.Fatalf("thread %s: %+v, %v", d.Name, verdict, err)
			}
		}
	}
	if held := s.threads.compiled.Len(); held != maxCompiledThreads {
		t.Errorf("%d threads stay compiled", held)
	}
}

func TestDamageThatIsFoundLateDeniesAndIsReportedOnce(t *testing.T) {
	engine, documents := crowd(t)
	reports := 0
	report := func(config.Key, error) { reports++ }
	s, err := new(Snapshot).With(engine, config.Changes{Whole: true, Documents: documents}, report)
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if _, err := s.View("", "damaged"); err == nil || reports != 1 || s.Damaged() != 1 {
			t.Errorf("got %v, with %d reports and %d damaged", err, reports, s.Damaged())
		}
	}
	repaired, err := s.With(engine, config.Changes{Documents: []config.Document{threadWith("damaged", "{}")}}, report)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := repaired.View("", "damaged"); err != nil || repaired.Damaged() != 0 {
		t.Errorf("after the repair: %v, with %d damaged", err, repaired.Damaged())
	}
	if _, err := Compile(engine, time.Now(), documents...); err == nil {
		t.Error("a static snapshot took a damaged thread")
	}
}
