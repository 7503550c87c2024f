package mcp_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

func (r *rig) wantNoProcess() {
	r.t.Helper()
	pids := strings.Fields(r.record("pids"))
	if len(pids) == 0 {
		r.t.Fatal("no server was started")
	}
	pdptest.Eventually(r.t, "every process has ended", func() bool {
		for _, pid := range pids {
			// In a container nobody may collect an orphan that has ended.
			if status, err := os.ReadFile("/proc/" + pid + "/stat"); err == nil && !strings.Contains(string(status), ") Z ") {
				return false
			}
		}
		return true
	})
}

func TestABrokenServerGivesAClearErrorAndLeavesNoProcess(t *testing.T) {
	for tool, want := range map[string]struct {
		cause  string
		status int
	}{
		"die":     {"the server ended with status 7", 7},
		"garbage": {"the server sent a line of 4 bytes that is not JSON", 2},
		"not-rpc": {"the server sent JSON that is no JSON-RPC message", 2},
		"huge":    {"the server sent a message of more than 16 MiB", 2},
	} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			r := start(t, allowAll)
			p := r.run()
			p.ask(callOf(1, "spawn", `{}`)).has("spawned")
			p.ask(callOf(2, tool, `{}`)).has(`"error":`, want.cause)
			if got := p.exit(); got != want.status {
				t.Errorf("the proxy ended with %d, want %d", got, want.status)
			}
			r.wantNoProcess()
		})
	}
}

func TestAServerThatLogsToItsOutputMayTakeItsTime(t *testing.T) {
	t.Parallel()
	r := start(t, allowAll)
	r.run().ask(callOf(1, "chatty", `{}`)).has("done")
	r.run().ask(callOf(1, "mumble", `{}`)).has("that is not JSON", "standard error")
}

func TestIDsAreNotKeptForEveryCancelledCall(t *testing.T) {
	p := start(t, allowAll).run()
	// The server answers no call that has no method.
	for id := range 1100 {
		p.send(request(id, " ", "") + "\n" + fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id))
		if id%100 == 0 {
			p.ask(request(5000+id, "ping", ""))
		}
	}
	pdptest.Eventually(t, "every call gets an id of the proxy's", func() bool {
		return strings.Contains(p.ask(request(9000, "ping", "")).text, `"got":{"jsonrpc":"2.0","id":"pdp-`)
	})
}

func TestTheProxyListensAgainAfterAConflict(t *testing.T) {
	var tries atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method != http.MethodGet:
			w.WriteHeader(http.StatusAccepted)
		case tries.Add(1) == 1:
			w.WriteHeader(http.StatusConflict)
		default:
			w.Header().Set("Content-Type", "text/event-stream")
			_, _ = io.WriteString(w, `data: {"jsonrpc":"2.0","method":"notifications/resources/list_changed"}`+"\n\n")
		}
	}))
	t.Cleanup(server.Close)
	p := start(t, allowAll).run("--url", server.URL)
	p.send(initialized)
	p.await("list_changed")
}

func TestTheProxysEndIsTheServers(t *testing.T) {
	for how, end := range map[string]func(*peer){
		"its input ends": func(p *peer) { _ = p.in.Close() },
		"SIGTERM":        func(p *peer) { _ = p.command.Process.Signal(syscall.SIGTERM) },
		"SIGHUP":         func(p *peer) { _ = p.command.Process.Signal(syscall.SIGHUP) },
	} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			r := start(t, allowAll)
			p := r.run()
			p.ask(callOf(1, "spawn", `{}`))
			if end(p); p.exit() != 0 {
				t.Errorf("the proxy ended with %d", p.exit())
			}
			r.wantNoProcess()
		})
	}
}

func TestCallsFromAPipeAreAnsweredAfterItHasEnded(t *testing.T) {
	p := start(t, allowAll).run()
	p.send(initialize("{}") + "\r\n" + initialized + "\n\n" + callOf(1, "slow", `{}`, `"_meta":{"progressToken":1}`))
	_ = p.in.Close()
	p.answer(1).has("content")
}

func TestACallThatOutlastsItsPipeGetsAnError(t *testing.T) {
	t.Parallel()
	p := start(t, allowAll).run()
	p.send(callOf(1, "hang", `{}`))
	_ = p.in.Close()
	p.answer(1).has("the session has been closed")
}

func TestACallCutOffByTheProxysEndStillCounts(t *testing.T) {
	r, p := startCountedCall(t)
	_ = p.command.Process.Signal(syscall.SIGTERM)
	pdptest.Eventually(t, "it is counted", func() bool { return strings.Contains(r.Do("GET /api/v2/counts", "").Body, `"calls":1`) })
}

func TestASlowClientGetsTheLastMessagesOfAServer(t *testing.T) {
	t.Parallel()
	const script = `yes '{"jsonrpc":"2.0","method":"notifications/message","params":{}}' | head -1500`
	r := start(t, allowAll)
	proxy := r.pdp("run", "lax", "--", "sh", "-c", script)
	_, _ = proxy.StdinPipe()
	out, _ := proxy.StdoutPipe()
	need.NoError(t, proxy.Start())
	time.Sleep(3 * time.Second)
	all, _ := io.ReadAll(out)
	if need.NoError(t, proxy.Wait()); strings.Count(string(all), "\n") != 1500 {
		t.Errorf("%d of 1500 messages came", strings.Count(string(all), "\n"))
	}
}

func TestASilentServersCallFailsAndItsLateAnswerIsDropped(t *testing.T) {
	r := start(t, allowAll)
	p := r.run("--server-timeout", "1s")
	p.ask(callOf(1, "hang", `{}`)).has("the server did not answer within 1s")
	// The server still owes an answer with that id, so it gets another.
	p.ask(request(1, "ping", "")).has(`"got":{"jsonrpc":"2.0","id":"pdp-`)
	said{t, r.record("lines")}.has(`"notifications/cancelled","params":{"reason":"timed out","requestId":1}`)
}

func TestABrokenServerAtAURLGivesAClearError(t *testing.T) {
	says := func(status int, contentType, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", contentType)
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}
	}
	const stream = "text/event-stream"
	huge := strings.Repeat("a", 17<<20)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	r := start(t, allowAll)
	for _, c := range []struct {
		cause  string
		server http.HandlerFunc
	}{
		{"no JSON-RPC answer", says(200, "text/html", "<html>")},
		{"no JSON-RPC message", says(200, stream, "data: {]\n\n")},
		{"without an answer", says(200, stream, ": nothing\n\n")},
		{"more than 16 MiB", says(200, stream, "data: "+huge+"\n\n")},
		{"more than 16 MiB", says(200, "application/json", huge)},
		{"neither a result nor an error", says(200, "application/json", `{"jsonrpc":"2.0","id":1}`)},
		{"credentials", says(401, "text/plain", "")},
		{"Its own words.", says(400, "application/json", `{"id":null,"error":{"code":-1,"message":"Its own words."}}`)},
		{"answered 307", http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP},
		{"cannot be reached", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }},
		{"did not answer within", func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		}},
	} {
		server, timeout := httptest.NewServer(c.server), "1m"
		t.Cleanup(server.Close)
		if c.cause == "did not answer within" {
			timeout = "200ms"
		}
		r.run("--url", server.URL+"?key=hunter2", "--server-timeout", timeout).ask(callOf(1, "echo", `{}`)).has(`"error":`, c.cause).lacks("hunter2")
	}
}
