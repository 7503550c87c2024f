package approval_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"pdp/internal/server"
	"pdp/internal/service/approval"
	"pdp/internal/testing/pdptest"
	"pdp/internal/wire"
)

const (
	reject     = `{"decision": "reject"}`
	forOnCall  = `{"ask": [{"pattern": "bash(make *)", "approvers": ["oncall", "sre"]}]}`
	forFinance = `{"ask": [{"pattern": "bash(make *)", "approvers": ["finance"]}]}`
)

func (s scene) approver(groups string) pdptest.Client {
	client, _ := s.Issue(`{"name": "person", "role": "approver", "groups": [` + groups + `]}`)
	return client
}

func decisionOn(id string) string { return "POST " + wire.ApprovalPath("t", id) + "/decision" }

func TestOnlyTheApproversOfEachRuleDecide(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.Do("PUT "+global, `{"ask": [{"pattern": "bash(make *)", "approvers": ["oncall", "sre"]}],
		"confirm": [{"pattern": "bash(kubectl apply *)", "approvers": ["finance"]}]}`).Want(200)
	const both = "make && " + apply
	id := s.request(both)
	s.Do("GET /api/v1/approvals", "").Want(200, `"approvers":[["finance"],["oncall","sre"]]`)
	s.agent.Do("POST /decide", call(both, with(id))).Want(200, asked, "a member of finance")
	for _, groups := range []string{``, `"finance"`, `"oncall", "sre"`, `"Finance", "sre"`} {
		for _, body := range []string{approve, reject, forHour} {
			s.approver(groups).Do(decisionOn(id), body).
				Want(403, "an admin, or a member of finance, who is also in oncall or sre")
		}
	}
	author, _ := s.Issue(`{"name": "author", "role": "author", "groups": ["finance", "sre"]}`)
	author.Do(decisionOn(id), approve).Want(403, "approver role")
	bound, _ := s.Issue(`{"name": "bound", "role": "approver", "groups": ["finance", "sre"], "agentName": "other"}`)
	bound.Do(decisionOn(id), approve).Want(403, "only the calls of the agent")

	s.approver(`"finance", "sre"`).Do(decisionOn(id), approve).Want(200)
	s.agent.Do("POST /decide", call(both, with(id))).Want(200, allowed).Without("approvers")
	s.decide(s.request(both), approve).Want(200)
}

func TestAnApprovalMustSatisfyTheRulesAtItsUse(t *testing.T) {
	t.Parallel()
	pdptest.OnBothStores(t, func(t *testing.T, db pdptest.Database) {
		s := start(t, db.Use)
		byOnCall, byFinance, byAdmin, pending := s.request("make a"), s.request("make b"), s.request("make c"),
			s.request("make d")
		s.approver(`"oncall"`).Do(decisionOn(byOnCall), forHour).Want(200)
		s.approver(`"finance"`).Do(decisionOn(byFinance), forHour).Want(200)
		s.decide(byAdmin, forHour).Want(200)
		s.agent.Do("POST /decide", call("make a")).Want(200, allowed)

		s.Do("PUT "+global, forFinance).Want(200)
		s.agent.Do("POST /decide", call("make a")).Want(200, asked)
		s.agent.Do("POST /decide", call("make a", with(byOnCall))).Want(200, denied, "a member of finance")
		for command, id := range map[string]string{"make b": byFinance, "make c": byAdmin} {
			s.agent.Do("POST /decide", call(command)).Want(200, allowed)
			s.agent.Do("POST /decide", call(command, with(id))).Want(200, allowed)
		}

		t.Log("a new request replaces an approval that can no longer serve")
		for command, old := range map[string]string{"make a": byOnCall, "make d": pending} {
			id := s.request(command)
			if id == old || s.request(command) != id {
				t.Errorf("%s got %s after %s, or a third at the next request", command, id, old)
			}
			s.Do("GET "+wire.ApprovalPath("t", old), "").Want(200, `"status":"expired"`)
			s.approver(`"finance"`).Do(decisionOn(id), approve).Want(200)
			s.agent.Do("POST /decide", call(command, with(id))).Want(200, allowed)
		}
	})
}

func TestNobodyDecidesTheirOwnCallButTheFirstAdmin(t *testing.T) {
	t.Parallel()
	s := start(t)
	const admin = `{"name": "lead", "role": "admin"}`
	s.agent, _ = s.Issue(admin)
	id := s.request(apply)
	s.agent.Do(decisionOn(id), approve).Want(403, "your own identity")
	namesake, _ := s.Issue(admin)
	namesake.Do(decisionOn(id), approve).Want(200)

	s.agent = s.Client
	s.decide(s.request(apply), approve).Want(200)
}

func TestAnApprovalAndItsGrantAreForOneContext(t *testing.T) {
	t.Parallel()
	s := start(t)
	const staging = `"context": {"kubeContext": "staging", "gitBranch": "main"}`
	const reordered = `"context": {"gitBranch": "main", "kubeContext": "staging"}`
	id := s.agent.Do("POST /decide", call("make", staging, `"request_approval": true`)).Field("approval_id")
	s.decide(id, forHour).Want(200, `"kubeContext":"staging"`)
	for _, other := range []string{strings.Replace(staging, "staging", "prod", 1), `"context": {}`} {
		s.agent.Do("POST /decide", call("make", other)).Want(200, asked)
		s.agent.Do("POST /decide", call("make", other, with(id))).Want(200, denied)
	}
	s.agent.Do("POST /decide", call("make", reordered)).Want(200, allowed)
	s.agent.Do("POST /decide", call("make", reordered, with(id))).Want(200, allowed)

	t.Log("a secret in the context is neither shown nor remembered")
	const secret = `"context": {"database": "postgres://app:hunter2hunter2@db/app"}`
	id = s.agent.Do("POST /decide", call("make", secret, `"request_approval": true`)).Field("approval_id")
	s.decide(id, forHour).Want(200, "not remembered").Without("hunter2")
	s.agent.Do("POST /decide", call("make", secret, with(id))).Want(200, allowed)
}

func TestTheWebhookSaysWhoIsNeededAndWhere(t *testing.T) {
	t.Parallel()
	bodies := make(chan string, 16)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- string(body)
	}))
	defer receiver.Close()
	s := start(t, func(c *server.Config) { c.Webhook = approval.WebhookConfig{URL: receiver.URL, Secret: signingKey} })
	s.Do("PUT "+global, forOnCall).Want(200)
	s.agent.Do("POST /decide", call("make", `"request_approval": true, "context": {"kubeContext": "prod"}`)).Want(200)
	pdptest.Eventually(t, "the webhook is called", func() bool { return len(bodies) > 0 })
	body := <-bodies
	for _, want := range []string{
		`"approvers":[["oncall","sre"]]`, "It needs an admin, or a member of oncall or sre.", "kubeContext=prod",
	} {
		if !strings.Contains(body, want) {
			t.Errorf("no %s in %s", want, body)
		}
	}
}
