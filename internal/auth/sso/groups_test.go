package sso_test

import (
	"strings"
	"testing"

	"pdp/internal/server"
	"pdp/internal/testing/pdptest"
	"pdp/internal/wire"
)

const contractorsMayNot = `{"allow": ["Deploy"],
	"deny": [{"pattern": "Deploy", "when": "'contractors' in caller.groups"}]}`

func TestGroupsAreTakenWholeOrNotAtAll(t *testing.T) {
	i := newIssuer(t)
	s := pdptest.Start(t, i.trust)
	s.Do("PUT "+global, contractorsMayNot).Want(200)
	const allowed, denied, refused = `"decision":"allow"`, `"decision":"deny"`, "--oidc-groups-claim"
	for _, c := range []struct {
		claims string
		status int
		want   string
	}{
		{`"groups": ["a", "contractors"]`, 200, denied},
		{`"groups": "contractors"`, 200, denied},
		{`"groups": ["staff"]`, 200, allowed},
		{`"groups": []`, 200, allowed},
		{`"teams": ["contractors"]`, 200, allowed},
		{`"groups": [{"name": "contractors"}]`, 403, refused},
		{`"groups": [` + strings.Repeat(`"a", `, 256) + `"contractors"]`, 403, refused},
		{`"_claim_names": {"groups": "src1"}, "_claim_sources": {"src1": {"JWT": "a.b.c"}}`, 403, refused},
		{`"hasgroups": true`, 403, refused},
	} {
		s.As(i.sign(`"roles": "runtime", `+c.claims)).Do("POST /decide", `{"tool_name": "Deploy"}`).
			Want(c.status, c.want)
	}
	for claim, want := range map[string]string{"org.teams": denied, "none": allowed} {
		s := pdptest.Start(t, i.trust, func(c *server.Config) { c.OIDC.GroupsClaim = claim })
		s.Do("PUT "+global, contractorsMayNot).Want(200)
		s.As(i.sign(`"roles": "runtime", "hasgroups": true, "org": {"teams": ["contractors"]}`)).
			Do("POST /decide", `{"tool_name": "Deploy"}`).Want(200, want)
	}
}

func TestWhoApproves(t *testing.T) {
	i := newIssuer(t)
	s := pdptest.Start(t, i.trust)
	s.Do("PUT "+global, `{"confirm": [{"pattern": "Deploy", "approvers": ["oncall"]}]}`).Want(200)
	id := s.As(i.sign(`"roles": "runtime"`)).
		Do("POST /decide", `{"tool_name": "Deploy", "thread_id": "t", "request_approval": true}`).Field("approval_id")
	decide, approve := "POST "+wire.ApprovalPath("t", id)+"/decision?dryRun=true", `{"decision": "approve"}`
	for claims, status := range map[string]int{
		`"roles": ["reader", "approver"], "groups": ["oncall"]`:  200,
		`"roles": ["author", "approver"], "groups": ["oncall"]`:  200,
		`"roles": ["runtime", "approver"], "groups": ["oncall"]`: 403,
		`"roles": ["author"], "groups": ["oncall"]`:              403,
		`"roles": ["approver"], "groups": ["finance"]`:           403,
	} {
		s.As(i.sign(claims, "s-1", "s-2")).Do(decide, approve).Want(status)
	}
	s.As(i.sign(`"roles": "admin"`, "lead@", "renamed@")).Do(decide, approve).Want(403, "your own identity")
}
