package gate

import (
	"context"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pdp/internal/agent/mcp/protocol"
)

// An exchange is the work on one of the client's requests.
type exchange struct {
	*Session
	from    Sender
	request protocol.Request
}

// governedMethod returns the method of the proxy's concern that a lax server might take this one for, or "".
func governedMethod(method string) string {
	method = strings.TrimFunc(fold(method), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, governed := range []string{
		protocol.CallTool, protocol.ReadResource, protocol.ListTools, protocol.GetTask, protocol.TaskResult,
	} {
		if strings.EqualFold(method, governed) {
			return governed
		}
	}
	return ""
}

// start sends the request on at once, unless it must be judged first. It returns the rest of the work.
func (x *exchange) start(ctx context.Context) func() *jsonrpc.Response {
	method := x.request.Method
	if governed := governedMethod(method); governed != "" && governed != method {
		return answered(x.failure(jsonrpc.CodeMethodNotFound, "%.40q is not a method: write %s", method, governed))
	}
	if refusal := x.checkHeaders(nil); refusal != nil {
		return answered(refusal)
	}
	switch method {
	case protocol.CallTool, protocol.ReadResource:
		return func() *jsonrpc.Response { return x.judge(ctx) }
	case protocol.Initialize:
		x.canElicit.Store(canElicit(x.request.Fields.Object("capabilities")))
		x.mayDeclineUnasked.Store(x.request.Fields.Object("clientInfo").Text("name") == codex)
	}
	changes := x.tools.changes.Load()
	pending := x.link.Start(ctx, x.request, nil)
	return func() *jsonrpc.Response {
		switch response := pending.Wait(ctx, x.tell); {
		case response == nil:
			return nil
		case method == protocol.TaskResult:
			return x.reviewTaskResult(ctx, response)
		case response.Error != nil:
			return response
		case method == protocol.ListTools:
			return x.filterTools(ctx, response, changes)
		case method == protocol.GetTask:
			return x.result(x.reviewTask(ctx, protocol.ReadObject(response.Result)))
		default:
			return response
		}
	}
}

// checkHeaders refuses a stateless request whose HTTP headers and body disagree, as its server would.
func (x *exchange) checkHeaders(inputSchema jsontext.Value) *jsonrpc.Response {
	sent := x.from.Header
	switch {
	case sent == nil || x.request.Version() == "" && sent.Get(protocol.VersionHeader) < protocol.FirstStateless:
		return nil
	case x.request.Version() == "":
		return x.failure(jsonrpc.CodeInvalidParams, "_meta lacks %s", mcp.MetaKeyProtocolVersion)
	}
	mirror := protocol.MirrorOf(x.request, inputSchema)
	if !x.request.IsStateless() {
		mirror = protocol.Mirror{protocol.VersionHeader: mirror[protocol.VersionHeader]}
	}
	if err := mirror.Check(sent); err != nil {
		return x.failure(mcp.CodeHeaderMismatch, "%v", err)
	}
	return nil
}

func (x *exchange) tell(r protocol.Request) { x.relay(r, x.from.Tell) }

func (x *exchange) result(fields protocol.Object) *jsonrpc.Response {
	return &jsonrpc.Response{ID: x.request.ID, Result: fields.JSON()}
}

func (x *exchange) failure(code int64, format string, args ...any) *jsonrpc.Response {
	return protocol.Failure(x.request.ID, code, "pdp: "+format, args...)
}

func answered(response *jsonrpc.Response) func() *jsonrpc.Response {
	return func() *jsonrpc.Response { return response }
}
