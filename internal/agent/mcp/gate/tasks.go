package gate

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"pdp/internal/agent/mcp/protocol"
	"pdp/internal/wire"
)

// A server may answer a call with a task, whose result comes later. This file has that reviewed too.

const unknownTask = "the result is withheld, since the proxy does not know which call started its task"

// wantsTask reports whether the client takes nothing but a task, or an error, for an answer.
func (c *call) wantsTask() bool {
	return !c.request.IsStateless() && c.request.Fields["task"].Kind() == '{'
}

// asTask returns the call as which a task's result is reviewed. That can be fetched again and again, so it must not
// renew a consent.
func (c *call) asTask() *call {
	later, x := *c, *c.exchange
	x.request = x.request.With("task", nil)
	later.exchange, later.consent = &x, nil
	return &later
}

// reviewTaskResult is for revision 2025-11-25, in which a task's result is fetched by itself.
func (x *exchange) reviewTaskResult(ctx context.Context, response *jsonrpc.Response) *jsonrpc.Response {
	started, isKnown := x.tasks.Get(x.request.Fields.Text("taskId"))
	if !isKnown || checkSpelling(x.request.Fields, "taskId") != nil {
		if failure, _ := errors.AsType[*jsonrpc.Error](response.Error); failure != nil &&
			failure.Code == jsonrpc.CodeMethodNotFound {
			return x.failure(failure.Code, "the server has no method %s", protocol.TaskResult)
		}
		return x.failure(jsonrpc.CodeInvalidParams, unknownTask)
	}
	response = started.review(ctx, response)
	response.ID = x.request.ID
	return response
}

// reviewTask is for later revisions, in which the state of a task includes its result or its error.
func (s *Session) reviewTask(ctx context.Context, task protocol.Object) protocol.Object {
	started, isKnown := s.tasks.Get(task.Text("taskId"))
	if result := wire.FirstGiven(task["result"]); result != nil && isKnown {
		task = task.With("result", []byte(started.review(ctx, &jsonrpc.Response{Result: []byte(result)}).Result))
	} else if result != nil {
		task = task.With("result", errorResult(unknownTask).JSON())
	}
	if wire.FirstGiven(task["error"]) == nil {
		return task
	}
	// The message of a failed task's state commonly repeats its error.
	withheld := func(reason string) protocol.Object {
		failure := &jsonrpc.Error{Code: codeDenied, Message: reason}
		return task.With("error", protocol.Encode(failure)).With("statusMessage", nil)
	}
	failure := new(jsonrpc.Error)
	if !isKnown {
		return withheld(unknownTask)
	} else if json.Unmarshal(task["error"], failure, jsontext.AllowInvalidUTF8(true)) != nil {
		return withheld("the task has failed with an error that cannot be read")
	}
	if passed, objections := started.examine(ctx, &jsonrpc.Response{Error: failure}); passed == nil {
		return withheld(inOneText(objections))
	}
	return task.With("error", protocol.Encode(failure))
}
