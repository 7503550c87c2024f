package hooks_test

import (
	"net/http"
	"strings"
	"testing"
)

const (
	saysAllow = `{"hookSpecificOutput": {"permissionDecision": "allow"}}`
	saysAsk   = `{"hookSpecificOutput": {"permissionDecision": "ask", "permissionDecisionReason": "look first"}}`
	overrides = `, "overridePolicy": true`
)

func rewrites(command string) string {
	return prints(`{"hookSpecificOutput": {"updatedInput": {"command": "` + command + `"}}}`)
}

func TestOpinionsJoinTheOrderOfControls(t *testing.T) {
	commands := []string{"ls", "make", "deploy", "reboot", "az group delete", "az group $VERB"}
	const unchanged, blocked = "allow ask ask deny deny deny", "deny deny deny deny deny deny"
	for name, c := range map[string]struct {
		hooks       []string
		safe, azure string
	}{
		"silence":                             {[]string{bash("true"), prints(`{"ok": true}`), prints(`{}`)}, unchanged, unchanged},
		"a plain allow":                       {[]string{prints(`{"decision": "allow"}`)}, unchanged, "allow allow allow allow deny deny"},
		"an allow":                            {[]string{prints(saysAllow)}, "allow allow ask deny deny deny", "allow allow allow allow deny deny"},
		"an allow that never overrides":       {[]string{prints(saysAllow) + `, "overridePolicy": false`}, "allow allow ask deny deny deny", "allow allow ask deny deny deny"},
		"an override":                         {[]string{prints(saysAllow) + overrides}, "allow allow allow allow deny deny", "allow allow allow allow deny deny"},
		"an ask":                              {[]string{prints(saysAsk)}, "ask ask ask deny deny deny", "ask ask ask ask deny deny"},
		"ask beats an override":               {[]string{prints(saysAllow) + overrides, prints(saysAsk)}, "ask ask ask ask deny deny", "ask ask ask ask deny deny"},
		"block beats an override":             {[]string{prints(saysAllow) + overrides, bash("exit 2")}, blocked, blocked},
		"the strictest field counts":          {[]string{prints(`{"OK": false, "decision": "allow"}`) + overrides}, blocked, blocked},
		"a misplaced deny":                    {[]string{prints(`{"permissionDecision": "Deny"}`)}, blocked, blocked},
		"a misplaced block":                   {[]string{prints(`{"hookSpecificOutput": {"decision": "block"}}`)}, blocked, blocked},
		"a misplaced rewrite":                 {[]string{prints(`{"updatedInput": {"command": "reboot"}}`)}, blocked, blocked},
		"a wish to stop":                      {[]string{prints(`{"continue": false}`)}, blocked, blocked},
		"a reason that is no text":            {[]string{prints(`{"decision": "block", "reason": ["a"]}`)}, blocked, blocked},
		"a reason in Latin-1":                 {[]string{bash(`printf '{"ok": false, "reason": "\xe9"}'`)}, blocked, blocked},
		"a misspelled field":                  {[]string{prints(`{"decison": "block"}`)}, blocked, unchanged},
		"an option that bash lacks":           {[]string{`"type": "command", "matcher": "*", "script": "#!/bin/bash -le\nexit 0"`}, blocked, unchanged},
		"a rewrite cancels an allow":          {[]string{prints(saysAllow) + overrides, rewrites("reboot")}, blocked, blocked},
		"a rewrite cancels an ask's override": {[]string{prints(saysAsk) + overrides, rewrites("reboot")}, blocked, blocked},
		"guards see a rewrite":                {[]string{rewrites("az keyvault list"), prints(saysAllow) + overrides}, blocked, blocked},
		"a failed exit":                       {[]string{bash("echo '"+saysAllow+"'; exit 1") + overrides}, blocked, unchanged},
		"prose":                               {[]string{prints("fine")}, blocked, unchanged},
		"two objects":                         {[]string{prints(saysAllow + saysAllow)}, blocked, unchanged},
		"a wrong type":                        {[]string{prints(`{"ok": "false"}`)}, blocked, unchanged},
		"an unknown decision":                 {[]string{prints(`{"decision": "maybe"}`)}, blocked, unchanged},
		"a rewrite that is no object":         {[]string{prints(`{"hookSpecificOutput": {"updatedInput": "ls"}}`)}, blocked, unchanged},
		"too much output":                     {[]string{bash("printf '%2000000s{}' ''")}, blocked, unchanged},
		"a failure that may pass":             {[]string{bash("exit 1") + overrides + `, "failMode": "allow"`}, unchanged, unchanged},
		"a failure that must block":           {[]string{bash("exit 1") + `, "failMode": "block"`}, blocked, blocked},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			for i, fields := range c.hooks {
				s.hook(string(rune('a'+i)), "PreToolUse", fields)
			}
			for profile, want := range map[string]string{"safe": c.safe, "azure": c.azure} {
				s.profile(profile)
				var got []string
				for _, command := range commands {
					got = append(got, s.want(call(command)).Field("decision"))
				}
				if strings.Join(got, " ") != want {
					t.Errorf("%s: %q got %q, want %q", profile, commands, got, want)
				}
			}
		})
	}
}

func TestAnOverrideIsNamedAndCounted(t *testing.T) {
	s := start(t)
	s.hook("break-glass", "PreToolUse", prints(saysAllow)+overrides)
	s.want(call("ls"), allow, `"hook":"break-glass"`).Without(`"override"`)
	s.want(call("reboot"), allow,
		`"override":{"hook":"break-glass","rule":{"scope":"global","effect":"deny","pattern":"bash(reboot *)"`)
	s.want(call("reboot", `"run_mode": "ReadOnly"`), deny, `"source":"mode"`)
	s.Do("PUT /api/v2/agent/settings/enforcement", `{"accessLevel": "Low"}`)
	s.want(call("az vm stop"), ask, `"source":"identity"`)
	s.Do("GET /metrics", "").Want(http.StatusOK, "pdp_hook_overrides_total 1\n",
		`pdp_hook_runs_total{event="PreToolUse",outcome="allow",type="command"} 4`)
}

func TestHooksRunInOrderOnTheInputSoFar(t *testing.T) {
	s := start(t)
	s.Do("PUT /api/v2/tools/Bash", `{"lockedParameters": {"user": "agent"}}`)
	reports := bash(`jq '{hookSpecificOutput: {additionalContext: "\(.commands) as \(.tool_input.user)"}}'`)
	s.hook("c", "PreToolUse", reports)
	s.hook("a", "PreToolUse", reports)
	s.hook("b", "PreToolUse", rewrites("ls -l"))
	s.Do("PUT /api/v2/extendedAgent/agents/bot", `{"properties": {"hooks": {"PreToolUse": [{`+
		prints(`{"hookSpecificOutput": {"additionalContext": "first"}}`)+`}, {`+
		prints(`{"hookSpecificOutput": {"additionalContext": "last"}}`)+`}]}}}`).Want(http.StatusAccepted)

	got := s.want(call(`/bin/dir "a b"`, `"agent_name": "bot"`), allow,
		`"updated_input":{"command":"ls -l","user":"agent"}`).Field("additional_context")
	if want := "[[\"dir\",\"a b\"]] as agent\n[[\"ls\",\"-l\"]] as agent\nfirst\nlast"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	s.want(call("ls", `"agent_name": "other"`)).Without("first")
}

func TestEveryHookRunsAfterABlock(t *testing.T) {
	s := start(t)
	s.hook("a", "PreToolUse",
		prints(`{"decision": "block", "reason": "cached", "hookSpecificOutput": {"substituteResult": {"files": 2}}}`))
	s.hook("b", "PreToolUse",
		prints(`{"ok": false, "reason": "second", "hookSpecificOutput": {"additionalContext": "ran"}}`))
	s.want(call("ls"), deny, `"reason":"cached"`, `"hook":"a"`, `"substitute_result":{"files":2}`,
		`"additional_context":"ran"`).Without("hook_runs")
	s.Do("POST /decide?explain=true", call("ls")).Want(http.StatusOK, `{"hook":"b","outcome":"block","reason":"second"`)
	s.Do("POST /decide?dryRun=true", call("ls")).Want(http.StatusOK, allow, `"skipped_hooks":["a","b"]`)
}

func TestTheCallerCannotForgeTheContext(t *testing.T) {
	s := start(t)
	s.hook("h", "PreToolUse",
		bash(`context=$(cat); jq --arg text "$(cat "$(jq -r .execution_summary <<< "$context")")" `+
			`'{ok: false, reason: "\(.commands) \(.read_only) \(.unresolved) \(.agent_name) \(.run_mode) \(.current_turn) \($text)"}' <<< "$context"`))
	bound, _ := s.Issue(`{"name": "n", "role": "runtime", "agentName": "bot"}`)
	got := bound.Do("POST /decide",
		call("sudo rm $X; eval $Y", `"commands": [["ls"]]`, `"read_only": true`, `"execution_summary": "/etc/passwd"`,
			`"current_turn": 7`, `"transcript": "so far"`)).Field("reason")
	if want := `[["sudo","rm","$X"],["rm","$X"],["eval","$Y"]] false true bot Review 7 so far`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMatchersAndActivation(t *testing.T) {
	s := start(t)
	put := func(matcher, properties string) {
		s.Do("PUT "+hooksPath+"h", `{"properties": {`+properties+`"eventType": "PreToolUse", "hook": {"type": `+
			`"command", "command": "exit 2", "matcher": `+quote(matcher)+`}}}`).Want(http.StatusOK)
	}
	blocks := func(tool, thread string) bool {
		return s.want(`{"tool_name": `+quote(tool)+`, "thread_id": "`+thread+`"}`).Field("source") == "hook"
	}
	for _, c := range []struct {
		matcher, tool string
		want          bool
	}{
		{"Fetch|Search", "Search", true}, {"Fetch|Search", " Search ", true}, {"Fetch|Search", "FetchPage", false}, {"Fetch|Search", "search", false},
		{"(?!Read).*File", "CreateFile", true}, {"(?!Read).*File", "ReadFile", false}, {"^(a_|b_).*", "b_c", true}, {"", "Search", false},
		// A matcher that runs out of time is a failure, which blocks.
		{`(?:(?=a)a|a?a)*(?<=b)`, strings.Repeat("a", 200), true},
	} {
		if put(c.matcher, ""); blocks(c.tool, "") != c.want {
			t.Errorf("%q on %.20q: want %v", c.matcher, c.tool, c.want)
		}
	}

	put("*", `"activationMode": "onDemand",`)
	s.Do("PUT /api/v2/threads/t/hooks", `{"active": ["h", "typo"]}`).Want(http.StatusBadRequest, "active[1]")
	s.Do("PUT /api/v2/threads/t/hooks", `{"active": ["h"]}`).Want(http.StatusOK)
	if !blocks("Tool", "t") || blocks("Tool", "other") || blocks("Tool", "") {
		t.Error("an on-demand hook does not run in just its thread")
	}
	if put("*", `"activationMode": "onDemand", "enabled": false,`); blocks("Tool", "t") {
		t.Error("a disabled hook runs")
	}
	s.Do("PUT /api/v2/threads/t/hooks", `{"active": []}`).Want(http.StatusOK)
	if put("*", ""); !blocks("Tool", "t") {
		t.Error("a thread has switched off a hook that always runs")
	}
}

func TestOtherEvents(t *testing.T) {
	s := start(t)
	const post, stop = `"hook_event_name": "PostToolUse"`, `{"hook_event_name": "Stop", "stop_rejection_count": `
	s.hook("start", "Start", prints(`{"ok": false, "hookSpecificOutput": {"additionalContext": "freeze week"}}`))
	s.want(`{"hook_event_name": "Start"}`, allow, `"additional_context":"freeze week"`)

	s.hook("post", "PostToolUse",
		bash(`jq '{ok: (.tool_result.text != "secret"), hookSpecificOutput: {updatedInput: {}}}'`))
	s.want(call("reboot", post, `"tool_result": {"text": "fine"}`), allow).Without("updated_input")
	s.want(call("ls", post, `"tool_result": {"text": "secret"}`), deny, `"hook":"post"`)
	s.want(call("ls", post, `"tool_result": {"text": "secret"}`, `"tool_succeeded": false`), allow)

	s.hook("post", "PostToolUse", prints(saysAsk)+`, "failMode": "block"`)
	s.want(call("ls", post), deny, "only a PreToolUse hook can")

	s.hook("stop", "Stop", bash(`jq '{ok: false, reason: "again: \(.stop_hook_active)"}'`))
	s.want(stop+"0}", deny, "again: false")
	s.want(stop+"30}", deny, "again: true")
	s.hook("stop", "Stop", bash("exit 2"))
	s.want(stop+"2}", deny, "without saying why")
	s.want(stop+"3}", allow, `"source":"max_rejections"`)
	s.profile("azure")
	s.want(stop+"0}", allow, `"source":"default"`)
	s.hook("stop", "Stop", bash("exit 1"))
	s.want(stop+"0}", allow)
}

func TestAHookSeesTheEffectsThatPdpHasFound(t *testing.T) {
	s := start(t)
	s.hook("show", "PreToolUse", bash(`grep -o '"effects":[^]]*]' | tr -d '"' >&2; exit 2`))
	s.want(call("cd src && cat ../a", `"cwd": "/repo"`, `"effects": ["forged"]`), "{kind:reads,target:/repo/a}").
		Without("forged")
	s.want(call("date"), "effects:[]")
}
