package api_test

import (
	"strings"
	"testing"
	"time"

	"pdp/internal/testing/pdptest"
)

func TestTokenLife(t *testing.T) {
	s := pdptest.Start(t)
	issued := s.Do("POST "+tokens, `{"name": "ci", "role": "runtime"}`).Want(201)
	id, secret := issued.Field("id"), issued.Field("token")
	s.As(secret).Do("POST /decide", callDeploy).Want(200)
	s.As(secret+"x").Do("POST /decide", callDeploy).Want(401, denied)
	s.As("pdp_"+id+"_").Do("POST /decide", callDeploy).Want(401, denied)
	s.Do("GET "+tokens, "").Want(200, id).Without(secret).Without("hash")
	s.Do("GET "+tokens+"/"+id, "").Want(200, `"name":"ci"`).Without(secret).Without("hash")

	s.Do("DELETE "+tokens+"/"+id, "").Want(204)
	s.As(secret).Do("POST /decide", callDeploy).Want(401, denied)
	s.Do("DELETE "+tokens+"/"+id, "").Want(404)

	brief, _ := s.Issue(`{"name": "brief", "role": "runtime", "ttl": "1m"}`)
	brief.Do("POST /decide", callDeploy).Want(200)
	s.Clock.Advance(time.Minute)
	brief.Do("POST /decide", callDeploy).Want(401, "expired")

	s.Do("POST "+tokens+"?dryRun=true", `{"name": "n", "role": "reader"}`).Want(200).Without(`"token"`)
	s.Do("POST "+tokens, `{"role": "root", "ttl": "soon", "runMode": "yolo", "agentName": " "}`).
		Want(400, `"place":"name"`, `"place":"role"`, `"place":"ttl"`, `"place":"runMode"`, `"place":"agentName"`)
	s.Do("POST "+tokens, `{"name": "n", "role": "admin", "agentName": "a"}`).Want(400, "cannot be bound")
	s.Do("GET "+tokens, "").Want(200, `{"value":[]}`)
}

func TestAgentBinding(t *testing.T) {
	s := pdptest.Start(t)
	author, _ := s.Issue(`{"name": "n", "role": "author", "agentName": "a"}`)
	author.Do("PUT "+agent, allowDeploy).Want(200)
	author.Do("PUT /api/v2/extendedAgent/b/permissions", allowDeploy).Want(403)

	runtime, _ := s.Issue(`{"name": "n", "role": "runtime", "agentName": "a"}`)
	runtime.Do("POST /decide", `{"tool_name": "Deploy"}`).Want(200, allowed, `"scope":"agent"`)
	runtime.Do("POST /decide", `{"tool_name": "Deploy", "agent_name": "b"}`).Want(403, denied)
}

func TestModeBinding(t *testing.T) {
	s := pdptest.Start(t)
	// For each binding, the verdict on a claim of: nothing, ReadOnly, Review, Autonomous.
	for bound, verdicts := range map[string][4]string{
		"ReadOnly":   {denied, denied, "", ""},
		"Review":     {asked, denied, asked, ""},
		"Autonomous": {allowed, denied, asked, allowed},
	} {
		runtime, _ := s.Issue(`{"name": "n", "role": "runtime", "runMode": "` + bound + `"}`)
		for i, claim := range []string{"", "readonly", "Review", "Automatic"} {
			reply := runtime.Do("POST /decide", `{"tool_name": "Deploy", "run_mode": "`+claim+`"}`)
			if verdicts[i] == "" {
				reply.Want(403, denied)
			} else {
				reply.Want(200, verdicts[i])
			}
		}
	}
}

func TestGroupsComeOnlyFromTheToken(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"allow": [{"pattern": "Deploy", "when": "'sre' in caller.groups"}]}`).Want(200)
	member, _ := s.Issue(`{"name": "n", "role": "runtime", "groups": ["sre", "eu", "sre"]}`)
	member.Do("POST /decide", callDeploy).Want(200, allowed)
	s.Do("GET "+tokens, "").Want(200, `"groups":["sre","eu"]`)
	other, _ := s.Issue(`{"name": "n", "role": "runtime"}`)
	other.Do("POST /decide", `{"tool_name": "Deploy", "groups": ["sre"], "caller": {"groups": ["sre"]}}`).
		Want(200, asked)

	for _, groups := range []string{
		`"sre"`, `[" "]`, `[null]`, `["self"]`, `["a\u0007"]`, `["` + strings.Repeat("a", 513) + `"]`,
		`[` + strings.Repeat(`"a", `, 64) + `"a"]`,
	} {
		s.Do("POST "+tokens, `{"name": "n", "role": "reader", "groups": `+groups+`}`).Want(400, `"place":"groups`)
	}
}
