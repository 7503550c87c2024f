package upgrade

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pdp/internal/audit"
	"pdp/internal/config"
	"pdp/internal/testing/pdptest"
	"pdp/internal/testing/pgtest"
)

var release = flag.String("release", "", "keep what TestWrite writes in testdata, under this name")

// TestWrite runs without -release too, so that it fails as soon as it leaves out a kind of document or record.
func TestWrite(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the hooks that it runs need bash")
	}
	root := t.TempDir()
	if *release != "" {
		root = filepath.Join("testdata", *release)
		// What a release wrote is never replaced.
		must(t, os.Mkdir(root, 0o755))
	}
	t.Run("sqlite", func(t *testing.T) {
		write(t, pdptest.Database{Dir: t.TempDir()}, filepath.Join(root, "sqlite"), nil)
	})
	t.Run("postgres", func(t *testing.T) {
		cluster := pgtest.Private(t)
		write(t, pdptest.Database{URL: cluster.NewDatabase(t), Dir: t.TempDir()}, filepath.Join(root, "postgres"), cluster)
	})
}

func write(t *testing.T, db pdptest.Database, fixture string, cluster *pgtest.Cluster) {
	// A time long past shows at once if opening depends on the real clock.
	began := time.Date(2024, time.March, 1, 12, 0, 0, 0, time.UTC)
	w := writer{Server: startAt(t, db, began)}
	w.documents()
	w.tokens()
	w.approvals(cluster != nil)
	w.grant()
	w.counts()
	w.events()
	last, err := strconv.Atoi(w.Do("GET /readyz", "").Field("revision"))
	must(t, err)
	for revision := range last {
		w.paths = append(w.paths, fmt.Sprint("/api/v2/revisions/", revision+1))
	}
	w.exported = len(export(t, w.Server))
	awaitExported(t, w.Server, w.exported)
	// Without this table the store takes no records, so the next stay in the journal.
	db.Exec(t, `ALTER TABLE audit_chains RENAME TO away`)
	w.events()
	w.Stop()
	db.Exec(t, `ALTER TABLE away RENAME TO audit_chains`)

	must(t, os.CopyFS(fixture, os.DirFS(db.Dir)))
	must(t, os.Remove(filepath.Join(fixture, "journal", "0", "lock")))
	if cluster != nil {
		must(t, os.WriteFile(filepath.Join(fixture, dumpFile), cluster.Dump(db.URL), 0o644))
	}
	if undrained, _ := filepath.Glob(filepath.Join(fixture, "journal", "0", "*.journal")); len(undrained) == 0 {
		t.Fatal("the journal is empty")
	}
	w.describe(t, fixture, began.Add(5*time.Minute))
}

// A writer fills a service, and notes what to look for later.
type writer struct {
	*pdptest.Server
	paths, decisions []string
	calls            []call
	runtime          string
	exported         int
}

func (w *writer) put(path, body string, status int) {
	w.Loosely().Do("PUT /api/v2/"+path, body).Want(status)
	w.paths = append(w.paths, "/api/v2/"+path)
}

func (w *writer) documents() {
	w.put("agent/settings/global", `{"deny": ["bash(reboot *)"]}`, 200)
	w.put("agent/settings/global", `{"allow": ["bash(kubectl get *)"], "ask": ["bash(make *)"], "confirm": ["bash(kubectl apply *)"],
		"deny": ["Deploy", {"pattern": "bash(helm *)", "reason": "Use the pipeline.", "except": ["bash(helm list *)"], "expiresAt": "2024-04-01T00:00:00Z"}]}`, 200)
	w.put("extendedAgent/triage/permissions", `{"allow": ["bash(make test)"], "ttl": "30d"}`, 200)
	w.put("extendedAgent/commented/permissions", "allow:\n  - bash(make docs)  # It changes nothing else.\n", 200)
	w.put("tools/mcp__files__read_file", `{"digest": "sha256:`+strings.Repeat("0", 64)+`", "effects": {"path": "reads"}}`, 200)
	w.paths = append(w.paths, "/api/v2/documents")
	w.put("threads/incident/permissions", `{"allow": ["bash(make logs)"], "ttl": "2h"}`, 200)
	w.put("threads/closed/permissions", `{"allow": ["bash(make clean)"]}`, 200)
	w.Do("DELETE /api/v2/threads/closed/permissions", "").Want(204)
	w.put("tools/Page", `{"requiresApproval": true, "lockedParameters": {"to": ["on-call"]}}`, 200)
	w.put("agent/settings/enforcement", `{"profile": "safe", "unresolved": "deny"}`, 200)
	w.put("agent/settings/locks", `[{"name": "freeze", "level": "ReadOnly",
		"id": "/subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/prod/providers/Microsoft.Authorization/locks/freeze"}]`, 200)
	w.put("extendedAgent/hooks/emergency", `{"eventType": "PreToolUse", "activationMode": "onDemand",
		"hook": {"type": "command", "matcher": "Deploy", "overridePolicy": true, "command": "echo '{\"decision\": \"allow\"}'"}}`, 200)
	w.put("extendedAgent/agents/reviewer", `{"properties": {"hooks": {"Stop": [{"type": "command", "command": "exit 0"}]}}}`, 202)
	w.put("threads/incident/hooks", `{"active": ["emergency"]}`, 200)
}

func shell(command, more string) string {
	return fmt.Sprintf(`{"tool_name": "Bash", "tool_input": {"command": %q}, "thread_id": "incident"%s}`, command, more)
}

func (w *writer) tokens() {
	w.runtime = w.Do("POST /api/v2/tokens", `{"name": "triage", "role": "runtime", "agentName": "triage", "runMode": "Review", "ttl": "30d"}`).Want(201).Field("token")
	revoked := w.Do("POST /api/v2/tokens", `{"name": "leaver", "role": "admin"}`).Want(201)
	w.Do("DELETE /api/v2/tokens/"+revoked.Field("id"), "").Want(204)
	w.paths = append(w.paths, "/api/v2/tokens")
	w.calls = append(w.calls,
		call{revoked.Field("token"), shell("kubectl get pods", ""), 401, `"decision":"deny"`},
		call{w.runtime, shell("helm upgrade web", ""), 200, `"decision":"deny"`},
		call{w.runtime, shell("make deploy", ""), 200, `"decision":"ask"`},
		call{w.runtime, shell("kubectl get pods && make test && make logs", ""), 200, `"decision":"allow"`})
}

func (w *writer) decide(body, want string) pdptest.Reply {
	reply := w.As(w.runtime).Do("POST /decide", body).Want(200, want)
	w.decisions = append(w.decisions, reply.Field("decision_id"))
	return reply
}

func (w *writer) approvals(restored bool) {
	for _, state := range []struct{ name, decision, verdict string }{
		{"pending", "", "ask"}, {"approved", "approve", "allow"}, {"rejected", "reject", "deny"}, {"used", "approve", "deny"},
	} {
		command := "kubectl apply -f " + state.name + ".yaml"
		id := w.decide(shell(command, `, "request_approval": true`), `"decision":"ask"`).Field("approval_id")
		path, present := "/api/v1/approvals/incident/"+id, shell(command, `, "approval_id": "`+id+`"`)
		if state.decision != "" {
			w.Do("POST "+path+"/decision", `{"decision": "`+state.decision+`", "reason": "Looked at it."}`).Want(200)
		}
		if state.name == "used" {
			w.decide(present, `"decision":"allow"`)
		}
		// No approval outlives the restore of a dump, and no approved one that of a file.
		if restored || state.name == "approved" {
			state.verdict = "deny"
		}
		w.paths, w.calls = append(w.paths, path), append(w.calls, call{w.runtime, present, 200, `"decision":"` + state.verdict + `"`})
	}
}

// grant stores a remembered approval. Opening a copy drops it, and must keep the thread's own allows.
func (w *writer) grant() {
	w.Do("PUT /api/v2/threads/granted/permissions", `{"allow": ["bash(make logs)"]}`).Want(200)
	inThread := func(command, more string) string {
		return strings.Replace(shell(command, more), "incident", "granted", 1)
	}
	id := w.decide(inThread("make deploy", `, "request_approval": true`), `"decision":"ask"`).Field("approval_id")
	w.Do("POST /api/v1/approvals/granted/"+id+"/decision", `{"decision": "approve", "rememberFor": "1h"}`).Want(200)
	w.decide(inThread("make deploy", ""), `"decision":"allow"`)
	w.calls = append(w.calls,
		call{w.runtime, inThread("make deploy", ""), 200, `"decision":"ask"`},
		call{w.runtime, inThread("make logs", ""), 200, `"decision":"allow"`})
}

// counts adds rules with conditions, and stores a count, an open ask and the record of a clearing.
func (w *writer) counts() {
	w.Loosely().Do("PATCH /api/v2/agent/settings/global", `{"add": {
		"allow": [{"pattern": "bash(scale *)", "when": "agent == 'triage'"}],
		"confirm": [{"pattern": "bash(scale *)", "after": {"calls": 2, "within": "1h"}, "approvers": ["oncall"]}],
		"deny": [{"pattern": "bash(ship *)", "after": {"pattern": ["bash(make release)"], "per": "agent"}},
			{"pattern": "bash(scale down)", "shadow": true}]}}`).Want(200)
	w.decide(shell("scale up", ""), `"decision":"allow"`)
	w.Do("DELETE /api/v2/counts?per=thread&subject=incident", "").Want(200, `"cleared":1`)
	w.decide(shell("scale down", ""), `"shadow":{"decision":"deny"`)
	w.decide(shell("make release", ""), `"decision":"ask"`)
	w.paths = append(w.paths, "/api/v2/counts")
	w.calls = append(w.calls,
		call{w.runtime, shell("scale up", ""), 200, `"decision":"allow"`},
		call{w.runtime, shell("scale up", ""), 200, "a member of oncall"},
		call{w.runtime, shell("make release", `, "hook_event_name": "PostToolUse"`), 200, `"decision":"allow"`},
		call{w.runtime, shell("ship it", ""), 200, "this agent had 1 of"})
}

func (w *writer) events() {
	w.decide(shell("helm upgrade web --password hunter2hunter2", ""), `"decision":"deny"`)
	w.decide(`{"tool_name": "Deploy", "thread_id": "incident"}`, `"override"`)
	w.decide(shell("az group list", `, "hook_event_name": "PostToolUse", "tool_result": "[]"`), `"decision":"allow"`)
	w.decide(`{"hook_event_name": "Stop"}`, `"decision":"allow"`)
}

// describe opens the fixture, checks that it has everything, and adds its manifest.
func (w *writer) describe(t *testing.T, fixture string, at time.Time) {
	s := open(t, fixture, at)
	m := manifest{Time: at, Reads: map[string]any{}, Records: export(t, s), Calls: w.calls, Exported: w.exported}
	for _, path := range w.paths {
		m.Reads[path] = decode(t, s.Do("GET "+path, "").Want(200).Body)
		// Opening a copy ends an approval that was given, at a time that differs for each opening.
		if read, _ := m.Reads[path].(map[string]any); read["status"] == "expired" || read["status"] == "used" {
			delete(read, "expiresAt")
		}
	}
	data, err := json.Marshal(m, json.Deterministic(true), jsontext.WithIndent(" "))
	must(t, err)
	must(t, os.WriteFile(filepath.Join(fixture, manifestFile), append(data, '\n'), 0o644))

	wanted := w.decisions
	for _, kind := range config.Kinds() {
		wanted = append(wanted, fmt.Sprintf(`"kind": %q`, kind))
	}
	for _, event := range audit.Events() {
		wanted = append(wanted, fmt.Sprintf(`"event": %q`, event))
	}
	for _, text := range wanted {
		if !strings.Contains(string(data), text) {
			t.Errorf("the fixture has no %s", text)
		}
	}
}
