package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"pdp/bench/rig"
	"pdp/bench/workload"
	"pdp/internal/testing/need"
	"pdp/internal/testing/pgtest"
)

var scriptsFile = flag.String("scripts", "", "a `file` of what a coding agent ran in /testbed, one JSON string to a line")

// BenchmarkCodingPreset compares /decide, on a real agent's commands, with a handler that does nothing.
func BenchmarkCodingPreset(b *testing.B) {
	if *scriptsFile == "" {
		b.Skip("it needs -scripts")
	}
	ctx := b.Context()
	scripts, err := os.ReadFile(*scriptsFile)
	need.NoError(b, err)
	program, err := rig.Build(ctx, b.TempDir(), "pdp/cmd/pdp")
	need.NoError(b, err)
	nothing, err := rig.Build(ctx, b.TempDir(), "./empty")
	need.NoError(b, err)
	preset, err := exec.Command(program, "preset", "coding").Output()
	need.NoError(b, err)
	server, err := rig.StartPDP(ctx, program, b.TempDir(), "")
	need.NoError(b, err)
	defer server.Stop()
	_, err = server.Do(ctx, "PUT /api/v2/agent/settings/global", rig.AdminToken, string(preset))
	need.NoError(b, err)

	ours, empty := &rival{Process: server.Process, settle: server.Drain}, new(rival)
	for script := range strings.Lines(string(scripts)) {
		const call = `{"tool_name":"Bash","thread_id":"t-%d","cwd":"/testbed","home":"/root","tool_input":{"command":%s}}`
		ours.requests = append(ours.requests, rig.Post("/decide", server.Token, fmt.Sprintf(call, len(ours.requests), script)))
	}
	empty.requests = ours.requests
	empty.Process, err = rig.Start(ctx, "/decide", nil, nothing)
	need.NoError(b, err)
	defer empty.Stop()
	need.NoError(b, rig.PinSelf(ctx))
	for range 5 {
		need.NoError(b, ours.saturate(ctx, 2*time.Second))
		need.NoError(b, empty.saturate(ctx, 2*time.Second))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours.rates), "calls/s")
	b.ReportMetric(median(ours.rates)/median(empty.rates), "of-empty")
}

// BenchmarkDatabaseShare measures what a verdict costs a replica and what it costs PostgreSQL, which all replicas share.
func BenchmarkDatabaseShare(b *testing.B) {
	ctx, generator := b.Context(), workload.New(1)
	program, err := rig.Build(ctx, b.TempDir(), "pdp/cmd/pdp")
	need.NoError(b, err)
	database := pgtest.Any(b).NewDatabase(b)
	replicas, policy, calls := make([]rig.PDP, 2), generator.Policy(1000), generator.Calls(20_000)
	for i := range replicas {
		replicas[i], err = rig.StartPDP(ctx, program, b.TempDir(), database)
		need.NoError(b, err)
		defer replicas[i].Stop()
		need.NoError(b, replicas[i].Put(ctx, "agent/settings/global", policy))
	}
	used := func() (ours, postgres float64) {
		for _, replica := range replicas {
			cpu, _, err := replica.Usage()
			need.NoError(b, err)
			ours += cpu.Seconds()
		}
		all, err := procfs.AllProcs()
		need.NoError(b, err)
		for _, process := range all {
			if stat, err := process.Stat(); err == nil && stat.Comm == "postgres" {
				postgres += stat.CPUTime()
			}
		}
		return ours, postgres
	}
	oursBefore, postgresBefore := used()
	answered := 0.0
	for turn := range 6 {
		replica := replicas[turn%len(replicas)]
		load, err := replica.Drive(replica.TracedRequests(calls), 0, 2*time.Second)
		need.NoError(b, err)
		need.NoError(b, replica.Drain(ctx))
		answered += float64(len(load.Latencies))
	}
	ours, postgres := used()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric((ours-oursBefore)*1e6/answered, "replica-µs")
	b.ReportMetric((postgres-postgresBefore)*1e6/answered, "postgres-µs")
}
