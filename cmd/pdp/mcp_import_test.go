package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

// An importer runs pdp as an admin of a service of its own.
type importer struct {
	*pdptest.Server
	t *testing.T
}

func (i importer) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(i.t.Context(), "pdp", args...)
	command.Env = append(os.Environ(), "PDP_URL="+i.URL, "PDP_TOKEN="+pdptest.AdminToken, "HOME="+i.t.TempDir())
	return command
}

func (i importer) run(status int, args []string, texts ...string) string {
	i.t.Helper()
	command := i.command(args...)
	output, _ := command.CombinedOutput()
	for _, text := range texts {
		if !strings.Contains(string(output), text) {
			i.t.Errorf("%v: no %q in %s", args, text, output)
		}
	}
	if command.ProcessState.ExitCode() != status {
		i.t.Fatalf("%v: %v: %s", args, command.ProcessState, output)
	}
	return string(output)
}

// proxied connects through the real proxy.
func (i importer) proxied(server ...string) *mcp.ClientSession {
	i.t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		Capabilities: &mcp.ClientCapabilities{
			//nolint:staticcheck // Servers of the earlier revisions still look for roots and sampling.
			RootsV2: &mcp.RootCapabilities{}, Sampling: &mcp.SamplingCapabilities{},
			Elicitation: &mcp.ElicitationCapabilities{},
		},
	})
	transport := &mcp.CommandTransport{Command: i.command(append([]string{"mcp", "run"}, server...)...)}
	session, err := client.Connect(i.t.Context(), transport, nil)
	need.NoError(i.t, err)
	i.t.Cleanup(func() { _ = session.Close() })
	return session
}

func (i importer) offered(server ...string) (names []string) {
	i.t.Helper()
	for tool, err := range i.proxied(server...).Tools(i.t.Context(), nil) {
		need.NoError(i.t, err)
		names = append(names, tool.Name)
	}
	return names
}

func importOf(args ...string) []string { return append([]string{"mcp", "import"}, args...) }

func TestImportPinsWhatTheProxySeesOfRealServers(t *testing.T) {
	i := importer{pdptest.Start(t), t}
	files := []string{"files", "--", clientProgram(t, "mcp-server-filesystem"), t.TempDir()}
	for _, server := range [][]string{files, {"all", "--", clientProgram(t, "mcp-server-everything")}} {
		before := i.offered(server...)
		i.run(0, importOf(server...), "documents changed")
		for _, name := range before {
			i.Do("GET /api/v2/tools/mcp__"+server[0]+"__"+name, "").Want(200, "sha256:", `"readOnly":false`)
		}
		if after := i.offered(server...); len(after) != len(before) || len(after) < 10 {
			t.Errorf("the proxy offered %v, and now offers %v", before, after)
		}
	}
	const entry = "GET /api/v2/tools/mcp__files__"
	i.Do(entry+"read_text_file", "").Want(200, `"effects":{"path":"reads"}`)
	i.Do(entry+"write_file", "").Want(200, `"effects":{"path":"writes"}`)
	i.Do(entry+"move_file", "").Want(200, `"effects":{"destination":"writes","source":"deletes"}`)
	i.Do(entry+"edit_file", "").Want(200).Without("effects")
	i.run(0, importOf(append([]string{"--trust-hints"}, files...)...), "+ readOnly: true")
	i.Do(entry+"read_text_file", "").Want(200, `"readOnly":true`)
	i.Do(entry+"write_file", "").Want(200, `"readOnly":false`)

	folder := filepath.Join(t.TempDir(), "policy")
	i.run(0, []string{"export", folder})
	i.run(0, []string{"diff", folder}, "no changes")
	other := importer{pdptest.Start(t), t}
	other.run(0, []string{"apply", folder})
	other.run(0, importOf(files...), "no changes")
}

func TestImportKeepsTheCommentsOnAnEntry(t *testing.T) {
	i := importer{pdptest.Start(t), t}
	server := mcp.NewServer(&mcp.Implementation{Name: "notes", Version: "1"}, nil)
	server.AddTool(&mcp.Tool{Name: "wipe", InputSchema: jsontext.Value(`{"type": "object"}`)}, nil)
	notes := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	defer notes.Close()
	i.Loosely().Do("PUT /api/v2/tools/mcp__notes__wipe", "enabled: false # Until the backups work.\n").Want(200)
	i.run(0, importOf("notes", "--url", notes.URL), "+ digest")
	i.run(0, importOf("notes", "--url", notes.URL), "no changes")
	i.Do("GET /api/v2/documents", "").Want(200, "enabled: false # Until the backups work.", "digest: sha256:")
}

func TestImportOfAChangedTool(t *testing.T) {
	i := importer{pdptest.Start(t), t}
	server := mcp.NewServer(&mcp.Implementation{Name: "notes", Version: "1"}, &mcp.ServerOptions{PageSize: 1})
	define := func(name, description string) {
		const schema = `{"type": "object", "properties": {"id": {"maximum": 9007199254740993, "title": "<é>"}}}`
		server.AddTool(&mcp.Tool{
			Name: name, Description: description, InputSchema: jsontext.Value(schema),
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
		}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{}, nil
		})
	}
	for _, name := range []string{"a", "b", "c"} {
		define(name, "Finds a note.")
	}
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(web.Close)
	notes := []string{"notes", "--url", web.URL}
	wantOffered := func(want string) {
		t.Helper()
		if got := strings.Join(i.offered(notes...), " "); got != want {
			t.Errorf("the proxy offers %q, want %q", got, want)
		}
	}

	i.run(0, importOf(append(notes, "--dry-run")...), "documents to change: 3")
	i.Do("GET /api/v2/tools/mcp__notes__a", "").Want(404)
	i.Do("PUT /api/v2/tools/mcp__notes__b", `{"readOnly": false, "lockedParameters": {"id": 1}}`).Want(200)
	i.run(0, importOf(append(notes, "--trust-hints")...), "documents changed: 3")
	wantOffered("a b c")

	define("b", "Finds\x1b[2J a note.\nno changes")
	define("d*", "")
	server.RemoveTools("c")
	wantOffered("a d*")
	result, err := i.proxied(notes...).CallTool(t.Context(), &mcp.CallToolParams{Name: "b"})
	if need.NoError(t, err); !strings.Contains(result.Content[0].(*mcp.TextContent).Text, "definition has changed") {
		t.Errorf("the call gave %+v", result.Content[0])
	}
	i.run(0, importOf(notes...), `Finds\u001b[2J a note.\nno changes`, "definition has changed",
		"mcp__notes__c is no longer on the server", "skipped d*", "documents changed: 1")
	wantOffered("a b d*")
	i.Do("GET /api/v2/tools/mcp__notes__b", "").Want(200, `"readOnly":false`, `"lockedParameters":{"id":1}`)
	i.run(0, importOf(append(notes, "--json")...), `"differences": []`)
}

func TestImportFromABrokenServer(t *testing.T) {
	i, sh := importer{pdptest.Start(t), t}, need.Program(t, "sh")
	i.run(2, importOf("a", "--", sh, "-c", "echo starting; exit 3"), "ended with status 3")
	i.run(2, importOf("a", "--timeout", "200ms", "--", sh, "-c", "sleep 60"), "within 200ms")
	closed := httptest.NewServer(nil)
	closed.Close()
	if output := i.run(2, importOf("a", "--url", closed.URL+"?key=hunter22")); strings.Contains(output, "hunter22") {
		t.Errorf("the URL's key is shown: %s", output)
	}
}
