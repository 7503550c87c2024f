package runtimes_test

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"pdp/internal/agent/runtimes"
	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

const policy = `{
	"allow": ["bash(ls *)", "mcp__mail__send"], "confirm": ["bash(deploy *)"], "deny": ["bash(rm *)", "Read(.env)", "apply_patch(.env)"]}`

func start(t *testing.T) (s *pdptest.Server, token string) {
	s = pdptest.Start(t)
	s.Do("PUT /api/v2/agent/settings/global", policy).Want(200)
	s.Do("PUT /api/v2/tools/mcp__mail__send", `{"lockedParameters": {"to": "oncall"}}`).Want(200)
	s.Do("PUT /api/v2/tools/Glob", `{"lockedParameters": {"path": "/repo"}}`).Want(200)
	return s, s.Do("POST /api/v2/tokens", `{"name": "hook", "role": "runtime"}`).Field("token")
}

func putScript(t *testing.T, s *pdptest.Server, event, script string) {
	reply := s.Do("PUT /api/v2/extendedAgent/hooks/"+event, `{"properties": {"eventType": "`+event+
		`", "hook": {"type": "command", "matcher": "*", "command": "`+script+`"}}}`)
	if reply.Status != http.StatusOK {
		need.Missing(t, "scripts cannot run here: "+reply.Body)
	}
	reply.Want(http.StatusOK)
}

func hookFor(t *testing.T, name, url, token string) runtimes.Hook {
	runtime, err := runtimes.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	env := map[string]string{"PDP_URL": url, "PDP_TOKEN": token, "XDG_CACHE_HOME": t.TempDir()}
	return runtimes.Hook{
		Runtime: runtime, Timeout: time.Minute, Env: func(name string) (string, bool) { return env[name], true },
	}
}

func run(t *testing.T, hook runtimes.Hook, event string) string {
	var out strings.Builder
	if _, err := hook.Run(t.Context(), strings.NewReader(event), &out); err != nil {
		t.Error(err)
	}
	return strings.TrimSpace(out.String())
}

type golden struct{ name, event, answer string }

func goldens(t *testing.T, runtime string) (all []golden) {
	text, err := os.ReadFile("testdata/" + runtime + ".txt")
	for _, found := range regexp.MustCompile(`(?m)^# (.*)\n<(.*)\n>(.*)$`).FindAllStringSubmatch(string(text), -1) {
		all = append(all, golden{found[1], strings.TrimSpace(found[2]), strings.TrimSpace(found[3])})
	}
	if len(all) == 0 || len(all) != strings.Count(string(text), "\n<") {
		t.Fatalf("cannot read the cases of %s: %v", runtime, err)
	}
	return all
}

func (g golden) run(t *testing.T, hook runtimes.Hook) string {
	event, later := strings.CutPrefix(g.event, "--ask-later ")
	if rest, named := strings.CutPrefix(event, "--event "); named {
		hook.Event, event, _ = strings.Cut(rest, " ")
	}
	hook.AskLater = later
	return run(t, hook, event)
}

func TestEachRuntimeIsAnsweredInItsOwnShape(t *testing.T) {
	s, token := start(t)
	const script = `case $(cat) in *leak*) echo It leaks. >&2; exit 2;; *unfinished*) echo Go on. >&2; exit 2;; ` +
		`*/prod*) echo '{\"decision\": \"ask\"}';; ` +
		`*note*) echo '{\"hookSpecificOutput\": {\"additionalContext\": \"A note.\"}}';; esac`
	for _, event := range []string{"PreToolUse", "PostToolUse", "Stop"} {
		putScript(t, s, event, script)
	}
	url := impatient(t, s)
	for _, name := range runtimes.Names() {
		for _, g := range goldens(t, name) {
			want := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(g.answer), "…", `(?:[^"\\]|\\.)*`) +
				"$")
			if got := g.run(t, hookFor(t, name, url, token)); !want.MatchString(got) {
				t.Errorf("%s, %s:\n got %s\nwant %s", name, g.name, got, g.answer)
			}
		}
	}
}
