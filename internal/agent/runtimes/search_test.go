package runtimes_test

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"pdp/internal/server"
	"pdp/internal/testing/pdptest"
)

const (
	foundLines = `./.env:KEY=sesame\n./a.go:KEY is kept\n`
	grepInput  = `{"command": "grep -r KEY ."}`
)

// A searchResult is a runtime's event after a search, with %s for the lines, and where its answer replaces the result.
type searchResult struct{ runtime, event, replacement string }

func searchResults() []searchResult {
	const bash = `"cwd": "/repo", "tool_name": "Bash", "tool_input": ` + grepInput
	return []searchResult{
		{"claude", `{"hook_event_name": "PostToolUse", ` + bash + `, "tool_response": {"stdout": "%s", "stderr": ""}}`,
			`"updatedToolOutput":{"stdout":"`},
		{"claude", `{"hook_event_name": "PostToolUse", "cwd": "/repo", "tool_name": "Grep", "tool_input": ` +
			`{"pattern": "KEY"}, "tool_response": {"mode": "content", "content": "%s", "numLines": 2}}`,
			`"updatedToolOutput":{"mode":"content","content":"`},
		{"codex", `{"hook_event_name": "PostToolUse", ` + bash + `, "tool_response": "%s"}`, `{"decision":"block"`},
		{"gemini", `{"hook_event_name": "AfterTool", "cwd": "/repo", "tool_name": "run_shell_command", "tool_input": ` +
			grepInput + `, "tool_response": {"llmContent": "Output: %sExit Code: 2"}}`, `{"decision":"block"`},
		{"copilot", `{"cwd": "/repo", "toolName": "bash", "toolArgs": ` + grepInput +
			`, "toolResult": {"resultType": "success", "textResultForLlm": "%s"}}`, `{"modifiedResult":`},
	}
}

func startProtecting(t *testing.T) (s *pdptest.Server, token string) {
	s = pdptest.Start(t, func(c *server.Config) { c.KeepResults = true })
	s.Do("PUT /api/v2/agent/settings/global",
		`{"allow": ["reads(./*)"], "deny": ["reads(.env)", "reads(./secrets/*)"]}`).Want(200)
	return s, s.Do("POST /api/v2/tokens", `{"name": "hook", "role": "runtime"}`).Field("token")
}

func TestASearchReachesTheModelWithoutItsProtectedLines(t *testing.T) {
	s, token := startProtecting(t)
	check := func() {
		for _, c := range searchResults() {
			got := run(t, hookFor(t, c.runtime, s.URL, token), fmt.Sprintf(c.event, foundLines))
			if strings.Contains(got, "sesame") || !strings.Contains(got, "pdp took 1 of") ||
				!strings.Contains(got, c.replacement) || !strings.Contains(got, `./a.go:KEY is kept\n`) {
				t.Errorf("%s: %s", c.runtime, got)
			}
		}
		s.Drained()
		if log := s.Do("GET /api/v2/audit", "").Want(200, "KEY is kept").Body; strings.Contains(log, "sesame") {
			t.Errorf("the audit log has a protected line: %s", log)
		}
	}
	check()
	t.Log("a hook is not given them either")
	putScript(t, s, "PostToolUse", `grep -o sesame >&2 && exit 2; exit 0`)
	check()
}

func TestAResultThatCannotBeCheckedIsWithheld(t *testing.T) {
	s, token := startProtecting(t)
	closed := httptest.NewServer(says(""))
	closed.Close()
	tooLarge := foundLines + strings.Repeat("a", 17<<20)
	for url, lines := range map[string]string{closed.URL: foundLines, s.URL: tooLarge} {
		for _, c := range searchResults() {
			got := run(t, hookFor(t, c.runtime, url, token), fmt.Sprintf(c.event, lines))
			if strings.Contains(got, "KEY") || !strings.Contains(got, c.replacement) ||
				!strings.Contains(got, "pdp could not judge") {
				t.Errorf("%s: %.300s", c.runtime, got)
			}
		}
	}
}

func TestASearchWhoseResultCannotBeReplacedIsAnOrdinaryWalk(t *testing.T) {
	s, token := startProtecting(t)
	const background = `{"command": "grep -r KEY .", "is_background": true}`
	for _, c := range []struct {
		runtime, event, tool, input string
		denied                      bool
	}{
		{"claude", "PreToolUse", "Grep", `{"pattern": "KEY"}`, false},
		{"claude", "PreToolUse", "Bash", grepInput, true},
		{"claude", "PreToolUse", "Bash", `{"command": "grep -r KEY src"}`, false},
		{"codex", "PreToolUse", "Bash", grepInput, true},
		{"gemini", "BeforeTool", "run_shell_command", grepInput, false},
		{"gemini", "BeforeTool", "run_shell_command", background, true},
		{"copilot", "preToolUse", "grep", `{"pattern": "KEY"}`, false},
		{"copilot", "preToolUse", "bash", grepInput, true},
		{"cursor", "preToolUse", "Grep", `{"pattern": "KEY"}`, true},
		{"cursor", "preToolUse", "Shell", grepInput, true},
		{"cursor", "preToolUse", "Grep", `{"pattern": "KEY", "path": "src"}`, false},
	} {
		event := fmt.Sprintf(`{"hook_event_name": %q, "cwd": "/repo", "tool_name": %q, "tool_input": %s}`,
			c.event, c.tool, c.input)
		got := run(t, hookFor(t, c.runtime, s.URL, token), event)
		if strings.Contains(got, `"deny"`) != c.denied || strings.Contains(got, "cannot be filtered") != c.denied {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestAnAgentIsToldOfLinesThatCannotBeTakenOut(t *testing.T) {
	s, token := startProtecting(t)
	for runtime, fields := range map[string]string{
		"claude":  `"hook_event_name": "PostToolUseFailure", "error": "Exit code 2\n` + foundLines + `"`,
		"copilot": `"hook_event_name": "postToolUseFailure", "error": "` + foundLines + `"`,
		"cursor":  `"hook_event_name": "postToolUse", "tool_output": "` + foundLines + `"`,
	} {
		event := `{"cwd": "/repo", "tool_name": "Bash", "tool_input": ` + grepInput + `, ` + fields + `}`
		got := run(t, hookFor(t, runtime, s.URL, token), event)
		if !strings.Contains(got, "cannot take out here") || strings.Contains(got, "KEY") {
			t.Errorf("%s: %s", runtime, got)
		}
	}
	for _, record := range s.Records("event=AgentToolExecution") {
		if !record.FixedResult || record.Decision != "deny" {
			t.Errorf("the record does not show it: %+v", record)
		}
	}
}
