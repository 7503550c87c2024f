// Command echo is an MCP server whose one tool returns its text. Given an address, it serves HTTP there.
package main

import (
	"context"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "echo", Version: "1"}, nil)
	tool := &mcp.Tool{Name: "echo", InputSchema: map[string]string{"type": "object"}}
	server.AddTool(tool, func(_ context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(call.Params.Arguments)}}}, nil
	})
	if len(os.Args) == 1 {
		_ = server.Run(context.Background(), new(mcp.StdioTransport)) // It ends with its input.
		return
	}
	routes := http.NewServeMux()
	routes.Handle("/echo", mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	routes.HandleFunc("/healthz", func(http.ResponseWriter, *http.Request) {})
	log.Fatal((&http.Server{Addr: os.Args[1], Handler: routes, ReadHeaderTimeout: time.Minute}).ListenAndServe())
}
