package upstream

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"pdp/internal/agent/mcp/protocol"
)

// Client returns an HTTP client that sends the server's headers, and sends them nowhere else.
func (s Server) Client() *http.Client {
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 64,
		// Node.js closes an idle connection after five seconds, and a call that crosses with that is lost.
		IdleConnTimeout: 4 * time.Second,
	}
	return &http.Client{
		Transport: withHeader{transport, s.Header},
		CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
			first := earlier[0]
			if len(earlier) > 3 || next.Method != first.Method ||
				next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}
}

type withHeader struct {
	*http.Transport
	header http.Header
}

func (t withHeader) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	maps.Copy(request.Header, t.header)
	return t.Transport.RoundTrip(request)
}

// headerOf works the headers out from the body, so that they cannot say something other than what was judged.
func headerOf(r protocol.Request, inputSchema jsontext.Value) http.Header {
	if r.Version() == "" {
		return nil
	}
	return protocol.MirrorOf(r, inputSchema).Header()
}

// readWhole reads a reply that is no stream. One that holds no answer becomes an error that says so.
func readWhole(reply *http.Response) (*jsonrpc.Response, error) {
	body, err := io.ReadAll(io.LimitReader(reply.Body, protocol.MaxMessage+1))
	if err != nil {
		return nil, fmt.Errorf("the server's answer broke off: %w", err)
	} else if len(body) > protocol.MaxMessage {
		return nil, fmt.Errorf("the server sent %w", protocol.ErrTooLarge)
	}
	failure := func(format string, args ...any) *jsonrpc.Response {
		return protocol.Failure(jsonrpc.ID{}, jsonrpc.CodeInternalError, "pdp: the server "+format, args...)
	}
	switch status := reply.StatusCode; {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return failure("answered %d, so its credentials in the proxy's headers are missing or wrong", status), nil
	case status != http.StatusOK:
		response := failure("answered %d %s", status, http.StatusText(status))
		// Such an error often has no id, which the SDK's decoder refuses.
		var refusal struct {
			Error *jsonrpc.Error `json:"error"`
		}
		if json.Unmarshal(body, &refusal) == nil && refusal.Error != nil {
			response.Error = refusal.Error
		}
		response.Extra = Status(status)
		return response, nil
	}
	message, _ := jsonrpc.DecodeMessage(body)
	if response, isResponse := message.(*jsonrpc.Response); isResponse {
		return response, nil
	}
	return failure("sent %d bytes that are no JSON-RPC answer", len(body)), nil
}
