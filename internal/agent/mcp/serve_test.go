package mcp_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

// A visitor is a client of pdp mcp serve. Its methods return changed copies.
type visitor struct {
	t      *testing.T
	url    string
	header http.Header
	// stop ends the proxy.
	stop func()
}

func (r *rig) serve(flags ...string) visitor {
	command := r.laxServer()
	return r.serveEntry(map[string]any{"command": command[0], "args": command[1:]}, flags...)
}

func (r *rig) serveEntry(entry map[string]any, flags ...string) visitor {
	list, _ := json.Marshal(map[string]any{"mcpServers": map[string]any{"lax": entry}})
	path := filepath.Join(r.t.TempDir(), "servers.json")
	need.NoError(r.t, os.WriteFile(path, list, 0o600))
	proxy := r.pdp(append([]string{"serve", "--config", path, "--listen", "127.0.0.1:0"}, flags...)...)
	stderr, _ := proxy.StderrPipe()
	need.NoError(r.t, proxy.Start())
	stop := sync.OnceFunc(func() {
		_ = proxy.Process.Signal(syscall.SIGTERM)
		need.NoError(r.t, proxy.Wait())
	})
	r.t.Cleanup(stop)
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, stderr) }()
	address, listens := strings.CutPrefix(strings.TrimSpace(line), "pdp: serving MCP on ")
	if !listens {
		r.t.Fatal(line)
	}
	return visitor{r.t, "http://" + address + "/lax", http.Header{"Content-Type": {"application/json"}}, stop}.as(r.token)
}

func (v visitor) with(name, value string) visitor {
	v.header = v.header.Clone()
	if v.header.Set(name, value); value == "" {
		v.header.Del(name)
	}
	return v
}

func (v visitor) as(token string) visitor { return v.with("Authorization", "Bearer "+token) }

func (v visitor) calling(tool string) visitor {
	return v.with("Mcp-Protocol-Version", "2026-07-28").with("Mcp-Method", "tools/call").with("Mcp-Name", tool)
}

// do returns the status, the session and the body as one text.
func (v visitor) do(method, body string) said {
	request, _ := http.NewRequest(method, v.url, strings.NewReader(body))
	request.Header, request.Host = v.header, v.header.Get("Host")
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return said{v.t, err.Error()}
	}
	defer reply.Body.Close()
	text, _ := io.ReadAll(reply.Body)
	return said{v.t, fmt.Sprintf(`status %d "session":%q %s`, reply.StatusCode, reply.Header.Get("Mcp-Session-Id"), text)}
}

func (v visitor) post(body string) said { return v.do(http.MethodPost, body) }

func (v visitor) connect() visitor {
	v = v.with("Mcp-Session-Id", v.post(initialize("{}")).has("status 200").value("session"))
	v.post(initialized).has("status 202")
	return v
}

func TestOnlyAKnownCallerGetsAServer(t *testing.T) {
	r := start(t, allowAll)
	v := r.serve("--allow-origin", "https://chat.example.com")
	reader := r.Do("POST /api/v2/tokens", `{"name": "reader", "role": "reader"}`).Field("token")
	v.with("Authorization", "").post(initialize("{}")).has("status 401")
	v.as("").post(initialize("{}")).has("status 401")
	v.as("wrong").post(initialize("{}")).has("status 401")
	v.as(reader).post(initialize("{}")).has("status 403")
	v.with("Origin", "https://other.example").post(initialize("{}")).has("status 403")
	v.with("Origin", "http://other.example").with("Host", "other.example").post(initialize("{}")).has("status 403")
	v.post("["+initialize("{}")+"]").has("status 400", "batch")
	said{t, r.record("pids")}.lacks("\n")
	v.with("Origin", "https://chat.example.com").post(initialize("{}")).has("status 200")

	local := r.serve("--trust-local").with("Authorization", "")
	local.with("Host", "other.example").post(initialize("{}")).has("status 403")
	local.connect().post(callOf(1, "echo", "{}")).has("status 200").lacks("isError")
	if said, _ := r.pdp("serve", "--trust-local", "--listen", ":0", "--config", "none").CombinedOutput(); !strings.Contains(string(said), "loopback") {
		t.Errorf("--trust-local on every address gives %s", said)
	}

	r.Stop()
	v.post(callOf(1, "write", "{}")).has("status 503", "could not judge")
	r.wantRan("echo {}")
}

func TestASessionIsItsCallersOwnThreadAndProcess(t *testing.T) {
	r := start(t, `{"allow": ["*"], "deny": [{"pattern": "lax/echo", "after": {"calls": 1}}]}`)
	v := r.serve("--max-sessions", "2")
	first, second := v.connect(), v.connect()
	first.post(callOf(1, "echo", "{}")).lacks("isError")
	first.post(callOf(2, "echo", "{}")).has("isError")
	second.post(callOf(1, "echo", "{}")).lacks("isError")
	// Another token with the same name is another caller.
	other := r.issue("agent")
	first.as(other).post(request(3, "ping", "")).has("status 404")
	v.as(other).connect()
	first.post(request(3, "ping", "")).has("status 200")

	third := v.connect()
	second.post(request(2, "ping", "")).has("status 404")
	first.do(http.MethodDelete, "").has("status 204")
	first.post(request(4, "ping", "")).has("status 404")
	third.post(callOf(1, "die", "{}")).has("the server ended with status 7")
	third.post(request(2, "ping", "")).has("status 404")
	v.connect().post(callOf(1, "spawn", "{}"))
	v.stop()
	r.wantNoProcess()
}

// open returns the lines of a reply that has begun.
func (v visitor) open(method, body string) *bufio.Scanner {
	request, _ := http.NewRequestWithContext(v.t.Context(), method, v.url, strings.NewReader(body))
	request.Header = v.header
	reply, err := (&http.Client{Timeout: time.Minute}).Do(request)
	need.NoError(v.t, err)
	v.t.Cleanup(func() { _ = reply.Body.Close() })
	return bufio.NewScanner(reply.Body)
}

// until returns the lines up to the first that holds the text.
func (v visitor) until(lines *bufio.Scanner, text string) said {
	v.t.Helper()
	var all strings.Builder
	for lines.Scan() {
		if fmt.Fprintln(&all, lines.Text()); strings.Contains(lines.Text(), text) {
			break
		}
	}
	return said{v.t, all.String()}.has(text)
}

func TestAListeningClientMissesNothingOfABurst(t *testing.T) {
	v := start(t, allowAll).serve()
	v.connect().post(callOf(1, "burst", "{}")).has("sent")
	v = v.connect()
	stream := v.open(http.MethodGet, "")
	go v.post(callOf(1, "burst", "{}"))
	if got := strings.Count(v.until(stream, "list_changed").text, "resources/updated"); got != 3000 {
		t.Errorf("%d of 3000 notifications came", got)
	}
}

// Going on without the file would drop its run mode, and so let writes through.
func TestTheProxyDoesNotStartOnSettingsThatItCannotRead(t *testing.T) {
	r := start(t, allowAll)
	settings := filepath.Join(r.folder, "config.json")
	need.NoError(t, os.WriteFile(settings, []byte(`{"runMode": "ReadOnly"`), 0o600))
	proxy := r.pdp("serve", "--config", "none")
	proxy.Env = append(proxy.Env, "PDP_CONFIG="+settings)
	output, _ := proxy.CombinedOutput()
	said{t, string(output)}.has(settings + " must be a JSON object")
}

func TestAnIdleSessionEnds(t *testing.T) {
	r := start(t, allowAll)
	r.serve("--idle-timeout", "1s").post(initialize("{}"))
	r.wantNoProcess()
}

func TestACallersStatelessRequestsAreOneThreadOnEveryProxy(t *testing.T) {
	r := start(t, `{"allow": ["*"], "deny": [{"pattern": "lax/echo", "after": {"calls": 1}}]}`)
	one, another := r.serve().calling("echo"), r.serve().calling("echo")
	one.post(callOf(1, "drop", "{}", stateless)).has("status 400", "-32020")
	one.post(callOf(1, "echo", "{}", stateless)).lacks("isError")
	another.post(callOf(1, "echo", "{}", stateless)).has("isError")
	another.as(r.issue("other")).post(callOf(1, "echo", "{}", stateless)).lacks("isError")
	r.wantRan("echo {}", "echo {}")
}

func TestStatelessClientsWithTheSameIDsGetTheirOwnAnswers(t *testing.T) {
	v := start(t, allowAll).serve().calling("slow")
	var clients sync.WaitGroup
	for n := range 20 {
		clients.Go(func() {
			got := v.post(callOf(1, "slow", fmt.Sprintf(`{"n":%d}`, n), strings.Replace(stateless, "{", `{"progressToken":1,`, 1)))
			if got.has(`"id":1,`, fmt.Sprintf(`{\"n\":%d}`, n)); strings.Count(got.text, `"progressToken":1`) != 1 {
				t.Errorf("client %d got %s", n, got.text)
			}
		})
	}
	clients.Wait()
}

// realServer is the SDK's, with one tool whose region is repeated in a header. headers has all that it was sent.
func realServer(t *testing.T, isStateless bool) (url string, headers func() string) {
	server := mcp.NewServer(&mcp.Implementation{Name: "real", Version: "1"}, nil)
	schema := json.RawMessage(`{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`)
	server.AddTool(&mcp.Tool{Name: "where", InputSchema: schema}, func(_ context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: call.Session.ID() + string(call.Params.Arguments)}}}, nil
	})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: isStateless})
	var mu sync.Mutex
	var seen strings.Builder
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		fmt.Fprintln(&seen, r.Method, r.Header)
		mu.Unlock()
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(listener.Close)
	return listener.URL, func() string {
		mu.Lock()
		defer mu.Unlock()
		return seen.String()
	}
}

func (v visitor) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	maps.Copy(r.Header, v.header)
	return http.DefaultTransport.RoundTrip(r)
}

func callWhere(t *testing.T, transport mcp.Transport, meanwhile func()) string {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	if err == nil {
		defer session.Close()
		_, err = session.ListTools(t.Context(), nil)
	}
	if meanwhile(); err != nil {
		return err.Error()
	}
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "where", Arguments: map[string]string{"region": "us"}})
	if err != nil {
		return err.Error()
	}
	return result.Content[0].(*mcp.TextContent).Text
}

func TestTheSDKsClientReachesItsServerInBothRevisions(t *testing.T) {
	r := start(t, allowAll)
	r.Do("PUT /api/v2/tools/mcp__lax__where", `{"lockedParameters": {"region": "zürich"}}`).Want(200)
	for _, isStateless := range []bool{false, true} {
		url, headers := realServer(t, isStateless)
		v := r.serveEntry(map[string]any{"url": url, "headers": map[string]string{"X-Key": "of the server"}})
		for _, transport := range []mcp.Transport{
			&mcp.StreamableClientTransport{Endpoint: v.url, HTTPClient: &http.Client{Transport: v}},
			&mcp.CommandTransport{Command: r.pdp("run", "lax", "--url", url, "--header", "X-Key: of the server")},
		} {
			said{t, callWhere(t, transport, func() {})}.has(`{"region":"zürich"}`)
		}
		sent := said{t, headers()}.has("of the server").lacks(r.token).lacks("Authorization")
		if isStateless {
			sent.has("Mcp-Param-Region:[=?base64?esO8cmljaA==?=]")
		} else {
			pdptest.Eventually(t, "both sessions are ended", func() bool { return strings.Count(headers(), "DELETE") == 2 })
		}
	}
}

func TestTwoHundredClientsAtOnceHaveASessionEach(t *testing.T) {
	const count = 200
	r := start(t, allowAll)
	url, _ := realServer(t, false)
	v := r.serveEntry(map[string]any{"url": url})
	var connected, done sync.WaitGroup
	connected.Add(count)
	answers := make([]string, count)
	for n := range count {
		done.Go(func() {
			transport := &mcp.StreamableClientTransport{Endpoint: v.url, HTTPClient: &http.Client{Transport: v}}
			answers[n] = callWhere(t, transport, func() {
				connected.Done()
				connected.Wait()
			})
		})
	}
	done.Wait()
	sessions := map[string]bool{}
	for _, answer := range answers {
		sessions[said{t, answer}.has(`{"region":"us"}`).text] = true
	}
	if len(sessions) != count {
		t.Errorf("the server saw %d sessions", len(sessions))
	}
}
