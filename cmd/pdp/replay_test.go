package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pdp/internal/config/bundle"
	"pdp/internal/policy"
	"pdp/internal/testing/pdptest"
)

// BenchmarkReplay compares the rate of a whole pdp replay process, with the
// service that streams the records to it, with that of the engine alone on the same
// calls. A small policy is the hard case, since the engine is then at its fastest.
func BenchmarkReplay(b *testing.B) {
	const records = 200_000
	draft := filepath.Join(b.TempDir(), "draft.yaml")
	write(b, draft,
		`{allow: ["bash(kubectl get *)", "bash(git log *)"], deny: ["bash(kubectl delete *)", "bash(make *)"]}`)
	engine, _ := policy.NewEngine()
	documents, err := bundle.Reader{Engine: engine}.Load(draft)
	if err != nil {
		b.Fatal(err)
	}
	compiled, _ := documents.Compile(engine, time.Now())
	view := compiled.View("", "").View

	s, calls := pdptest.Start(b), make([]policy.Call, records)
	commands := []string{"kubectl -n team-%d get pods -o wide", "git log --oneline -%d | head",
		"az vm restart -g prod -n vm-%d", "cd a && make target-%d"}
	for i := range calls {
		calls[i] = policy.Call{Tool: "Bash",
			Input: policy.InputWith("command", fmt.Sprintf(commands[i%len(commands)], i))}
		request := httptest.NewRequest(http.MethodPost, "/decide",
			strings.NewReader(`{"tool_name": "Bash", "thread_id": "t", "tool_input": `+string(calls[i].Input)+`}`))
		request.Header.Set("Authorization", "Bearer "+pdptest.AdminToken)
		s.Handler.ServeHTTP(httptest.NewRecorder(), request)
	}
	s.Drained()

	var alone, replayed time.Duration
	for b.Loop() {
		began := time.Now()
		for _, call := range calls {
			engine.Evaluate(&view, call, began)
		}
		alone += time.Since(began)

		replay := exec.Command("pdp", "replay", "--policy", draft)
		replay.Env = []string{"PDP_URL=" + s.URL, "PDP_TOKEN=" + pdptest.AdminToken}
		began = time.Now()
		output, err := replay.CombinedOutput()
		if replayed += time.Since(began); err != nil ||
			!strings.Contains(string(output), fmt.Sprint("of ", records, " calls")) {
			b.Fatalf("%v: %s", err, output)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(records*b.N)/replayed.Seconds(), "records/s")
	b.ReportMetric(alone.Seconds()/replayed.Seconds(), "replay/engine")
}
