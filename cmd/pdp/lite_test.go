package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pdp/internal/testing/pdptest"
)

// BenchmarkHookProcess compares a whole run of the hook, verdict included, with an empty Go program.
// The programs are built as for a release.
func BenchmarkHookProcess(b *testing.B) {
	folder := b.TempDir()
	write(b, filepath.Join(folder, "empty.go"), "package main\n\nfunc main() {}\n")
	for _, build := range [][]string{
		{"../../scripts/build", folder},
		{"go", "build", "-o", filepath.Join(folder, "empty"), filepath.Join(folder, "empty.go")},
	} {
		if output, err := exec.Command(build[0], build[1:]...).CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, output)
		}
	}
	s := pdptest.Start(b)
	s.Do("PUT /api/v2/agent/settings/global", `{"allow": ["bash(kubectl get *)"]}`).Want(200)
	token := s.Do("POST /api/v2/tokens", `{"name": "hook", "role": "runtime"}`).Field("token")
	write(b, filepath.Join(folder, ".config", "pdp", "config.json"), `{"url": "`+s.URL+`", "token": "`+token+`"}`)
	event := filepath.Join(folder, "event")
	write(b, event, `{"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": "Bash", "tool_input": `+
		`{"command": "kubectl get pods | head"}}`)

	took := map[string][]time.Duration{}
	for b.Loop() {
		for name, want := range map[string]string{"pdp": `"allow"`, "pdp-lite": `"allow"`, "empty": ""} {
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
	b.ReportMetric(median("empty"), "empty-ms")
	for _, name := range []string{"pdp", "pdp-lite"} {
		b.ReportMetric(median(name)/median("empty"), name+"/empty")
	}
}

func TestLiteIsUsedWhereItIsThere(t *testing.T) {
	folder := t.TempDir()
	alone, _ := exec.LookPath("pdp")
	program, lite := filepath.Join(folder, filepath.Base(alone)), filepath.Join(folder, "pdp-lite"+filepath.Ext(alone))
	content, err := os.ReadFile(alone)
	if err == nil {
		err = os.WriteFile(program, content, 0o700)
	}
	if output, failed := exec.Command("go", "build", "-gcflags=-dwarf=false", "-o", lite,
		"../pdp-lite").CombinedOutput(); err != nil || failed != nil {
		t.Fatalf("%v, %v: %s", err, failed, output)
	}
	hook := exec.Command(lite, "hook", "gemini")
	hook.Env = []string{"HOME=" + folder}
	if output, err := hook.Output(); err != nil || !strings.HasPrefix(string(output), `{"decision":"deny"`) {
		t.Errorf("with no event: %v, %s", err, output)
	}
	doctor := exec.Command(program, "doctor")
	doctor.Env = hook.Env
	if output, _ := doctor.Output(); !strings.Contains(string(output), "is from another build") {
		t.Errorf("programs built with different flags pass for one build: %s", output)
	}
	install := exec.Command(program, "install", "gemini", "--dry-run")
	install.Env = hook.Env
	if output, err := install.Output(); err != nil || !strings.Contains(string(output), "pdp-lite hook gemini") {
		t.Errorf("%v: %s", err, output)
	}
	if libraries, err := exec.Command("go", "list", "-deps", "../pdp-lite").Output(); err != nil ||
		strings.Contains(string(libraries), "pdp/internal/policy") {
		t.Errorf("pdp-lite links the service (%v)", err)
	}
	// Only root can give a file away.
	if os.Chown(lite, os.Getuid()+1, -1) != nil {
		return
	}
	install = exec.Command(program, "install", "gemini", "--dry-run")
	install.Env = hook.Env
	if output, err := install.Output(); err != nil || !strings.Contains(string(output), "pdp hook gemini") {
		t.Errorf("pdp installs another user's program: %v, %s", err, output)
	}
}
