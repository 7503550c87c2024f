package wire

// ToolsPath is where a runtime asks which of its tools are worth offering to the model.
const ToolsPath = "/decide/tools"

// UnknownDigest stands for the tool_digest of a tool whose definition the runtime could fetch, but has not.
// If the tool is pinned, the service answers 428 in place of a verdict.
const UnknownDigest = "unknown"

// A ToolsRequest lists the tools that a server offers.
type ToolsRequest struct {
	AgentName string        `json:"agent_name,omitzero"`
	ThreadID  string        `json:"thread_id,omitzero"`
	RunMode   string        `json:"run_mode,omitzero"`
	Tools     []OfferedTool `json:"tools"`
}

// An OfferedTool is a tool's name, and the digest of its definition.
type OfferedTool struct {
	Name   string `json:"name"`
	Digest string `json:"digest,omitzero"`
}

// A ToolsReply says whom the token belongs to, and which of the tools would be denied whatever their input.
type ToolsReply struct {
	Caller string       `json:"caller"`
	Denied []DeniedTool `json:"denied"`
}

// A DeniedTool is one of those.
type DeniedTool struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// MCPTool spells an MCP tool as Claude Code and Codex do, so that one rule serves all runtimes and the proxy.
func MCPTool(server, tool string) string { return "mcp__" + server + "__" + tool }
