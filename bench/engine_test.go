package main

import (
	"flag"
	"testing"

	"pdp/bench/peers"
	"pdp/bench/workload"
)

func TestThePeersJudgeAlike(t *testing.T) {
	g := workload.New(1)
	rules, calls := g.Policy(1000), g.Calls(500)
	opa, opaErr := peers.OPA(t.Context(), rules, calls)
	cedar, err := peers.Cedar(rules, calls, true)
	if opaErr != nil || err != nil {
		t.Fatal(opaErr, err)
	}
	effects := map[string]bool{}
	for i, call := range calls {
		if effects[opa(i)] = true; opa(i) != cedar(i) {
			t.Errorf("%v: %s from OPA, %s from Cedar", call, opa(i), cedar(i))
		}
	}
	if len(effects) != 4 {
		t.Errorf("the workload gives only %v", effects)
	}
}

var workloadFolder = flag.String("from", "",
	"a `folder` with policy.json and calls.jsonl, in place of the generated ones")

// BenchmarkEngine is for profiling.
func BenchmarkEngine(b *testing.B) {
	g := workload.New(1)
	global, calls := g.Policy(1000), g.Calls(20_000)
	if *workloadFolder != "" {
		var err error
		if global, calls, err = workload.Read(*workloadFolder); err != nil {
			b.Fatal(err)
		}
	}
	for name, policies := range map[string][]workload.Policy{"10": {g.Policy(10)}, "1000": {global},
		"effects": {withEffectRules(global)}, "3x1000": {global, g.Allows(1000), g.Allows(1000)}} {
		judge, err := judgeOf(calls, policies...)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				judge(i % len(calls))
			}
		})
	}
}
