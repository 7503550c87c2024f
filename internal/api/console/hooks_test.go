package console_test

import (
	"runtime"
	"strings"
	"testing"

	"pdp/internal/testing/pdptest"
)

func TestMistakesInAHookAreShown(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("command hooks need Linux")
	}
	s := pdptest.Start(t)
	b := openBrowser(t, s)
	b.signIn("/console/hook?name=gate", pdptest.AdminToken)
	template := b.text("#text")

	t.Log("a typo in the template fails the hook")
	for right, wrong := range map[string]string{"any(": "anny(", ".commands": ".comands", "jq '": "jg '"} {
		b.fill("#text", strings.Replace(template, right, wrong, 1))
		b.click("[value=try]")
		b.want("#trial", "error", "exited with status")
	}

	t.Log("a mistake in the sample names the sample")
	for sample, want := range map[string]string{"{": "is not valid JSON", `{"run_mode": "Fast"}`: "run_mode"} {
		b.fill("#sample", sample)
		b.click("[value=try]")
		b.want("[role=alert]", "sample event: "+want)
	}

	t.Log("a syntax error is not saved")
	for _, script := range []string{`#!/bin/bash\nif true; then`, `#!/usr/bin/env python3\nif True`} {
		b.fill("#text", `{eventType: PreToolUse, hook: {type: command, matcher: Bash, script: "`+script+`"}}`)
		b.click("[value=save]")
		b.want("[role=alert]", "hook.script", "does not parse")
		s.Do("GET /api/v2/extendedAgent/hooks/gate", "").Want(404)
	}

	t.Log("what keeps a hook from working stays in sight")
	b.fill("#text", `{eventType: PreToolUse, hook: {prompt: "Is this safe?"}}`)
	b.click("[value=save]")
	for _, page := range []string{"/console/hooks", "/console/hook?name=gate"} {
		b.visit(page)
		b.want("main", "never runs", "no model endpoint")
	}
	s.Do("GET /api/v2/lint", "").Want(200, "hook-never-runs", "hook-cannot-run")
}
