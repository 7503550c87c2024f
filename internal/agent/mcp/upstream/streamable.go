package upstream

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tmaxmax/go-sse"

	"pdp/internal/agent/mcp/protocol"
)

// streamable is the transport to a URL. The SDK's own works only under its client: it does not say which call a
// message belongs to, and listens for others only after a handshake that it has made itself.
type streamable struct {
	link   *Link
	server Server
	client *http.Client

	mu sync.Mutex
	// session has the headers that follow from the handshake.
	session http.Header
}

// A Status is the Extra of a response that came with an HTTP error.
type Status int

// reconnectAfter is the pause before a stream that has ended is taken up again.
const reconnectAfter = time.Second

var errSessionEnded = errors.New("the server has ended the session")

func openHTTP(link *Link, server Server) *streamable {
	return &streamable{link: link, server: server, client: server.Client(), session: http.Header{}}
}

func (s *streamable) send(message jsonrpc.Message, call *Call) {
	request, isRequest := message.(*jsonrpc.Request)
	switch {
	case call != nil && request.Method == protocol.Initialize:
		// What follows needs the session's id.
		s.call(call)
	case call != nil:
		go s.call(call)
	default:
		s.notify(message)
		if isRequest && request.Method == protocol.Initialized {
			s.startListening()
		}
	}
}

func (s *streamable) notify(message jsonrpc.Message) {
	ctx, cancel := context.WithTimeout(s.link.ctx, min(s.link.timeout, 30*time.Second))
	defer cancel()
	var header http.Header
	if message, isRequest := message.(*jsonrpc.Request); isRequest {
		header = headerOf(protocol.Read(message), nil)
	}
	// There is nobody to tell of a failure. The next call will meet it too.
	if reply, err := s.request(ctx, http.MethodPost, message, header); err == nil {
		_ = reply.Body.Close()
	}
}

func (s *streamable) call(call *Call) {
	//nolint:bodyclose // read does.
	reply, err := s.request(call.ctx, http.MethodPost, call.sent.Request, headerOf(call.sent, call.inputSchema))
	if err == nil && call.sent.Method == protocol.Initialize && !call.sent.IsStateless() {
		s.setSession(protocol.SessionHeader, reply.Header.Get(protocol.SessionHeader))
	}
	var response *jsonrpc.Response
	for lastEvent := ""; err == nil; {
		if response, err = s.read(reply, call, &lastEvent); response != nil || err != nil {
			break
		}
		// A server with sessions may close a stream early, for the client to fetch the rest.
		if lastEvent == "" || call.sent.IsStateless() || !pause(call.ctx) {
			err = errors.New("the server closed the stream without an answer")
		} else {
			//nolint:bodyclose // read does.
			reply, err = s.request(call.ctx, http.MethodGet, nil, http.Header{"Last-Event-Id": {lastEvent}})
		}
	}
	if err != nil {
		response = call.failure(err)
	}
	if call.sent.Method == protocol.Initialize && !call.sent.IsStateless() {
		s.setSession(protocol.VersionHeader, protocol.ReadObject(response.Result).Text("protocolVersion"))
	}
	if response.ID = call.sent.ID; call.ctx.Err() == nil {
		s.link.receive(response, nil)
	}
}

// read passes on the messages of one reply until the call's answer, which it returns. call is nil for the stream
// that belongs to none.
func (s *streamable) read(reply *http.Response, call *Call, lastEvent *string) (*jsonrpc.Response, error) {
	defer reply.Body.Close()
	mediaType, _, _ := mime.ParseMediaType(reply.Header.Get("Content-Type"))
	if reply.StatusCode != http.StatusOK || mediaType != "text/event-stream" {
		return readWhole(reply)
	}
	for event, err := range sse.Read(reply.Body, &sse.ReadConfig{MaxEventSize: protocol.MaxMessage}) {
		if errors.Is(err, bufio.ErrTooLong) {
			return nil, fmt.Errorf("the server sent %w", protocol.ErrTooLarge)
		} else if err != nil {
			break
		}
		*lastEvent = cmp.Or(event.LastEventID, *lastEvent)
		if event.Data == "" || event.Type != "" && event.Type != "message" {
			continue
		}
		message, err := jsonrpc.DecodeMessage([]byte(event.Data))
		if err != nil {
			return nil, errors.New("the server sent an event that is no JSON-RPC message")
		}
		response, isResponse := message.(*jsonrpc.Response)
		if isResponse && call != nil && response.ID == call.sent.ID {
			return response, nil
		}
		s.link.receive(message, call)
	}
	return nil, nil
}

// startListening opens the stream for messages that belong to no call, and gives it a moment to be ready.
func (s *streamable) startListening() {
	ready := make(chan struct{})
	isReady := sync.OnceFunc(func() { close(ready) })
	go func() {
		for header, lastEvent := (http.Header{}), ""; ; {
			reply, err := s.request(s.link.ctx, http.MethodGet, nil, header)
			if isReady(); err == nil {
				if response, _ := s.read(reply, nil, &lastEvent); response != nil && !mayPass(reply.StatusCode) {
					return // The server offers no such stream.
				}
			}
			if lastEvent != "" {
				header.Set("Last-Event-Id", lastEvent)
			}
			if !pause(s.link.ctx) {
				return
			}
		}
	}()
	select {
	case <-ready:
	case <-time.After(patience / 3):
	}
}

// mayPass holds for a refusal that is worth another try. A conflict means that the server has yet to notice the loss
// of the last stream.
func mayPass(status int) bool {
	return status >= http.StatusInternalServerError || status == http.StatusConflict ||
		status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
}

func (s *streamable) request(
	ctx context.Context, method string, message jsonrpc.Message, header http.Header,
) (_ *http.Response, err error) {
	var body []byte
	if message != nil {
		if body, err = jsonrpc.EncodeMessage(message); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, s.server.URL, bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("the server's URL cannot be used")
	}
	s.mu.Lock()
	request.Header = s.session.Clone()
	s.mu.Unlock()
	maps.Copy(request.Header, header)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	reply, err := s.client.Do(request)
	if err != nil {
		// The outer error quotes the URL, which may hold a key.
		return nil, fmt.Errorf("the server cannot be reached: %w", cmp.Or(errors.Unwrap(err), err))
	}
	hasSession := request.Header.Get(protocol.SessionHeader) != ""
	if reply.StatusCode == http.StatusNotFound && hasSession && method == http.MethodPost {
		s.link.fail(errSessionEnded)
	}
	return reply, nil
}

func (s *streamable) setSession(name, value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if value != "" {
		s.session.Set(name, value)
	}
}

func (s *streamable) close() error {
	defer s.client.CloseIdleConnections()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	s.mu.Lock()
	hasSession := s.session.Get(protocol.SessionHeader) != ""
	s.mu.Unlock()
	if !hasSession {
		return nil
	}
	// If this fails, the server ends the session in its own time.
	if reply, err := s.request(ctx, http.MethodDelete, nil, nil); err == nil {
		_ = reply.Body.Close()
	}
	return nil
}

func pause(ctx context.Context) (goesOn bool) {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(reconnectAfter):
		return true
	}
}
