package main

import (
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"pdp/internal/testing/pdptest"
)

func TestKillUnderLoadLosesNoAnsweredDecision(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the test stops servers with signals")
	}
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		env := []string{"PDP_DATA_DIR=" + db.Dir, "PDP_DATABASE_URL=" + db.URL, "PDP_ADMIN_TOKEN=" + pdptest.AdminToken}
		var answered []string
		for round := range 4 {
			process := startServer(t, db.Dir, env, "serve")
			answered = append(answered, decideUntilKilled(t, process, int64(300+400*round))...)
		}

		// A start and a clean stop drain what the last process left.
		process := startServer(t, db.Dir, env, "serve")
		process.Stop()
		process = startServer(t, db.Dir, env, "serve")
		export, err := send(t, process, http.MethodGet, "/api/v2/audit?format=jsonl", "")
		if err != nil {
			t.Fatal(err)
		}
		logged := map[string]int{}
		for _, found := range regexp.MustCompile(`(?m)^\{"id":"([^"]+)"`).FindAllStringSubmatch(export, -1) {
			logged[found[1]]++
		}
		for _, id := range answered {
			if logged[id] != 1 {
				t.Errorf("%s is in the log %d times", id, logged[id])
			}
		}
		t.Logf("%d answered, %d logged", len(answered), len(logged))

		verify := func(want int, text string, env ...string) {
			t.Helper()
			command := exec.Command("pdp", "audit", "verify")
			command.Env = env
			if output, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != want ||
				!strings.Contains(string(output), text) {
				t.Errorf("pdp audit verify ended with %v:\n%s", command.ProcessState, output)
			}
		}
		remote := []string{"PDP_URL=http://" + process.address, "PDP_TOKEN=" + pdptest.AdminToken}
		verify(0, "ok: ", env...)
		verify(0, "ok: ", remote...)
		db.Exec(t, `DELETE FROM audit_batches WHERE seq = 1`)
		verify(1, "missing", env...)
		verify(1, "missing", remote...)
		verify(2, "--data-dir", "PDP_DATA_DIR="+t.TempDir())
	})
}

func decideUntilKilled(t *testing.T, process *running, after int64) (answered []string) {
	var (
		load  sync.WaitGroup
		mu    sync.Mutex
		count atomic.Int64
	)
	decisionID := regexp.MustCompile(`"decision_id":"([^"]+)"`)
	for range 8 {
		load.Go(func() {
			for {
				reply, err := send(t, process, http.MethodPost, "/decide",
					`{"tool_name": "Bash", "tool_input": {"command": "echo hi"}}`)
				found := decisionID.FindStringSubmatch(reply)
				if err != nil || found == nil {
					return
				}
				mu.Lock()
				answered = append(answered, found[1])
				mu.Unlock()
				if count.Add(1) == after {
					process.Kill()
				}
			}
		})
	}
	if load.Wait(); count.Load() < after {
		t.Fatalf("only %d calls were answered", count.Load())
	}
	return answered
}

func send(t *testing.T, process *running, method, path, body string) (string, error) {
	request, err := http.NewRequestWithContext(t.Context(), method, "http://"+process.address+path,
		strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Authorization", "Bearer "+pdptest.AdminToken)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	return string(reply), err
}
