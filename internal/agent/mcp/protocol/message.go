// Package protocol reads and writes the parts of MCP messages that the proxy needs, and keeps the rest as it came.
package protocol

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// MaxMessage is the largest message in either direction, in bytes.
const MaxMessage = 16 << 20

// ErrTooLarge describes a message past MaxMessage.
var ErrTooLarge = errors.New("a message of more than 16 MiB")

// FirstStateless is the first revision with no sessions, in which each request says what its client can do.
const FirstStateless = "2026-07-28"

// The methods that the proxy looks at.
const (
	Initialize   = "initialize"
	Initialized  = "notifications/initialized"
	Cancelled    = "notifications/cancelled"
	Progress     = "notifications/progress"
	Log          = "notifications/message"
	Elicit       = "elicitation/create"
	Listen       = "subscriptions/listen"
	ListTools    = "tools/list"
	ToolsChanged = "notifications/tools/list_changed"
	CallTool     = "tools/call"
	ReadResource = "resources/read"
	GetPrompt    = "prompts/get"
	GetTask      = "tasks/get"
	TaskResult   = "tasks/result"
	TaskChanged  = "notifications/tasks"
)

// The headers of Streamable HTTP.
const (
	SessionHeader = "Mcp-Session-Id"
	VersionHeader = "Mcp-Protocol-Version"
)

// ProgressToken is a key of _meta, and of a notification of progress.
const ProgressToken = "progressToken"

// A Request is a call or a notification, with its parameters taken apart.
type Request struct {
	*jsonrpc.Request
	// Fields and Meta are empty if the parameters are no object, or have a key twice.
	Fields, Meta Object
}

// Read takes a request apart.
func Read(message *jsonrpc.Request) Request {
	fields := ReadObject(message.Params)
	return Request{Request: message, Fields: fields, Meta: fields.Object("_meta")}
}

// NewRequest makes a call, or with the zero id a notification.
func NewRequest(id jsonrpc.ID, method string, fields Object) Request {
	message := &jsonrpc.Request{ID: id, Method: method, Params: fields.JSON()}
	return Request{Request: message, Fields: fields, Meta: fields.Object("_meta")}
}

// With returns the request with one parameter changed, or left out if the value is nil.
func (r Request) With(key string, value jsontext.Value) Request {
	return NewRequest(r.ID, r.Method, r.Fields.With(key, value))
}

// Version is the revision that a request names, as only stateless ones do.
func (r Request) Version() string { return r.Meta.Text(mcp.MetaKeyProtocolVersion) }

// IsStateless reports whether the request is of a revision with no sessions.
func (r Request) IsStateless() bool { return r.Version() >= FirstStateless }

// Failure answers a call with an error.
func Failure(id jsonrpc.ID, code int64, format string, args ...any) *jsonrpc.Response {
	return &jsonrpc.Response{ID: id, Error: &jsonrpc.Error{Code: code, Message: fmt.Sprintf(format, args...)}}
}

// ReadID reads an id that stands among a message's parameters. If it is none, the result is not valid.
func ReadID(value jsontext.Value) jsonrpc.ID {
	message, _ := jsonrpc.DecodeMessage(Object{"jsonrpc": Encode("2.0"), "id": value}.JSON())
	if response, isResponse := message.(*jsonrpc.Response); isResponse {
		return response.ID
	}
	return jsonrpc.ID{}
}

// Encode returns the JSON of a value that always has one, such as a text or a struct of texts.
func Encode(value any) jsontext.Value {
	encoded, _ := json.Marshal(value, asItCame(), json.Deterministic(true))
	return encoded
}

// asItCame keeps half a character, which JavaScript writes where it has cut a text short.
func asItCame() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(true))
}
