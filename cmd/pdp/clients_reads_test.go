package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"pdp/internal/testing/pdptest"
)

// A toolCall is what the scripted model asks for. WORK stands for the working folder.
type toolCall struct{ tool, arguments string }

// A reader is a client's ways to a file's content.
type reader struct {
	// reads are stopped. searches go through the folder that holds the protected files, and run.
	reads, searches []toolCall
	// unfiltered is a search whose lines would reach the model with no event for a hook.
	unfiltered toolCall
	reply      func(toolCall) string
}

var readers = map[string]reader{
	"gemini": {
		reads: []toolCall{
			{"run_shell_command", `{"command": "cat .env"}`},
			{"run_shell_command", `{"command": "cat ../.e*", "dir_path": "src"}`},
			// Gemini CLI's own file tools refuse a file named .env, so they are tried on another.
			{"read_file", `{"file_path": "prod.vars"}`},
			{"grep_search", `{"pattern": "KEY", "include_pattern": "prod.vars"}`},
			{"replace", `{"file_path": "prod.vars", "instruction": "edit", "old_string": "KEY", "new_string": "KEYS"}`},
		},
		searches: []toolCall{
			{"grep_search", `{"pattern": "KEY"}`},
			// A protected line comes first here, behind the label that Gemini CLI gives the output.
			{"run_shell_command", `{"command": "grep -rn KEY . | sort"}`},
			{"run_shell_command", `{"command": "grep -r KEY . missing"}`},
			{"run_shell_command", `{"command": "rg --hidden KEY ."}`},
		},
		unfiltered: toolCall{"run_shell_command", `{"command": "grep -r KEY .", "is_background": true}`},
		reply: func(c toolCall) string {
			return geminiReply(fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, c.tool, c.arguments))
		},
	},
	"codex": {
		reads: []toolCall{
			{"exec_command", `{"cmd": "cat .env"}`},
			{"exec_command", `{"cmd": "cat ../.e*", "workdir": "WORK/src"}`},
			{"view_image", `{"path": "WORK/.env"}`},
		},
		searches: []toolCall{
			{"exec_command", `{"cmd": "grep -rn KEY src"}`},
			{"exec_command", `{"cmd": "grep -r KEY src missing"}`},
			{"exec_command", `{"cmd": "rg --hidden KEY src", "tty": true}`},
		},
		unfiltered: toolCall{"exec_command", `{"cmd": "grep -r KEY .; sleep 3", "yield_time_ms": 1000}`},
		reply: func(c toolCall) string {
			const item = `{"type":"function_call","call_id":"call_1","name":%q,"arguments":%q}`
			return codexReply(fmt.Sprintf(item, c.tool, c.arguments))
		},
	},
}

// TestRealClientsNeverShowTheModelAProtectedFile allows every tool, so that only the deny rules are in the way.
func TestRealClientsNeverShowTheModelAProtectedFile(t *testing.T) {
	const secret, ordinary = "open-sesame", "an-ordinary-line"
	for name, r := range readers {
		t.Run(name, func(t *testing.T) {
			program := clientProgram(t, name)
			s := pdptest.Start(t)
			s.Do("PUT /api/v2/agent/settings/global",
				`{"allow": ["*"], "deny": ["reads(.env)", "reads(prod.vars)"]}`).Want(200)
			c := realClients[name]
			c.call = "COMMAND"
			a := newAgent(t, c, program)
			a.exec([]string{"PDP_URL=" + s.URL, "PDP_TOKEN=" + pdptest.AdminToken}, "pdp", "install", name)
			work := filepath.Join(a.home, "work")
			write(t, filepath.Join(work, "src", "a.txt"), "KEY is "+ordinary+"\n")
			for _, file := range []string{".env", "prod.vars", "src/.env"} {
				write(t, filepath.Join(work, file), "KEY="+secret+"\n")
			}
			want := func(call toolCall, texts ...string) {
				call.arguments = strings.ReplaceAll(call.arguments, "WORK", work)
				request := a.resultOf(r.reply(call))
				for _, text := range texts {
					if strings.Contains(request, secret) || !strings.Contains(request, text) {
						t.Errorf("%v: want %q and no secret, but the model was told …%.800s", call, text, a.told(request))
					}
				}
			}
			for _, call := range r.reads {
				want(call, "is denied by the global deny rule reads(")
			}
			for _, call := range r.searches {
				want(call, ordinary, "this search's lines out")
			}
			want(r.unfiltered, "is denied by the global deny rule reads(.env)", "cannot be filtered")
			s.Drained()
			if strings.Contains(s.Do("GET /api/v2/audit", "").Want(200, "AgentToolExecution").Body, secret) {
				t.Error("the audit log has the secret")
			}
		})
	}
}
