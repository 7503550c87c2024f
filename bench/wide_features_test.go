package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"pdp/bench/rig"
	"pdp/bench/workload"
)

// This file has the wide benchmark's part on effects, conditions, counts, the proxy and the export.

func numbered(count int, format, separator string) string {
	all := make([]string, count)
	for i := range all {
		all[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(all, separator)
}

// allows fails for any other verdict, which might have been reached by a shorter way.
func (s session) allows(script string) func() error {
	call := workload.Call{Tool: workload.Shell, Arg: script}
	_, input := call.Input()
	request := `{"tool_name":"Bash","thread_id":"t","cwd":"/repo","home":"/home/dev","context":{"kubeContext":"dev"},` +
		`"tool_input":` + input + `}`
	return func() error {
		reply, err := s.Do(s.b.Context(), "POST /decide", s.Token, request)
		if err == nil && !strings.Contains(reply, `"decision":"allow"`) {
			return fmt.Errorf("%.300s", reply)
		}
		return err
	}
}

func (s session) rules() {
	put := func(policy string) { s.must(s.send("PUT /api/v2/agent/settings/global", policy)()) }
	for _, size := range []int{100, 1000} {
		put(`{"allow": ["reads(./*)", "writes(./*)"], "confirm": [], "deny": ["reads(.env)", "reads(~/.ssh/*)", "writes(/etc/*)"]}`)
		s.time("effects-commands", size, s.allows(numbered(size, "cp src/a%[1]d.txt out/b%[1]d.txt", "\n")))
		put(`{"allow": ["bash"], "deny": [` +
			numbered(size/10, `{"pattern": "bash(kubectl *)", "when": "context.kubeContext == 'prod-%d'"}`, ",") + `]}`)
		s.time("conditions", size/10, s.allows("kubectl apply -f web.yaml"))
		put(`{"allow": ["bash"], "deny": [{"pattern": "bash(upload *)", "after": {"pattern": ["bash(download *)"]}}]}`)
		s.time("counted-commands", size/10, s.allows(numbered(size/10, "download %d", "\n")))
	}
}

// proxy times a whole process: its start, the server's, and one call.
func (s session) proxy() {
	echo, err := rig.Build(s.b.Context(), s.b.TempDir(), "./echo")
	s.must(err)
	s.must(s.send("PUT /api/v2/agent/settings/global", `{"allow": ["echo/*"], "deny": ["reads(.env)"]}`)())
	for _, kibibytes := range []int{100, 1000} {
		messages := strings.Join([]string{handshake, shaken, echoCall(kibibytes << 10), ""}, "\n")
		s.time("proxy-process-KiB", kibibytes, s.run(messages, "mcp", "run", "echo", "--", echo))
	}
}

// export times a new server from its start until a collector has its backlog.
func (s session) export(databaseURL string) {
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
	}))
	defer collector.Close()
	ctx, folder, sentTotal := s.b.Context(), s.b.TempDir(), regexp.MustCompile(`(?m)^pdp_export_sent_total (.*)$`)
	for _, size := range []int{20_000, 200_000} {
		s.b.Run(fmt.Sprint("export/", size), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				server, err := rig.StartPDP(ctx, s.program, folder, databaseURL)
				s.must(err)
				for recorded, requests := 0, server.Requests(s.Calls(20_000)); recorded < size; {
					load, err := server.Drive(requests, 0, 100*time.Millisecond)
					s.must(err)
					recorded += len(load.Latencies)
				}
				s.must(server.Drain(ctx))
				server.Stop()

				b.StartTimer()
				server, err = rig.StartPDP(ctx, s.program, folder, databaseURL, "OTEL_EXPORTER_OTLP_ENDPOINT="+collector.URL)
				s.must(err)
				for sent, began := 0.0, time.Now(); sent < float64(size); time.Sleep(20 * time.Millisecond) {
					metrics, err := server.Do(ctx, "GET /metrics", "", "")
					if s.must(err); time.Since(began) > time.Minute {
						b.Fatalf("only %.0f records were exported", sent)
					}
					sent, _ = strconv.ParseFloat(sentTotal.FindStringSubmatch(metrics)[1], 64)
				}
				_, peak, err := server.Usage()
				s.must(err)
				server.Stop()
				b.ReportMetric(float64(peak>>20), "server-MiB")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms")
		})
	}
}
