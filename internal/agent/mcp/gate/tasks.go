package gate

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"pdp/internal/agent/mcp/protocol"
)

// A server may answer a call with a task, whose result comes later. This file has that reviewed too.

const unknownTask = "the result is withheld, since the proxy does not know which call started its task"

// reviewTaskResult is for revision 2025-11-25, in which a task's result is fetched by itself.
func (x *exchange) reviewTaskResult(ctx context.Context, response *jsonrpc.Response) *jsonrpc.Response {
	started, isKnown := x.tasks.Get(x.request.Fields.Text("taskId"))
	if !isKnown || checkSpelling(x.request.Fields, "taskId") != nil {
		return x.failure(jsonrpc.CodeInvalidParams, unknownTask)
	}
	response = started.review(ctx, response)
	response.ID = x.request.ID
	return response
}

// reviewTask is for later revisions, in which the state of a task includes its result.
func (s *Session) reviewTask(ctx context.Context, task protocol.Object) protocol.Object {
	if task["result"] == nil {
		return task
	}
	started, isKnown := s.tasks.Get(task.Text("taskId"))
	if !isKnown {
		return task.With("result", errorResult(unknownTask).JSON())
	}
	reviewed := started.review(ctx, &jsonrpc.Response{Result: []byte(task["result"])})
	return task.With("result", []byte(reviewed.Result))
}
