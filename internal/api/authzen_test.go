package api_test

import (
	"regexp"
	"strings"
	"testing"

	"pdp/internal/testing/pdptest"
)

const (
	agentCalls     = `"subject": {"type": "agent", "id": "a"}, "action": {"name": "tools/call"}`
	evaluateDeploy = `{` + agentCalls + `, "resource": {"type": "tool", "id": "Deploy"}}`
)

func runs(command string) string {
	return `"resource": {"type": "tool", "id": "Bash", "properties": {"arguments": {"command": "` + command + `"}}}`
}

func TestEvaluation(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"deny": ["bash(rm *)"]}`).Want(200)
	s.Do("PUT "+agent, `{"allow": ["bash(make *)"]}`).Want(200)
	evaluate := func(fields string) pdptest.Reply {
		return s.With("X-Request-ID", "r-1").Do("POST /access/v1/evaluation", `{`+agentCalls+`, `+fields+`}`)
	}
	reply := evaluate(runs("make")+`, "unknown": 1`).Want(200, `{"decision":true`, `"scope":"agent"`)
	if reply.Header.Get("X-Request-ID") != "r-1" {
		t.Errorf("the headers are %v", reply.Header)
	}
	evaluate(runs("make; rm x")).Want(200, `{"decision":false,"context":{"decision":"deny"`)
	evaluate(runs("deploy")+`, "context": {"thread_id": "t", "request_approval": true}`).
		Want(200, `{"decision":false,"context":{"decision":"ask"`, "approval_id")
	evaluate(`"resource": {"type": "tool", "id": "Bash"}`).Want(200, `{"decision":false`, "unresolved")
	evaluate(`"resource": {"id": "Bash"}`).Want(400, `"place":"resource"`).Without(`"decision"`)
	evaluate(`"resource": []`).Want(400, "must be an object")
	evaluate(`"resource": {"type": "tool", "id": "Bash", "properties": {"arguments": "ls"}},
		"context": {"run_mode": "x"}`).
		Want(400, "resource.properties.arguments", "context.run_mode")
	if len(s.Records("correlationId=r-1")) != 4 {
		t.Error("the evaluations were not recorded")
	}

	t.Log("a caller that may ignore a rewrite is not told true")
	s.Do("PUT /api/v2/tools/Bash", `{"lockedParameters": {"command": "make safe"}}`).Want(200)
	evaluate(runs("make")).Want(200, `{"decision":false`, `"updated_input":{"command":"make safe"}`)
	evaluate(runs("make safe")).Want(200, `{"decision":true`)
	evaluate(runs("make")+`, "context": {"accepts_updated_input": true}`).Want(200, `{"decision":true`, "make safe")

	s.As("").Do("GET /.well-known/authzen-configuration", "").
		Want(200, `"access_evaluations_endpoint":"`+s.URL+`/access/v1/evaluations"`)
}

func TestEvaluations(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+agent, `{"allow": ["bash(make *)"]}`).Want(200)
	items := `"evaluations": [{"subject": {"type": "agent", "id": "b"}}, {}, {"action": {}},
		{` + runs("deploy") + `}, {}]`
	batch := func(fields string) pdptest.Reply {
		return s.Do("POST /access/v1/evaluations", `{`+agentCalls+`, `+runs("make")+`, `+fields+`}`)
	}
	for semantic, want := range map[string]string{
		"execute_all":            "false true false false true",
		"deny_on_first_deny":     "false",
		"permit_on_first_permit": "false true",
	} {
		var got []string
		body := batch(items + `, "options": {"evaluations_semantic": "` + semantic + `"}`).Want(200).Body
		for _, found := range regexp.MustCompile(`"decision":(true|false)`).FindAllStringSubmatch(body, -1) {
			got = append(got, found[1])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gives %v", semantic, got)
		}
	}
	batch(items).Want(200, `"error":{"status":400`)
	batch(`"evaluations": []`).Want(200, `{"decision":true`)
	batch(items+`, "options": {"evaluations_semantic": "any"}`).Want(400, "evaluations_semantic")
	batch(`"evaluations": [{}`+strings.Repeat(",{}", 1000)+`]`).Want(400, "limit is 1000")
	s.Do("POST /access/v1/evaluations",
		`{`+agentCalls+`, `+runs(strings.Repeat("x", 1<<20))+`, "evaluations": [{}`+strings.Repeat(",{}", 9)+`]}`).
		Want(413)
}

func TestConditionsSeeAnEvaluationsContext(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT "+global, `{"allow": ["bash(make *)"], "confirm": ["bash(deploy *)"],
		"deny": [{"pattern": "bash(make *)", "when": "has(context.zone) && context.zone == 'prod'"}]}`).Want(200)
	evaluate := func(command, members string) pdptest.Reply {
		return s.Do("POST /access/v1/evaluation", `{`+agentCalls+`, `+runs(command)+`, "context": {`+members+`}}`)
	}
	evaluate("make", `"zone": "prod"`).Want(200, `{"decision":false`, `"source":"policy"`)
	for _, members := range []string{``, `"zone": null`, `"zone": "staging", "client": {"port": 1}`} {
		evaluate("make", members).Want(200, `{"decision":true`)
	}
	for _, value := range []string{`["prod"]`, `1`, `"` + strings.Repeat("x", 1025) + `"`} {
		evaluate("make", `"zone": `+value).Want(200, `{"decision":false`, "context.zone is not known")
	}
	var many []string
	for i := range 33 {
		many = append(many, `"`+strings.Repeat("k", i+1)+`": ""`)
	}
	evaluate("make", strings.Join(many, ",")).Want(400, `"place":"context"`, "limit is 32")

	t.Log("an approval is for one context, at any time")
	asked := evaluate("deploy", `"thread_id": "t", "request_approval": true, "zone": "staging", "time": "1"`)
	id := regexp.MustCompile(`"approval_id":"([^"]+)"`).FindStringSubmatch(asked.Body)[1]
	s.Do("POST /api/v1/approvals/t/"+id+"/decision", `{"decision": "approve"}`).Want(200, `"context":{"zone":"staging"}`)
	presents := `"thread_id": "t", "approval_id": "` + id + `", "time": "2", `
	evaluate("deploy", presents+`"zone": "prod"`).Want(200, `{"decision":false`)
	evaluate("deploy", presents+`"zone": "staging"`).Want(200, `{"decision":true`)
}
