package audit_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"pdp/internal/server"
	"pdp/internal/testing/pdptest"
)

func ran(result string) string {
	return call("cat pin", `"hook_event_name": "PostToolUse"`, `"tool_result": `+result)
}

func TestAResultIsRecordedAsSizeAndDigest(t *testing.T) {
	t.Parallel()
	s := pdptest.Start(t)
	for _, result := range []string{`"pin 4711"`, `"pin 4711"`, `"pin 4712"`} {
		s.Do("POST /decide", ran(result)).Want(200)
	}
	s.Drained()
	guess := fmt.Sprintf("%x", sha256.Sum256([]byte(`"pin 4711"`)))
	s.Do("GET /api/v2/audit", "").Want(200, `"resultBytes":10`).Without("pin 471").Without(guess)
	if r := s.Records("event=AgentToolExecution"); r[0].ResultDigest == r[1].ResultDigest || r[1].ResultDigest != r[2].ResultDigest {
		t.Errorf("the digests do not tell equal results from others: %+v", r)
	}
}

func TestOnlyAdminsReadKeptResults(t *testing.T) {
	t.Parallel()
	s := pdptest.Start(t, func(c *server.Config) { c.KeepResults = true })
	id := s.Do("POST /decide", ran(`"pin 4711, password=swordfish"`)).Field("decision_id")
	s.Drained()
	for _, path := range []string{"/api/v2/audit", "/api/v2/audit?format=jsonl", "/api/v2/audit?id=" + id} {
		s.Do("GET "+path, "").Want(200, `"result":"pin 4711, password=***"`)
		for _, role := range []string{"reader", "author"} {
			other, _ := s.Issue(`{"name": "` + role + fmt.Sprint(len(path)) + `", "role": "` + role + `"}`)
			other.Do("GET "+path, "").Want(200, id, `"resultBytes":30`, `"resultWithheld":true`).Without("pin 4711")
			other.Do("GET /api/v2/audit/verify", "").Want(200, `"ok":true`)
		}
	}
}
