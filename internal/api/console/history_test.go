package console_test

import (
	"testing"

	"pdp/internal/testing/pdptest"
)

func TestUndoingAChange(t *testing.T) {
	s := pdptest.Start(t)
	const agent = "/api/v2/extendedAgent/triage/permissions"
	s.Do("PUT "+global, `{"deny": ["Write", "Edit"]}`).Want(200)
	s.Do("PUT "+global, `{"allow": ["Bash"], "deny": ["Edit"]}`).Want(200)
	s.Do("PATCH "+global, `{"add": {"deny": ["Later"]}}`).Want(200)
	s.Do("PUT "+agent, `{"allow": ["Read"]}`).Want(200)
	s.Do("DELETE "+agent, "").Want(204)
	b := openBrowser(t, s)
	b.signIn("/console/history", pdptest.AdminToken)
	b.lacks("#revision-3 .restore, #revision-5 .restore")

	t.Log("an older change is previewed, and undone without the later one")
	b.click("#revision-2 .undo")
	if changes := b.text("#preview .changes code"); changes != `allow: "Bash"|deny: "Write"` {
		t.Errorf("the preview shows %s", changes)
	}
	s.Do("GET "+global, "").Want(200, "Bash")
	b.click("#preview button")
	b.want("[role=status]", "Revision 2 is undone")
	s.Do("GET "+global, "").Want(200, `"allow":[]`, `"deny":["Write","Edit","Later"]`)

	t.Log("a restore says that it drops later changes")
	b.click("#revision-1 .restore")
	b.want("#preview", "every later change", `deny: "Later"`)

	t.Log("a deletion is undone, and then a first change")
	b.visit("/console/history")
	b.click("#revision-5 .undo")
	b.click("#preview button")
	s.Do("GET "+agent, "").Want(200, "Read")
	b.click("#revision-5 .undo")
	b.want("#preview", "nothing to undo")
	b.lacks("#preview button")
	b.visit("/console/history?undo=4")
	b.want("#preview", "will be removed")
	b.click("#preview button")
	s.Do("GET /api/v2/documents", "").Want(200).Without("triage")

	t.Log("a change that a later one has built on is not undone")
	s.Do("PUT "+global, `{"deny": [{"pattern": "Later", "reason": "Reworded."}]}`).Want(200)
	b.visit("/console/history?undo=3")
	b.want("[role=alert]", "a later change has touched the same part of deny")
	b.lacks("#preview")
}

func TestAnEmptiedAgentIsRemoved(t *testing.T) {
	s := pdptest.Start(t)
	s.Do("PUT /api/v2/extendedAgent/triage/permissions", `{"allow": ["Read"]}`).Want(200)
	b := openBrowser(t, s)
	b.signIn("/console/policy?scope=agent", pdptest.AdminToken)
	b.click(".names a")
	b.save("allow: []")
	b.visit("/console/policy?scope=agent")
	b.lacks(".names a")
	s.Do("GET /api/v2/revisions?limit=1", "").Want(200, `"deleted":true`)
}
