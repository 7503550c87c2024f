package hooks_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"pdp/internal/server"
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
