package gate

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"pdp/internal/agent/client"
	"pdp/internal/agent/mcp/protocol"
	"pdp/internal/wire"
)

// A call is an exchange that the policy governs: a call of a tool, or a read of a resource.
type call struct {
	*exchange
	// tool is the server's own name for it.
	tool     string
	question client.Question
	// ranWith is the input that the server was given.
	ranWith jsontext.Value
	// consent is set once a person has agreed to the call.
	consent *consent
	// waited counts the reports of progress while a person is asked.
	waited int
}

// judge forwards a request if it is allowed, and reviews its result.
func (x *exchange) judge(ctx context.Context) *jsonrpc.Response {
	tool, input, err := subjectOf(x.request)
	if err != nil {
		return x.failure(jsonrpc.CodeInvalidParams, "%v", err)
	} else if err := x.Err(); err != nil {
		return x.failure(jsonrpc.CodeInternalError, "%v", err)
	}
	c := &call{exchange: x, tool: tool, question: x.questionAbout(ctx, tool, input)}
	var inputSchema jsontext.Value
	if c.callsTool() && x.request.IsStateless() && (x.from.Header != nil || x.options.Server.URL != "") {
		listed, _ := x.definitionOf(ctx, tool) // Without its schema, the server itself refuses headers that are wrong.
		inputSchema = listed.inputSchema
		if refusal := x.checkHeaders(inputSchema); refusal != nil {
			return refusal
		}
	}

	verdict, interim := c.authorize(ctx)
	switch {
	case interim != nil:
		return interim
	case verdict.Decision != "allow":
		return c.denial(verdict.Refusal(), verdict.Context)
	case ctx.Err() != nil:
		return nil
	}
	forwarded := c.request
	if c.ranWith = wire.FirstGiven(verdict.Input, input); verdict.Input != nil && c.callsTool() {
		forwarded = c.request.With("arguments", verdict.Input)
	} else if verdict.Input != nil {
		forwarded = c.request.With("uri", protocol.ReadObject(verdict.Input)["uri"])
	}
	response := c.link.Start(ctx, forwarded, inputSchema).Wait(ctx, c.tell)
	if response == nil {
		// The server may have done the work, so the call must count towards limits.
		response, ctx = c.failure(jsonrpc.CodeInternalError, "the call was cancelled"), context.WithoutCancel(ctx)
	}
	return c.review(ctx, response, verdict.Context)
}

func (c *call) callsTool() bool { return c.request.Method == protocol.CallTool }

func (x *exchange) questionAbout(ctx context.Context, tool string, input jsontext.Value) client.Question {
	request := wire.Request{
		ToolName: wire.MCPTool(x.options.Name, tool), ToolInput: input, ToolUseID: rand.Text(),
		AgentName: x.options.Agent, ThreadID: x.thread, RunMode: x.options.RunMode,
	}
	// This machine's folders and settings say nothing about a server at a URL.
	if server := x.options.Server; server.URL == "" {
		env := client.Environment(server.Variable)
		request.Home, request.Context = env.CallHome(), x.surroundings.Read(ctx, env, server.Folder)
		// Desktop applications start their servers in the root, where an allow of ./* would cover everything.
		if filepath.Dir(server.Folder) != server.Folder {
			request.Cwd = server.Folder
		}
	}
	return client.Question{Request: request}
}

// authorize returns an allow or a deny, or else the answer that has a stateless client ask its user and come back.
func (c *call) authorize(ctx context.Context) (_ client.Verdict, interim *jsonrpc.Response) {
	if !c.recallConsent() {
		return declined(), nil
	}
	for mayElicit := c.mayElicit(); ; mayElicit = false {
		c.question.RequestApproval = !mayElicit && c.consent == nil
		began := time.Now()
		verdict, err := c.decide(ctx)
		switch {
		case err != nil:
			return c.unjudged(err), nil
		case verdict.Decision != "ask":
			return verdict, nil
		case c.consent.covers(verdict):
			verdict.Decision = "allow"
			return verdict, nil
		case !mayElicit || !verdict.UserMaySettle():
			return c.awaitApproval(ctx, verdict, time.Since(began)), nil
		case c.request.IsStateless():
			return verdict, c.askToComeBack(verdict)
		}
		// The policy may change while the user thinks, so the call is then judged again.
		if agreed, err := c.elicit(ctx, verdict); agreed {
			c.consent, c.from.Service = &consent{input: verdict.Input}, c.NewestService()
		} else if err == nil {
			return declined(), nil
		}
	}
}

// decide fetches the tool's definition only if the catalog pins it, so that a server sees nothing of other calls.
func (c *call) decide(ctx context.Context) (client.Verdict, error) {
	ctx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	c.question.ToolDigest = cmp.Or(c.tools.get(c.tool).digest, wire.UnknownDigest)
	verdict, err := c.from.Service.Decide(ctx, &c.question)
	if client.HasStatus(err, http.StatusPreconditionRequired) {
		listed, err := c.definitionOf(ctx, c.tool)
		if err != nil {
			return client.Verdict{}, fmt.Errorf("the tool is pinned, and the server did not list its tools: %w", err)
		}
		c.question.ToolDigest = listed.digest
		return c.from.Service.Decide(ctx, &c.question)
	}
	return verdict, err
}

func (s *Session) unjudged(cause error) client.Verdict {
	if errors.Is(cause, context.DeadlineExceeded) {
		cause = fmt.Errorf("no verdict came within %s", s.options.Timeout)
	}
	return client.Verdict{Decision: "deny", Reason: client.Unjudged(cause)}
}
