package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pdp/bench/rig"
	"pdp/internal/testing/need"
)

const (
	handshake = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}`
	shaken    = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
)

func echoCall(size int) string {
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":{"path":"/srv/a.txt","text":%q}}}`
	return fmt.Sprintf(call, strings.Repeat("some text ", size/10))
}

// BenchmarkProxy calls a tool directly and through the MCP proxy, under a policy with rules on files.
func BenchmarkProxy(b *testing.B) {
	program, err := rig.Build(b.Context(), b.TempDir(), "pdp/cmd/pdp")
	need.NoError(b, err)
	echo, err := rig.Build(b.Context(), b.TempDir(), "./echo")
	need.NoError(b, err)
	service, err := rig.StartPDP(b.Context(), program, b.TempDir(), "")
	need.NoError(b, err)
	defer service.Stop()
	const policy = `{"allow": ["mcp__echo"], "deny": ["reads(.env)", "reads(~/.ssh/*)", "writes(/etc/*)"]}`
	_, err = service.Do(b.Context(), "PUT /api/v2/agent/settings/global", rig.AdminToken, policy)
	need.NoError(b, err)
	env := []string{"PDP_URL=" + service.URL(), "PDP_TOKEN=" + service.Token, "HOME=" + b.TempDir()}

	for _, size := range []int{100, 10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprintf("stdio/%d bytes", size), func(b *testing.B) {
			ways := []func(string) time.Duration{overStdio(b, env, echo), overStdio(b, env, program, "mcp", "run", "echo", "--", echo)}
			var times [2][]time.Duration
			for call, began := echoCall(size), time.Now(); time.Since(began) < 3*time.Second; {
				for i, way := range ways {
					times[i] = append(times[i], way(call))
				}
			}
			reportLatency(b, "direct", times[0])
			reportLatency(b, "proxied", times[1])
		})
	}

	b.Run("HTTP/200 clients", func(b *testing.B) {
		server, err := rig.Start(b.Context(), "/healthz", nil, echo)
		need.NoError(b, err)
		defer server.Stop()
		list := filepath.Join(b.TempDir(), "servers.json")
		need.NoError(b, os.WriteFile(list, fmt.Appendf(nil, `{"mcpServers": {"echo": {"url": "%s/echo"}}}`, server.URL()), 0o600))
		proxy, err := rig.Start(b.Context(), "/healthz", env, program, "mcp", "serve", "--config", list, "--listen")
		need.NoError(b, err)
		defer proxy.Stop()
		overHTTP(b, "direct", server.URL()+"/echo", "")
		overHTTP(b, "proxied", proxy.URL()+"/echo", service.Token)
		_, peak, err := proxy.Usage()
		need.NoError(b, err)
		b.ReportMetric(float64(peak>>20), "proxy-MiB")
	})
}

func reportLatency(b *testing.B, way string, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(micros(times[len(times)/2]), way+"-p50-µs")
	b.ReportMetric(micros(times[len(times)*99/100]), way+"-p99-µs")
}

// overStdio starts a server, and returns what times one call to it.
func overStdio(b *testing.B, env []string, command ...string) func(call string) time.Duration {
	server := exec.Command(command[0], command[1:]...)
	server.Env = env
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	need.NoError(b, server.Start())
	b.Cleanup(func() { _, _ = in.Close(), server.Wait() })
	lines := bufio.NewReaderSize(out, 1<<20)
	fmt.Fprintln(in, handshake)
	_, _ = lines.ReadBytes('\n')
	fmt.Fprintln(in, shaken)
	return func(call string) time.Duration {
		began := time.Now()
		fmt.Fprintln(in, call)
		answer, _ := lines.ReadBytes('\n')
		took := time.Since(began)
		if !bytes.Contains(answer, []byte("some text")) {
			b.Fatalf("the call got %.300s", answer)
		}
		return took
	}
}

// overHTTP has 200 clients, each with a session, call as fast as they are answered.
func overHTTP(b *testing.B, way, url, token string) {
	const clients, duration = 200, 5 * time.Second
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	post := func(session, message string) (answer, newSession string) {
		request, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(message))
		request.Header = http.Header{
			"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
			"Authorization": {"Bearer " + token}, "Mcp-Session-Id": {session},
		}
		reply, err := client.Do(request)
		if err != nil {
			return err.Error(), ""
		}
		defer reply.Body.Close()
		body, _ := io.ReadAll(reply.Body)
		return string(body), reply.Header.Get("Mcp-Session-Id")
	}
	sessions, times := make([]string, clients), make([][]time.Duration, clients)
	for i := range sessions {
		_, sessions[i] = post("", handshake)
		post(sessions[i], shaken)
	}
	var running sync.WaitGroup
	call, began := echoCall(100), time.Now()
	for i, session := range sessions {
		running.Go(func() {
			for sent := time.Now(); sent.Sub(began) < duration; sent = time.Now() {
				if answer, _ := post(session, call); !strings.Contains(answer, "some text") {
					b.Errorf("a call got %.300s", answer)
					return
				}
				times[i] = append(times[i], time.Since(sent))
			}
		})
	}
	if running.Wait(); !b.Failed() {
		all := slices.Concat(times...)
		b.ReportMetric(float64(len(all))/time.Since(began).Seconds(), way+"-calls/s")
		reportLatency(b, way, all)
	}
}
