package runtimes_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v3"

	"pdp/internal/config/presets"
	"pdp/internal/testing/need"
)

func bashEvent(mode, command string) string {
	return fmt.Sprintf(`{"hook_event_name": "PreToolUse", "session_id": "s1", "cwd": "/repo", "permission_mode": %q,
		"tool_name": "Bash", "tool_input": {"command": %q}}`, mode, command)
}

func TestConditionsSeeWhereTheHookRuns(t *testing.T) {
	s, token := start(t)
	s.Do("PUT /api/v2/agent/settings/global", `{"allow": ["bash(kubectl *)"], "deny": [{"pattern": "bash(kubectl delete *)",
		"when": "has(context.kubeContext) && context.kubeContext == 'prod'"}]}`).Want(200)
	hook, config := hookFor(t, "claude", s.URL, token), filepath.Join(t.TempDir(), "config")
	env := hook.Env
	hook.Env = func(name string) (string, bool) {
		if name == "KUBECONFIG" {
			return config, true
		}
		return env(name)
	}
	for _, c := range []struct{ file, command, want string }{
		{"current-context: prod", "kubectl delete pod a", `"deny"`},
		{"current-context: staging", "kubectl delete pod a", `"allow"`},
		{"", "kubectl delete pod a", `"allow"`},
		{"current-context: [prod", "kubectl delete pod a", "context.kubeContext is not known"},
		{"current-context: [prod", "kubectl delete pod a --context staging", `"allow"`},
		{"current-context: [prod", "kubectl config use-context staging && kubectl delete pod a", "is not known"},
	} {
		need.NoError(t, os.WriteFile(config, []byte(c.file), 0o600))
		if got := run(t, hook, bashEvent("default", c.command)); !strings.Contains(got, c.want) {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

// answerer says who is to settle a call.
func answerer(answer string) string {
	switch {
	case strings.Contains(answer, `"permissionDecision":"ask"`):
		return "user"
	case strings.Contains(answer, "/api/v1/approvals/"):
		return "approver"
	}
	return answer
}

func TestOnlyRulesThatNameSelfAreLeftToTheUser(t *testing.T) {
	s, token := start(t)
	s.Do("PUT /api/v2/agent/settings/enforcement", `{"unresolved": "ask"}`).Want(200)
	s.Do("PUT /api/v2/agent/settings/global", `{"deny": ["bash(push --force *)"],
		"ask": ["bash(make *)", {"pattern": "bash(page *)", "approvers": ["oncall"]}],
		"confirm": [{"pattern": "bash(push *)", "approvers": ["self"]}, "bash(deploy *)",
			{"pattern": "bash(restart *)", "approvers": ["self", "oncall"]}]}`).Want(200)
	url := impatient(t, s)
	for _, c := range []struct{ runtime, mode, command, want string }{
		{"claude", "default", "push", "user"},
		{"claude", "acceptEdits", "make && push", "user"},
		{"claude", "default", "restart", "user"},
		{"claude", "default", "page", "approver"},
		{"claude", "default", "push; page", "approver"},
		{"claude", "default", "push; deploy", "approver"},
		{"claude", "default", "push $(cat flags)", "approver"},
		{"claude", "bypassPermissions", "push", "approver"},
		{"claude", "auto", "push", "approver"},
		{"codex", "default", "push", "approver"},
		{"copilot", "default", "push", "approver"},
		{"cursor", "default", "push", "approver"},
	} {
		if got := answerer(run(t, hookFor(t, c.runtime, url, token), bashEvent(c.mode, c.command))); got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestTheCodingPresetLeavesAPushToTheUser(t *testing.T) {
	s, token := start(t)
	preset, err := presets.Text("coding")
	need.NoError(t, err)
	var lists map[string]any
	need.NoError(t, yaml.Unmarshal(preset, &lists))
	delete(lists, "tests")
	body, err := json.Marshal(lists)
	need.NoError(t, err)
	s.Do("PUT /api/v2/agent/settings/global", string(body)).Want(200)
	hook := hookFor(t, "claude", impatient(t, s), token)
	for command, want := range map[string]string{
		"git push": "user", "git push -u origin fix": "user", "git commit -am Fix && git push origin HEAD": "user",
		"git push https://elsewhere.example/a.git": "approver", "git push && npm publish": "approver",
	} {
		if got := answerer(run(t, hook, bashEvent("default", command))); got != want {
			t.Errorf("%s: %s", command, got)
		}
	}
}
