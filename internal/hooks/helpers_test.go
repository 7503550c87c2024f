package hooks_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/go-json-experiment/json"

	"pdp/internal/server"
	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
)

const (
	hooksPath = "/api/v2/extendedAgent/hooks/"
	allow     = `"decision":"allow"`
	ask       = `"decision":"ask"`
	deny      = `"decision":"deny"`
)

// A service is the real one, with a policy that allows ls, asks for make, confirms deploy and denies reboot.
type service struct{ *pdptest.Server }

func start(t testing.TB, adjust ...func(*server.Config)) service {
	t.Helper()
	s := service{pdptest.Start(t, adjust...)}
	probe := s.Do("PUT "+hooksPath+"probe?dryRun=true", definition("Start", bash("true")))
	if probe.Status != http.StatusOK {
		need.Missing(t, "scripts cannot run here: "+probe.Body)
	}
	s.Do("PUT /api/v2/agent/settings/global",
		`{"allow": ["bash(ls *)"], "ask": ["bash(make *)"], "confirm": ["bash(deploy *)"], "deny": ["bash(reboot *)"]}`).Want(http.StatusOK)
	return s
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // Valid text always encodes.
	return string(quoted)
}

// bash, prints and python give the fields of a hook that matches every tool.
func bash(script string) string {
	return `"type": "command", "matcher": "*", "script": ` + quote("#!/bin/bash\n"+script)
}

func prints(output string) string { return bash("cat <<'END'\n" + output + "\nEND") }

func python(script string) string {
	return `"type": "command", "matcher": "*", "script": ` + quote("#!/usr/bin/env python3\n"+script)
}

func definition(event, fields string) string {
	return fmt.Sprintf(`{"properties": {"eventType": %q, "hook": {%s}}}`, event, fields)
}

func (s service) hook(name, event, fields string) pdptest.Reply {
	return s.Do("PUT "+hooksPath+name, definition(event, fields)).Want(http.StatusOK)
}

func (s service) profile(name string) {
	s.Do("PUT /api/v2/agent/settings/enforcement", `{"profile": "`+name+`"}`).Want(http.StatusOK)
}

// call is a request to run a command, with further fields if any.
func call(command string, fields ...string) string {
	body := `{"tool_name": "Bash", "tool_input": {"command": ` + quote(command) + `}`
	for _, field := range fields {
		body += ", " + field
	}
	return body + "}"
}

func (s service) want(body string, texts ...string) pdptest.Reply {
	return s.Do("POST /decide", body).Want(http.StatusOK, texts...)
}
