package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pdp/internal/pdptest"
)

// BenchmarkHookProcess compares a whole run of pdp hook, verdict included, with an empty Go program.
func BenchmarkHookProcess(b *testing.B) {
	folder := b.TempDir()
	write(b, filepath.Join(folder, "empty.go"), "package main\n\nfunc main() {}\n")
	for name, source := range map[string]string{"pdp": ".", "empty": filepath.Join(folder, "empty.go")} {
		if output, err := exec.Command("go", "build", "-o", filepath.Join(folder, name), source).CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, output)
		}
	}
	s := pdptest.Start(b)
	s.Do("PUT /api/v2/agent/settings/global", `{"allow": ["bash(kubectl get *)"]}`).Want(200)
	token := s.Do("POST /api/v2/tokens", `{"name": "hook", "role": "runtime"}`).Field("token")
	write(b, filepath.Join(folder, ".config", "pdp", "config.json"), `{"url": "`+s.URL+`", "token": "`+token+`"}`)
	event := filepath.Join(folder, "event")
	write(b, event, `{"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": "Bash", "tool_input": {"command": "kubectl get pods | head"}}`)

	took := map[string][]time.Duration{}
	for b.Loop() {
		for name, want := range map[string]string{"pdp": `"allow"`, "empty": ""} {
			in, err := os.Open(event)
			if err != nil {
				b.Fatal(err)
			}
			command := exec.Command(filepath.Join(folder, name), "hook", "claude")
			command.Env, command.Stdin = []string{"HOME=" + folder}, in
			began := time.Now()
			output, err := command.Output()
			took[name] = append(took[name], time.Since(began))
			if in.Close(); err != nil || !strings.Contains(string(output), want) {
				b.Fatalf("%v: %s", err, output)
			}
		}
	}
	median := func(name string) float64 { return slices.Sorted(slices.Values(took[name]))[b.N/2].Seconds() * 1000 }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median("pdp"), "hook-ms")
	b.ReportMetric(median("pdp")/median("empty"), "hook/empty")
}
