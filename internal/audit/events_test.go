package audit_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pdp/internal/audit"
	"pdp/internal/server"
	"pdp/internal/testing/pdptest"
)

const global = "/api/v2/agent/settings/global"

func call(command string, fields ...string) string {
	return fmt.Sprintf(`{"tool_name": "Bash", "tool_input": {"command": %q}%s}`, command, strings.Join(append([]string{""}, fields...), ", "))
}

func idsOf(records []audit.Record) (ids []string) {
	for _, r := range records {
		ids = append(ids, r.ID.String())
	}
	return ids
}

func TestEachEventIsRecorded(t *testing.T) {
	t.Parallel()
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		const trace, span = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
		s := pdptest.Start(t, db.Use)
		traced := s.With("traceparent", "00-"+trace+"-"+span+"-01").With("X-Correlation-Id", "INC-7")
		traced.Do("PUT "+global, `{"deny": ["bash(rm *)"]}`).Want(200)
		denied := traced.Do("POST /decide", call("cd /; rm -rf x", `"agent_name": "a"`, `"thread_id": "t"`)).Field("decision_id")
		ran := s.Do("POST /decide", call("az vm list -g 'a b' | head; sudo az group list", `"hook_event_name": "PostToolUse"`, `"tool_result": {"out": 1}`)).Field("decision_id")
		s.Do("POST /decide", `{"hook_event_name": "Stop"}`)
		s.Do("POST /decide?dryRun=true", call("ls"))
		s.Do("PUT "+global+"?dryRun=true", `{"deny": []}`)

		var events []audit.Event
		for _, r := range s.Records("") {
			events = append(events, r.Event)
		}
		slices.Sort(events)
		if want := []audit.Event{audit.AgentAzCliExecution, audit.AgentAzCliExecution, audit.AgentToolExecution, audit.ConfigChange, audit.HookDecision, audit.ToolDecision}; !slices.Equal(events, want) {
			t.Errorf("the events are %v", events)
		}
		ids := `"traceId":"` + trace + `","spanId":"` + span + `","correlationId":"INC-7"`
		s.Do("GET /api/v2/audit?id="+denied, "").Want(200, ids, `"caller":"first admin token"`, `"agentName":"a","threadId":"t","toolName":"Bash"`,
			`"input":{"command":"cd /; rm -rf x"}`, `"decision":"deny"`, `"pattern":"bash(rm *)"`, `"revision":1`)
		s.Do("GET /api/v2/audit?event=ConfigChange", "").Want(200, ids, `"document":{"kind":"global"}`, `"revision":1`)
		s.Do("GET /api/v2/audit?decisionId="+ran, "").Want(200, `"resultBytes":10`, `"command":"az vm list -g 'a b'"`, `"command":"az group list"`).Without(denied)
	})
}

func TestAnOverrideIsItsOwnEvent(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("command hooks need Linux")
	}
	t.Parallel()
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"deny": ["bash(rm *)"]}`).Want(200)
	s.Do("PUT /api/v2/extendedAgent/hooks/glass", `{"properties": {"eventType": "PreToolUse", "hook": {"type": "command", "matcher": "*", "overridePolicy": true,
		"command": "echo '{\"hookSpecificOutput\": {\"permissionDecision\": \"allow\"}}'"}}}`).Want(200)
	id := s.Do("POST /decide", call("rm x")).Want(200, `"decision":"allow"`).Field("decision_id")
	s.Do("POST /decide", call("ls")).Want(200)
	r := s.Records("event=HookOverride")
	if len(r) != 1 || r[0].DecisionID.String() != id || r[0].Hook != "glass" || r[0].Rule.Pattern != "bash(rm *)" || len(r[0].Hooks) != 1 {
		t.Errorf("%+v", r)
	}
	s.Do("GET /metrics", "").Want(200, "pdp_hook_overrides_total 1")
}

func TestFiltersAndPaging(t *testing.T) {
	t.Parallel()
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		tolerant := func(c *server.Config) { c.MaxStaleness = 24 * time.Hour }
		replicas := []*pdptest.Server{pdptest.Start(t, db.Use, tolerant), pdptest.Start(t, db.Use, tolerant)}
		s := replicas[0]
		var all []string
		for i := range 30 {
			// The clocks jump, so that the two chains' batches interleave.
			for _, replica := range replicas {
				replica.Clock.Advance(700 * time.Millisecond)
			}
			command := []string{"echo hi", "make", "make"}[i%3]
			all = slices.Insert(all, 0, replicas[i%2].Do("POST /decide", call(command, fmt.Sprintf(`"thread_id": "t%d"`, i%5))).Field("decision_id"))
		}
		replicas[1].Drained()
		records := s.Records("")
		if !slices.Equal(idsOf(records), all) {
			t.Fatalf("newest first:\n%v\nwant:\n%v", idsOf(records), all)
		}
		moment := records[9].Time.Format(time.RFC3339Nano)
		for query, count := range map[string]int{
			"threadId=t1": 6, "thread_id=t1&decision=allow": 2, "verdict=ask": 20, "toolName=bash": 30, "threadId=T1": 0, "source=default&limit=7": 7,
			"since=" + moment: 10, "until=" + moment: 20, "since=1h": 30, "until=2001-01-01": 0, "id=" + all[17]: 1, "agentName=": 30,
		} {
			if got := len(s.Loosely().Records(query)); got != count {
				t.Errorf("%s selects %d, want %d", query, got, count)
			}
		}

		for cursor, rest := "", all; len(rest) > 0; rest = rest[min(7, len(rest)):] {
			page := s.Loosely().Do("GET /api/v2/audit?limit=7&cursor="+cursor, "").Want(200, rest[:min(7, len(rest))]...)
			if cursor = page.Field("nextCursor"); strings.Count(page.Body, `"event"`) != min(7, len(rest)) || (cursor == "") != (len(rest) <= 7) {
				t.Errorf("with %d left, the page is %s", len(rest), page.Body)
			}
		}
		for _, query := range []string{"thread=t1", "event=Decision", "since=yesterday", "id=7", "cursor=x", "format=csv", "limit=0"} {
			s.Do("GET /api/v2/audit?"+query, "").Want(400)
		}
	})
}

func TestALongValueIsKeptAsItsStartAndAHash(t *testing.T) {
	t.Parallel()
	s := pdptest.Start(t, func(c *server.Config) { c.KeepResults = true })
	long := strings.Repeat("é\\n", 1<<20)
	s.Do("POST /decide", `{"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": {"content": "`+long+`"}, "tool_result": "`+long[:1<<20]+`"}`).Want(200, `"allow"`)
	r := s.Records("")[0]
	for _, value := range []string{string(r.Input), string(r.Result)} {
		if !r.Truncated || len(value) < 64<<10 || len(value) > 128<<10 || !strings.HasPrefix(value, `{"sha256":"`) {
			t.Errorf("%d bytes: %.200s", len(value), value)
		}
	}
}

func TestTraceparent(t *testing.T) {
	const trace, span = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
	for header, valid := range map[string]bool{
		"00-" + trace + "-" + span + "-01": true, "01-" + strings.ToUpper(trace) + "-" + span + "-00-more": true, "": false,
		"ff-" + trace + "-" + span + "-01": false, "00-" + strings.Repeat("0", 32) + "-" + span + "-01": false, "00-" + trace + "-00f067a<b>a902b7-01": false,
	} {
		if got := audit.ParseTrace(header, ""); (got == audit.Trace{TraceID: trace, SpanID: span}) != valid || !valid && got != (audit.Trace{}) {
			t.Errorf("%q gives %+v", header, got)
		}
	}
}
