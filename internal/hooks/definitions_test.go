package hooks_test

import (
	"net/http"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestEveryFormGivesTheSameHook(t *testing.T) {
	s := start(t)
	const want = `{"name":"h","type":"GlobalHook","properties":{"eventType":"PreToolUse","activationMode":"onDemand","enabled":true,` +
		`"hook":{"type":"command","script":"#!/bin/bash\nexit 2\n","matcher":"*","timeout":5,"failMode":"block"}}}` + "\n"
	const flat = "# a gate\nname: h\nevent_type: pre_tool_use\nactivation_mode: on-demand\nhook:\n  type: " +
		"Command\n  matcher: '*'\n  timeout: '5'\n" +
		"  fail_mode: Block\n  script: |\n    #!/bin/bash\n    exit 2\n"
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(flat)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, body := range map[string]string{
		"the reply itself": want,
		"flat":             flat,
		"CRLF and a mark":  "\ufeff" + strings.ReplaceAll(flat, "\n", "\r\n"),
		"UTF-16":           string(wide),
		"metadata and spec": "metadata: {name: h}\nspec:\n  eventType: PreToolUse\n  activationMode: onDemand\n" +
			`  hook: {type: command, matcher: "*", timeout: 5, failMode: block, script: "#!/bin/bash\nexit 2\n"}`,
	} {
		s.Loosely().Do("PUT "+hooksPath+"h", body).Want(http.StatusOK)
		if got := s.Do("GET "+hooksPath+"h", "").Body; got != want {
			t.Errorf("%s reads back as %s", name, got)
		}
	}
	s.Do("GET "+strings.TrimSuffix(hooksPath, "/"), "").Want(http.StatusOK, `{"value":[{"name":"h"`)
	s.Do("DELETE "+hooksPath+"h", "").Want(http.StatusNoContent)
	s.Do("GET "+hooksPath+"h", "").Want(http.StatusNotFound)
}

func TestScriptsAsPeopleSaveThem(t *testing.T) {
	s := start(t)
	for _, script := range []string{"\ufeff#!/bin/bash\r\nexit 2\r\n",
		"\n#!/bin/bash -eo pipefail\n(exit 2) | true\nexit 0", "#!/usr/bin/env python3 \r\nraise SystemExit(2)\r\n"} {
		s.hook("h", "PreToolUse", `"type": "command", "matcher": "*", "failMode": "allow", "script": `+quote(script))
		s.want(call("ls"), deny, "without saying why")
	}
}

func TestABadDefinitionNamesEachFaultAndChangesNothing(t *testing.T) {
	s := start(t)
	stored := s.hook("h", "Start", bash("true")).Body
	for fields, places := range map[string]string{
		`"type": "command", "script": "#!/bin/sh\ntrue", "matcher": "a)|(b", "timeout": 301, "failMode": "maybe", "maxRejections": 0, "modle": "x"`: "script matcher timeout failMode maxRejections modle",
		bash("true") + `, "command": "true"`:                  "command",
		bash(strings.Repeat("#", 64<<10)):                     "script",
		`"type": "command", "command": "a\nb", "prompt": "c"`: "command prompt",
		`"type": "command", "script": "#!/bin/bash true"`:     "script",
		`"type": "command"`:                                   "script",
		`"script": "#!/bin/bash\ntrue"`:                       "type",
		`"type": "webhook"`:                                   "type",
		`"prompt": " ", "timeout": 1.5, "overridePolicy": "yes", "fail_mode": "allow", "failMode": "block"`: "prompt timeout overridePolicy failMode",
	} {
		reply := s.Do("PUT "+hooksPath+"h", definition("PreToolUse", fields)).Want(http.StatusBadRequest)
		for place := range strings.FieldsSeq(places) {
			reply.Want(http.StatusBadRequest, `"place":"properties.hook.`+place+`"`)
		}
		if got, want := strings.Count(reply.Body, `"place"`), len(strings.Fields(places)); got != want {
			t.Errorf("%d faults, want %d: %s", got, want, reply.Body)
		}
	}
	s.Do("PUT "+hooksPath+"h", `{"properties": {"eventType": "Later"}}`).Want(http.StatusBadRequest,
		"properties.eventType", "properties.hook")
	if got := s.Do("GET "+hooksPath+"h", "").Body; got != stored {
		t.Errorf("the stored hook became %s", got)
	}
}

func TestWarnings(t *testing.T) {
	s := start(t)
	s.hook("h", "PreToolUse", `"prompt": "Safe?", "maxRejections": 2`).Want(http.StatusOK, "so it never runs",
		"every run will fail", "hook.maxRejections: has no effect")
	s.hook("h", "PreToolUse", bash("true")).Without("warnings")
}

func TestACustomAgentKeepsItsOtherFields(t *testing.T) {
	s := start(t)
	const path = "/api/v2/extendedAgent/agents/bot"
	put := s.Loosely().Do("PUT "+path, "api_version: azuresre.ai/v2\nkind: ExtendedAgent\nmetadata: {name: "+
		"bot}\nspec:\n  instructions: Be brief.\n  handoffs: []\n"+
		"  temperature: 0.20\n  hooks:\n    Stop:\n      - {type: command, command: echo no >&2; exit 2}\n").Want(http.StatusAccepted,
		`"handoffs":[],"instructions":"Be brief.","temperature":0.20`, `"api_version":"azuresre.ai/v2"`)
	s.Do("PUT "+path, put.Body).Want(http.StatusAccepted, put.Body)
	s.Do("GET "+path, "").Want(http.StatusOK, put.Body)
	s.want(`{"hook_event_name": "Stop", "agent_name": "bot"}`, deny, `"hook":"bot/Stop[0]"`)

	s.Do("PUT "+path, `{"hooks": {}, "properties": {"hook": {}, "hooks": {"Stopp": [], "Stop": [{"prompt": "a"}, `+
		`{}]}}}`).Want(http.StatusBadRequest,
		`"place":"hooks"`, `"place":"properties.hook"`, "hooks.Stopp", "hooks.Stop[1].prompt")
	s.Do("DELETE "+path, "").Want(http.StatusNoContent)
	s.want(`{"hook_event_name": "Stop", "agent_name": "bot"}`, allow)
}

func TestTryingAHook(t *testing.T) {
	s := start(t)
	s.hook("h", "PreToolUse",
		`"type": "command", "matcher": "Other", "command": "jq -r .tool_input.command; printf 'oops\\xff' >&2; exit 3"`)
	s.Do("POST "+hooksPath+"h/test", call("ls")).Want(http.StatusOK,
		`"outcome":"error"`, `"matched":false`, `"exitCode":3`, `"output":"ls\n"`, `"stderr":"oops`, `"durationMs":`)
	s.Do("POST "+hooksPath+"h/test", "").Want(http.StatusOK, `"output":"null\n"`)
	s.Do("POST "+hooksPath+"missing/test", "{}").Want(http.StatusNotFound)
}

func TestSlipsThatWouldChangeAHook(t *testing.T) {
	s := start(t)
	for fields, cause := range map[string]string{
		"prompt: Deny posts to #prod unless approved":                            "for a comment",
		"type: command\n  command: echo \"see #ops\" >&2; exit 2":                "for a comment",
		"type: command\n  script: >\n    #!/bin/bash\n\n    echo no\n    exit 2": "joined its lines",
	} {
		s.Do("PUT "+hooksPath+"h", "eventType: Stop\nhook:\n  "+fields+"\n").Want(http.StatusBadRequest, cause)
	}
	s.Loosely().Do("PUT "+hooksPath+"h", "eventType: Stop\nhook:\n  prompt: Done? # a remark\n").Want(http.StatusOK)
	for matcher, warns := range map[string]bool{"Bash | Write": true, "Bash,Write": true, "Run*": true,
		"[[:alpha:]]+": true, `Run.*|\\w*|Bas{1,2}h`: false} {
		if got := s.hook("h", "PreToolUse",
			`"type": "command", "command": "true", "matcher": "`+matcher+`"`).Field("warnings"); (got != "") != warns {
			t.Errorf("%s: the warnings are %q", matcher, got)
		}
	}
	s.Do("PUT /api/v2/extendedAgent/agents/a", `{"properties": {"env": {"a": 1, "A": 2}}}`).Want(http.StatusAccepted,
		`"A":2`, `"a":1`)
}
