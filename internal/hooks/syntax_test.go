package hooks_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"pdp/internal/config"
	"pdp/internal/server"
	"pdp/internal/store"
	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

func scriptHook(script string) string {
	return `{"eventType": "PreToolUse", "hook": {"type": "command", "matcher": "*", "failMode": "allow", "script": ` +
		strconv.Quote(script) + `}}`
}

func TestASyntaxErrorIsRefusedWhenWritten(t *testing.T) {
	const bash, python = "#!/bin/bash\n", "#!/usr/bin/env python3\n"
	s := start(t).Loosely()
	for script, want := range map[string]string{
		bash + "true\nfi": "line 3", bash + "echo 'a": "unexpected EOF", bash + "[[ a b ]]": "line 2",
		bash + "cat <<END\na": "here-document", "#!/bin/bash -eu\ntrue\ndone": "line 3",
		python + "pass\nif True\n": "line 3", python + " pass": "indent", python + "return 1": "outside function",
	} {
		s.Do("PUT "+hooksPath+"h", scriptHook(script)).Want(http.StatusBadRequest, "does not parse", want)
	}
	s.Do("PUT /api/v2/extendedAgent/agents/a", `{"spec": {"hooks": {"Stop": [{"type": "command", "command": "a |"}]}}}`).
		Want(http.StatusBadRequest, "Stop[0].command", "does not parse")
	for _, script := range []string{bash + "shopt -s extglob\ncase a in @(a|b)) ;; esac", python + `print("\d" is 1)`} {
		s.Do("PUT "+hooksPath+"h", scriptHook(script)).Want(http.StatusOK).Without("could not be checked")
	}
}

func TestWritingAHookRunsNoneOfIt(t *testing.T) {
	s := pdptest.Start(t, func(c *server.Config) { c.SandboxOff = true }).Loosely()
	trace := filepath.Join(t.TempDir(), "ran")
	for _, script := range []string{
		"#!/bin/bash\nset +n\n: $(touch " + trace + ")", "#!/usr/bin/env python3\nopen('" + trace + "', 'w')",
	} {
		s.Do("PUT "+hooksPath+"h", scriptHook(script)).Want(http.StatusOK)
		if _, err := os.Stat(trace); err == nil {
			t.Fatalf("%q has run", script)
		}
		s.Do("POST /decide", `{"tool_name": "Read"}`).Want(http.StatusOK)
		if err := os.Remove(trace); err != nil {
			t.Fatalf("%q leaves no trace when it does run: %v", script, err)
		}
	}
}

func TestASyntaxErrorAtRunTimeIsAFailureThatBlocks(t *testing.T) {
	s := start(t).Loosely()
	s.Do("PUT "+hooksPath+"h", scriptHook("#!/bin/bash\neval 'fi'")).Want(http.StatusOK)
	s.Do("POST /decide", `{"tool_name": "Read"}`).Want(http.StatusOK, `"deny"`, "its script has a syntax error")
	if failures := s.Records("hookFailed=true"); len(failures) != 1 {
		t.Errorf("%d failures are on record", len(failures))
	}
}

func TestAStoredHookWithASyntaxErrorStillLoads(t *testing.T) {
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		const body = `{"name":"h","type":"GlobalHook","properties":{"eventType":"PreToolUse","activationMode":"always",` +
			`"enabled":true,"hook":{"type":"command","command":"fi","matcher":"Write"}}}`
		stored := config.Document{Key: config.Key{Kind: config.KindHook, Name: "h"}, Body: []byte(body)}
		need.NoError(t, db.Store(t).Update(t.Context(), "earlier", time.Now(),
			func(ctx context.Context, tx *store.Tx) error {
				_, err := tx.Put(ctx, stored)
				return err
			}))
		s := pdptest.Start(t, db.Use)
		s.Do("POST /decide", `{"tool_name": "Read", "tool_input": {"file_path": "/a"}}`).Want(http.StatusOK, `"allow"`)
		s.Do("POST /decide", `{"tool_name": "Write"}`).Want(http.StatusOK, `"deny"`, "its script has a syntax error")
		s.Do("DELETE "+hooksPath+"h", "").Want(http.StatusNoContent)
		s.Do("POST /api/v2/revisions/2/undo", "").Want(http.StatusBadRequest, "does not parse")
	})
}
