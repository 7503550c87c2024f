// Package inventory asks an MCP server which tools it has.
package inventory

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pdp/internal/agent/mcp/protocol"
	"pdp/internal/agent/mcp/upstream"
)

// A Tool is a definition, and whether the server claims that the tool only reads.
type Tool struct {
	protocol.Tool
	ReadOnlyHint bool
}

// maxTools bounds a list, and its pages.
const maxTools = 2000

// List returns all the tools of a server, and leaves no process behind. The caller must give the context a deadline.
func List(ctx context.Context, server upstream.Server) ([]Tool, error) {
	if err := server.Check(); err != nil {
		return nil, err
	}
	if server.URL != "" {
		tools, err := list(ctx, &mcp.StreamableClientTransport{
			Endpoint: server.URL, HTTPClient: server.Client(), MaxRetries: -1, DisableStandaloneSSE: true,
		})
		if failed, hasURL := errors.AsType[*url.Error](err); hasURL {
			// The URL may hold a key.
			err = fmt.Errorf("the server cannot be reached: %w", failed.Err)
		}
		return tools, cmp.Or(causeOf(ctx, err), err)
	}

	process, err := upstream.Start(server)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	// A server that does not read would hold up a write for ever.
	defer context.AfterFunc(ctx, func() { _ = process.Stop() })()
	tools, err := list(ctx, connected{protocol.NewStream(process.Stdout, process.Stdin, func(mistake error) {
		if errors.Is(mistake, protocol.ErrTooLarge) {
			cancel(fmt.Errorf("the server sent %w", mistake))
		}
	})})
	cause := causeOf(ctx, err)
	if ended, hasStatus := errors.AsType[*upstream.ExitError](process.Stop()); hasStatus && err != nil {
		err = fmt.Errorf("%w; %w", err, ended)
	}
	return tools, cmp.Or(cause, err)
}

// causeOf says why the context has ended, if that is what a failure comes from.
func causeOf(ctx context.Context, failure error) error {
	if failure == nil {
		return nil
	}
	return context.Cause(ctx)
}

type connected struct{ stream *protocol.Stream }

func (c connected) Connect(context.Context) (mcp.Connection, error) { return c.stream, nil }

func list(ctx context.Context, transport mcp.Transport) (tools []Tool, _ error) {
	// Some servers list more tools for a client that can do these things.
	client := mcp.NewClient(&mcp.Implementation{Name: "pdp", Version: "1"}, &mcp.ClientOptions{
		Capabilities: &mcp.ClientCapabilities{
			//nolint:staticcheck // Servers of the earlier revisions still look for roots and sampling.
			RootsV2: &mcp.RootCapabilities{ListChanged: true}, Sampling: &mcp.SamplingCapabilities{},
			Elicitation: &mcp.ElicitationCapabilities{
				Form: &mcp.FormElicitationCapabilities{}, URL: &mcp.URLElicitationCapabilities{},
			},
		},
	})
	// The SDK drops the tools that it finds fault with, which other clients would still call.
	var entries []*mcp.Tool
	client.AddSendingMiddleware(func(send mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			result, err := send(ctx, method, request)
			if page, isList := result.(*mcp.ListToolsResult); isList && page != nil {
				entries, page.Tools = append(entries, page.Tools...), nil
			}
			return result, err
		}
	})
	session, err := client.Connect(ctx, transport, nil)
	if err != nil {
		return nil, fmt.Errorf("connecting to the server: %w", err)
	}
	defer session.Close()
	for pages, cursor := 0, ""; pages == 0 || cursor != ""; pages++ {
		page, err := session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
		if err != nil {
			return nil, fmt.Errorf("listing the server's tools: %w", err)
		}
		if cursor = page.NextCursor; max(pages, len(entries)) > maxTools {
			return nil, fmt.Errorf("the server's list has more than %d tools or pages", maxTools)
		}
	}
	for _, entry := range entries {
		raw, _ := json.Marshal(entry) // It was JSON a moment ago.
		tool, err := protocol.ReadTool(raw)
		if err != nil || entry == nil {
			return nil, errors.New("the server's list has an entry that is no tool")
		}
		tools = append(tools, Tool{tool, entry.Annotations != nil && entry.Annotations.ReadOnlyHint})
	}
	return tools, nil
}
