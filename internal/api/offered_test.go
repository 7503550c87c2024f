package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"pdp/internal/testing/need"
	"pdp/internal/testing/pdptest"
	"pdp/internal/wire"
)

func wantHidden(t *testing.T, c pdptest.Client, mode, offered, want string) {
	t.Helper()
	request := wire.ToolsRequest{RunMode: mode}
	for tool := range strings.FieldsSeq(offered) {
		name, digest, _ := strings.Cut(tool, "=")
		request.Tools = append(request.Tools, wire.OfferedTool{Name: name, Digest: digest})
	}
	body, err := json.Marshal(request)
	need.NoError(t, err)
	var reply wire.ToolsReply
	need.NoError(t, json.Unmarshal([]byte(c.Do("POST /decide/tools", string(body)).Want(200).Body), &reply))
	var got []string
	for _, tool := range reply.Denied {
		got = append(got, tool.Name)
	}
	if !slices.Equal(got, strings.Fields(want)) {
		t.Errorf("hidden: %q, want %q", got, want)
	}
}

func TestOnlyToolsThatNoCallCanUseAreHidden(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT /api/v2/tools/Off", `{"enabled": false}`).Want(200)
	s.Do("PUT "+global, `{"confirm": ["Confirmed"], "deny": ["Bare", "github/*", "Argument(id=1)", "reads(*)",
		{"pattern": "Except", "except": ["Except(id=1)"]}, {"pattern": "Shadow", "shadow": true},
		{"pattern": "Reading", "readOnly": false}, {"pattern": "Ends", "expiresAt": "2999-01-01T00:00:00Z"},
		{"pattern": "Counted", "after": {"calls": 1, "within": "1h"}},
		{"pattern": "Input", "when": "!has(input.id)"}, {"pattern": "Folder", "when": "cwd == ''"},
		{"pattern": "Group", "when": "'guests' in caller.groups"}]}`).Want(200)
	const all = "Off Bare mcp__github__a mcp__other__a Confirmed Argument Except Shadow Reading Ends Counted Input " +
		"Folder Group"
	guest, _ := s.Issue(`{"name": "a", "role": "runtime", "groups": ["guests"]}`)
	wantHidden(t, guest, "", all, "Off Bare mcp__github__a Group")
	wantHidden(t, s.Client, "", all, "Off Bare mcp__github__a")
	wantHidden(t, guest, "ReadOnly", "Read Bash Write mcp__other__a", "Write mcp__other__a")
	long := strings.Repeat("a", 513)
	wantHidden(t, guest, "", "Read a\x00b "+long, "a\x00b "+long)

	s.Do("PUT /api/v2/extendedAgent/hooks/lift", `{"properties": {"eventType": "PreToolUse", "hook": {"type": "command",
		"matcher": "Off|github/.*", "command": "true", "overridePolicy": true}}}`).Want(200)
	wantHidden(t, s.Client, "", all, "Off Bare")
	if records := s.Records("event=ToolDecision"); len(records) > 0 {
		t.Errorf("%d decisions were recorded", len(records))
	}
}

func TestListingToolsKnowsItsCaller(t *testing.T) {
	s := pdptest.Start(t)
	const token = `{"name": "a", "role": "runtime", "agentName": "sre", "runMode": "ReadOnly"}`
	one, _ := s.Issue(token)
	other, _ := s.Issue(token)
	caller := func(c pdptest.Client) string { return c.Do("POST /decide/tools", `{}`).Want(200).Field("caller") }
	if first := caller(one); first != caller(one) || first == caller(other) || first == caller(s.Client) {
		t.Errorf("callers %q, %q and %q", first, caller(other), caller(s.Client))
	}
	wantHidden(t, one, "", "Read Write", "Write")
	one.Do("POST /decide/tools", `{"run_mode": "Review"}`).Want(403)
	one.Do("POST /decide/tools", `{"agent_name": "dev"}`).Want(403)
	one.Do("POST /decide/tools", `{"tools": 1}`).Want(400, "tools: must be a list")
	one.Do("POST /decide/tools", `{"tools": [{}`+strings.Repeat(", {}", 10_000)+`]}`).Want(400, "the limit is 10000")
}

func TestPins(t *testing.T) {
	s := pdptest.Start(t)
	const entry = "/api/v2/tools/mcp__a__b"
	pin := "sha256:" + strings.Repeat("0", 64)
	s.Do("PUT "+global, `{"allow": ["a/*"]}`).Want(200)
	s.Do("PUT "+entry, `{"digest": "abc"}`).Want(400, "64 hex digits")
	s.Do("PUT "+entry, `{"digest": "`+pin+`"}`).Want(200, pin)
	s.Do("PUT "+entry, `{"requiresApproval": true}`).Want(200, pin)
	s.Do("PUT /api/v2/extendedAgent/hooks/note", `{"properties": {"eventType": "PreToolUse", "hook": {"type": "command",
		"matcher": "*", "command": "true"}}}`).Want(200)
	decide := func(event, tool, digest string) pdptest.Reply {
		return s.Do("POST /decide?explain=true",
			fmt.Sprintf(`{"hook_event_name": %q, "tool_name": %q, "tool_digest": %q}`, event, tool, digest))
	}
	decide("PreToolUse", "mcp__a__b", "unknown").Want(428, denied)
	if records := s.Records("event=ToolDecision"); len(records) > 0 {
		t.Errorf("%d decisions were recorded", len(records))
	}
	decide("PreToolUse", "mcp__a__b", pin).Want(200, allowed, "hook_runs")
	decide("PreToolUse", "mcp__a__b", "").Want(200, allowed)
	decide("PreToolUse", "mcp__a__c", "unknown").Want(200, allowed)
	decide("PostToolUse", "mcp__a__b", "unknown").Want(200, allowed)
	decide("PreToolUse", "MCP__a__B", "none").
		Want(200, denied, `"source":"tool"`, "definition has changed", "pdp mcp import").Without("hook_runs")
	wantHidden(t, s.Client, "", "mcp__a__b=none mcp__a__c=none", "mcp__a__b")
	wantHidden(t, s.Client, "", "mcp__a__b mcp__a__b=unknown mcp__a__b="+pin, "")

	s.Do("PUT "+entry, `{"digest": null}`).Want(200).Without("digest")
	decide("PreToolUse", "mcp__a__b", "none").Want(200, allowed)
}

func TestWorkingFolderCoversNoRelativePathThroughTheProxy(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"allow": ["writes(./*)"]}`).Want(200)
	s.Do("PUT /api/v2/tools/mcp__a__write", `{"effects": {"path": "writes"}}`).Want(200)
	const call = `{"tool_name": "mcp__a__write", "cwd": "/work", "tool_digest": "unknown", "tool_input": {"path": %q}}`
	s.Do("POST /decide", fmt.Sprintf(call, "a")).Want(200, asked)
	s.Do("POST /decide", fmt.Sprintf(call, "/work/a")).Want(200, allowed)
}

func TestAfterTakesAzuresSpelling(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"allow": ["*"], "deny": [{"pattern": "mail/send",
		"after": {"pattern": "vault/*", "calls": 1, "within": "1h"}}]}`).Want(200)
	const call = `{"tool_name": %q, "thread_id": "t"}`
	s.Do("POST /decide", fmt.Sprintf(call, "mcp__mail__send")).Want(200, allowed)
	s.Do("POST /decide", fmt.Sprintf(call, "mcp__vault__get")).Want(200, allowed)
	s.Do("POST /decide", fmt.Sprintf(call, "mcp__mail__send")).Want(200, denied)
}
