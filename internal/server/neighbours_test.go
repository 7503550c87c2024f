package server_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"pdp/internal/api"
	"pdp/internal/server"
	"pdp/internal/testing/pdptest"
)

// stall sends the start of a request, and leaves its connection open until the test ends.
func stall(t *testing.T, s *pdptest.Server, start string) {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	// The server may cut this short.
	_, _ = io.WriteString(conn, start)
}

func runtimeToken(s *pdptest.Server, name string) string {
	return s.Do("POST /api/v2/tokens", `{"name": "`+name+`", "role": "runtime"}`).Field("token")
}

func head(line, token string, length int) string {
	return fmt.Sprintf("%s HTTP/1.1\r\nHost: pdp\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", line, token, length)
}

func awaitRefusal(t *testing.T, s *pdptest.Server, kind string) {
	t.Helper()
	pdptest.Eventually(t, "the noisy caller is refused", func() bool {
		return !strings.Contains(s.Do("GET /metrics", "").Body, `pdp_overload_refusals_total{kind="`+kind+`"} 0`)
	})
}

func TestStalledUploadsLeaveRoomForOtherTokens(t *testing.T) {
	s := pdptest.Start(t, func(config *server.Config) { config.MaxBodyBytes = 2 * api.MaxBody })
	noisy := runtimeToken(s, "noisy")
	for range 20 {
		stall(t, s, head("POST /decide", noisy, api.MaxBody)+strings.Repeat(" ", 1<<20+64<<10))
	}
	awaitRefusal(t, s, "bodies")
	s.Do("POST /decide", callDeploy+strings.Repeat(" ", 2<<20)).Want(200)
}

func TestWaitsLeaveRoomForAnAdmin(t *testing.T) {
	s := pdptest.Start(t, func(config *server.Config) { config.MaxRequests = 8 })
	noisy := runtimeToken(s, "noisy")
	id := s.As(noisy).Do("POST /decide", `{"tool_name": "Deploy", "thread_id": "t", "request_approval": true}`).Field("approval_id")
	for range 12 {
		stall(t, s, head("GET /api/v1/approvals/t/"+id+"?wait=1m", noisy, 0))
	}
	awaitRefusal(t, s, "waits")
	s.Do("GET /api/v1/approvals/t/"+id, "").Want(200, "pending")
}

func TestConnectionsAreCappedAndLockNobodyOut(t *testing.T) {
	for name, start := range map[string]func(token string) string{
		"silent":              func(string) string { return "" },
		"stalled in the body": func(token string) string { return head("POST /decide", token, 100) },
		"with no token":       func(string) string { return head("POST /console/signin", "none", 100) },
	} {
		t.Run(name, func(t *testing.T) {
			s := pdptest.Start(t, func(config *server.Config) { config.MaxConnections = 8 })
			noisy := runtimeToken(s, "noisy")
			for range 40 {
				stall(t, s, start(noisy))
			}
			s.HTTP.CloseIdleConnections()
			awaitRefusal(t, s, "connections")
			s.Do("POST /decide", callDeploy).Want(200)
		})
	}
}

func TestSlowHooksLeaveWorkersForOtherTokens(t *testing.T) {
	var held atomic.Int32
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if question, _ := io.ReadAll(r.Body); strings.Contains(string(question), "Noisy") {
			held.Add(1)
			<-r.Context().Done()
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"choices": [{"finish_reason": "stop", "message": {"role": "assistant", "content": "{\"ok\": false, \"reason\": \"The model was asked.\"}"}}]}`)
	}))
	t.Cleanup(model.Close)
	s := pdptest.Start(t, func(config *server.Config) {
		config.HookWorkers, config.HookQueue, config.Model.BaseURL, config.Model.Model = 4, 4, model.URL, "m"
	})
	s.Do("PUT /api/v2/extendedAgent/hooks/judge",
		`{"properties": {"eventType": "PreToolUse", "hook": {"type": "prompt", "matcher": "*", "prompt": "Fine?"}}}`).Want(200)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for range 12 {
		go post(ctx, s, `{"tool_name": "Noisy"}`)
	}
	pdptest.Eventually(t, "the noisy caller has filled its share", func() bool {
		return held.Load() >= 3 && strings.Contains(s.Do("GET /metrics", "").Body, `outcome="overloaded"`)
	})
	s.As(runtimeToken(s, "quiet")).Do("POST /decide", callDeploy).Want(200, "The model was asked.")
}

func TestCostlyBodiesAreRefusedEarly(t *testing.T) {
	s := pdptest.Start(t)
	var keys strings.Builder
	for i := range 60_000 {
		fmt.Fprintf(&keys, `"k%d": 0,`, i)
	}
	s.Do("POST /decide", `{"tool_name": "a", "tool_input": {`+keys.String()+`"b": 0}}`).Want(413, denied, "more than 50000 keys")
	s.Do("POST /decide", `{"tool_name": "a", "tool_input": {"rows": [`+strings.Repeat(`{"a": 0},`, 60_000)+`{}]}}`).Want(200)
	s.Do("POST /decide", `{"tool_name": "a", "tool_input": {"`+strings.Repeat("k", 4<<20)+`": 0}}`).Want(413, "very long")
	s.Do("PUT /api/v2/agent/settings/global", "allow:\n"+strings.Repeat("- a\n", 60_000)).Want(400, "YAML may have at most")
	s.Do("PUT /api/v2/agent/settings/global", `{"deny": [`+strings.Repeat(`"a(`+strings.Repeat("a", 1000)+`)",`, 900)+`"b"]}`).
		Want(400, "too large together")

	batch := func(command string, count int) string {
		return `{"subject": {"type": "agent", "id": "a"}, "action": {"name": "call"}, "resource": {"type": "tool", "id": "Bash",
			"properties": {"arguments": {"command": "` + command + `"}}}, "evaluations": [{}` + strings.Repeat(",{}", count-1) + `]}`
	}
	s.Do("POST /access/v1/evaluations", batch("cat f{1..9000}", 100)).Want(200, "used up the work")
	if body := s.Do("POST /access/v1/evaluations", batch("cat a | grep b && ls", 1000)).Want(200).Body; strings.Contains(body, `"error"`) {
		t.Errorf("an ordinary batch was cut short: %.300s", body)
	}
}

func TestRowsAreJudgedUnderRulesOnManyFields(t *testing.T) {
	s := pdptest.Start(t)
	var rules strings.Builder
	for i := range 990 {
		fmt.Fprintf(&rules, `"db/insert(rows.f%d=*x*)",`, i)
	}
	s.Do("PUT "+global, `{"allow": ["db/insert"], "deny": [`+rules.String()+
		`"db/insert(rows.owner.email=*@rival.example)", "db/insert(rows.tags=secret)", "db/insert(table=keys)"]}`).Want(200)
	rows := strings.Repeat(`{"id": 1, "f7": "Customer", "owner": {"email": "c@example.com"}, "tags": ["a", "b"]},`, 60_000)
	for end, want := range map[string]string{
		`{"owner": "a@rival.example"}]`:              `"decision":"allow"`,
		`{"OWNER": [{"Email": "a@rival.example"}]}]`: "rival.example",
		`{"owner.email": "a@rival.example"}]`:        "rival.example",
		`{"tags": {"a": ["secret"]}}]`:               "tags=secret",
		`{}], "table": "keys"`:                       "table=keys",
	} {
		s.Do("POST /decide", `{"tool_name": "db/insert", "tool_input": {"rows": [`+rows+end+`}}`).Want(200, want)
	}
}

func TestDocumentsWithTooManyValuesAreRefusedEarly(t *testing.T) {
	pdptest.Start(t).Do("PUT "+global, `{"deny": [`+strings.Repeat("0,", 200_000)+`0]}`).Want(400, "too many values")
}

func TestCodeInAQuotedHereDocumentIsOnlyText(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"allow": ["Bash"], "deny": ["bash(rm *)"]}`).Want(200)
	code := strings.Repeat(`if x := f(a, b); x > 1 { y = $z }\n`, 26_000)
	for script, want := range map[string]string{
		`cat > a.go <<'E'\n` + code + `E`:       `"decision":"allow"`,
		`cat <<'E' > a.go\n` + code + `E\nrm a`: `"source":"policy"`,
		`ls # <<'E'\n` + code + `E`:             "passes a limit",
	} {
		s.Do("POST /decide", `{"tool_name": "Bash", "tool_input": {"command": "`+script+`"}}`).Want(200, want)
	}
}
