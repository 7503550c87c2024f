package api_test

import (
	"strings"
	"testing"

	"pdp/internal/testing/pdptest"
)

const lockList = `[{"name": "freeze", "level": "ReadOnly", "notes": null, "owners": null, "resourceGroup": "prod",
	"id": "/subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/prod/providers/Microsoft.Authorization/locks/freeze"}]`

func TestSettingsChangeOnlyWhatIsNamed(t *testing.T) {
	s := pdptest.Start(t)
	defaults := s.Do("GET "+enforcement, "").Want(200, `"profile":"safe"`, `"accessLevel":null`).Body
	s.Loosely().Do("PUT "+enforcement, "Profile: AZURE\naccesslevel: low\nguards: {azdelete: false}").Want(200)
	s.Do("PUT "+enforcement, `{"unresolved": "ask"}`).
		Want(200, `"profile":"azure"`, `"accessLevel":"Low"`, `"azDelete":false`, `"azKeyVault":true`,
			`"unresolved":"ask"`)
	s.Do("PUT "+enforcement, `{"profile": "lax", "guards": {"locks": "no", "other": true}}`).
		Want(400, `"place":"profile"`, `"place":"guards.locks"`, `"place":"guards.other"`)
	s.Do("PUT "+enforcement, `{"accessLevel": null}`).Want(200, `"accessLevel":null`, `"locks":true`)
	s.Do("DELETE "+enforcement, "").Want(204)
	s.Do("GET "+enforcement, "").Want(200, defaults)
}

func TestLocks(t *testing.T) {
	s := pdptest.Start(t)
	const restart = `{"tool_name": "Bash", "tool_input": {"command": "az vm restart -g prod -n web"}}`
	s.Do("PUT "+locks, lockList).Want(200, `{"value":[{"id":`).Without("resourceGroup\"")
	s.Do("PUT "+locks, `{"value": [{"id": "", "level": "ReadOnly"}]}`).Want(400, `"place":"value[0].id"`)
	s.Do("PUT "+locks, `{}`).Want(400, `"place":"value"`)
	s.Do("POST /decide", restart).Want(200, denied, `"source":"guard"`)
	s.Do("DELETE "+locks, "").Want(204)
	s.Do("POST /decide", restart).Want(200, asked)
}

func TestTools(t *testing.T) {
	s := pdptest.Start(t)
	const path, call = "/api/v2/tools/Mail%2FSend", `{"tool_name": "mail/send", "tool_input": {"to": "x"}}`
	s.Do("GET "+path, "").Want(404)
	s.Do("DELETE "+path, "").Want(404)
	s.Do("PUT "+path, `{"kind": "shell"}`).Want(400, `"place":"argument"`)
	s.Do("PUT "+path, `{"name": "other"}`).Want(400, `"place":"name"`)
	s.Do("PUT "+path, `{"lockedParameters": {"to": "oncall"}}`).Want(200)
	s.Loosely().Do("PUT /api/v2/tools/MAIL/SEND", `{"ReadOnly": true}`).Want(200, `"name":"Mail/Send"`, `"to":"oncall"`)
	s.Do("POST /decide", call).Want(200, allowed, `"updated_input":{"to":"oncall"}`)
	s.Do("PUT "+path, `{"enabled": false, "lockedParameters": null}`).Want(200, `"readOnly":true`).Without("oncall")
	s.Do("POST /decide", call).Want(200, denied, `"source":"tool"`)
	s.Do("DELETE "+path, "").Want(204)
	s.Do("POST /decide", call).Want(200, asked)
}

func TestPaging(t *testing.T) {
	s := pdptest.Start(t)
	whole := s.Do("GET /api/v2/tools", "").Want(200).Without("nextCursor").Field("value")
	var pages []string
	for cursor, more := "", true; more; more = cursor != "" {
		page := s.Do("GET /api/v2/tools?limit=7&cursor="+cursor, "").Want(200)
		pages, cursor = append(pages, strings.Trim(page.Field("value"), "[]")), page.Field("nextCursor")
	}
	if joined := "[" + strings.Join(pages, ",") + "]"; len(pages) < 2 || joined != whole {
		t.Errorf("%d pages give %s, want %s", len(pages), joined, whole)
	}
	s.Do("GET /api/v2/tools?limit=0", "").Want(400, "limit")
	s.Do("GET /api/v2/tools?cursor=!", "").Want(400, "cursor")
}
