package main

import (
	"fmt"
	"testing"
	"time"

	"pdp/bench/rig"
	"pdp/internal/testing/pgtest"
)

// BenchmarkCounts measures how many calls a second the real program answers, if a rule with `after` meets each.
func BenchmarkCounts(b *testing.B) {
	const policy = `{"allow": ["bash"], "deny": [
		{"pattern": "bash(upload *)", "after": {"pattern": ["bash(download *)"], "calls": 10}},
		{"pattern": "bash(publish *)", "after": {"pattern": ["bash(build *)"], "calls": 10000, "per": "all"}},
		{"pattern": "bash(leak *)", "after": {"pattern": ["bash(peek *)"]}}]}`
	program, err := rig.Build(b.Context(), b.TempDir(), "pdp/cmd/pdp")
	if err != nil {
		b.Fatal(err)
	}
	for _, store := range []string{"SQLite", "PostgreSQL"} {
		b.Run(store, func(b *testing.B) {
			databaseURL := ""
			if store == "PostgreSQL" {
				databaseURL = pgtest.Any(b).NewDatabase(b)
			}
			server, err := rig.StartPDP(b.Context(), program, b.TempDir(), databaseURL)
			if err != nil {
				b.Fatal(err)
			}
			defer server.Stop()
			if _, err := server.Do(b.Context(), "PUT /api/v2/agent/settings/global", rig.AdminToken, policy); err != nil {
				b.Fatal(err)
			}
			tokens := []string{server.Token, issueToken(b, server), issueToken(b, server), issueToken(b, server)}
			for _, load := range []struct {
				name, command string
				callers       int
			}{
				{"not counted", "ls", 1},
				{"reads a count", "leak a", 1},
				{"adds to one of 2,000 counts", "download a", 1},
				{"the same from four callers", "download a", 4},
				{"adds to one full count of 10,000", "build a", 4},
			} {
				b.Run(load.name, func(b *testing.B) {
					if load.command == "build a" {
						// A loop of unknown length fills the count.
						loop := shellCall("while true; do build a; done", 0)
						if _, err := server.Do(b.Context(), "POST /decide", server.Token, loop); err != nil {
							b.Fatal(err)
						}
					}
					requests := make([][]byte, 2000)
					for i := range requests {
						requests[i] = rig.Post("/decide", tokens[i%load.callers], shellCall(load.command, i))
					}
					measured, err := server.Drive(requests, 0, 5*time.Second)
					if err != nil {
						b.Fatal(err)
					}
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(float64(len(measured.Latencies))/measured.Elapsed.Seconds(), "calls/s")
					b.ReportMetric(micros(measured.P99())/1000, "p99-ms")
				})
			}
		})
	}
}

func shellCall(command string, thread int) string {
	return fmt.Sprintf(`{"tool_name": "Bash", "tool_input": {"command": %q}, "thread_id": "t-%d"}`, command, thread)
}

func issueToken(b *testing.B, server rig.PDP) string {
	token, err := server.IssueToken(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	return token
}
