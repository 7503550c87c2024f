package admin_test

import (
	"strings"
	"testing"
	"time"

	"pdp/internal/config"
	"pdp/internal/server"
	"pdp/internal/testing/pdptest"
)

const (
	global    = "/api/v2/agent/settings/global"
	revisions = "/api/v2/revisions"
)

func lock(group string) string {
	return `[{"id": "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/` + group +
		`/providers/Microsoft.Authorization/locks/l", "level": "ReadOnly"}]`
}

func hook(prompt string) string {
	return `{"properties": {"eventType": "Stop", "hook": {"prompt": "` + prompt + `"}}}`
}

// versions are two bodies for each kind of document, and a part of the difference between them.
var versions = map[config.Kind]struct{ path, first, second, change string }{
	config.KindGlobal:      {global, `{"deny": ["A", "B"]}`, `{"deny": ["B", "C"]}`, `[{"path":"deny","removed":"A"},{"path":"deny","added":"C"}]`},
	config.KindAgent:       {"/api/v2/extendedAgent/a/permissions", `{"allow": ["A"]}`, `{"allow": ["A", "B"]}`, `[{"path":"allow","added":"B"}]`},
	config.KindThread:      {"/api/v2/threads/t/permissions", `{"allow": ["A", "B"]}`, `{"allow": ["B"]}`, `[{"path":"allow","removed":"A"}]`},
	config.KindTool:        {"/api/v2/tools/Bash", `{"enabled": true}`, `{"enabled": false}`, `{"path":"enabled","removed":true,"added":false}`},
	config.KindEnforcement: {"/api/v2/agent/settings/enforcement", `{"profile": "safe"}`, `{"guards": {"locks": false}}`, `"path":"guards.locks"`},
	config.KindLocks:       {"/api/v2/agent/settings/locks", lock("one"), lock("two"), "resourceGroups/one"},
	config.KindHook:        {"/api/v2/extendedAgent/hooks/h", hook("One?"), hook("Two?"), `{"path":"properties.hook.prompt","removed":"One?","added":"Two?"}`},
	config.KindCustomAgent: {"/api/v2/extendedAgent/agents/a", `{"properties": {"x": 1}}`, `{"properties": {"x": 2}}`, `"path":"properties.x"`},
	config.KindThreadHooks: {"/api/v2/threads/t/hooks", `{"active": ["spare"]}`, `{"active": []}`, `{"path":"active","removed":"spare"}`},
}

func TestEveryKindHasDifferencesAndCanBeRestored(t *testing.T) {
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := pdptest.Start(t, db.Use)
		s.Do("PUT /api/v2/extendedAgent/hooks/spare", hook("Spare?")).Want(200)
		author, id := s.Issue(`{"name": "lead", "role": "admin"}`)
		head := func() string { return s.Do("GET /readyz", "").Field("revision") }
		for _, kind := range config.Kinds() {
			v := versions[kind]
			if kind == config.KindToken {
				continue
			}
			s.Do("PUT "+v.path, v.first)
			first, want := head(), s.Do("GET "+v.path, "").Want(200).Body
			author.Do("PUT "+v.path, v.second)
			s.Do("GET "+revisions+"?limit=1&kind="+string(kind), "").
				Want(200, v.change, `"author":"lead (`+id+`)"`, `"nextCursor"`)
			s.Do("DELETE "+v.path, "").Want(204)
			deletion, absent := head(), s.Do("GET "+v.path, "").Body

			s.Do("POST "+revisions+"/"+first+"/restore?dryRun=true", "").Want(200)
			s.With("If-Match", `"1-stale"`).Do("POST "+revisions+"/"+first+"/restore", "").Want(412)
			s.Do("GET "+v.path, "").Want(s.Do("GET "+v.path, "").Status, absent)
			restored := s.Do("POST "+revisions+"/"+first+"/restore", "").Want(200).Field("revision")
			if restored != head() || restored == deletion {
				t.Errorf("%s was restored as revision %s", kind, restored)
			}
			s.Do("GET "+v.path, "").Want(200, want)
			s.Do("GET /api/v2/audit?event=ConfigChange&limit=1", "").Want(200, `"restoredFrom":`+first)
			s.Do("GET "+revisions+"/"+first, "").Want(200, `"document"`)
			s.Do("POST "+revisions+"/"+deletion+"/restore", "").Want(200, `"deleted":true`)
			if got := s.Do("GET "+v.path, "").Body; got != absent {
				t.Errorf("after its deletion is restored, %s is %s", kind, got)
			}
		}

		count := 0
		for cursor := "&"; cursor != "&cursor="; {
			page := s.Do("GET "+revisions+"?limit=10"+cursor, "").Want(200)
			count, cursor = count+strings.Count(page.Body, `"author"`), "&cursor="+page.Field("nextCursor")
		}
		if want := 2 + 5*len(versions); count != want {
			t.Errorf("the pages hold %d revisions, want %d", count, want)
		}
	})
}

func TestWhatIsNotRestored(t *testing.T) {
	db := pdptest.Database{Dir: t.TempDir()}
	s := pdptest.Start(t, db.Use, func(c *server.Config) { c.MaxStaleness = 24 * time.Hour })
	reader, _ := s.Issue(`{"name": "visitor", "role": "reader"}`)
	s.Do("GET "+revisions, "").Want(200, "visitor").Without("hash")
	s.Do("GET "+revisions+"/1", "").Want(200, "visitor").Without("hash")
	reader.Do("GET "+revisions, "").Want(200, `"value":[]`)
	reader.Do("GET "+revisions+"/1", "").Want(404)
	s.Do("POST "+revisions+"/1/restore", "").Want(400, "issue a new one")

	s.Do("PUT /api/v2/threads/t/permissions", `{"allow": ["A"], "ttl": "1h"}`).Want(200)
	s.Clock.Advance(time.Hour)
	s.Do("POST "+revisions+"/2/restore", "").Want(400, "expired")

	s.Do("PUT "+global, `{"deny": ["A"]}`).Want(200)
	s.Do("PUT "+global, `{"deny": ["B"]}`).Want(200)
	db.Exec(t, `UPDATE revisions SET body = '{"deny": ["bash("]}' WHERE revision = 3`)
	s.Do("POST "+revisions+"/3/restore", "").Want(400, "not valid")
	for _, number := range []string{"0", "-1", "99", "x", "99999999999999999999"} {
		s.Do("POST "+revisions+"/"+number+"/restore", "").Want(404)
	}
	s.Do("GET "+revisions+"?kind=policy", "").Want(400)
}

func TestEveryKindCanBeUndone(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT /api/v2/extendedAgent/hooks/spare", hook("Spare?")).Want(200)
	for _, v := range versions {
		var states, changes []string
		for _, step := range [][2]string{{"PUT ", v.first}, {"PUT ", v.second}, {"DELETE ", ""}} {
			states = append(states, s.Do("GET "+v.path, "").Body)
			s.Do(step[0]+v.path, step[1])
			changes = append(changes, s.Do("GET /readyz", "").Field("revision"))
		}
		for i := len(changes) - 1; i >= 0; i-- {
			undo := "POST " + revisions + "/" + changes[i] + "/undo"
			s.With("If-Match", `"1-stale"`).Do(undo, "").Want(412)
			s.Do(undo, "").Want(200).Without("warnings")
			if got := s.Do("GET "+v.path, "").Body; got != states[i] {
				t.Errorf("after undoing step %d, %s is %s, want %s", i, v.path, got, states[i])
			}
			s.Do("GET /api/v2/audit?event=ConfigChange&limit=1", "").Want(200, `"undoes":`+changes[i])
			s.Do(undo+"?dryRun=true", "").Want(200, "changes nothing")
		}
	}
}

func TestAnUndoDoesNotMakeLaterAllowsLast(t *testing.T) {
	s := pdptest.Start(t)
	const agent = "/api/v2/extendedAgent/a/permissions"
	s.Do("PUT "+agent, `{"allow": ["Read"], "ttl": "1h"}`).Want(200)
	s.Do("PATCH "+agent, `{"add": {"allow": ["Write"]}}`).Want(200)
	s.Do("POST "+revisions+"/1/undo", "").Want(400, "a later change", "expiresAt")
}

func TestAnUndoTakesBackCommentsUnlessTheyHaveChangedSince(t *testing.T) {
	s := pdptest.Start(t).Loosely()
	s.Do("PUT "+global, "# First.\ndeny: [A]").Want(200)
	s.Do("PUT "+global, "# Second.\ndeny: [A]").Want(200)
	s.Do("POST "+revisions+"/2/undo", "").Want(200, `"added":"First."`).Without("changes nothing")
	s.Do("PUT "+global, "# First.\ndeny: [A, B]").Want(200)
	s.Do("PUT "+global, "# Later.\ndeny: [A, B]").Want(200)
	s.Do("POST "+revisions+"/4/undo", "").Want(200, `"changes":[{"path":"deny","removed":"B"}]`)
	s.Do("GET /api/v2/documents", "").Want(200, "# Later.")
}
