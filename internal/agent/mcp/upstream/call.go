package upstream

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pdp/internal/agent/mcp/protocol"
	"pdp/internal/wire"
)

// A Call is a request that waits for the server's answer.
type Call struct {
	link *Link
	// sent differs from asked if another call has its id or its progress token.
	asked, sent protocol.Request
	inputSchema jsontext.Value
	inbox       chan incoming
	// ctx ends when nobody waits any more.
	ctx context.Context
	end context.CancelFunc
}

// An incoming is a call's answer, or a request or notification that belongs to the call.
type incoming struct {
	response *jsonrpc.Response
	request  protocol.Request
}

// A Cancellation is the cause of a context that the client ended with a notification, which is then passed on.
type Cancellation struct{ protocol.Request }

func (Cancellation) Error() string { return "the client cancelled the call" }

// NewID returns an id that no client or server has.
func NewID() jsonrpc.ID {
	id, _ := jsonrpc.MakeID("pdp-" + rand.Text()) // Any text will do.
	return id
}

// Start queues a request. Wait must follow. If it calls a tool, its inputSchema may be given, for HTTP's headers.
func (l *Link) Start(ctx context.Context, request protocol.Request, inputSchema jsontext.Value) *Call {
	call := &Call{link: l, asked: request, sent: request, inputSchema: inputSchema, inbox: make(chan incoming, 16)}
	call.ctx, call.end = context.WithCancel(l.ctx)
	token := request.Meta[protocol.ProgressToken]

	l.mu.Lock()
	_, isTaken := l.calls[request.ID]
	isTaken = isTaken || l.renamesAll
	// Stateless clients with the same token share a link, and each counts from 1.
	if isTaken || slices.ContainsFunc(l.waiting, func(other *Call) bool { return other.hasToken(token) }) {
		alias := *request.Request
		alias.ID = NewID()
		if call.sent.Request = &alias; token != nil {
			meta := request.Meta.With(protocol.ProgressToken, protocol.Encode(alias.ID.Raw()))
			call.sent = call.sent.With("_meta", meta.JSON())
		}
	}
	l.calls[call.sent.ID], l.waiting = call, append(l.waiting, call)
	l.mu.Unlock()

	l.enqueue(ctx, outgoing{message: call.sent.Request, call: call})
	return call
}

// Wait returns the answer, which is an error if none can come, or nil once ctx has ended.
// What the server sends about the call meanwhile goes to related.
func (c *Call) Wait(ctx context.Context, related func(protocol.Request)) *jsonrpc.Response {
	defer c.end()
	silence := time.NewTimer(c.link.timeout)
	defer silence.Stop()
	for {
		select {
		case next := <-c.inbox:
			if next.response != nil {
				return c.answer(next.response)
			}
			related(c.asTheClientKnowsIt(next.request))
			silence.Reset(c.link.timeout)
		case <-ctx.Done():
			notice, _ := errors.AsType[Cancellation](context.Cause(ctx))
			c.cancel(notice.Fields)
			return nil
		case <-silence.C:
			if c.isDue() {
				c.cancel(protocol.Object{"reason": protocol.Encode("timed out")})
				return c.answer(c.failure(fmt.Errorf("the server did not answer within %s", c.link.timeout)))
			}
		case <-c.link.Done():
			if len(c.inbox) == 0 {
				return c.answer(c.failure(c.link.Err()))
			}
		}
	}
}

// isDue is false for the calls that a server answers only when something else has ended.
func (c *Call) isDue() bool {
	return c.sent.Method != protocol.Listen && c.sent.Method != protocol.TaskResult
}

func (c *Call) hasToken(token jsontext.Value) bool {
	own := c.sent.Meta[protocol.ProgressToken]
	return token != nil && own != nil && wire.SameJSON(token, own)
}

func (c *Call) deliver(next incoming) bool {
	select {
	case c.inbox <- next:
		return true
	case <-c.ctx.Done():
		return false
	}
}

// cancel tells the server. Over stateless HTTP, the end of the request has done that.
func (c *Call) cancel(notice protocol.Object) {
	c.end()
	if c.link.abandon(c) && c.sent.Method != protocol.Initialize && (!c.link.isHTTP || !c.sent.IsStateless()) {
		notice = notice.With("requestId", protocol.Encode(c.sent.ID.Raw()))
		c.link.Send(c.link.ctx, protocol.NewRequest(jsonrpc.ID{}, protocol.Cancelled, notice).Request)
	}
}

func (c *Call) failure(cause error) *jsonrpc.Response {
	return protocol.Failure(c.sent.ID, jsonrpc.CodeInternalError, "pdp: %v", cause)
}

// answer gives a response the id that the client knows.
func (c *Call) answer(response *jsonrpc.Response) *jsonrpc.Response {
	if response.Error == nil && len(response.Result) == 0 {
		response = c.failure(errors.New("the server's answer has neither a result nor an error"))
	}
	if response.ID != c.asked.ID && c.sent.Method == protocol.Listen && response.Error == nil {
		response.Result = c.withOwnSubscription(protocol.ReadObject(response.Result)).JSON()
	}
	response.ID = c.asked.ID
	return response
}

func (c *Call) asTheClientKnowsIt(r protocol.Request) protocol.Request {
	switch {
	case c.sent.ID == c.asked.ID:
	case r.Method == protocol.Progress:
		return r.With(protocol.ProgressToken, c.asked.Meta[protocol.ProgressToken])
	case c.sent.Method == protocol.Listen:
		return protocol.NewRequest(r.ID, r.Method, c.withOwnSubscription(r.Fields))
	}
	return r
}

func (c *Call) withOwnSubscription(fields protocol.Object) protocol.Object {
	meta := fields.Object("_meta").With(mcp.MetaKeySubscriptionID, protocol.Encode(c.asked.ID.Raw()))
	return fields.With("_meta", meta.JSON())
}
