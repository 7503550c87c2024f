package front

import (
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pdp/internal/agent/mcp/protocol"
	"pdp/internal/agent/mcp/upstream"
)

// A reply is the answer to one HTTP request: a stream of events, or an error with a status.
type reply struct {
	w http.ResponseWriter
	// id is that of the request, once it has been read.
	id          jsonrpc.ID
	isStateless bool

	mu                    sync.Mutex
	isStreaming, isClosed bool
}

// A refusal is the proxy's answer to a request that it does not pass on.
type refusal struct {
	status  int
	message string
}

func refuse(status int, format string, args ...any) *refusal {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

// writeWithin keeps a client that does not read from holding up its server's other calls for long.
const writeWithin = 30 * time.Second

func (r *reply) event(message jsonrpc.Message) {
	encoded, _ := jsonrpc.EncodeMessage(message) // It was decoded from JSON, or made here.
	r.stream("event: message\ndata: %s\n\n", encoded)
}

func (r *reply) comment() { r.stream(":%s\n\n", nil) }

func (r *reply) stream(format string, data []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.isClosed {
		return
	}
	if !r.isStreaming {
		r.isStreaming = true
		r.w.Header().Set("Content-Type", "text/event-stream")
		r.w.Header().Set("Cache-Control", "no-store")
		r.w.Header().Set("X-Accel-Buffering", "no")
		if !r.isStateless {
			// A client waits this many milliseconds before it opens a session's lost stream again.
			format = "retry: 1000\n" + format
		}
	}
	// These fail only if the client has gone, which also ends the request's context.
	control := http.NewResponseController(r.w)
	_ = control.SetWriteDeadline(time.Now().Add(writeWithin))
	fmt.Fprintf(r.w, format, data)
	_ = control.Flush()
}

// answer ends the reply. The response is nil for a call that was cancelled.
func (r *reply) answer(response *jsonrpc.Response) {
	if response == nil {
		r.comment()
	} else if status := r.statusOf(response); status == http.StatusOK || !r.fail(status, response) {
		r.event(response)
	}
}

// statusOf matters to clients, which tell a server's revision from the status of an error.
func (r *reply) statusOf(response *jsonrpc.Response) int {
	failure, failed := errors.AsType[*jsonrpc.Error](response.Error)
	status, _ := response.Extra.(upstream.Status)
	switch {
	case !failed:
	case failure.Code == mcp.CodeUnsupportedProtocolVersion || failure.Code == mcp.CodeHeaderMismatch:
		return http.StatusBadRequest
	case status >= http.StatusBadRequest:
		return int(status)
	case !r.isStateless:
	case failure.Code == jsonrpc.CodeMethodNotFound:
		return http.StatusNotFound
	case failure.Code == jsonrpc.CodeInvalidParams || failure.Code == mcp.CodeMissingRequiredClientCapabilities:
		return http.StatusBadRequest
	}
	return http.StatusOK
}

func (r *reply) refuse(refused *refusal) {
	code := int64(jsonrpc.CodeInvalidRequest)
	if refused.status >= http.StatusInternalServerError {
		code = jsonrpc.CodeInternalError
	} else if refused.status == http.StatusUnauthorized {
		r.w.Header().Set("WWW-Authenticate", `Bearer realm="pdp"`)
	}
	r.fail(refused.status, protocol.Failure(r.id, code, "pdp: %s", refused.message))
}

// fail is false if it is too late for a status.
func (r *reply) fail(status int, response *jsonrpc.Response) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.isStreaming {
		return false
	}
	encoded, _ := jsonrpc.EncodeMessage(response) // It was decoded from JSON, or made here.
	r.isClosed = true
	r.w.Header().Set("Content-Type", "application/json")
	r.w.WriteHeader(status)
	_, _ = r.w.Write(encoded)
	return true
}

// withoutSession takes back the id of a session whose handshake has failed.
func (r *reply) withoutSession() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.w.Header().Del(protocol.SessionHeader)
}

// close keeps a late message from being written after the handler has returned.
func (r *reply) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.isClosed = true
}
