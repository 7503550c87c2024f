package runtimes_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"pdp/internal/agent/runtimes"
	"pdp/internal/testing/pdptest"
)

func serve(t *testing.T, handler http.HandlerFunc) (url string) {
	peer := httptest.NewServer(handler)
	t.Cleanup(peer.Close)
	return peer.URL
}

// impatient is the service, but never waits for an approval.
func impatient(t *testing.T, s *pdptest.Server) (url string) {
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		r.URL.RawQuery = ""
		s.Handler.ServeHTTP(w, r)
	})
}

func says(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func TestEveryFailureDeniesButLetsAStopThrough(t *testing.T) {
	s, _ := start(t)
	closed := httptest.NewServer(says(""))
	shape := regexp.MustCompile(`(eason|message|Llm|context|text)":"(?:[^"\\]|\\.)*"`)
	allows := serve(t, says(`{"decision": "allow"}`))
	failures := map[string]string{
		"down": closed.URL, "a bad token": s.URL, "a bad address": "pdp.example", "a page": serve(t, says("<html>")), "nothing": serve(t, says("")),
		"no verdict": serve(t, says(`{}`)), "another verdict": serve(t, says(`{"decision": "yes"}`)), "AuthZEN's verdict": serve(t, says(`{"decision": true}`)),
		"a bad rewrite": serve(t, says(`{"decision": "allow", "updated_input": "ls"}`)),
		"unavailable":   serve(t, says(`{"decision": "deny", "source": "unavailable", "reason": "pdp could not judge"}`)),
		"a redirect":    serve(t, http.RedirectHandler(allows, http.StatusTemporaryRedirect).ServeHTTP),
		"slow": serve(t, func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		}),
	}
	closed.Close() // Any earlier, and one of the others could be given its port.
	for failure, url := range failures {
		for _, name := range runtimes.Names() {
			hook := hookFor(t, name, url, "wrong")
			if failure == "slow" {
				hook.Timeout = 50 * time.Millisecond
			}
			for _, g := range goldens(t, name) {
				switch g.name {
				case "a deny", "a blocked result":
					if got := g.run(t, hook); shape.ReplaceAllString(got, "") != shape.ReplaceAllString(g.answer, "") ||
						!strings.Contains(got, "pdp could not judge") {
						t.Errorf("%s, %s, %s: %s", name, failure, g.name, got)
					}
				case "a stop is rejected":
					if got := g.run(t, hook); got != "" && got != "{}" {
						t.Errorf("%s, %s, a stop: %s", name, failure, got)
					}
				}
			}
		}
	}
}

func TestAnEventThatNeverEndsIsDenied(t *testing.T) {
	hook := hookFor(t, "gemini", "", "")
	hook.Timeout = 10 * time.Millisecond
	in, open := io.Pipe()
	defer open.Close()
	var out strings.Builder
	if failure, _ := hook.Run(t.Context(), in, &out); failure == nil ||
		!strings.HasPrefix(out.String(), `{"decision":"deny"`) {
		t.Errorf("%v: %s", failure, &out)
	}
}

const deploy = `{"hook_event_name": "PreToolUse", "session_id": "s1", "tool_name": "Bash", "tool_input": {"command": ` +
	`"deploy"}}`

func TestApprovals(t *testing.T) {
	s, token := start(t)
	address := regexp.MustCompile(`/api/v1/approvals/s1/[\w-]+`)

	t.Log("a retry succeeds once an admin has approved, and only one")
	hasty := hookFor(t, "claude", impatient(t, s), token)
	first := address.FindString(run(t, hasty, deploy))
	s.Do("POST "+first+"/decision", `{"decision": "approve"}`).Want(200)
	if got := run(t, hasty, deploy); !strings.Contains(got, `"allow"`) {
		t.Errorf("the retry got %s", got)
	}
	second := address.FindString(run(t, hasty, deploy))
	if second == "" || second == first {
		t.Fatalf("the next call waits for %q", second)
	}
	s.Do("POST "+second+"/decision", `{"decision": "reject", "reason": "Not today."}`).Want(200)
	retry := strings.Replace(deploy, `"tool_name"`, `"tool_use_id": "new", "tool_name"`, 1)
	if got := run(t, hasty, retry); !strings.Contains(got, `"deny"`) || !strings.Contains(got, "Not today.") {
		t.Fatalf("the retry of a rejected call got %s", got)
	}

	t.Log("a hook that waits hears of the decision")
	for decision, want := range map[string]string{"approve": `"allow"`,
		"reject": `"deny","permissionDecisionReason":"Rejected by`} {
		answered := make(chan string)
		call := strings.Replace(deploy, `"tool_name"`, `"cwd": "/`+decision+`", "tool_name"`, 1)
		go func() { answered <- run(t, hookFor(t, "claude", s.URL, token), call) }()
		var id []string
		pdptest.Eventually(t, "it is pending", func() bool {
			id = regexp.MustCompile(`"id":"([^"]+)"`).FindStringSubmatch(s.Do("GET /api/v1/approvals", "").Body)
			return id != nil
		})
		s.Do("POST /api/v1/approvals/s1/"+id[1]+"/decision", `{"decision": "`+decision+`"}`).Want(200)
		if got := <-answered; !strings.Contains(got, want) {
			t.Errorf("after %s: %s", decision, got)
		}
	}

	t.Log("the identity check needs an admin too")
	s.Do("PUT /api/v2/agent/settings/enforcement", `{"accessLevel": "Low"}`).Want(200)
	s.Do("PUT /api/v2/threads/s1/permissions", `{"allow": ["bash(az *)"]}`).Want(200)
	if got := run(t, hasty, strings.Replace(deploy, "deploy", "az vm stop", 1)); !address.MatchString(got) {
		t.Errorf("a cloud write got %s", got)
	}
}

func TestEventsWithNoSessionShareNoThread(t *testing.T) {
	s, token := start(t)
	hook := hookFor(t, "codex", impatient(t, s), token)
	address := regexp.MustCompile(`(/api/v1/approvals/[\w-]+)/[\w-]+`)
	event := strings.NewReplacer(`"session_id": "s1", `, "", "deploy", "make").Replace(deploy)
	first := address.FindStringSubmatch(run(t, hook, event))
	other := address.FindStringSubmatch(run(t, hook, strings.Replace(event, "make", "make all", 1)))
	if first == nil || other == nil || first[1] == other[1] {
		t.Fatalf("the calls wait at %q and %q", first, other)
	}
	s.Do("POST "+first[0]+"/decision", `{"decision": "approve", "rememberFor": "1h"}`).Want(200, "not remembered")
	if retry, next := run(t, hook, event), run(t, hook, event); retry != "" || !address.MatchString(next) {
		t.Errorf("the retry got %q, and the next call %q", retry, next)
	}
}

func TestClaudeCodesHookLeavesCursorToItsOwn(t *testing.T) {
	s, token := start(t)
	hook, home := hookFor(t, "claude", s.URL, token), t.TempDir()
	env := hook.Env
	hook.Env = func(name string) (string, bool) {
		if name == "HOME" {
			return home, true
		}
		return env(name)
	}
	const event = `{"cursor_version": "3", "hook_event_name": "preToolUse", "tool_name": "Shell", "tool_input": ` +
		`{"command": "rm a"}}`
	if err := os.Mkdir(filepath.Join(home, ".cursor"), 0o700); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]string{"other": `{"permission":"deny"`,
		"pdp hook cursor --event preToolUse": "{}"} {
		settings := `{"hooks": {"preToolUse": [{"command": "` + command + `"}]}}`
		if err := os.WriteFile(filepath.Join(home, ".cursor", "hooks.json"), []byte(settings), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := run(t, hook, event); !strings.HasPrefix(got, want) {
			t.Errorf("beside %s: %s", command, got)
		}
	}
	s.Drained()
	s.Do("GET /api/v2/audit?event=ToolDecision", "").Want(200, `"home":"`+home+`"`)
}

func TestAResponseTooLongToJudgeIsRejected(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusRequestEntityTooLarge) })
	if got := run(t, hookFor(t, "codex", url, "any"), `{"hook_event_name": "Stop"}`); !strings.Contains(got,
		`"block"`) {
		t.Errorf("got %q", got)
	}
}

func TestRejectionsAreCountedSoThatTheyEnd(t *testing.T) {
	s, token := start(t)
	hook := hookFor(t, "codex", s.URL, token)
	for script, want := range map[string]int{"exit 2": 3, "echo Again. >&2; exit 2": 25} {
		putScript(t, s, "Stop", script)
		rejected := 0
		for active := "false"; rejected < 99 && run(t, hook,
			`{"hook_event_name": "Stop", "session_id": "s1", "stop_hook_active": `+active+`}`) != ""; active = "true" {
			rejected++
		}
		if rejected != want {
			t.Errorf("the response was rejected %d times", rejected)
		}
	}
}
