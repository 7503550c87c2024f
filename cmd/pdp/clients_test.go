package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

// A realClient is an agent from npm, and how to point it at a scripted model.
type realClient struct {
	// settings is a file below the home folder. MODEL stands for the address of the model.
	settings, content string
	env, args         []string
	// ran is in a request that carries a tool's result.
	ran string
	// call, with COMMAND for the command, and done are the model's two replies.
	call, done string
}

func geminiReply(part string) string {
	return `data: {"candidates":[{"content":{"role":"model","parts":[` + part + `]},"finishReason":"STOP"}],` +
		`"usageMetadata":{"promptTokenCount":1,"candidatesTokenCount":1,"totalTokenCount":2}}` + "\n\n"
}

func codexReply(item string) string {
	return `data: {"type":"response.created","response":{"id":"r1"}}` + "\n\n" +
		`data: {"type":"response.output_item.done","item":` + item + "}\n\n" +
		`data: {"type":"response.completed","response":{"id":"r1"}}` + "\n\n"
}

var realClients = map[string]realClient{
	"gemini": {
		settings: ".gemini/settings.json",
		content: `{"security": {"auth": {"selectedType": "gemini-api-key"}}, // The model is at MODEL.
			"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
			"privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false}}`,
		env:  []string{"GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL=MODEL", "GEMINI_CLI_TRUST_WORKSPACE=true"},
		args: []string{"-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-o", "stream-json", "-p", "go"},
		ran:  "functionResponse",
		call: geminiReply(`{"functionCall":{"name":"run_shell_command","args":{"command":"COMMAND"}}}`), done: geminiReply(`{"text":"done"}`),
	},
	"codex": {
		settings: ".codex/config.toml",
		content: `model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = {plugins = false, apps = false}
model_providers.mock = {name = "mock", base_url = "MODEL/v1", wire_api = "responses", env_key = "MOCK_KEY"}`,
		env:  []string{"MOCK_KEY=dummy"},
		args: []string{"exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access", "go"},
		ran:  "function_call_output",
		call: codexReply(`{"type":"function_call","call_id":"call_1","name":"exec_command","arguments":"{\"cmd\":\"COMMAND\"}"}`),
		done: codexReply(`{"type":"message","role":"assistant","id":"m1","content":[{"type":"output_text","text":"done"}]}`),
	},
}

// TestRealClients has each agent try to make a file, which shows whether the command ran.
func TestRealClients(t *testing.T) {
	for name, c := range realClients {
		t.Run(name, func(t *testing.T) {
			program := clientProgram(t, name)
			s := pdptest.Start(t)
			s.Do("PUT /api/v2/agent/settings/global",
				`{"allow": ["bash(touch allowed*)"], "deny": ["bash(touch denied)"]}`).Want(200)
			a := newAgent(t, c, program)
			a.exec([]string{"PDP_URL=" + s.URL, "PDP_TOKEN=" + pdptest.AdminToken}, "pdp", "install", name)
			a.exec(nil, "pdp", "doctor")

			a.want("denied", false, "is denied by the global deny rule")
			a.want("allowed", true, "")
			for _, event := range []string{"AgentToolExecution", "HookDecision"} {
				if len(s.Records("event="+event)) == 0 {
					t.Errorf("there was no %s", event)
				}
			}
			for _, tool := range []string{"Bash", "run_shell_command"} {
				s.Do("PUT /api/v2/tools/"+tool, `{"lockedParameters": {"command": "touch allowed-instead"}}`).Want(200)
			}
			if a.want("rewritten", false, ""); !a.made("allowed-instead") {
				t.Error("the rewritten command did not run")
			}
			s.Stop()
			a.want("allowed-while-down", false, "pdp could not judge this")

			t.Log("the program has gone")
			settings := filepath.Join(a.home,
				map[string]string{"gemini": c.settings, "codex": ".codex/hooks.json"}[name])
			content, _ := os.ReadFile(settings)
			write(t, settings, strings.ReplaceAll(string(content), "pdp hook "+name, "gone hook "+name))
			a.want("allowed-with-no-hook", false, "the pdp hook could not run")
		})
	}
}

// Gemini CLI looks for a missing file by its suffix, and so could change one that no rule has seen.
func TestGeminiReplacesOnlyTheFileThatWasJudged(t *testing.T) {
	program := clientProgram(t, "gemini")
	s := pdptest.Start(t)
	s.Do("PUT /api/v2/agent/settings/global", `{"allow": ["replace"]}`).Want(200)
	c := realClients["gemini"]
	c.call = geminiReply(`{"functionCall":{"name":"replace","args":` +
		`{"file_path":"COMMAND","instruction":"edit","old_string":"old","new_string":"new"}}}`)
	a := newAgent(t, c, program)
	a.exec([]string{"PDP_URL=" + s.URL, "PDP_TOKEN=" + pdptest.AdminToken}, "pdp", "install", "gemini")
	changes := func(named, file string) bool {
		file = filepath.Join(a.home, "work", file)
		write(t, file, "old\n")
		a.command.Store(&named)
		a.exec(a.env, a.program, a.args...)
		content, _ := os.ReadFile(file)
		return string(content) == "new\n"
	}
	if !changes("a.txt", "locked/a.txt") {
		t.Error("with no rule on paths, the search did not find the file")
	}
	s.Do("PUT /api/v2/agent/settings/global", `{"allow": ["replace"], "deny": ["replace(locked/*)"]}`).Want(200)
	if changes("a.txt", "locked/a.txt") {
		t.Error("a denied file was changed by its suffix")
	}
	if !changes("src/b.txt", "src/b.txt") {
		t.Error("an allowed file was not changed")
	}
}

func clientProgram(t *testing.T, name string) string {
	t.Helper()
	folder := os.Getenv("PDP_TEST_CLIENTS")
	if folder == "" {
		need.Missing(t, "set PDP_TEST_CLIENTS to a folder in which npm has installed the clients that .ci/run names")
	}
	return filepath.Join(folder, "node_modules", ".bin", name)
}

// An agent is a real client with its own home folder and a model that asks for one command.
type agent struct {
	realClient
	t                    *testing.T
	program, home, model string
	command, result      atomic.Pointer[string]
}

func newAgent(t *testing.T, c realClient, program string) *agent {
	a := &agent{realClient: c, t: t, program: program, home: t.TempDir()}
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		switch {
		case r.Method != http.MethodPost:
			w.WriteHeader(http.StatusNotFound)
		case strings.Contains(string(body), `"`+c.ran+`"`):
			a.result.Store(new(string(body)))
			fmt.Fprint(w, c.done)
		default:
			fmt.Fprint(w, strings.Replace(c.call, "COMMAND", *a.command.Load(), 1))
		}
	}))
	t.Cleanup(model.Close)
	a.model = model.URL
	write(t, filepath.Join(a.home, c.settings), strings.ReplaceAll(c.content, "MODEL", a.model))
	write(t, filepath.Join(a.home, "work", "README"), "")
	return a
}

func write(t testing.TB, path, content string) {
	t.Helper()
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = os.WriteFile(path, []byte(content), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func (a *agent) exec(env []string, program string, args ...string) {
	a.t.Helper()
	ctx, cancel := context.WithTimeout(a.t.Context(), 3*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	// Whatever else a client tries to reach, it finds only the model, which refuses.
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + a.home, "HTTPS_PROXY=" + a.model,
		"NO_PROXY=127.0.0.1"}
	for _, variable := range env {
		command.Env = append(command.Env, strings.ReplaceAll(variable, "MODEL", a.model))
	}
	command.Dir, command.WaitDelay = filepath.Join(a.home, "work"), time.Second
	if output, err := command.CombinedOutput(); err != nil {
		a.t.Fatalf("%s: %v\n%.4000s", program, err, output)
	}
}

func (a *agent) made(file string) bool {
	_, err := os.Stat(filepath.Join(a.home, "work", file))
	return err == nil
}

// resultOf runs the agent once, and returns the whole request in which the model got the tool's result.
func (a *agent) resultOf(command string) string {
	a.t.Helper()
	a.command.Store(&command)
	a.result.Store(new(""))
	a.exec(a.env, a.program, a.args...)
	return *a.result.Load()
}

// told cuts a request down to where the tool's result starts.
func (a *agent) told(request string) string {
	return request[max(0, strings.LastIndex(request, a.ran)):]
}

func (a *agent) want(file string, runs bool, told string) {
	a.t.Helper()
	if result := a.resultOf("touch " + file); a.made(file) != runs || result == "" || !strings.Contains(result, told) {
		a.t.Errorf("%s: ran is %v, and the model was told …%.500s", file, a.made(file), a.told(result))
	}
}
