package mcp_test

import (
	"fmt"
	"strings"
	"testing"

	"pdp/internal/testing/pdptest"
)

const asking = `{"allow": ["mcp__lax__echo"], "ask": ["mcp__lax__write"], "confirm": ["mcp__lax__deploy", "mcp__lax__question"]}`

func TestACallWaitsForItsApprovalAndRunsOnce(t *testing.T) {
	r := start(t, asking)
	p := r.run()
	// The client could ask its user, but a confirm rule is not for them to settle.
	p.ask(initialize(`{"elicitation":{}}`))
	p.send(callOf(1, "deploy", `{}`, `"_meta":{"progressToken":7}`))
	p.await("notifications/progress").has(`"progressToken":7`, r.URL+"/console/approval")
	p.ask(callOf(2, "echo", `{}`)).lacks("isError")
	r.approve("approve")
	p.answer(1).lacks("isError")

	p.send(callOf(3, "deploy", `{}`))
	r.approve("reject")
	p.answer(3).has(`"isError":true`)
	r.wantRan("echo {}", "deploy {}")
}

func TestAfterTheWaitTheAgentLearnsWhereTheApprovalIs(t *testing.T) {
	r := start(t, asking)
	p := r.run("--timeout", "2s")
	p.ask(callOf(1, "write", `{}`)).has(`"isError":true`, r.URL+"/console/approval")
	r.approve("approve")
	p.ask(callOf(2, "write", `{}`)).lacks("isError")
	r.wantRan("write {}")
}

func TestACallDoesNotRunAfterItsClientHasStoppedWaiting(t *testing.T) {
	r := start(t, asking)
	p := r.run()
	p.send(callOf(1, "deploy", `{}`, `"_meta":{"progressToken":7}`))
	p.await("notifications/progress")
	p.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
	p.ask(request(2, "ping", ""))
	r.approve("approve")

	p.send(callOf(3, "deploy", `{"n":2}`, `"_meta":{"progressToken":8}`))
	p.await(`"progressToken":8`)
	_ = p.in.Close()
	p.answer(3).has("the client left")
	p.exit()
	for line := range p.lines {
		p.skipped = append(p.skipped, line)
	}
	said{t, strings.Join(p.skipped, "")}.lacks(`"id":1,`)
	r.wantRan()
}

// startCountedCall leaves call 1 running, which its user has agreed to and which is to count towards a limit of one.
func startCountedCall(t *testing.T) (*rig, *peer) {
	r := start(t, `{"ask": ["lax/hang"], "deny": [{"pattern": "lax/hang", "after": {"calls": 1}}]}`)
	p := r.run()
	p.ask(initialize(`{"elicitation":{}}`))
	p.send(callOf(1, "hang", `{}`))
	p.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"result":{"action":"accept"}}`, p.await("elicitation/create").value("id")))
	pdptest.Eventually(t, "the call runs", func() bool { return r.record("ran") != "" })
	return r, p
}

func TestACancellationReachesTheServerAndTheCallStillCounts(t *testing.T) {
	r, p := startCountedCall(t)
	p.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1,"reason":"bored"}}`)
	pdptest.Eventually(t, "it is cancelled and counted", func() bool {
		return strings.Contains(r.record("lines"), `{"reason":"bored","requestId":1}`) &&
			strings.Contains(r.Do("GET /api/v2/counts", "").Body, `"calls":1`)
	})
	p.ask(callOf(2, "hang", `{}`)).has(`"isError":true`)
}

func TestAClientWithASessionAsksItsUser(t *testing.T) {
	r := start(t, asking)
	p := r.run()
	p.ask(initialize(`{"elicitation":{"form":{}}}`))
	for id, answer := range []string{
		`"result":{"action":"decline"}`, `"result":{"action":"cancel"}`, `"result":{}`,
		`"result":{"action":"accept","content":{"run":false}}`, `"result":{"action":"accept","content":{"run":"yes"}}`,
		`"result":{"action":"accept","content":{"run":true}}`, `"error":{"code":-32601,"message":"No forms here."}`,
	} {
		p.send(callOf(id+1, "write", fmt.Sprintf(`{"n":%d}`, id)))
		question := p.await("elicitation/create").has(fmt.Sprintf(`{\"n\":%d}`, id))
		p.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,%s}`, question.value("id"), answer))
		if strings.Contains(answer, "error") {
			r.approve("approve")
		}
		p.answer(id + 1)
	}
	r.wantRan(`write {"n":5}`, `write {"n":6}`)
	said{t, r.record("lines")}.lacks("action")

	p.send(callOf(20, "write", `{}`))
	question := p.await("elicitation/create")
	r.Do("PUT /api/v2/agent/settings/global", `{"deny": ["*"]}`).Want(200)
	p.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"result":{"action":"accept"}}`, question.value("id")))
	p.answer(20).has(`"isError":true`)
}

func TestAStatelessClientsYesHoldsOnceAndForThatCall(t *testing.T) {
	r := start(t, asking)
	p := r.run()
	answer := func(state, action string) string {
		return fmt.Sprintf(`"requestState":%q,"inputResponses":{"pdp":{"action":%q}}`, state, action)
	}
	state := p.ask(callOf(1, "write", `{"n":1}`, stateless)).has("input_required", "elicitation/create").value("requestState")
	p.ask(callOf(2, "write", `{"n":2}`, stateless, answer(state, "accept"))).has("input_required")
	p.ask(callOf(3, "write", `{"n":1}`, stateless, answer("made up", "accept"))).has("input_required")
	p.ask(callOf(4, "write", `{"n":1}`, stateless, answer(state, "accept"))).lacks("input_required")
	state = p.ask(callOf(5, "write", `{"n":1}`, stateless, answer(state, "accept"))).has("input_required").value("requestState")
	p.ask(callOf(6, "write", `{"n":1}`, stateless, answer(state, "decline"))).has("did not approve")
	r.wantRan(`write {"n":1}`)
	said{t, r.record("lines")}.lacks("requestState").lacks("inputResponses")
}

func TestAnApprovalLastsThroughTheServersOwnQuestion(t *testing.T) {
	r := start(t, asking)
	p := r.run()
	p.send(callOf(1, "question", `{}`, stateless))
	r.approve("approve")
	p.answer(1).has("input_required")
	const state = `"requestState":"the server's"`
	p.ask(callOf(2, "question", `{}`, stateless, state)).has("state the server's")
	p.send(callOf(3, "question", `{}`, stateless, state))
	r.approve("reject")
	p.answer(3).has(`"isError":true`)
}
