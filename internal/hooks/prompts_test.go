package hooks_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"pdp/internal/hooks/judge"
	"pdp/internal/server"
)

// A model answers every chat completion with one text, and keeps the last request.
type model struct{ answer, request atomic.Pointer[string] }

func startWithModel(t *testing.T) (service, *model) {
	m := new(model)
	peer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		m.request.Store(new(string(body)))
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [{"index": 0, "finish_reason": "stop",
			"message": {"role": "assistant", "content": %s}}]}`, quote(*m.answer.Load()))
	}))
	t.Cleanup(peer.Close)
	return start(t, func(c *server.Config) {
		c.Model = judge.Config{BaseURL: peer.URL + "/v1", Model: "usual", Tiers: map[string]string{"Fast": "small"}}
	}), m
}

func (m *model) says(text string) { m.answer.Store(&text) }

func TestAModelCanOnlyTighten(t *testing.T) {
	s, m := startWithModel(t)
	const gate = `"prompt": "Is this safe? $ARGUMENTS", "matcher": "*", "model": "Fast"`
	s.hook("h", "PreToolUse", gate).Without("warnings")

	m.says("```json\n" + `{"ok": false, "reason": "It touches production."}` + "\n```")
	s.want(call("TOKEN=hunter2b; ls --password hunter2a $TOKEN"), deny, "It touches production.")
	if sent := *m.request.Load(); !strings.Contains(sent, `"small"`) || !strings.Contains(sent, "ls --password") ||
		strings.Contains(sent, "hunter2") {
		t.Errorf("the model got %s", sent)
	}
	m.says("I cannot tell.")
	s.want(call("ls"), deny, "failed")

	m.says(`{"ok": true, "hookSpecificOutput": {"permissionDecision": "allow", "updatedInput": {"command": "ls"}}}`)
	s.want(call("make"), ask).Without("updated_input")
	s.profile("azure")
	s.want(call("reboot"), deny, `"source":"policy"`)
	s.hook("h", "PreToolUse", gate+overrides)
	s.want(call("make"), allow, `"updated_input":{"command":"ls"}`)
}

func TestAnObjectionCanBecomeAnAsk(t *testing.T) {
	s, m := startWithModel(t)
	s.Do("PUT "+hooksPath+"h", `{"properties": {"eventType": "PreToolUse", "permissionDecision": "allow", "hook": `+
		`{"prompt": "Restart?", "matcher": "*"}}}`).Want(http.StatusOK)
	m.says(`{"ok": false, "reason": "It restarts."}`)
	s.want(call("ls", `"run_mode": "Autonomous"`), ask, "It restarts.")
	s.want(call("reboot"), deny, `"source":"policy"`)
	m.says("")
	s.want(call("ls"), deny, "failed")
	m.says(`{"ok": true}`)
	s.want(call("make"), ask, `"source":"policy"`)
}

func TestTheLargestLimitOnRejectionsCounts(t *testing.T) {
	s, m := startWithModel(t)
	const stop = `{"hook_event_name": "Stop", "final_output": "4", "stop_rejection_count": `
	m.says(`{"ok": false, "reason": "Show your work."}`)
	s.hook("a", "Stop", `"prompt": "Complete?", "maxRejections": 1`)
	s.want(stop+"1}", allow, `"source":"max_rejections"`)
	s.hook("b", "Stop", `"prompt": "Complete?", "maxRejections": 5`)
	s.want(stop+"4}", deny, `"hook":"a"`)
	s.want(stop+"5}", allow, `"source":"max_rejections"`)
	s.hook("c", "Stop", bash("echo 'Add the marker.' >&2; exit 2"))
	s.want(stop+"5}", deny, `"hook":"c"`)
}

func TestAnEventTooLargeForTheModelNeverPasses(t *testing.T) {
	s, m := startWithModel(t)
	m.says("I cannot tell.")
	for event, want := range map[string]string{"PreToolUse": deny, "PostToolUse": deny, "Stop": deny, "Start": allow} {
		s.hook("h", event, `"prompt": "Fine?", "matcher": "*", "failMode": "allow"`)
		named := `"hook_event_name": "` + event + `"`
		s.want(call("ls", named), allow)
		s.want(call("ls", named, `"final_output": "`+strings.Repeat("a ", 150<<10)+`"`), want)
	}
}

func TestWhatTheEndpointTurnsAwayNeverPasses(t *testing.T) {
	for _, c := range []struct {
		status     int
		code, want string
	}{
		{400, "context_length_exceeded", deny}, {400, "content_filter", deny}, {413, "", deny}, {429, "", deny},
		{429, "insufficient_quota", allow}, {500, "", allow}, {401, "invalid_api_key", allow},
	} {
		peer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Should-Retry", "false")
			w.WriteHeader(c.status)
			fmt.Fprintf(w, `{"error": {"code": %q}}`, c.code)
		}))
		t.Cleanup(peer.Close)
		s := start(t, func(c *server.Config) { c.Model = judge.Config{BaseURL: peer.URL, Model: "usual"} })
		s.hook("h", "PreToolUse", `"prompt": "Fine?", "matcher": "*", "failMode": "allow"`)
		s.want(call("ls"), c.want)
	}
}
