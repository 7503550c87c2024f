package front

import (
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pdp/internal/agent/client"
	"pdp/internal/agent/mcp/gate"
	"pdp/internal/agent/mcp/protocol"
	"pdp/internal/wire"
)

// HTTP serves many clients by Streamable HTTP, with each server at /NAME. The SDK's own handler is tied to its
// server, and refuses the methods that it does not know.
type HTTP struct {
	// Servers are by the name in their path.
	Servers map[string]gate.Options
	// Service is called with each client's own token.
	Service *client.Client
	// TrustLocal lets clients with no token use that of Service. It is for a listener on loopback.
	TrustLocal bool
	// Origins are the web pages that may call, such as https://chat.example.com.
	Origins  []string
	Sessions *Sessions
}

// A visit is one HTTP request.
type visit struct {
	*http.Request
	hangUp  context.CancelFunc
	reply   *reply
	options gate.Options
	service *client.Client
	owner   owner
}

func (h *HTTP) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, hangUp := context.WithCancel(r.Context())
	defer hangUp()
	v := &visit{Request: r.WithContext(ctx), hangUp: hangUp, reply: &reply{w: w}}
	defer v.reply.close()
	if refused := h.serve(v); refused != nil {
		v.reply.refuse(refused)
	}
}

func (h *HTTP) serve(v *visit) *refusal {
	if v.URL.Path == "/healthz" && v.Method == http.MethodGet {
		return nil
	}
	if refused := h.checkOrigin(v); refused != nil || v.Method == http.MethodOptions {
		return refused
	}
	if refused := h.admit(v, strings.Trim(v.URL.Path, "/")); refused != nil {
		return refused
	}
	switch hasSession := v.Header.Get(protocol.SessionHeader) != ""; {
	case v.Method == http.MethodPost:
		return h.post(v)
	case hasSession && (v.Method == http.MethodGet || v.Method == http.MethodDelete):
		return h.attend(v)
	}
	v.reply.w.Header().Set("Allow", http.MethodPost)
	return refuse(http.StatusMethodNotAllowed, "post a JSON-RPC message to this address")
}

func (h *HTTP) post(v *visit) *refusal {
	message, refused := v.read()
	if refused != nil {
		return refused
	}
	request, _ := message.(*jsonrpc.Request)
	if request != nil {
		v.reply.id = request.ID
	}
	version := v.Header.Get(protocol.VersionHeader)
	v.reply.isStateless = version >= protocol.FirstStateless
	if version != "" && !v.reply.isStateless && !slices.Contains(mcp.SupportedProtocolVersions(), version) {
		return refuse(http.StatusBadRequest, "%.40q is not a revision of MCP", version)
	}

	var s *session
	id := v.Header.Get(protocol.SessionHeader)
	begins := id == "" && !v.reply.isStateless && request != nil && request.Method == protocol.Initialize
	switch {
	case begins:
		s, refused = h.Sessions.begin(v.owner, v.options)
	case id != "" && !v.reply.isStateless:
		s, refused = h.Sessions.find(v.owner, id)
	case request == nil || request.Method == protocol.Cancelled:
		// With no session, the id that it names could be that of another client with the same token.
		v.reply.w.WriteHeader(http.StatusAccepted)
		return nil
	default:
		s, refused = h.Sessions.shared(v.owner, v.options)
	}
	if refused != nil {
		return refused
	}
	defer h.Sessions.leave(s)
	if begins {
		v.reply.w.Header().Set(protocol.SessionHeader, s.id)
	}

	sender := gate.Sender{Service: v.service, Header: v.Header, Tell: func(r *jsonrpc.Request) { v.reply.event(r) }}
	finish := s.Receive(v.Context(), sender, message)
	if finish == nil {
		v.reply.w.WriteHeader(http.StatusAccepted)
		return nil
	}
	go v.keepAlive(s)
	response := finish()
	if begins && (response == nil || response.Error != nil) {
		h.Sessions.end(s)
		v.reply.withoutSession()
	}
	v.reply.answer(response)
	return nil
}

// readWithin is how long a client may take to send a message.
const readWithin = time.Minute

func (v *visit) read() (jsonrpc.Message, *refusal) {
	if mediaType, _, _ := mime.ParseMediaType(v.Header.Get("Content-Type")); mediaType != "application/json" {
		return nil, refuse(http.StatusUnsupportedMediaType, "Content-Type must be application/json")
	}
	control := http.NewResponseController(v.reply.w)
	_ = control.SetReadDeadline(time.Now().Add(readWithin)) // A real connection supports it.
	body, err := io.ReadAll(http.MaxBytesReader(v.reply.w, v.Body, protocol.MaxMessage))
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		return nil, refuse(http.StatusRequestEntityTooLarge, "the client sent %v", protocol.ErrTooLarge)
	}
	if err == nil {
		_ = control.SetReadDeadline(time.Time{})
		body, err = wire.UTF8(body)
	}
	message, decodingErr := jsonrpc.DecodeMessage(body)
	if err != nil || decodingErr != nil {
		return nil, refuse(http.StatusBadRequest, "the body must be one JSON-RPC message, and cannot be a batch")
	}
	return message, nil
}

// attend serves the two requests that are about a session: for its stream, and for its end.
func (h *HTTP) attend(v *visit) *refusal {
	s, refused := h.Sessions.find(v.owner, v.Header.Get(protocol.SessionHeader))
	if refused != nil {
		return refused
	}
	defer h.Sessions.leave(s)
	if v.Method == http.MethodDelete {
		h.Sessions.end(s)
		v.reply.w.WriteHeader(http.StatusNoContent)
		return nil
	}
	defer s.unrelated.listen()()
	v.reply.comment()
	go v.keepAlive(s)
	for {
		select {
		case message := <-s.unrelated.messages:
			v.reply.event(message)
		case <-v.Context().Done():
			return nil
		case <-s.Done():
			return nil
		}
	}
}

// keepAlive stops proxies on the way from closing a quiet stream, and ends it if its token has been revoked,
// or has expired with no newer one in the session.
func (v *visit) keepAlive(s *session) {
	for ticker := time.Tick(15 * time.Second); ; {
		select {
		case <-v.Context().Done():
			return
		case <-ticker:
		}
		v.reply.comment()
		_, refused := v.identify(v.service)
		if refused != nil && refused.status == http.StatusUnauthorized {
			_, refused = v.identify(s.NewestService())
		}
		if refused == nil || refused.status == http.StatusServiceUnavailable {
			continue
		}
		if v.reply.id.IsValid() {
			const why = "pdp: the call was cancelled, since its token no longer holds: %s"
			v.reply.event(protocol.Failure(v.reply.id, jsonrpc.CodeInvalidRequest, why, refused.message))
		}
		v.hangUp()
		return
	}
}
