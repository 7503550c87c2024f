// Package gate stands between one MCP client and its server, and lets through what the policy allows.
package gate

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"pdp/internal/agent/client"
	"pdp/internal/agent/mcp/protocol"
	"pdp/internal/agent/mcp/upstream"
	"pdp/internal/agent/surroundings"
)

// Options describe a server, and how its calls are judged.
type Options struct {
	// Name is the server's in the names of its tools: mcp__NAME__tool.
	Name   string
	Server upstream.Server
	// Agent and RunMode go with every call.
	Agent, RunMode string
	// Timeout bounds the wait for a verdict or an approval, and ServerTimeout the server's silence about a call.
	Timeout, ServerTimeout time.Duration
}

// A Session is one client's use of one server.
type Session struct {
	link    *upstream.Link
	options Options
	thread  string

	// newest has the token that the client last sent, since a JWT may expire before its call ends.
	newest atomic.Pointer[client.Client]

	tools        definitions
	surroundings surroundings.Reader
	// consents has what people have said about the calls that the client is to repeat, by consentKey.
	consents *lru.Cache[string, consent]
	// tasks has the calls whose results come later, by the id of their task.
	tasks *lru.Cache[string, *call]
	// These follow from the client's handshake.
	canElicit, mayDeclineUnasked atomic.Bool
	// running has the client's calls, and questions the proxy's own to the client.
	running   byID[*context.CancelCauseFunc]
	questions byID[chan *jsonrpc.Response]
	// attended ends when the client is no longer there to wait for a person.
	attended context.Context
	leave    context.CancelFunc
}

// maxRemembered bounds a session's consents and tasks. One that is forgotten is asked for again, or withheld.
const maxRemembered = 256

// Open starts or reaches the server. What that sends outside any call goes to unrelated.
func Open(options Options, thread string, unrelated func(*jsonrpc.Request)) (s *Session, err error) {
	s = &Session{options: options, thread: thread}
	// These fail only for a size of zero.
	s.consents, _ = lru.New[string, consent](maxRemembered)
	s.tasks, _ = lru.New[string, *call](maxRemembered)
	s.attended, s.leave = context.WithCancel(context.Background())
	s.link, err = upstream.Open(options.Server, options.ServerTimeout, func(r protocol.Request) {
		s.relay(r, unrelated)
	})
	if err != nil {
		return nil, err
	}
	// An approval must not be spent on a server that is gone.
	s.link.AfterEnd(s.leave)
	return s, nil
}

// StopWaiting ends the calls that wait for a person, so that none of them runs after its client has gone.
func (s *Session) StopWaiting() { s.leave() }

// NewestService has the token of the client's last message. It is nil before the first.
func (s *Session) NewestService() *client.Client { return s.newest.Load() }

// Done is closed when the session has ended.
func (s *Session) Done() <-chan struct{} { return s.link.Done() }

// Err says why the session has ended, or is nil.
func (s *Session) Err() error { return s.link.Err() }

// Close ends the session. The result is an *upstream.ExitError if the server's process ended by itself.
func (s *Session) Close() error {
	s.leave()
	return s.link.Close()
}

// A Sender is where a message comes from.
type Sender struct {
	// Service has the sender's own token.
	Service *client.Client
	// Header is that of the HTTP request, if there was one.
	Header http.Header
	// Tell takes the requests and notifications that belong to a call.
	Tell func(*jsonrpc.Request)
}

// Receive takes a client's message, and returns as soon as it has its place among the others. For a call it returns
// the function that gets the answer, which must be run, and gives nil if the call has been cancelled.
func (s *Session) Receive(ctx context.Context, from Sender, message jsonrpc.Message) func() *jsonrpc.Response {
	s.newest.Store(from.Service)
	switch message := message.(type) {
	case *jsonrpc.Response:
		s.receiveResponse(ctx, message)
	case *jsonrpc.Request:
		if message.IsCall() {
			return s.receiveCall(ctx, &exchange{Session: s, from: from, request: protocol.Read(message)})
		}
		s.receiveNotification(ctx, protocol.Read(message))
	}
	return nil
}

func (s *Session) receiveCall(ctx context.Context, x *exchange) func() *jsonrpc.Response {
	ctx, cancel := context.WithCancelCause(ctx)
	id := x.request.ID
	s.running.put(id, &cancel)
	finish := x.start(ctx)
	return func() *jsonrpc.Response {
		defer cancel(nil)
		defer s.running.remove(id, &cancel)
		if response := finish(); ctx.Err() == nil {
			return response
		}
		return nil
	}
}

func (s *Session) receiveResponse(ctx context.Context, response *jsonrpc.Response) {
	answers, isOurs := s.questions.get(response.ID)
	if !isOurs {
		s.link.Send(ctx, response)
		return
	}
	select {
	case answers <- response:
	default: // The question has been answered before.
	}
}

func (s *Session) receiveNotification(ctx context.Context, notification protocol.Request) {
	if notification.Method == protocol.Cancelled {
		if cancel, isRunning := s.running.get(protocol.ReadID(notification.Fields["requestId"])); isRunning {
			(*cancel)(upstream.Cancellation{Request: notification})
			return
		}
	}
	// A server might carry out a call that has no id, and nobody could be told of a deny.
	if governedMethod(notification.Method) == "" {
		s.link.Send(ctx, notification.Request)
	}
}

// relay passes on a request or a notification of the server's.
func (s *Session) relay(r protocol.Request, tell func(*jsonrpc.Request)) {
	switch r.Method {
	case protocol.ToolsChanged:
		s.tools.forget()
	case protocol.TaskChanged:
		r = protocol.NewRequest(r.ID, r.Method, s.reviewTask(s.attended, r.Fields))
	}
	tell(r.Request)
}

// byID is a map that goroutines share.
type byID[V comparable] struct{ values sync.Map }

func (m *byID[V]) put(id jsonrpc.ID, value V)    { m.values.Store(id, value) }
func (m *byID[V]) remove(id jsonrpc.ID, value V) { m.values.CompareAndDelete(id, value) }

func (m *byID[V]) get(id jsonrpc.ID) (V, bool) {
	stored, _ := m.values.Load(id)
	value, found := stored.(V)
	return value, found
}
