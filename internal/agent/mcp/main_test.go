package mcp_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"pdp/internal/cli"
	"pdp/internal/server"
	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
	"pdp/internal/wire"
)

// TestMain lets this program stand in for pdp, and for a server.
func TestMain(m *testing.M) {
	switch args := slices.Concat(os.Args[1:], []string{"", ""}); args[0] {
	case "mcp":
		ctx, _ := signal.NotifyContext(context.Background(), syscall.SIGTERM)
		os.Exit(cli.Run(ctx, cli.Process{
			Args: os.Args[1:], Env: os.LookupEnv, Variables: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		}))
	case "lax-server":
		serveLaxly(args[1])
	default:
		pdptest.Main(m)
	}
}

const (
	stateless = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}}`
	allowAll  = `{"allow": ["*"]}`
)

// A rig is the service with a policy, and a folder in which the lax server keeps its records.
type rig struct {
	*pdptest.Server
	t                  *testing.T
	folder, url, token string
}

func start(t *testing.T, policy string, adjust ...func(*server.Config)) *rig {
	s := pdptest.Start(t, adjust...)
	s.Loosely().Do("PUT /api/v2/agent/settings/global", policy).Want(200)
	r := &rig{Server: s, t: t, folder: t.TempDir(), url: s.URL}
	r.token = r.issue("agent")
	return r
}

func (r *rig) issue(name string) string {
	return r.Do("POST /api/v2/tokens", fmt.Sprintf(`{"name": %q, "role": "runtime"}`, name)).Want(201).Field("token")
}

func (r *rig) pdp(args ...string) *exec.Cmd {
	command := exec.Command(os.Args[0], append([]string{"mcp"}, args...)...)
	command.Dir = r.folder
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + r.folder, "PDP_URL=" + r.url, "PDP_TOKEN=" + r.token, "GORACE=atexit_sleep_ms=0",
	}
	return command
}

func (r *rig) laxServer() []string { return []string{os.Args[0], "lax-server", r.folder} }

// record returns one of the lax server's: "lines" as it got them, "ran" as it understood them, or "pids".
func (r *rig) record(name string) string {
	content, _ := os.ReadFile(filepath.Join(r.folder, name))
	return string(content)
}

func (r *rig) wantRan(calls ...string) {
	r.t.Helper()
	if got := strings.TrimSpace(r.record("ran")); got != strings.Join(calls, "\n") {
		r.t.Errorf("the server ran %q, want %q", got, calls)
	}
}

// approve settles the one approval that is pending, once there is one.
func (r *rig) approve(decision string) {
	r.t.Helper()
	pending := said{t: r.t}
	pdptest.Eventually(r.t, "an approval is pending", func() bool {
		pending.text = r.Do("GET /api/v1/approvals", "").Body
		return pending.value("id") != ""
	})
	path := wire.ApprovalPath(pending.value("threadId"), pending.value("id"))
	r.Do("POST "+path+"/decision", fmt.Sprintf(`{"decision": %q}`, decision)).Want(200)
}

// A peer is a client that talks to pdp mcp run.
type peer struct {
	t       *testing.T
	command *exec.Cmd
	in      io.WriteCloser
	lines   chan string
	// skipped has the lines that await has passed over.
	skipped []string
	// exit waits for the proxy to end, and returns its status.
	exit func() int
}

// run starts the proxy in front of the lax server, unless the flags name a URL.
func (r *rig) run(flags ...string) *peer {
	args := append([]string{"run", "lax"}, flags...)
	if !strings.Contains(strings.Join(flags, " "), "--url") {
		args = append(append(args, "--"), r.laxServer()...)
	}
	p := &peer{t: r.t, command: r.pdp(args...), lines: make(chan string, 10_000)}
	p.in, _ = p.command.StdinPipe()
	out, _ := p.command.StdoutPipe()
	need.NoError(r.t, p.command.Start())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer close(p.lines)
		for lines := bufio.NewReader(out); ; {
			line, err := lines.ReadString('\n')
			if err != nil {
				return
			}
			p.lines <- line
		}
	}()
	p.exit = sync.OnceValue(func() int {
		<-ended
		_ = p.command.Wait()
		return p.command.ProcessState.ExitCode()
	})
	r.t.Cleanup(func() {
		_ = p.command.Process.Signal(syscall.SIGTERM)
		p.exit()
	})
	return p
}

func (p *peer) send(line string) { _, _ = io.WriteString(p.in, line+"\n") }

func request(id int, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s}}`, id, method, params)
}

func callOf(id int, tool, arguments string, more ...string) string {
	return request(id, "tools/call", strings.Join(append([]string{fmt.Sprintf(`"name":%q,"arguments":%s`, tool, arguments)}, more...), ","))
}

func initialize(capabilities string) string {
	return request(0, "initialize", `"protocolVersion":"2025-11-25","clientInfo":{"name":"test","version":"1"},"capabilities":`+capabilities)
}

const initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`

// await returns the first line that holds the text.
func (p *peer) await(text string) said {
	p.t.Helper()
	for i, line := range p.skipped {
		if strings.Contains(line, text) {
			p.skipped = append(p.skipped[:i], p.skipped[i+1:]...)
			return said{p.t, line}
		}
	}
	for {
		select {
		case line, isOpen := <-p.lines:
			if !isOpen {
				p.t.Fatalf("the proxy ended before it said %s; it said %.2000q", text, p.skipped)
			} else if strings.Contains(line, text) {
				return said{p.t, line}
			}
			p.skipped = append(p.skipped, line)
		case <-time.After(time.Minute):
			p.t.Fatalf("the proxy never said %s; it said %.2000q", text, p.skipped)
		}
	}
}

func (p *peer) answer(id int) said {
	p.t.Helper()
	return p.await(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,`, id))
}

// ask sends a request that request or callOf made, and returns its answer.
func (p *peer) ask(line string) said {
	p.t.Helper()
	p.send(line)
	start, _, _ := strings.Cut(line, `"method"`)
	return p.await(start)
}

// said is a message to check.
type said struct {
	t    *testing.T
	text string
}

func (s said) has(texts ...string) said {
	s.t.Helper()
	for _, text := range texts {
		if !strings.Contains(s.text, text) {
			s.t.Errorf("%.1000s lacks %s", s.text, text)
		}
	}
	return s
}

func (s said) lacks(text string) said {
	s.t.Helper()
	if strings.Contains(s.text, text) {
		s.t.Errorf("%.1000s holds %s", s.text, text)
	}
	return s
}

// value returns the text under the first key of this name.
func (s said) value(key string) string {
	_, rest, _ := strings.Cut(s.text, `"`+key+`":"`)
	value, _, _ := strings.Cut(rest, `"`)
	return value
}
