package hooks_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"pdp/internal/server"
	"pdp/internal/testing/pdptest"
)

func (s service) hasCounted(outcome, count string) func() bool {
	return func() bool {
		return strings.Contains(s.Do("GET /metrics", "").Body,
			`{event="PreToolUse",outcome="`+outcome+`",type="command"} `+count+"\n")
	}
}

func TestHangingHooksHoldUpNothingElse(t *testing.T) {
	s := start(t, func(c *server.Config) { c.HookWorkers, c.HookQueue = 1, 1 })
	s.hook("hangs", "PreToolUse",
		`"type": "command", "matcher": "Slow", "command": "sleep 200", "timeout": 200, "failMode": "allow"`)

	// Of three callers, one runs, one waits, and one is turned away at once.
	ctx, leave := context.WithCancel(t.Context())
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			request, _ := http.NewRequestWithContext(ctx, http.MethodPost, s.URL+"/decide",
				strings.NewReader(`{"tool_name": "Slow"}`))
			request.Header.Set("Authorization", "Bearer "+pdptest.AdminToken)
			if response, err := s.HTTP.Do(request); err == nil {
				response.Body.Close()
			}
		})
	}
	pdptest.Eventually(t, "the queue is full", s.hasCounted("overloaded", "1"))
	s.want(`{"tool_name": "Slow"}`, deny, "no worker was free")
	s.want(call("ls"), allow)

	leave()
	callers.Wait()
	pdptest.Eventually(t, "the callers' hooks are cancelled", s.hasCounted("cancelled", "2"))
}

func TestATimeOutBlocksAndOutlastsTheWriteTimeOut(t *testing.T) {
	core, logs := observer.New(zap.WarnLevel)
	s := start(t, func(c *server.Config) { c.WriteTimeout, c.Log = 900*time.Millisecond, zap.New(core) })
	s.hook("slow", "PreToolUse", bash("echo hunter2 >&2; sleep 100")+`, "timeout": 1`)
	s.want(call("ls hunter2"), deny, "ran for more than 1s").Without("hunter2")
	failures := logs.FilterMessage("a hook failed").All()
	if len(failures) != 1 || failures[0].ContextMap()["outcome"] != "timeout" {
		t.Errorf("logged %v", failures)
	}
}

func TestAHookThatWaitedAndRanOutOfTimeNeverPasses(t *testing.T) {
	s := start(t, func(c *server.Config) { c.HookWorkers = 1 })
	const passes = `"type": "command", "failMode": "allow", "command": "sleep 100", `
	s.hook("first", "PreToolUse", passes+`"matcher": "*", "timeout": 2`)
	s.want(call("ls"), allow)

	var callers sync.WaitGroup
	for range 2 {
		callers.Go(func() { s.Do("POST /decide", call("ls")) })
		// Only makes it likely that the second gets the worker before its time is up.
		time.Sleep(300 * time.Millisecond)
	}
	callers.Wait()
	if !s.hasCounted("overloaded", "1")() {
		t.Error("the hook that waited was not counted as overloaded")
	}
}

func TestAFailureOnALargeEventNeverPasses(t *testing.T) {
	s := start(t)
	s.profile("azure")
	s.hook("h", "PreToolUse", bash(`/bin/echo "$(cat)" > /dev/null; exit 1`))
	s.want(call("ls"), allow)
	s.want(call("ls "+strings.Repeat("a", 130<<10)), deny, "failed")
}

func TestOnlyANamedHookReachesTheNetwork(t *testing.T) {
	peer := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer peer.Close()
	connects := bash("exec 3<> /dev/tcp/" + strings.Replace(peer.Listener.Addr().String(), ":", "/", 1) + " || exit 2")
	s := start(t, func(c *server.Config) { c.HookNetwork = []string{"granted"} })
	s.hook("granted", "PreToolUse", connects)
	s.want(call("ls"), allow)
	s.Do("PUT /api/v2/extendedAgent/agents/bot",
		`{"properties": {"hooks": {"PreToolUse": [{"name": "granted", `+connects+`}]}}}`).Want(http.StatusAccepted)
	s.want(call("ls", `"agent_name": "bot"`), deny)
	s.hook("other", "PreToolUse", connects)
	s.want(call("ls"), deny, `"hook":"other"`)
}

// BenchmarkHookCost reports what a trivial hook adds to a call, as a share of
// a cold start of the interpreter that the sandbox runs. Calls come one at a
// time with a pause between them, as an agent's do.
func BenchmarkHookCost(b *testing.B) {
	const pause = 50 * time.Millisecond
	s := start(b)
	s.hook("bash", "PreToolUse", strings.Replace(bash("exit 0"), `"*"`, `"Sample-bash"`, 1))
	s.hook("python", "PreToolUse", strings.Replace(python("pass"), `"*"`, `"Sample-python"`, 1))
	s.hook("json", "PreToolUse", strings.Replace(python("import json, sys\njson.load(sys.stdin)\nprint('{}')"), `"*"`,
		`"Sample-python-json"`, 1))
	total := map[string]time.Duration{}
	measure := func(name string, run func()) {
		time.Sleep(pause)
		began := time.Now()
		run()
		total[name] += time.Since(began)
	}
	for b.Loop() {
		for _, tool := range []string{"none", "bash", "python", "python-json"} {
			measure(tool, func() { s.want(`{"tool_name": "Sample-`+tool+`"}`, ask) })
		}
		measure("cold", func() {
			if err := exec.CommandContext(b.Context(), "/usr/bin/python3", "-c", "pass").Run(); err != nil {
				b.Fatal(err)
			}
		})
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(total["cold"].Seconds()*1000/float64(b.N), "cold-python-ms")
	for _, name := range []string{"bash", "python", "python-json"} {
		b.ReportMetric(float64(total[name]-total["none"])/float64(total["cold"]), name+"/cold")
	}
}
