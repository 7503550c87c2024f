package console_test

import (
	"net/url"
	"runtime"
	"strings"
	"testing"

	"pdp/internal/testing/pdptest"
)

func signedIn(t *testing.T, s *pdptest.Server) visitor {
	t.Helper()
	v := newVisitor(t, s)
	v.want(200, "POST /console/sign-in", "token="+pdptest.AdminToken)
	return v
}

func (v visitor) shows(status int, line, form string, texts ...string) {
	v.t.Helper()
	body := v.want(status, line, form)
	for _, text := range texts {
		if !strings.Contains(body, text) {
			v.t.Errorf("%s lacks %q: %.4000s", line, text, body)
		}
	}
}

func TestFormsKeepBlanksAroundAName(t *testing.T) {
	s := pdptest.Start(t)
	v := signedIn(t, s)
	id := s.Do("POST /decide", `{"tool_name": "Write", "thread_id": " a ", `+requests+`}`).Field("approval_id")
	s.Do("PUT /api/v2/threads/%20a%20/permissions", `{"allow": ["Edit"]}`).Want(200)
	s.Drained()
	v.shows(200, "GET /console/decisions?threadId=+a+", "", "/console/decision?id=")
	v.shows(200, "GET /console/policy?scope=thread&name=+a+", "", "- Edit")
	v.shows(200, "GET /console/history?kind=thread&name=+a+", "", "Edit")
	v.shows(200, "GET /console/hook?name=h+", "", "<bdi>h </bdi>")
	v.shows(200, "GET /console/hook?typed=&name=h+", "", "<bdi>h</bdi>")
	v.want(200, "GET /console/approval?thread=+a+&id="+id, "")
	v.shows(200, "POST /console/approval", "decision=approve&thread=+a+&id="+id, "The call is approved")
}

func TestFormsKeepTheTextOfSomeoneSignedOut(t *testing.T) {
	s := pdptest.Start(t)
	version := strings.Trim(s.Do("PUT "+global, `{"deny": ["Edit"]}`).Header.Get("ETag"), `"`)
	v, form := newVisitor(t, s), url.Values{"text": {"deny: [Write]"}, "version": {version}}.Encode()
	v.shows(401, "POST /console/policy?scope=global", form+"&action=save", "deny: [Write]",
		`action="/console/policy?scope=global"`, `name="version" value="`+version+`"`)
	v.shows(401, "POST /console/approval", "decision=approve", "nothing was changed")
	v.shows(200, "GET /console/sign-in", "", "Sign in with the token")
	signedIn(t, s).shows(200, "POST /console/policy?scope=global", form, "deny: [Write]")
	s.Do("GET "+global, "").Want(200, "Edit").Without("Write")
}

func TestToolsChangeOnlyTheToolsOwnRules(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"allow": ["Write", "write",
		{"pattern": "Edit", "reason": "For the move.", "expiresAt": "2099-01-01T00:00:00Z"}],
		"ask": [{"pattern": "Read", "except": ["Read(/tmp/*)"]}, "Read"]}`).Want(200)
	s.Do("PUT /api/v2/tools/bash(make)", `{}`).Want(200)
	v := signedIn(t, s)
	v.shows(200, "GET /console/tools", "", `allow until <time datetime="2099-01-01`)
	v.want(200, "POST /console/tools", "set=default&tool=Write&tool=Read")
	v.want(200, "POST /console/tools", "one=allow+Edit")
	v.want(400, "POST /console/tools", "one=allow+bash(make)")
	s.Do("GET "+global, "").
		Want(200, `"allow":[{"pattern":"Edit","reason":"For the move."}]`,
			`"ask":[{"pattern":"Read","except":["Read(/tmp/*)"]}]`)
}

func TestApprovalsMarkWhatAsked(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"allow": ["bash(app *)"], "confirm": ["bash(app --password prod*)"]}`).Want(200)
	v := signedIn(t, s)
	masked := s.Do("POST /decide", call("app status; app --password 'prod1234'", requests)).Field("decision_id")
	v.shows(200, "GET /console/approvals", "", `<li class="allow">`, `<li class="ask">`)

	long := s.Do("POST /decide", call("make "+strings.Repeat("y", 70_000))).Field("decision_id")
	s.Drained()
	v.shows(200, "GET /console/decision?id="+masked, "", "Secret values are shown as")
	v.shows(200, "GET /console/decision?id="+long, "", "too long to record whole")
}

func TestApprovalsSayThatAHookAsked(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("command hooks need Linux")
	}
	s := pdptest.Start(t)
	s.Do("PUT /api/v2/extendedAgent/hooks/gate",
		`{"properties": {"eventType": "PreToolUse", "hook": {"type": "command", "matcher": "Bash",
		"command": "echo '{\"hookSpecificOutput\": {\"permissionDecision\": \"ask\"}}'"}}}`).Want(200)
	s.Do("POST /decide", call("make", requests)).Want(200, `"source":"hook"`)
	signedIn(t, s).shows(200, "GET /console/approvals", "", "Asked by")
}

func TestAThreadWithAGrantOpensInTheEditor(t *testing.T) {
	s := pdptest.Start(t)
	v := signedIn(t, s)
	id := s.Do("POST /decide", call("make", requests)).Field("approval_id")
	v.want(200, "POST /console/approval", "decision=remember&thread=inc%2F42&id="+id)
	v.shows(200, "GET /console/policy?scope=thread&name=inc%2F42", "", id, "Bash(make)")
	b := openBrowser(t, s)
	b.signIn("/console/policy?scope=thread&name=inc%2F42", pdptest.AdminToken)
	b.save(b.text("#text"))
	b.want("[role=status], #text", "Saved.", id)
}

func TestPagesListEffectsAsMaskedText(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"confirm": ["writes(*)"], "allow": [{"pattern": "Bash", "readOnly": true}]}`).Want(200)
	s.Do("PUT /api/v2/tools/move", `{"effects": {"<to>": "writes"}}`).Want(200)
	v := signedIn(t, s)
	const script = "cd src && cp ../a '<b>' && curl -u app:hunter2 https://db.example/a"
	id := s.Do("POST /decide", call(script, requests, `"cwd": "/repo"`)).Field("decision_id")
	s.Do("POST /decide", `{"tool_name": "move", "tool_input": {"<to>": "c"}, "cwd": "/repo", "thread_id": "t",
		"request_approval": true}`).Want(200, "approval_id")
	s.Drained()
	for _, page := range []string{"GET /console/approvals", "GET /console/decision?id=" + id} {
		v.shows(200, page, "", "reads /repo/a<", "writes /repo/src/&lt;b&gt;<", "connects to db.example<")
		if strings.Contains(v.want(200, page, ""), "hunter2") {
			t.Errorf("%s shows the secret", page)
		}
	}
	v.shows(200, "GET /console/approvals", "", "<bdi>writes /repo/c</bdi>")
	v.shows(200, "GET /console/tools", "", "writes <code><bdi>&lt;to&gt;", "if it only reads")
}
