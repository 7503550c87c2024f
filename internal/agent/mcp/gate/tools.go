package gate

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"pdp/internal/agent/mcp/protocol"
	"pdp/internal/agent/mcp/upstream"
	"pdp/internal/wire"
)

// This file follows the definitions of a server's tools, and hides those that cannot be used.

// A definition is what the proxy keeps of a tool.
type definition struct {
	name, digest string
	inputSchema  jsontext.Value
	seen         time.Time
}

// noDefinition is the digest of a tool that the server does not list, or lists twice. No pin equals it.
const noDefinition = "none"

// trustedFor is how long a definition is taken to hold, since a server may change one and not say so.
const trustedFor = time.Minute

var errNoList = errors.New("the server's answer is not one list of tools")

// maxPages bounds the search for one tool.
const maxPages = 100

// definitions has the tools as the server last listed them.
type definitions struct {
	// changes counts the server's notices of a change. A list that was asked for before one is out of date.
	changes atomic.Int64
	mu      sync.Mutex
	byName  map[string]definition
}

// get returns the zero value for a tool that has not been seen lately.
func (d *definitions) get(name string) definition {
	d.mu.Lock()
	defer d.mu.Unlock()
	if known := d.byName[name]; time.Since(known.seen) < trustedFor {
		return known
	}
	return definition{}
}

func (d *definitions) forget() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.changes.Add(1)
	d.byName = nil
}

// learn reads one page of tools, which was asked for after so many changes.
// An entry that clients could read in several ways gets no name.
func (d *definitions) learn(entries []jsontext.Value, changes int64) []definition {
	page, times := make([]definition, len(entries)), map[string]int{}
	for i, entry := range entries {
		if tool, err := protocol.ReadTool(entry); err == nil {
			page[i] = definition{tool.Name, tool.Digest(), tool.InputSchema, time.Now()}
			times[tool.Name]++
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.byName == nil {
		d.byName = map[string]definition{}
	}
	for i, tool := range page {
		if times[tool.name] > 1 {
			page[i].digest = noDefinition
		}
		if d.changes.Load() == changes {
			d.byName[tool.name] = page[i]
		}
	}
	return page
}

// definitionOf asks the server, unless the client has done so lately.
func (x *exchange) definitionOf(ctx context.Context, name string) (definition, error) {
	if known := x.tools.get(name); known.digest != "" {
		return known, nil
	}
	ctx, cancel := context.WithTimeout(ctx, x.options.Timeout)
	defer cancel()
	params := protocol.Object{}
	if x.request.IsStateless() {
		params["_meta"] = x.request.Meta.With(protocol.ProgressToken, nil).JSON()
	}
	for range maxPages {
		changes, request := x.tools.changes.Load(), protocol.NewRequest(upstream.NewID(), protocol.ListTools, params)
		response := x.link.Start(ctx, request, nil).Wait(ctx, x.tell)
		if response == nil {
			return definition{}, errors.New("no answer came in time")
		} else if response.Error != nil {
			return definition{}, fmt.Errorf("%.200s", response.Error.Error())
		}
		result := protocol.ReadObject(response.Result)
		if result["tools"].Kind() != '[' {
			return definition{}, errNoList
		}
		for _, tool := range x.tools.learn(result.List("tools"), changes) {
			if tool.name == name {
				return tool, nil
			}
		}
		if params = params.With("cursor", result["nextCursor"]); result.Text("nextCursor") == "" {
			break
		}
	}
	return definition{digest: noDefinition}, nil
}

// filterTools leaves out of a list the tools that would be denied whatever their input.
func (x *exchange) filterTools(ctx context.Context, response *jsonrpc.Response, changes int64) *jsonrpc.Response {
	result := protocol.ReadObject(response.Result)
	if result["tools"].Kind() != '[' || checkSpelling(result, "tools") != nil {
		return x.failure(jsonrpc.CodeInternalError, "%v", errNoList)
	}
	entries := result.List("tools")
	page := x.tools.learn(entries, changes)
	request := wire.ToolsRequest{AgentName: x.options.Agent, ThreadID: x.thread, RunMode: x.options.RunMode}
	for _, tool := range page {
		offered := wire.OfferedTool{Name: wire.MCPTool(x.options.Name, tool.name), Digest: tool.digest}
		request.Tools = append(request.Tools, offered)
	}
	ctx, cancel := context.WithTimeout(ctx, x.options.Timeout)
	defer cancel()
	reply, err := x.from.Service.DeniedTools(ctx, request)
	if err != nil {
		return x.failure(jsonrpc.CodeInternalError, "the tools cannot be listed: %v", err)
	}
	denied := map[string]bool{}
	for _, tool := range reply.Denied {
		denied[tool.Name] = true
	}
	kept := make([]jsontext.Value, 0, len(entries))
	for i, tool := range request.Tools {
		if page[i].name != "" && !denied[tool.Name] {
			kept = append(kept, entries[i])
		}
	}
	return x.result(uncached(result).With("tools", protocol.Encode(kept)))
}
