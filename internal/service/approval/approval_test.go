package approval_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"pdp/internal/server"
	"pdp/internal/service/approval"
	"pdp/internal/testing/pdptest"
	"pdp/internal/testing/pgtest"
	"pdp/internal/wire"
)

const (
	global  = "/api/v2/agent/settings/global"
	policy  = `{"ask": ["bash(make *)"], "confirm": ["bash(kubectl apply *)"]}`
	apply   = "kubectl apply -f web.yaml"
	approve = `{"decision": "approve"}`

	allowed    = `"decision":"allow"`
	asked      = `"decision":"ask"`
	denied     = `"decision":"deny"`
	byApproval = `"source":"approval"`
)

// A scene is a service with the policy above, and an agent in thread "t".
type scene struct {
	*pdptest.Server
	agent  pdptest.Client
	secret string
}

func start(t *testing.T, adjust ...func(*server.Config)) scene {
	t.Helper()
	s := scene{Server: pdptest.Start(t, adjust...)}
	s.Do("PUT "+global, policy).Want(200)
	s.secret = s.Do("POST /api/v2/tokens", `{"name": "agent", "role": "runtime"}`).Field("token")
	s.agent = s.As(s.secret)
	return s
}

func call(command string, fields ...string) string {
	return fmt.Sprintf(`{"tool_name": "Bash", "thread_id": "t", "tool_input": {"command": %q}%s}`, command, strings.Join(append([]string{""}, fields...), ", "))
}

func with(id string) string { return `"approval_id": "` + id + `"` }

func (s scene) request(command string) (id string) {
	return s.agent.Do("POST /decide", call(command, `"request_approval": true`)).Want(200, asked, `"approval_id"`).Field("approval_id")
}

func (s scene) decide(id, body string) pdptest.Reply {
	return s.Do("POST "+wire.ApprovalPath("t", id)+"/decision", body)
}

func (s scene) approved() (id string) {
	id = s.request(apply)
	s.decide(id, approve).Want(200, `"status":"approved"`)
	return id
}

func TestTheLifeOfAnApproval(t *testing.T) {
	t.Parallel()
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := start(t, db.Use)
		s.agent.Do("POST /decide", call(apply)).Want(200, asked).Without("approval_id")
		s.agent.Do("POST /decide", call("echo hi", `"request_approval": true`)).Want(200, allowed).Without("approval_id")
		s.Do("POST /decide?dryRun=true", call(apply, `"request_approval": true`)).Want(200, asked).Without("approval_id")
		s.agent.Do("POST /decide", `{"tool_name": "Bash", "request_approval": true}`).Want(400, denied, "thread_id")

		id, other := s.request(apply), s.request("make deploy")
		if again := s.request(apply); again != id || other == id {
			t.Errorf("the same call got %s and %s, and another got %s", id, again, other)
		}
		s.Do("GET /api/v1/approvals/t", "").Want(200, id, other, apply)
		s.Do("GET /api/v1/approvals/elsewhere", "").Want(200, `"value":[]`)
		cursor := s.Do("GET /api/v1/approvals?limit=1", "").Want(200, id).Without(other).Field("nextCursor")
		s.Do("GET /api/v1/approvals?limit=1&cursor="+cursor, "").Want(200, other).Without("nextCursor")
		pdptest.Eventually(t, "the metric counts both", func() bool { return strings.Contains(s.Do("GET /metrics", "").Body, "pdp_approvals_pending 2") })
		s.agent.Do("POST /decide", call(apply, with(id))).Want(200, asked, byApproval)

		stranger, _ := s.Issue(`{"name": "agent", "role": "runtime"}`)
		stranger.Do("GET "+wire.ApprovalPath("t", id), "").Want(404)
		s.Do("POST "+wire.ApprovalPath("elsewhere", id)+"/decision", approve).Want(404)
		s.decide(id, `{"decision": "maybe", "rememberFor": "soon"}`).Want(400, `"place":"decision"`, `"place":"rememberFor"`)
		s.Do("POST "+wire.ApprovalPath("t", id)+"/decision?dryRun=true", approve).Want(200)
		s.decide(id, approve).Want(200, `"decidedBy":"first admin token"`)
		s.decide(id, `{"decision": "reject"}`).Want(409)

		used := s.agent.Do("POST /decide", call(apply, with(id), `"tool_use_id": "u1"`)).Want(200, allowed, byApproval).Field("decision_id")
		s.agent.Do("POST /decide", call(apply, with(id), `"tool_use_id": "u1"`)).Want(200, allowed)
		s.agent.Do("POST /decide", call(apply, with(id), `"tool_use_id": "u2"`)).Want(200, denied, byApproval)
		s.agent.Do("POST /decide", call(apply, with(id))).Want(200, denied, byApproval)
		s.agent.Do("GET "+wire.ApprovalPath("t", id), "").Want(200, `"status":"used"`)

		s.decide(other, `{"decision": "reject", "reason": "Not during the freeze."}`).Want(200)
		s.agent.Do("POST /decide", call("make deploy", with(other))).Want(200, denied, byApproval, "Not during the freeze.")
		s.Do("GET /api/v1/approvals", "").Want(200, `"value":[]`)

		if r := s.Records("id=" + used); len(r) != 1 || r[0].ApprovedBy != "first admin token" || r[0].ApprovalID != id {
			t.Errorf("the use was recorded as %+v", r)
		}
		if r := s.Records("event=ApprovalDecision"); len(r) != 2 || r[0].Decision != "reject" || r[1].Decision != "approve" || r[1].ThreadID != "t" {
			t.Errorf("the decisions were recorded as %+v", r)
		}
	})
}

func TestSixteenUsesOnTwoReplicasGiveOneAllow(t *testing.T) {
	t.Parallel()
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := start(t, db.Use)
		agents := []pdptest.Client{s.agent, pdptest.Start(t, db.Use).As(s.secret)}
		for round := range 5 {
			id, verdicts := s.approved(), make([]string, 16)
			var uses sync.WaitGroup
			for i := range verdicts {
				uses.Go(func() {
					verdicts[i] = agents[i%2].Do("POST /decide", call(apply, with(id))).Want(200, byApproval).Field("decision")
				})
			}
			uses.Wait()
			if all := strings.Join(verdicts, " "); strings.Count(all, "allow") != 1 || strings.Count(all, "deny") != 15 {
				t.Errorf("round %d: %s", round, all)
			}
		}
	})
}

func TestAnApprovalIsForOneCall(t *testing.T) {
	t.Parallel()
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := start(t, db.Use, func(c *server.Config) { c.MaxStaleness = time.Hour })
		id := s.approved()
		for _, changed := range []string{
			call(apply+" --force", with(id)), call(apply, with(id), `"cwd": "/other"`), call(apply, with(id), `"agent_name": "other"`),
			strings.Replace(call(apply, with(id)), `"t"`, `"u"`, 1), strings.Replace(call(apply, with(id)), "Bash", "Shell", 1),
			call(apply, with("unknown")), call("echo harmless", with(id)),
		} {
			s.agent.Do("POST /decide", changed).Want(200, denied, byApproval)
		}
		stranger, _ := s.Issue(`{"name": "agent", "role": "runtime"}`)
		stranger.Do("POST /decide", call(apply, with(id))).Want(200, denied, byApproval)

		s.Do("PUT "+global, `{"deny": ["bash(kubectl apply *)"]}`).Want(200)
		s.agent.Do("POST /decide", call(apply, with(id))).Want(200, denied, `"source":"policy"`)
		s.Do("PUT "+global, policy).Want(200)
		s.agent.Do("POST /decide", call(apply, with(id), `"run_mode": "ReadOnly"`)).Want(200, denied, `"source":"mode"`)

		t.Log("none of that has used it up")
		s.agent.Do("POST /decide", call(apply, with(id))).Want(200, allowed)

		id, pending := s.approved(), s.request("make")
		s.Clock.Advance(approval.Lifetime)
		s.agent.Do("POST /decide", call(apply, with(id))).Want(200, denied, byApproval, "expired")
		s.decide(pending, approve).Want(409, "expired")
		s.agent.Do("GET "+wire.ApprovalPath("t", pending), "").Want(200, `"status":"expired"`)
	})
}

func TestAnApprovalIsForTheInputAsItWillRun(t *testing.T) {
	t.Parallel()
	s := start(t)
	const mail = `{"tool_name": "Mail", "thread_id": "t", "tool_input": {"to": "anyone"}, `
	s.Do("PUT /api/v2/tools/Mail", `{"lockedParameters": {"to": "oncall"}}`).Want(200)
	id := s.agent.Do("POST /decide", mail+`"request_approval": true}`).Field("approval_id")
	s.decide(id, approve).Want(200, "oncall").Without("anyone")
	s.Do("PUT /api/v2/tools/Mail", `{"lockedParameters": {"to": "everyone"}}`).Want(200)
	s.agent.Do("POST /decide", mail+with(id)+"}").Want(200, denied, byApproval).Without("updated_input")
	s.Do("PUT /api/v2/tools/Mail", `{"lockedParameters": {"to": "oncall"}}`).Want(200)
	s.agent.Do("POST /decide", mail+with(id)+"}").Want(200, allowed, `"updated_input":{"to":"oncall"}`)
}

func TestAWaitEndsWithADecisionOnAnotherReplica(t *testing.T) {
	t.Parallel()
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := start(t, db.Use)
		other := pdptest.Start(t, db.Use, func(c *server.Config) { c.WriteTimeout = time.Second })
		id := s.request(apply)
		other.As(s.secret).Do("GET "+wire.ApprovalPath("t", id)+"?wait=soon", "").Want(400)
		other.As(s.secret).Do("GET "+wire.ApprovalPath("t", id)+"?wait=1500ms", "").Want(200, `"status":"pending"`)
		var waiting sync.WaitGroup
		waiting.Go(func() {
			other.As(s.secret).Do("GET "+wire.ApprovalPath("t", id)+"?wait=5m", "").Want(200, `"status":"approved"`)
		})
		time.Sleep(200 * time.Millisecond) // Only makes it likely that the wait has begun.
		s.decide(id, approve).Want(200)
		waiting.Wait()
	})
}

func TestRemembering(t *testing.T) {
	t.Parallel()
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := start(t, db.Use, func(c *server.Config) { c.MaxStaleness = 24 * time.Hour })
		s.decide(s.request("make build-*"), forHour).Want(200).Without("warnings")
		s.agent.Do("POST /decide", call("make build-*")).Want(200, allowed, `"scope":"thread"`)
		for _, other := range []string{call("make build-x"), call("make build-* clean"), strings.Replace(call("make build-*"), `"t"`, `"u"`, 1)} {
			s.agent.Do("POST /decide", other).Want(200, asked)
		}

		t.Log("a confirm rule stays, and a secret stays out of the policy")
		for _, command := range []string{apply, "make PASSWORD=hunter2hunter2"} {
			s.decide(s.request(command), forHour).Want(200, "not remembered")
			s.agent.Do("POST /decide", call(command)).Want(200, asked)
		}
		s.Do("GET /api/v2/threads/t/permissions", "").Want(200, "make build").Without("kubectl").Without("PASSWORD")
		s.decide(s.request("make"), `{"decision": "reject", "rememberFor": "1h"}`).Want(400, "rememberFor")

		s.Clock.Advance(time.Hour)
		s.agent.Do("POST /decide", call("make build-*")).Want(200, asked)
		s.Do("GET /api/v2/threads/t/permissions", "").Want(200, `"allow":[]`)
	})
}

const (
	thread  = "/api/v2/threads/t/permissions"
	forHour = `{"decision": "approve", "rememberFor": "1h"}`
)

func TestAGrantIsForTheCallThatTheApproverSaw(t *testing.T) {
	t.Parallel()
	s := start(t)
	const seen = `{"tool_name": "Bash", "thread_id": "t", "agent_name": "triage", "cwd": "/tmp/a", "home": "/home/a",
		"tool_input": {"command": "rm -rf ./data", "description": "Tidy up"}, "request_approval": true}`
	id := s.agent.Do("POST /decide", seen).Want(200, asked).Field("approval_id")
	s.decide(id, forHour).Want(200)
	record := s.agent.Do("POST /decide", strings.Replace(seen, "Tidy up", "Again", 1)).Want(200, allowed).Field("decision_id")
	s.Drained()
	s.Do("GET /api/v2/audit?id="+record, "").Want(200, `"approvalId":"`+id, `"approvedBy"`, `"home":"/home/a"`)

	for from, to := range map[string]string{
		"rm -rf": "cd / && rm -rf", "triage": "deployer", "/tmp/a": "/srv", "/home/a": "/root", `"t"`: `"u"`,
		"Bash": "Shell", "description": "workdir",
	} {
		s.agent.Do("POST /decide", strings.Replace(seen, from, to, 1)).Want(200, asked)
	}
	stranger, _ := s.Issue(`{"name": "agent", "role": "runtime"}`)
	stranger.Do("POST /decide", seen).Want(200, asked)

	t.Log("a lesser role can keep it, but neither change nor forge it")
	user, _ := s.Issue(`{"name": "user", "role": "user"}`)
	read := user.Do("GET "+thread, "").Want(200, id).Body
	user.Do("PUT "+thread, strings.ReplaceAll(read, "rm -rf ./data", "*")).Want(200, "rm -rf ./data")
	user.Do("PUT /api/v2/threads/u/permissions", read).Want(200).Without(id)
	user.Do("PATCH "+thread, `{"add": {"allow": ["Read"]}}`).Want(200, id)
	user.Do("PATCH "+thread, `{"remove": {"allow": ["Read"]}}`).Want(200, id)
	s.agent.Do("POST /decide", seen).Want(200, allowed)

	for rules, want := range map[string]string{`{"deny": ["bash(rm *)"]}`: denied, `{"confirm": ["bash(rm *)"]}`: asked} {
		s.Do("PUT "+global, rules).Want(200)
		s.agent.Do("POST /decide", seen).Want(200, want)
	}
}

func TestTakingAGrantBackLeavesNoApproval(t *testing.T) {
	t.Parallel()
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := start(t, db.Use, func(c *server.Config) { c.MaxStaleness = 24 * time.Hour })
		s.Do("PUT "+thread, `{"allow": ["Read"]}`).Want(200)
		earlier := s.Do("GET /readyz", "").Field("revision")
		for request, body := range map[string]string{
			"DELETE " + thread: "", "PUT " + thread: `{"allow": []}`, "PATCH " + thread: `{"remove": {"allow": ["Bash(make)"]}}`,
			"POST /api/v2/revisions/" + earlier + "/restore": "",
		} {
			for _, used := range []bool{false, true} {
				id := s.request("make")
				s.decide(id, forHour).Want(200)
				presented := call("make", with(id), `"tool_use_id": "u1"`)
				if used {
					s.agent.Do("POST /decide", presented).Want(200, allowed)
				}
				s.Do(request, body).Without("no rule has")
				s.agent.Do("POST /decide", presented).Want(200, denied)
				s.agent.Do("POST /decide", call("make")).Want(200, asked)
			}
		}

		t.Log("a grant and the thread's allows each keep their own time")
		s.Do("PUT "+thread, `{"allow": ["bash(make old)"], "ttl": "1m"}`).Want(200)
		id := s.request("make")
		s.decide(id, `{"decision": "approve", "rememberFor": "5m"}`).Want(200)
		s.Clock.Advance(2 * time.Minute)
		s.agent.Do("POST /decide", call("make old")).Want(200, asked)
		s.Do("PATCH "+thread, `{"add": {"allow": ["bash(make new)"]}}`).Want(200).Without("make old")
		s.agent.Do("POST /decide", call("make new && make new")).Want(200, allowed)
		s.agent.Do("POST /decide", call("make")).Want(200, allowed)
		s.Clock.Advance(3 * time.Minute)
		s.agent.Do("POST /decide", call("make", with(id))).Want(200, denied)
	})
}

func TestAnOutageDeniesAndUsesNothingUp(t *testing.T) {
	t.Parallel()
	db := pdptest.Database{URL: pgtest.Any(t).NewDatabase(t), Dir: t.TempDir()}
	s := start(t, db.Use)
	id := s.approved()
	db.Exec(t, `ALTER TABLE approvals RENAME TO away`)
	s.agent.Do("POST /decide", call(apply, with(id))).Want(200, denied, `"source":"unavailable"`)
	s.agent.Do("POST /decide", call("make", `"request_approval": true`)).Want(200, denied, `"source":"unavailable"`).Without("approval_id")
	db.Exec(t, `ALTER TABLE away RENAME TO approvals`)
	pdptest.Eventually(t, "the approval can be read", func() bool { return s.Do("GET "+wire.ApprovalPath("t", id), "").Status == 200 })
	pdptest.Eventually(t, "it is used", func() bool { return s.agent.Do("POST /decide", call(apply, with(id))).Field("decision") == "allow" })
}

func TestAUseIsRecordedPastTheJournalsLimit(t *testing.T) {
	t.Parallel()
	s := start(t, func(c *server.Config) { c.JournalLimit = 900 })
	id := s.approved()
	s.agent.Do("POST /decide", call(apply, with(id), `"tool_use_id": "`+strings.Repeat("x", 500)+`"`)).Want(200, allowed)
}
