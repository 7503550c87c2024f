package main

import (
	"testing"

	"pdp/bench/workload"
)

// BenchmarkEngine is for profiling.
func BenchmarkEngine(b *testing.B) {
	g := workload.New(1)
	global, calls := g.Policy(1000), g.Calls(20_000)
	for name, policies := range map[string][]workload.Policy{"10": {g.Policy(10)}, "1000": {global}, "3x1000": {global, g.Allows(1000), g.Allows(1000)}} {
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
