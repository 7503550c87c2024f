package main

import (
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pdp/bench/rig"
	"pdp/bench/workload"
	"pdp/internal/testing/pgtest"
)

var commandsFile = flag.String("commands", "",
	"a `file` of real commands, one to a line, to time beside the generated ones")

// A session is the real program on one store, with 1,000 global patterns.
type session struct {
	rig.PDP
	b       *testing.B
	program string
	// commandPeak is a file with the memory, in KiB, that the latest command has taken.
	commandPeak string
	// disk returns the size of the database.
	disk func() int64
	workload.Generator
}

// BenchmarkWide times each feature through its interface, on an input and on one ten times as large.
func BenchmarkWide(b *testing.B) {
	program, err := rig.Build(b.Context(), b.TempDir(), "pdp/cmd/pdp")
	if err != nil {
		b.Fatal(err)
	}
	for _, store := range []string{"SQLite", "PostgreSQL"} {
		b.Run(store, func(b *testing.B) {
			folder, databaseURL := b.TempDir(), ""
			driver, source, sizeQuery := "sqlite", filepath.Join(folder, "pdp.db"),
				"SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
			if store == "PostgreSQL" {
				databaseURL = pgtest.Any(b).NewDatabase(b)
				driver, source, sizeQuery = "pgx", databaseURL, "SELECT pg_database_size(current_database())"
			}
			server, err := rig.StartPDP(b.Context(), program, folder, databaseURL)
			if err != nil {
				b.Fatal(err)
			}
			defer server.Stop()
			database, err := sql.Open(driver, source)
			if err != nil {
				b.Fatal(err)
			}
			defer database.Close()
			s := session{PDP: server, b: b, program: program, Generator: workload.New(2)}
			s.commandPeak = filepath.Join(b.TempDir(), "peak")
			s.disk = func() (size int64) {
				s.must(database.QueryRowContext(b.Context(), sizeQuery).Scan(&size))
				return size
			}
			s.policies()
			s.log()
			s.calls()
			s.rules()
			s.proxy()
			if databaseURL != "" {
				databaseURL = pgtest.Any(b).NewDatabase(b)
			}
			s.export(databaseURL)
		})
	}
}

func (s session) must(err error) {
	if err != nil {
		s.b.Fatal(err)
	}
}

// time also reports the peak memory of the server, and of the command if the step runs one.
func (s session) time(name string, size int, step func() error) {
	s.b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
		s.must(errors.Join(s.ResetPeak(), os.RemoveAll(s.commandPeak)))
		for b.Loop() {
			if err := step(); err != nil {
				b.Fatal(err)
			}
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms")
		_, peak, err := s.Usage()
		s.must(err)
		b.ReportMetric(float64(peak>>20), "server-MiB")
		if written, err := os.ReadFile(s.commandPeak); err == nil {
			kibibytes, _ := strconv.Atoi(strings.TrimSpace(string(written)))
			b.ReportMetric(float64(kibibytes>>10), "command-MiB")
		}
	})
}

func (s session) send(line, body string) func() error {
	return func() error {
		_, err := s.Do(s.b.Context(), line, rig.AdminToken, body)
		return err
	}
}

// run takes exit code 1, which tells of findings, for success.
func (s session) run(input string, args ...string) func() error {
	return func() error {
		// A child's own figure would start at this process's memory.
		timed := append([]string{"-q", "-f", "%M", "-o", s.commandPeak, s.program}, args...)
		command := exec.CommandContext(s.b.Context(), "/usr/bin/time", timed...)
		command.Env, command.Stdin = []string{"PDP_URL=" + s.URL(), "PDP_TOKEN=" + rig.AdminToken},
			strings.NewReader(input)
		if output, err := command.CombinedOutput(); err != nil && command.ProcessState.ExitCode() != 1 {
			return fmt.Errorf("%w: %s", err, output)
		}
		return nil
	}
}

func (s session) file(policy workload.Policy) string {
	name := filepath.Join(s.b.TempDir(), "policy.json")
	s.must(os.WriteFile(name, []byte(workload.JSON(policy)), 0o600))
	return name
}

func (s session) policies() {
	for _, size := range []int{100, 1000} {
		policy := s.Policy(size)
		put := s.send("PUT /api/v2/agent/settings/global", workload.JSON(policy))
		// Patterns that the last PUT had are not compiled again, so two policies take turns.
		putOther := s.send("PUT /api/v2/agent/settings/global", workload.JSON(workload.New(3).Policy(size)))
		turns := []func() error{put, putOther}
		s.time("global-PUT", size, func() error {
			slices.Reverse(turns)
			return turns[0]()
		})
		s.must(put())
		s.time("thread-PUT", size/100, s.send("PUT /api/v2/threads/t/permissions", workload.JSON(s.Allows(size/100))))
		s.time("lint", size, s.run("", "lint", s.file(policy)))
		s.time("check", size, s.run("", "check", "--policy", s.file(policy), "ls | true; az vm delete"))
	}
}

func (s session) log() {
	jar, _ := cookiejar.New(nil)
	browser := &http.Client{Jar: jar}
	read := func(response *http.Response, err error) error {
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if _, err = io.Copy(io.Discard, response.Body); response.StatusCode != http.StatusOK {
			return fmt.Errorf("%s: %s", response.Request.URL, response.Status)
		}
		return err
	}
	//nolint:bodyclose // read does.
	s.must(read(browser.PostForm(s.URL()+"/console/sign-in", url.Values{"token": {rig.AdminToken}})))
	requests, draft, recorded := s.Requests(s.Calls(20_000)), s.file(s.Policy(1000)), 0
	empty := s.disk()
	defer func() { s.b.Logf("%d bytes of database for each record", (s.disk()-empty)/int64(recorded)) }()
	for _, size := range []int{20_000, 200_000} {
		for recorded < size {
			load, err := s.Drive(requests[recorded%len(requests):], 0, 100*time.Millisecond)
			s.must(err)
			recorded += len(load.Latencies)
		}
		s.must(s.Drain(s.b.Context()))
		s.time("audit-thread", size, s.send("GET /api/v2/audit?threadId=thread-7&limit=20", ""))
		s.time("audit-unindexed", size, s.send("GET /api/v2/audit?toolUseId=none", ""))
		s.time("audit-rule", size, s.send("GET /api/v2/audit?rule=none", ""))
		s.time("replay", size, s.run("", "replay", "--policy", draft))
		for _, page := range []string{"decisions", "approvals", "tools", "policy", "history", "hooks"} {
			//nolint:bodyclose // read does.
			s.time("console-"+page, size, func() error { return read(browser.Get(s.URL() + "/console/" + page)) })
		}
	}
}

func (s session) calls() {
	if *commandsFile != "" {
		text, err := os.ReadFile(*commandsFile)
		s.must(err)
		commands, next := strings.Split(string(text), "\n"), 0
		s.time("real-command", 1, func() error {
			next++
			return s.send("POST /decide",
				workload.Call{Tool: workload.Shell, Arg: commands[next*7919%len(commands)]}.Request("triage", "t"))()
		})
	}
	for _, kibibytes := range []int{100, 1000} {
		var script strings.Builder
		for script.Len() < kibibytes<<10 {
			script.WriteString(s.Calls(1)[0].Arg + " # " + strings.Repeat("a comment ", 8) + "\n")
		}
		call := workload.Call{Tool: workload.Shell, Arg: script.String()}
		s.time("script-KiB", kibibytes, s.send("POST /decide", call.Request("triage", "t")))
		result := `{"hook_event_name":"PostToolUse","tool_name":"Read","tool_result":` +
			workload.JSON(strings.Repeat(call.Arg, 8)) + `}`
		s.time("result-KiB", 8*kibibytes, s.send("POST /decide", result))
		_, input := call.Input()
		s.time("hook-process-KiB", kibibytes,
			s.run(`{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Bash","tool_input":`+input+`}`, "hook",
				"claude"))
	}
	for _, size := range []int{10, 100} {
		var evaluations []string
		for _, call := range s.Calls(size) {
			tool, input := call.Input()
			evaluations = append(evaluations,
				`{"resource":{"type":"tool","id":"`+tool+`","properties":{"arguments":`+input+`}}}`)
		}
		s.time("AuthZEN-batch", size, s.send("POST /access/v1/evaluations",
			`{"subject":{"type":"agent","id":"a"},"action":{"name":"call"},"evaluations":[`+strings.Join(evaluations, ",")+`]}`))
	}
	s.must(s.send("PUT /api/v2/extendedAgent/hooks/gate",
		`{"eventType":"PreToolUse","hook":{"type":"command","matcher":"Write","command":"cat > /dev/null"}}`)())
	for _, kibibytes := range []int{100, 1000} {
		s.time("command-hook-KiB", kibibytes, s.send("POST /decide",
			`{"tool_name":"Write","tool_input":{"file_path":"/a","content":"`+strings.Repeat("text", kibibytes<<8)+
				`"}}`))
	}
}
