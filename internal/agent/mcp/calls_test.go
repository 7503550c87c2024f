package mcp_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"pdp/internal/agent/mcp/protocol"
)

func TestADeniedCallIsAnErrorResultAndTheServerSeesNothing(t *testing.T) {
	r := start(t, `{"allow": ["*"], "deny": ["lax/drop", "reads(.env)"]}`)
	p := r.run()
	p.ask(callOf(1, "drop", `{}`)).has(`"isError":true`, "lax/drop").lacks("resultType")
	p.ask(callOf(2, "echo", `{"path":"/a/.env"}`, stateless)).has(`"isError":true`, "reads(.env)", `"resultType":"complete"`)
	p.ask(request(3, "resources/read", `"uri":"file:///a/%2eenv"`)).has(`"error":`, "reads(.env)")
	if got := r.record("lines"); got != "" {
		t.Errorf("the server got %s", got)
	}
	p.ask(request(4, "resources/read", `"uri":"file:///a/b"`)).has("what it holds")
	p.ask(callOf(5, "echo", `{"path":"/a/b"}`)).lacks("isError")
	r.wantRan("read file:///a/b", `echo {"path":"/a/b"}`)
}

func TestNumbersKeepTheirDigitsBesideALockedParameter(t *testing.T) {
	r := start(t, allowAll)
	r.Do("PUT /api/v2/tools/mcp__lax__echo", `{"lockedParameters": {"region": "eu"}}`).Want(200)
	p := r.run()
	const numbers = `"id":12345678901234567890123,"price":1.10`
	p.send(`{"jsonrpc":"2.0","id":9007199254740993,"method":"tools/call","params":{"name":"echo","arguments":{` + numbers + `,"Region":"us"}}}`)
	p.await(`"id":9007199254740993,`)
	p.ask(callOf(1, "other", "{"+numbers+"}"))
	r.wantRan(`echo {`+numbers+`,"region":"eu"}`, `other {`+numbers+`}`)
}

func TestEverythingElsePassesUnchanged(t *testing.T) {
	r := start(t, `{"deny": ["*"]}`)
	p := r.run()
	messages := []string{
		`{"jsonrpc":"2.0","method":"notifications/new","params":{"z":1.0,"a":"<\ud83d"}}`,
		`{"jsonrpc":"2.0","id":"of the server's","result":{"roots":[]}}`,
		request(1, "prompts/get", `"name":"drop","z":1e400`),
		`{"jsonrpc":"2.0","id":2,"method":"next/year","params":[1,2]}`,
	}
	for _, message := range messages {
		p.send(message)
	}
	p.answer(2).has(messages[3])
	if got, want := r.record("lines"), strings.Join(messages, "\n")+"\n"; got != want {
		t.Errorf("the server got\n%swant\n%s", got, want)
	}
	p.send("no JSON")
	p.await("-32700").has("the client sent a line of 7 bytes that is not JSON")
	p.send(request(3, "ping", `"a":"`+strings.Repeat("a", protocol.MaxMessage)+`"`))
	p.await("-32700").has("more than 16 MiB")
	p.ask(request(4, "ping", "")).has("got")
}

func TestTheServerGetsNoneOfPDPsVariables(t *testing.T) {
	start(t, allowAll).run().ask(callOf(1, "environment", `{}`)).has("HOME=").lacks("PDP_")
}

func TestAHookReviewsEveryResult(t *testing.T) {
	r := start(t, allowAll)
	const script = `#!/bin/bash
		if grep -q secret; then echo '{"decision": "block", "reason": "in its place"}';
		else echo '{"hookSpecificOutput": {"additionalContext": "a note"}}'; fi`
	r.Do("PUT /api/v2/extendedAgent/hooks/review", fmt.Sprintf(
		`{"properties": {"eventType": "PostToolUse", "hook": {"type": "command", "matcher": "*", "script": %q}}}`, script)).Want(200)
	p := r.run()
	p.ask(callOf(1, "echo", `{"a":"plain"}`)).has("plain", "a note")
	p.ask(callOf(2, "echo", `{"a":"secret"}`)).has("in its place").lacks("secret")
	for id, method := range []string{"tasks/result", "tasks/get"} {
		p.ask(request(10+id, method, `"taskId":"t1"`)).has("does not know which call").lacks("secret")
	}
	p.ask(callOf(3, "task", `{}`, `"task":{}`)).has(`"taskId":"t1"`)
	for id, method := range []string{"tasks/result", "tasks/get"} {
		p.ask(request(20+id, method, `"taskId":"t1"`)).has("in its place", "isError").lacks("secret")
		p.ask(request(30+id, method, `"taskId":"failed"`)).has("does not know which call").lacks("secret")
	}
}

func TestAFailedSearchTaskShowsNoProtectedLines(t *testing.T) {
	r := start(t, `{"allow": ["*"], "deny": ["reads(.env)"]}`)
	r.Do("PUT /api/v2/tools/mcp__lax__failing-task", `{"kind": "shell", "argument": "command"}`).Want(200)
	p := r.run()
	p.ask(callOf(1, "failing-task", `{"command":"grep -r KEY ."}`, `"task":{}`))
	for id, method := range []string{"tasks/result", "tasks/get"} {
		p.ask(request(10+id, method, `"taskId":"failed"`)).has("reads(.env)").lacks("secret")
	}
}

func TestATaskIsDeniedWithAnErrorAndItsOwnErrorPasses(t *testing.T) {
	p := start(t, `{"allow": ["*"], "deny": ["lax/task"]}`).run()
	p.ask(callOf(1, "task", `{}`, `"task":{"ttl":1000}`)).has(`"error":{"code":-31403`, "lax/task")
	p.ask(callOf(2, "failing-task", `{}`, `"task":{}`))
	for id, method := range []string{"tasks/result", "tasks/get"} {
		p.ask(request(10+id, method, `"taskId":"failed"`)).has(`"error":{"code":1,"message":"./.env:KEY=secret"}`)
	}
}

func TestASearchLosesTheLinesOfProtectedFiles(t *testing.T) {
	r := start(t, `{"allow": ["*"], "deny": ["reads(.env)"]}`)
	r.Do("PUT /api/v2/tools/mcp__lax__search", `{"kind": "shell", "argument": "command"}`).Want(200)
	r.run().ask(callOf(1, "search", `{"command":"grep -r KEY ."}`)).has("a.go:KEY", "took 1").lacks("hunter2").lacks("isError")
}

func TestToolsThatCannotBeUsedAreHidden(t *testing.T) {
	r := start(t, `{"allow": ["*"], "deny": ["mcp__lax__drop", "mcp__lax__echo(a=b)"]}`)
	tool := protocol.Tool{Name: "echo", Description: "Says it again.", InputSchema: []byte(`{ "type": "object" }`)}
	r.Do("PUT /api/v2/tools/mcp__lax__echo", fmt.Sprintf(`{"digest": %q}`, tool.Digest())).Want(200)
	r.Do("PUT /api/v2/tools/mcp__lax__off", `{"enabled": false}`).Want(200)
	p := r.run()
	// The client has not listed the tools, so the proxy must.
	p.ask(callOf(1, "echo", `{}`)).lacks("isError")
	p.ask(request(2, "tools/list", "")).has(`"echo"`, `"cacheScope":"private"`).lacks(`"drop"`).lacks(`"off"`)

	p.ask(callOf(3, "change", `{}`))
	p.await("list_changed")
	p.ask(callOf(4, "echo", `{}`)).has(`"isError":true`, "pdp mcp import")
	p.ask(request(5, "tools/list", "")).has(`"tools":[]`)
	r.wantRan("echo {}", "change {}")
}

func TestAPinThatCannotBeCheckedIsNotCalledAChange(t *testing.T) {
	r := start(t, allowAll)
	r.Do("PUT /api/v2/tools/mcp__lax__echo", fmt.Sprintf(`{"digest": %q}`, protocol.Tool{}.Digest())).Want(200)
	p := r.run()
	p.ask(callOf(1, "unlist", `{}`))
	p.ask(callOf(2, "echo", `{}`)).has(`"isError":true`, "did not list its tools: still starting").lacks("changed")
	r.wantRan("unlist {}")
}

func TestWithoutAVerdictNoCallReachesTheServer(t *testing.T) {
	answers := func(handler http.HandlerFunc) string {
		service := httptest.NewServer(handler)
		t.Cleanup(service.Close)
		return service.URL
	}
	r := start(t, allowAll)
	services := map[string]string{
		"no verdict came within 300ms": answers(func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		}),
		"no usable verdict": answers(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{}`) }),
		"cannot reach":      r.URL,
	}
	r.Stop()
	for cause, url := range services {
		r.url = url
		p := r.run("--timeout", "300ms")
		p.ask(callOf(1, "echo", `{}`)).has(`"isError":true`, cause)
		p.ask(request(2, "resources/read", `"uri":"a://b"`)).has(`"error":`, cause)
		p.ask(request(3, "tools/list", "")).has("the tools cannot be listed")
	}
	r.wantRan()
}

func TestAResultThatCannotBeReviewedIsWithheld(t *testing.T) {
	r := start(t, allowAll)
	p := r.run()
	p.ask(callOf(2, "echo", `{"a":"`+strings.Repeat("a", 5<<20)+`"}`)).has("has run, but its result is withheld", "413")
}
