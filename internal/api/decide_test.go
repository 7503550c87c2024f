package api_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"pdp/internal/api"
	"pdp/internal/auth"
	"pdp/internal/service/decide"
	"pdp/internal/service/metrics"
	"pdp/internal/testing/pdptest"
)

func TestVerdict(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"deny": ["bash(reboot *)"]}`).Want(200)
	const call = `{"tool_name": "Bash", "tool_input": {"command": "ls && reboot now"}, "new_field": [1]}`
	first := s.Do("POST /decide", call).
		Want(200, denied, `"pattern":"bash(reboot *)"`, `"revision":1`, `"stale":false`).Without(`"explain"`)
	second := s.Do("POST /decide?explain=true", call).Want(200, denied, `"command":"reboot now"`)
	if id := first.Field("decision_id"); id == "" || id == second.Field("decision_id") {
		t.Errorf("decision ids %q and %q", id, second.Field("decision_id"))
	}
	s.Loosely().Do("POST /decide", "\uFEFF"+call).Want(200, denied)
	s.Do("POST /decide", `{"tool_name": "Deploy", "tool_input": null}`).Want(200, asked)
	for _, event := range []string{"Start", "PostToolUse", "Stop"} {
		s.Do("POST /decide", `{"hook_event_name": "`+event+`", "tool_name": "Deploy"}`).
			Want(200, allowed, `"source":"default"`)
	}
}

func TestEveryErrorDenies(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"allow": ["*"]}`).Want(200)
	for body, cause := range map[string]string{
		``:                                       "not valid JSON",
		`{"tool_name": "A"} {}`:                  "not valid JSON",
		"{\"tool_name\": \"\xff\"}":              "not valid JSON",
		`[]`:                                     "must be a JSON object",
		`null`:                                   "tool_name: is required",
		`{"tool_name": 1}`:                       "tool_name: must be text",
		`{"tool_name": "A\u0000"}`:               "tool_name: holds a control character",
		`{"tool_name": "A", "run_mode": "x"}`:    "run_mode: ",
		`{"tool_name": "A", "tool_input": "ls"}`: "tool_input: must be an object",
		`{"tool_name": "A", "hook_event_name": "Pre"}`:      "hook_event_name: ",
		`{"tool_name": "A", "requires_approval": "no"}`:     "requires_approval: must be true or false",
		`{"tool_name": "A", "tool_name": "B"}`:              "tool_name: is a duplicate key",
		`{"tool_name": "A", "x": [{"a": 1, "a": 2}]}`:       "x.0.a: is a duplicate key",
		`{"tool_input": {"a": {"b": 1, "\u0062": 2}}}`:      "tool_input.a.b: is a duplicate key",
		`{"tool_name": "` + strings.Repeat("a", 513) + `"}`: "the limit is 512",
	} {
		s.Do("POST /decide", body).Want(400, denied, cause)
	}
	s.Do("POST /decide?explain=maybe", callDeploy).Want(400, denied)
	s.Do("POST /decide", strings.Repeat(" ", 8<<20+1)).Want(413, denied)
	for _, path := range []string{"/decide/", "//decide", "/Decide", "/api/v2/decide"} {
		s.Do("POST "+path, callDeploy).Want(404, denied)
	}
	if allow := s.Do("GET /decide", "").Want(405, denied).Header.Get("Allow"); allow != "POST" {
		t.Errorf("Allow: %s", allow)
	}
	s.Do("GET /api/v2/tools/decide", "").Want(404).Without(denied)
}

func TestBodyOfUnknownLengthIsBounded(t *testing.T) {
	request := httptest.NewRequest(http.MethodPost, "/decide",
		io.MultiReader(strings.NewReader(strings.Repeat(" ", 8<<20+1))))
	request.Header.Set("Authorization", "bearer "+pdptest.AdminToken)
	recorder := httptest.NewRecorder()
	pdptest.Start(t).Handler.ServeHTTP(recorder, request)
	if recorder.Code != 413 || !strings.Contains(recorder.Body.String(), denied) {
		t.Errorf("%d %s", recorder.Code, recorder.Body)
	}
}

// A panic in the engine does not get this far: package server tests that with the real engine.
func TestAPanicInAHandlerDenies(t *testing.T) {
	// With an empty pipeline, the handler dereferences nil.
	measures := metrics.New(metrics.Sources{})
	handler := api.New(api.Config{
		Authenticator: auth.NewAuthenticator(pdptest.AdminToken, nil, nil, time.Now),
		Metrics:       measures, Log: zap.NewNop(),
		Limits: api.NewLimits(1, 100, api.MaxBody, measures), Pipeline: new(decide.Pipeline),
	})
	request := httptest.NewRequest(http.MethodPost, "/decide", strings.NewReader(callDeploy))
	request.Header.Set("Authorization", "Bearer "+pdptest.AdminToken)
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, request)
	if recorder.Code != 500 || !strings.Contains(recorder.Body.String(), denied) {
		t.Errorf("%d %s", recorder.Code, recorder.Body)
	}
}

func TestMetrics(t *testing.T) {
	s := pdptest.Start(t)
	reader, _ := s.Issue(`{"name": "n", "role": "reader"}`)
	s.Do("POST /decide", callDeploy).Want(200, asked)
	s.Do("POST /decide?dryRun=true", callDeploy).Want(200, asked, `"dry_run":true`).Without("decision_id")
	reader.Do("POST /decide?explain=true", callDeploy).Want(200, asked, `"dry_run":true`)
	s.Do("GET /api/v2/threads/callers-text/permissions", "").Want(200)
	s.Do("GET /callers-text", "").Want(404)
	s.As("").Do("GET /metrics", "").Want(200,
		`pdp_decisions_total{decision="ask",source="default"} 1`+"\n",
		"pdp_decision_duration_seconds_count 1\n",
		`pdp_http_requests_total{code="200",route="POST /decide"} 3`,
		`pdp_http_requests_total{code="404",route="unmatched"} 1`,
		"pdp_policy_revision 1\n", "pdp_store_up 1\n", "pdp_policy_usable 1\n",
	).Without("callers-text")
}

func BenchmarkDecide(b *testing.B) {
	s := pdptest.Start(b)
	s.Do("PUT "+global, `{"allow": ["bash(kubectl get *)"], "deny": `+patterns(999)+`}`).Want(200)
	body := strings.NewReader("")
	request := httptest.NewRequest(http.MethodPost, "/decide", body)
	token := s.Do("POST "+tokens, `{"name": "n", "role": "runtime"}`).Field("token")
	request.Header.Set("Authorization", "Bearer "+token)
	recorder := httptest.NewRecorder()
	b.ReportAllocs()
	for b.Loop() {
		body.Reset(`{"tool_name": "Bash", "tool_input": {"command": "kubectl get pods -n web"}, "thread_id": "t"}`)
		recorder.Body.Reset()
		s.Handler.ServeHTTP(recorder, request)
	}
	if !strings.Contains(recorder.Body.String(), allowed) {
		b.Error(recorder.Body)
	}
}

func TestEveryFaultOfACallIsNamed(t *testing.T) {
	pdptest.Start(t).Do("POST /decide", `{"tool_name": 5, "run_mode": "x", "tool_input": 3, "thread_id": 7}`).Want(400,
		`"place":"tool_name","message":"must be text"`, `"place":"run_mode"`, `"place":"tool_input"`, `"place":"thread_id"`).
		Without("is required")
}

func TestAClientThatWritesAllFirstSeesItsRefusal(t *testing.T) {
	s := pdptest.Start(t)
	connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(s.URL, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer connection.Close()
	const size = 20 << 20
	_, err = fmt.Fprintf(connection,
		"POST /decide HTTP/1.1\r\nHost: pdp\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s",
		pdptest.AdminToken, size, strings.Repeat(" ", size))
	answer, _ := io.ReadAll(connection)
	refused := strings.Contains(string(answer), " 413 ") && strings.Contains(string(answer), `"decision":"deny"`)
	if err != nil || !refused {
		t.Errorf("%v: %s", err, answer)
	}
}
