package audit_test

import (
	"slices"
	"strings"
	"testing"

	"pdp/internal/audit"
	"pdp/internal/testing/pdptest"
)

func TestARecordHoldsWhatConditionsRead(t *testing.T) {
	t.Parallel()
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"deny": [{"pattern": "bash(mysql *)", "shadow": true}]}`).Want(200)
	token := s.Do("POST /api/v2/tokens", `{"name": "ci (eu)", "role": "runtime", "groups": ["contractors"]}`).Field("token")
	agent := s.With("Authorization", "Bearer "+token)
	recordOf := func(request string) pdptest.Reply {
		id := agent.Do("POST /decide", request).Want(200).Field("decision_id")
		s.Drained()
		return s.Do("GET /api/v2/audit?id="+id, "")
	}

	recordOf(call("ls", `"context": {"kubeContext": "prod"}`)).
		Want(200, `"callerName":"ci (eu)","callerGroups":["contractors"]`, `"context":{"kubeContext":"prod"}`).
		Without(`"shadow"`).Without(`"masked"`)
	recordOf(call("mysql -pTr0ub4dor-one")).
		Want(200, `"decision":"ask"`, `"shadow":{"decision":"deny","rule":{"scope":"global","effect":"deny","pattern":"bash(mysql *)"`).
		Without("Tr0ub4dor")
	recordOf(call("ls", `"context": {"apiKey": "Tr0ub4dor-two", "db": "postgres://app:Tr0ub4dor-three@db", "zone": "eu"}`)).
		Want(200, `"apiKey":"***"`, `"db":"postgres://app:***@db"`, `"zone":"eu"`, `"masked":true`).Without("Tr0ub4dor")
}

func TestTooManyGroupsAreCutShort(t *testing.T) {
	t.Parallel()
	r := audit.Record{CallerGroups: slices.Repeat([]string{strings.Repeat("g", 512)}, 256)}
	if r.Shorten(); len(r.CallerGroups) != 128 || !r.Truncated {
		t.Errorf("%d groups are left, and truncated is %v", len(r.CallerGroups), r.Truncated)
	}
}

func TestShadowDifferencesAreCountedAndFound(t *testing.T) {
	t.Parallel()
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"allow": ["bash(npm *)", {"pattern": "bash(make *)", "shadow": true}],
		"deny": [{"pattern": "bash(npm publish *)", "shadow": true}]}`).Want(200)
	for _, command := range []string{"npm publish", "npm publish --tag a", "npm test"} {
		s.Do("POST /decide", call(command)).Want(200)
	}
	s.Do("POST /decide?dryRun=true", call("npm publish")).Want(200, `"shadow"`)
	id := s.Do("POST /decide", call("make", `"thread_id": "t", "request_approval": true`)).Field("approval_id")
	s.Do("POST /api/v1/approvals/t/"+id+"/decision", `{"decision": "approve"}`).Want(200)
	s.Do("POST /decide", call("make", `"thread_id": "t", "approval_id": "`+id+`"`)).Want(200, `"allow"`).Without("shadow")

	s.Do("GET /metrics", "").Want(200, `pdp_shadow_differences_total{decision="allow",shadow="deny"} 2`,
		`{decision="ask",shadow="allow"} 1`, `{decision="allow",shadow="ask"} 0`)
	for filter, want := range map[string]int{
		"shadow=true": 3, "shadow=true&shadowDecision=DENY": 2, "shadowRule=bash(make+*)": 1, "shadowRule=bash(npm+*)": 0,
	} {
		if got := len(s.Records(filter)); got != want {
			t.Errorf("%s finds %d records, not %d", filter, got, want)
		}
	}
	s.Do("GET /api/v2/audit?shadow=deny", "").Want(400, "shadowDecision")
}
