package servers

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pdp/internal/agent/mcp/upstream"
)

// readText reads a list in a project's .vscode, with two files of variables in the project.
func readText(t *testing.T, text string) (map[string]upstream.Server, error) {
	t.Helper()
	project := t.TempDir()
	for name, content := range map[string]string{
		".vscode/mcp.json": text, "bad.env": "A=1\nhush\n",
		".env": "\ufeff# Keys\r\nexport KEY=\"a $b\"\r\nPORT=1\r\n",
	} {
		path := filepath.Join(project, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Read(filepath.Join(project, ".vscode/mcp.json"),
		upstream.Server{Folder: "/", Env: []string{"TOKEN=hush", "HOME=/home/dev", "GONE=1"}})
}

func TestReadDoesWhatTheClientWould(t *testing.T) {
	all, err := readText(t, `{"mcpServers": {
		"off": {"type": "sse", "url": "http://a/sse", "disabled": true},
		"remote": {"httpUrl": "https://a.example/${PART:-mcp}", "headers": {"A": "Bearer $TOKEN", "B": "pa$TOKEN"},
			"oauth": {"enabled": false}},
		"wrapped": {"command": "C:\\bin\\pdp.exe", "args": ["mcp", "run", "wrapped", "--timeout", "5m", "--", "a", "--url"]}
	}, "servers": {
		"local": {"type": "stdio", "command": "${userHome}/a", "args": ["--port", 80], "envFile": "${workspaceFolder}/.env",
			"env": {"PORT": 2, "GONE": null, "COPY": "${env:TOKEN}"}}
	}}`)
	if err != nil || len(all) != 3 {
		t.Fatal(all, err)
	}
	if s := all["remote"]; s.URL != "https://a.example/mcp" || s.Header.Get("A") != "Bearer hush" ||
		s.Header.Get("B") != "pa$TOKEN" {
		t.Errorf("%+v", s)
	}
	for name, want := range map[string][]string{"wrapped": {"a", "--url"}, "local": {"/home/dev/a", "--port", "80"}} {
		if got := all[name].Command; !slices.Equal(got, want) {
			t.Errorf("%s runs %q", name, got)
		}
	}
	for name, want := range map[string]string{"KEY": "a $b", "PORT": "2", "GONE": "", "COPY": "hush"} {
		if got, _ := all["local"].Variable(name); got != want {
			t.Errorf("%s is %q", name, got)
		}
	}
}

func TestReadNamesTheCauseAndNoSecret(t *testing.T) {
	one := func(entry string) string { return `{"mcpServers": {"a": ` + entry + `}}` }
	for text, why := range map[string]string{
		"":                           "is empty",
		`["hush"]`:                   "not a JSON object",
		`{"servers": ["hush"]}`:      "servers must be an object",
		"{\n\"a\": hush}":            "not valid JSON, at line 2, column 6",
		"{\"hush\": 1,\n\"hush\":2}": "a key twice, on line 2",
		`{"mcpServers": {"a": {"command": "a"}}, "servers": {"a": {"command": "b"}}}`: "two lists",

		one(`{"command": "a", "disabled": true}`):                         "no enabled servers",
		one(`{"command": "a", "disabled": "hush"}`):                       "disabled must be true or false",
		one(`{"url": "hush"}`):                                            "URL must look like",
		one(`{"url": "http://hush/sse"}`):                                 "old SSE",
		one(`{"url": "http://hush", "headers": {"A": "${input:key}"}}`):   "only an editor",
		one(`{"url": "http://hush", "headers": {"A": "${NONE}"}}`):        "NONE is not set",
		one(`{"url": "http://hush/{env:PDP_TOKEN}"}`):                     "pdp's own",
		one(`{"command": "a", "envFile": "bad.env"}`):                     "line 2 of its envFile",
		one(`{"command": "a", "envFile": "none.env"}`):                    "envFile cannot be read",
		one(`{"command": "a", "excludeTools": ["b"]}`):                    "write deny rules",
		one(`{"command": "pdp", "args": ["mcp", "run", "b", "--", "c"]}`): `rules know it as "b"`,
	} {
		_, err := readText(t, text)
		if err == nil || !strings.Contains(err.Error(), why) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: want %q, got %v", text, why, err)
		}
	}
}
