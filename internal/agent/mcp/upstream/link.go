package upstream

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pdp/internal/agent/mcp/protocol"
)

// A Link is one client's connection to a server. It sends messages in order, and brings each answer to its call.
type Link struct {
	transport transport
	isHTTP    bool
	timeout   time.Duration
	unrelated func(protocol.Request)
	outbox    chan outgoing
	// ctx ends with the link, and its cause says why.
	ctx  context.Context
	fail context.CancelCauseFunc

	mu sync.Mutex
	// calls has those that wait, by the id that the server knows. One that was given up stays as nil, so that its
	// late answer cannot pass for that of a new call with the same id.
	calls map[jsonrpc.ID]*Call
	// waiting has the same calls, oldest first.
	waiting []*Call
	// renamesAll is set once too many calls have been given up to remember. Each then gets an id that is never reused.
	renamesAll bool
}

// maxAbandoned bounds the ids that are kept for answers which may never come, as none does after a cancellation.
const maxAbandoned = 1024

type transport interface {
	// send returns once later messages cannot overtake this one. If it is a call, that is given too.
	send(message jsonrpc.Message, call *Call)
	close() error
}

// An outgoing is a message in the queue. One with no message marks a place in it.
type outgoing struct {
	message jsonrpc.Message
	call    *Call
	reached chan struct{}
}

var errClosed = errors.New("the session has been closed")

// Open starts or reaches a server. A call fails if the server says nothing about it for the time-out.
// What the server sends outside any call goes to unrelated.
func Open(server Server, timeout time.Duration, unrelated func(protocol.Request)) (_ *Link, err error) {
	l := &Link{timeout: timeout, unrelated: unrelated, outbox: make(chan outgoing, 256), calls: map[jsonrpc.ID]*Call{}}
	l.ctx, l.fail = context.WithCancelCause(context.Background())
	if l.isHTTP = server.URL != ""; l.isHTTP {
		l.transport = openHTTP(l, server)
	} else if l.transport, err = openStdio(l, server); err != nil {
		return nil, err
	}
	go l.write()
	return l, nil
}

func (l *Link) write() {
	for {
		select {
		case <-l.ctx.Done():
			return
		case next := <-l.outbox:
			if next.message == nil {
				close(next.reached)
			} else if next.call == nil || next.call.ctx.Err() == nil {
				l.transport.send(next.message, next.call)
			}
		}
	}
}

func (l *Link) enqueue(ctx context.Context, next outgoing) {
	select {
	case l.outbox <- next:
	case <-ctx.Done():
	case <-l.ctx.Done():
	case <-time.After(l.timeout):
		l.fail(fmt.Errorf("the server has taken no message for %s", l.timeout))
	}
}

// Send passes on a notification, or the answer to a request of the server's.
func (l *Link) Send(ctx context.Context, message jsonrpc.Message) {
	if _, isResponse := message.(*jsonrpc.Response); isResponse && l.isHTTP {
		// The queue may be waiting for the end of a handshake, and the server for this.
		go l.transport.send(message, nil)
		return
	}
	l.enqueue(ctx, outgoing{message: message})
}

// Done is closed when the link has ended.
func (l *Link) Done() <-chan struct{} { return l.ctx.Done() }

// AfterEnd has a function run when the link has ended.
func (l *Link) AfterEnd(f func()) { context.AfterFunc(l.ctx, f) }

// Err says why the link has ended.
func (l *Link) Err() error { return context.Cause(l.ctx) }

// Close sends what is queued, if that is quick, and ends the session or the process.
// The result is an *ExitError if a process ended by itself.
func (l *Link) Close() error {
	ctx, cancel := context.WithTimeout(l.ctx, patience/3)
	defer cancel()
	mark := outgoing{reached: make(chan struct{})}
	l.enqueue(ctx, mark)
	select {
	case <-mark.reached:
	case <-ctx.Done():
	}
	l.fail(errClosed)
	return l.transport.close()
}

// isBusy reports whether an answer is due.
func (l *Link) isBusy() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.waiting, (*Call).isDue)
}

// receive takes a message from the server. Over HTTP it comes with the call on whose stream it was.
func (l *Link) receive(message jsonrpc.Message, call *Call) {
	switch message := message.(type) {
	case *jsonrpc.Response:
		if call = l.release(message.ID); call != nil {
			call.deliver(incoming{response: message})
		}
	case *jsonrpc.Request:
		request := protocol.Read(message)
		if call == nil {
			call = l.callOf(request)
		}
		if call == nil || !call.deliver(incoming{request: request}) {
			l.unrelated(request)
		}
	}
}

// callOf finds the call that a server's message belongs to, where the transport does not say.
func (l *Link) callOf(r protocol.Request) *Call {
	l.mu.Lock()
	defer l.mu.Unlock()
	if id := r.Meta[mcp.MetaKeySubscriptionID]; id != nil {
		return l.calls[protocol.ReadID(id)]
	}
	for _, call := range slices.Backward(l.waiting) {
		// A log line or a question names no call. The newest is the likeliest, and its client is surely listening.
		if r.Method == protocol.Progress && call.hasToken(r.Fields[protocol.ProgressToken]) ||
			(r.Method == protocol.Log || r.IsCall()) && call.sent.Method != protocol.Listen {
			return call
		}
	}
	return nil
}

// release frees an id that has been answered, and returns its call if that still waits.
func (l *Link) release(id jsonrpc.ID) *Call {
	l.mu.Lock()
	defer l.mu.Unlock()
	call := l.calls[id]
	delete(l.calls, id)
	l.waiting = slices.DeleteFunc(l.waiting, func(other *Call) bool { return other == call })
	return call
}

// abandon stops waiting for a call, and reports whether it was still unanswered.
func (l *Link) abandon(call *Call) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.calls[call.sent.ID] != call {
		return false
	}
	l.waiting = slices.DeleteFunc(l.waiting, func(other *Call) bool { return other == call })
	l.calls[call.sent.ID] = nil
	l.renamesAll = l.renamesAll || len(l.calls)-len(l.waiting) > maxAbandoned
	if l.renamesAll || l.isHTTP && call.sent.IsStateless() {
		delete(l.calls, call.sent.ID)
	}
	return true
}
