package gate

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"pdp/internal/agent/client"
	"pdp/internal/agent/mcp/protocol"
)

// This file reviews what a call returns, and words what the client gets in its place.

// codeDenied is for a denied read of a resource or start of a task, whose result cannot say that it is an error.
// It lies outside the codes that JSON-RPC and MCP keep for themselves.
const codeDenied = -31403

// review returns the server's response, or what the policy puts in its place. Notes are for the model.
func (c *call) review(ctx context.Context, response *jsonrpc.Response, notes ...string) *jsonrpc.Response {
	passed, objections := c.examine(ctx, response, notes...)
	if passed == nil {
		return c.denial(objections...)
	}
	return passed
}

// examine returns the response that may be passed on, or else the reason why none may, followed by the notes.
func (c *call) examine(ctx context.Context, response *jsonrpc.Response, notes ...string) (*jsonrpc.Response, []string) {
	ctx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	q, result := c.question, protocol.ReadObject(response.Result)
	q.Event, q.RequestApproval = "PostToolUse", false
	q.ToolInput, q.ToolResult = c.ranWith, jsontext.Value(response.Result)
	if failure, failed := errors.AsType[*jsonrpc.Error](response.Error); failed {
		q.ToolResult, response.Result, result = protocol.Encode(failure), nil, nil
	}
	q.ToolSucceeded = new(response.Error == nil && result["isError"].Kind() != 't')
	verdict, err := c.from.Service.Decide(ctx, &q)
	if client.HasStatus(err, http.StatusUnauthorized) {
		verdict, err = c.NewestService().Decide(ctx, &q)
	}
	if err != nil {
		return nil, []string{"The call has run, but its result is withheld. " + c.unjudged(err).Reason}
	}
	c.rememberWhatFollows(result)
	notes = append(notes, verdict.Context)
	if verdict.Decision != "allow" {
		// The policy's substitute is the server's result, less the lines from protected files.
		hadResult := result != nil
		if result = protocol.ReadObject(verdict.Substitute); result == nil || !hadResult || verdict.Source != "policy" {
			return nil, append([]string{verdict.Reason}, notes...)
		}
		response = c.result(result)
	}
	if cmp.Or(notes...) != "" && result["content"].Kind() == '[' {
		result = result.With("content", protocol.Encode(append(result.List("content"), texts(notes...)...)))
		response = c.result(result)
	}
	if result.Text("cacheScope") == "public" {
		response = c.result(uncached(result))
	}
	return response, nil
}

// rememberWhatFollows looks for a result that is not the end of its call.
func (c *call) rememberWhatFollows(result protocol.Object) {
	if c.consent != nil && result.Text("resultType") == inputRequired {
		c.keepConsent(result.Text(requestState), *c.consent)
	}
	if id := cmp.Or(result.Text("taskId"), result.Object("task").Text("taskId")); id != "" {
		c.tasks.Add(id, c.asTask())
	}
}

// denial tells the model why, so that it can act on it.
func (c *call) denial(objections ...string) *jsonrpc.Response {
	if !c.callsTool() || c.wantsTask() {
		return c.failure(codeDenied, "%s", inOneText(objections))
	}
	result := errorResult(objections...)
	if c.request.IsStateless() {
		result["resultType"] = protocol.Encode("complete")
	}
	return c.result(result)
}

func inOneText(all []string) string { return strings.TrimSpace(strings.Join(all, " ")) }

func errorResult(all ...string) protocol.Object {
	return protocol.Object{"content": protocol.Encode(texts(all...)), "isError": protocol.Encode(true)}
}

// uncached keeps a shared cache from giving one caller what was judged for another.
func uncached(result protocol.Object) protocol.Object {
	if result["cacheScope"] == nil {
		return result
	}
	return result.With("cacheScope", protocol.Encode("private"))
}

// texts returns a block of content for each text that is not empty.
func texts(all ...string) (blocks []jsontext.Value) {
	for _, text := range all {
		if block := (protocol.Object{"type": protocol.Encode("text"), "text": protocol.Encode(text)}); text != "" {
			blocks = append(blocks, block.JSON())
		}
	}
	return blocks
}
