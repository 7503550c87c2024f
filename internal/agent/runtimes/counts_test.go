package runtimes_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestCursorsTwoEventsForAShellCallCountOnce(t *testing.T) {
	s, token := start(t)
	s.Do("PUT /api/v2/agent/settings/global",
		`{"allow": ["bash"], "deny": [{"pattern": "bash(restart *)", "after": {"calls": 2}}]}`).Want(200)
	early, late := hookFor(t, "cursor", s.URL, token), hookFor(t, "cursor", s.URL, token)
	early.AskLater = true
	for call, isDenied := range []bool{false, false, true} {
		first := run(t, early, `{"conversation_id": "s1", "hook_event_name": "preToolUse", "tool_name": "Shell",
			"tool_input": {"command": "restart a"}}`)
		second := run(t, late, `{"conversation_id": "s1", "hook_event_name": "beforeShellExecution", "command": "restart a"}`)
		if strings.Contains(first, `"deny"`) != isDenied || strings.Contains(second, `"deny"`) != isDenied {
			t.Errorf("call %d got %s, and then %s", call+1, first, second)
		}
	}
}

func TestAnAskInTheRuntimesOwnPromptCountsOnceItHasRun(t *testing.T) {
	s, token := start(t)
	s.Do("PUT /api/v2/agent/settings/global", `{"ask": ["bash(restart *)"],
		"deny": [{"pattern": "bash(restart *)", "after": {"calls": 2}}]}`).Want(200)
	hook := hookFor(t, "claude", s.URL, token)
	for _, step := range []struct{ event, id, want string }{
		{"PreToolUse", "declined", `"ask"`},
		{"PreToolUse", "runs", `"ask"`}, {"PostToolUse", "runs", ""},
		{"PreToolUse", "fails", `"ask"`}, {"PostToolUseFailure", "fails", ""},
		{"PreToolUse", "one too many", "this thread had 2 of"},
	} {
		got := run(t, hook, fmt.Sprintf(`{"hook_event_name": %q, "session_id": "s1", "tool_use_id": %q,
			"tool_name": "Bash", "tool_input": {"command": "restart a"}}`, step.event, step.id))
		if !strings.Contains(got, step.want) || (got == "") != (step.want == "") {
			t.Errorf("%s of %q got %s", step.event, step.id, got)
		}
	}
}

func TestACallThatWaitsForAnAdminCountsOnce(t *testing.T) {
	s, token := start(t)
	s.Do("PUT /api/v2/agent/settings/global", `{"confirm": ["bash(deploy *)"],
		"deny": [{"pattern": "bash(deploy *)", "after": {"calls": 5}}]}`).Want(200)
	hook := hookFor(t, "claude", impatient(t, s), token)
	_, id, _ := strings.Cut(run(t, hook, deploy), "/api/v1/approvals/s1/")
	id, _, _ = strings.Cut(id, ")")
	s.Do("GET /api/v2/counts", "").Want(200, `"value":[]`)
	s.Do("POST /api/v1/approvals/s1/"+id+"/decision", `{"decision": "approve"}`).Want(200)
	if got := run(t, hook, deploy); !strings.Contains(got, `"allow"`) {
		t.Fatalf("the retry got %s", got)
	}
	run(t, hook, strings.Replace(deploy, "PreToolUse", "PostToolUse", 1))
	s.Do("GET /api/v2/counts", "").Want(200, `"calls":1,`)
}
