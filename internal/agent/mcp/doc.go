// Package mcp is the MCP proxy. A client's message goes from front through gate to upstream, and this package has the
// tests of that whole way.
package mcp
